"""`study.json`, beside the participants' directories: who got which condition, and each edit of the study."""

import fcntl
import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Membership
from ros_tdbkt.files import read_json, write_file
from ros_tdbkt.study.design import Study
from ros_tdbkt.tutor.config import Config, stored_config, without_next_steps

FORMAT = 2  # Format 1 is the same, but its study began before there were next steps.
NAME = "study.json"


class Edit(msgspec.Struct):
    noticed: str  # ISO 8601.
    participant: str  # The first to get it.
    changes: list[str]


class Ledger(msgspec.Struct):
    format: int
    name: str
    simulated: bool
    settings: dict[str, Any]  # As they last were.
    conditions: dict[str, str] = {}  # By participant, in the order of their arrival.
    edits: list[Edit] = []

    def as_begun(self, config: Config) -> Config:
        """A new release must not change what the later participants of a study get."""
        return without_next_steps(config) if self.format == 1 else config


def read_ledger(out: Path) -> Ledger | None:
    if not (path := out / NAME).exists():
        return None
    if not 1 <= (ledger := read_json(path, Ledger)).format <= FORMAT:
        raise InputError(f"{path}: this release reads formats up to {FORMAT}, not {ledger.format}")
    ledger.settings |= settings_of(ledger.as_begun(stored_config(ledger.settings, path, "settings")))
    return ledger


def admit(
    out: Path,
    participant: str,
    study: Study,
    config: Config,
    now: datetime,
    simulated: bool,
    never_came: Callable[[str], bool],
) -> Membership:
    """A known participant keeps their condition. A new one takes a place that was not used, or the next."""
    lock = os.open(out, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two benches may share a study.
        settings = settings_of(config) | {"study": msgspec.json.decode(msgspec.json.encode(study))}
        ledger = read_ledger(out) or Ledger(FORMAT, study.name, simulated, settings)
        if ledger.name != study.name:
            raise InputError(
                f"{out}: holds the study {ledger.name!r}, not {study.name!r}; give another `out`"
            )
        if ledger.simulated != simulated:
            raise InputError(f"{out}: people and simulated learners cannot share a study; give another `out`")
        known = participant in ledger.conditions
        if changes := differences(ledger.settings, settings):
            ledger.edits.append(Edit(now.isoformat(timespec="seconds"), participant, changes))
            ledger.settings = settings
        if absent := not known and next(filter(never_came, ledger.conditions), None):
            ledger.conditions = {
                participant if who == absent else who: given for who, given in ledger.conditions.items()
            }
        condition = ledger.conditions.setdefault(participant, study.condition_of(len(ledger.conditions)))
        if condition not in study.conditions:
            raise InputError(
                f"{participant} is in the condition {condition!r}, which study.yaml no longer has"
            )
        if changes or not known:
            write_file(out / NAME, msgspec.json.format(msgspec.json.encode(ledger)))
    finally:
        os.close(lock)
    return Membership(name=study.name, condition=condition, edition=1 + len(ledger.edits))


def settings_of(config: Config) -> dict[str, Any]:
    """Less the bench, whose calibration may change from day to day, and the directory's name."""
    settings: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(config))
    del settings["bench"], settings["directory"], settings["unknown_hides_mending"]
    return settings


def differences(old: Any, new: Any, key: str = "") -> list[str]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [f"{key}: {_short(old)} to {_short(new)}"]
    names = [*old, *(name for name in new if name not in old)]
    changes = [line for n in names for line in differences(old.get(n), new.get(n), f"{key}.{n}".lstrip("."))]
    reordered = key in ("tasks", "questions") and not changes and list(old) != list(new)
    return [f"{key}: reordered"] if reordered else changes


def _short(value: Any) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= 60 else f"{text[:57]}..."
