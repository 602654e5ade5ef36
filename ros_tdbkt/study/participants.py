"""Each participant's directory: a log for each visit, and nothing that is ever written over."""

import re
import shutil
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace

from ros_tdbkt import __version__
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import LOG_NAME, LogBusyError, LogReader, LogWriter, has_begun, read_log
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import Fault, Header
from ros_tdbkt.files import write_file
from ros_tdbkt.study.design import Study
from ros_tdbkt.study.ledger import admit, differences, read_ledger, settings_of
from ros_tdbkt.tutor.advisers import advisers_of
from ros_tdbkt.tutor.config import MEMORY, Config, predates_next_steps, without_next_steps
from ros_tdbkt.tutor.record import Record, new_record, resumed_record

DELETED = "deleted"
_SUREST_PRIOR = 0.999


def log_path(out: Path, participant: str, visit: int = 1) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", participant, re.ASCII):
        raise InputError(f"participant {participant!r}: use up to 64 letters, digits, `-`, `_` and `.`")
    return out / participant / (f"visit-{visit}" if visit > 1 else "") / LOG_NAME


def receive(
    out: Path,
    participant: str,
    visit: int,
    config: Config,
    study: Study | None,
    seed: int,
    now: datetime,
    simulated: bool = False,
) -> Record:
    """Opens this visit's record. With no name, it takes the first of p001, p002... not to have begun."""
    if visit < 1 or (visit > 1 and not (participant and has_begun(log_path(out, participant, visit - 1)))):
        raise InputError(
            f"visit {visit}: give the `participant`, who must have had the visit before it in {out}"
        )
    if (ledger := read_ledger(out)) and study is None:
        raise InputError(f"{out}: holds the study {ledger.name!r}; give its `config`, or another `out`")
    now = now.replace(microsecond=0)  # As in the header, so that a resumed visit gets the same forecast.
    advisers_of(config)  # A fault in their files must not cost a place in the study.
    config = shared = ledger.as_begun(config) if ledger else config
    participant, log = _claim(out, participant, visit)
    try:
        begun = has_begun(log.path)
        if visit > 1:
            start = datetime.fromisoformat(LogReader(log.path).header().started) if begun else now
            config = _on_return([log_path(out, participant, n) for n in range(1, visit)], start, config)
        if begun:
            return _resume(log, config, study)
        member = None
        if study:
            member = admit(out, participant, study, shared, now, simulated, partial(_never_came, out))
            # Or every participant would get the same "random" tasks.
            seed = int(
                np.random.default_rng([study.seed, seed, visit, *participant.encode()]).integers(2**31)
            )
            config = study.configured(config, member.condition)
        header = Header(
            version=__version__,
            participant=participant,
            started=now.isoformat(timespec="seconds"),
            seed=seed,
            config=to_builtins(replace(config, directory="")),
            study=member,
            simulated=simulated,
        )
        return new_record(log, header, config)
    except InputError:
        log.close()
        raise


def _resume(log: LogWriter, config: Config, study: Study | None) -> Record:
    record = resumed_record(log)
    if study and (member := record.header.study) and member.condition in study.conditions:
        config = study.configured(config, member.condition)
    began, record.visit.advisers = record.visit.config, advisers_of(config)
    config = without_next_steps(config) if predates_next_steps(record.header) else config
    relearned = [name for name, _ in began.learned.items() ^ config.learned.items()]
    edited = differences(settings_of(began), settings_of(replace(config, learned=began.learned)))
    for changes, use in ((edited[:5], "not used in it"), (sorted(set(relearned)), "used as it is now")):
        if not changes:
            continue
        text = f"changed since this session began, and {use}: {'; '.join(changes)}"
        log.write(
            noted := record.visit.note(Fault(time=record.past[-1].time, source="configuration", text=text))
        )
        record.past += noted
    return record


def _never_came(out: Path, participant: str) -> bool:
    path = log_path(out, participant)
    with suppress(LogBusyError):
        if path.exists() and not has_begun(path):
            LogWriter(path).close()
            return True
    return False


def delete(out: Path, participant: str) -> int:
    """Returns the number of files. Only a marker stays, so that the id is not given out again."""
    folder = log_path(out, participant).parent
    if folder.is_symlink() or not ((folder / LOG_NAME).exists() or (folder / DELETED).exists()):
        raise InputError(f"{out}: has no participant {participant}")
    for path in folder.rglob(LOG_NAME):
        LogWriter(path).close()  # Refuses while a tutor is writing it.
    files = [path for path in folder.rglob("*") if path.is_file() and path != folder / DELETED]
    write_file(folder / DELETED, b"")
    for path in set(folder.iterdir()) - {folder / DELETED}:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    return len(files)


def _claim(out: Path, participant: str, visit: int) -> tuple[str, LogWriter]:
    if participant:
        path = log_path(out, participant, visit)
        if (out / participant / DELETED).exists():
            raise InputError(f"{out / participant}: this participant was deleted; use another name")
        twins = [each.name for each in out.glob("*") if each.name.lower() == participant.lower()]
        if twins and not (out / participant).exists():
            raise InputError(
                f"participant {participant!r}: there is a {twins[0]!r}; type that, or another name"
            )
        return participant, LogWriter(path)
    for number in count(1):
        path = log_path(out, name := f"p{number:03}")
        if not ((out / name / DELETED).exists() or has_begun(path)):
            with suppress(LogBusyError):
                return name, LogWriter(path)
    raise AssertionError


def _on_return(paths: list[Path], now: datetime, config: Config) -> Config:
    visits = [read_log(path) for path in paths]
    priors: dict[str, float] = {}
    for _, events in visits:
        priors |= next((event.priors for event in reversed(events) if isinstance(event, Beliefs)), {})
    if MEMORY in config.learned:
        from ros_tdbkt.study.returning import forecast_priors  # Most tutors need not load its libraries.

        priors |= forecast_priors(priors, visits, now, config)
    skills = {
        name: replace(skill, prior=min(max(priors.get(name, skill.prior), 1 - _SUREST_PRIOR), _SUREST_PRIOR))
        for name, skill in config.skills.items()
    }
    return replace(config, skills=skills)
