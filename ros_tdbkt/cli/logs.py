"""The options, and the reading, of the commands that learn from learner logs."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Protocol

from typer import Option

from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.models.log import Log
    from ros_tdbkt.models.model import Model

MODEL_NAMES = "bkt, bkt-forget, irt, pfa, best, hawkes, hawkes-no-kernel, hawkes-one-beta, hawkes-no-factors"
Columns = Annotated[
    list[str] | None,
    Option(
        "--column", metavar="ROLE=NAME", help="Which column holds user_id, skill_name, correct and so on."
    ),
]
KcModel = Annotated[str, Option(metavar="NAME", help="Of a DataShop export.")]
DayFirst = Annotated[bool | None, Option("--day-first/--month-first", help="For dates like 01/02/2026.")]
Fixed = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="Hold BKT's prior, learn, forget, guess or slip.")
]
PerItem = Annotated[bool, Option("--per-item", help="Give each problem its own guess and slip in BKT.")]


class Fitter(Protocol):
    def __call__(self, log: "Log", progress: Any = ...) -> "Model": ...


def are_sessions(paths: Sequence[Path]) -> bool:
    sessions = [path.is_dir() or path.suffix.lower() == ".jsonl" or begins_with(path, b"{") for path in paths]
    if absent := [path for path in paths if not path.exists()]:
        raise InputError(f"{absent[0]}: No such file or directory")
    if any(sessions) and not all(sessions):
        raise InputError(f"{paths[sessions.index(False)]}: give sessions or tables, not both")
    return sessions[0]


def begins_with(path: Path, start: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(start)) == start
    return False


def read(paths: Sequence[Path], columns: list[str] | None, kc_model: str, day_first: bool | None) -> "Log":
    from ros_tdbkt.models.log import Log
    from ros_tdbkt.models.reading.columns import Layout

    if not are_sessions(paths):
        return Log.read(*paths, layout=Layout(_assignments(columns, "--column"), kc_model, day_first))
    from ros_tdbkt.study.answers import read_answers

    if (answers := read_answers(paths)).empty:
        raise InputError(f"{paths[0]}: no skill has been attempted in these sessions")
    return Log.from_table(answers)


def fitter(name: str, seed: int, fixed: list[str] | None, per_item: bool) -> Fitter:
    from ros_tdbkt.models.bkt import BKT
    from ros_tdbkt.models.catalogue import model_named
    from ros_tdbkt.tables import number

    if issubclass(kind := model_named(name), BKT):
        try:
            values = {key: number(value, key) for key, value in _assignments(fixed, "--fixed").items()}
        except ValueError as error:
            raise InputError(str(error)) from None
        return partial(kind.fit, seed=seed, fixed=values, per_item=per_item)
    if fixed or per_item:
        raise InputError("--fixed and --per-item are for bkt and bkt-forget")
    return partial(kind.fit, seed=seed)


def remark(remarks: Iterable[str]) -> list[str]:
    """Prints each once, where it will not disturb a pipe."""
    distinct = list(dict.fromkeys(remarks))
    for text in distinct:
        print(f"Note: {text if len(text) < 300 else text[:300] + '...'}", file=sys.stderr)
    return distinct


def _assignments(texts: list[str] | None, option: str) -> dict[str, str]:
    if bad := [text for text in texts or () if "=" not in text]:
        raise InputError(f"{option} {bad[0]}: expected the form NAME=VALUE")
    return {key.strip().lower(): value.strip() for key, value in (text.split("=", 1) for text in texts or ())}
