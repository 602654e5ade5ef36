"""Solution traces: the states that each learner passed through on each problem."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ros_tdbkt.errors import InputError
from ros_tdbkt.tables import is_missing, number, read_rows

COLUMNS = ("user_id", "problem_id", "order", "state", "outcome")

Outcome = Literal["goal", "error", ""]


class Visit(NamedTuple):
    state: str  # As `state_of` spells it.
    outcome: Outcome = ""


class Trace(NamedTuple):
    learner: str
    visits: list[Visit]


def state_of(tokens: Iterable[str]) -> str:
    """One spelling for a set of tokens."""
    return " ".join(sorted(set(tokens)))


def distance(state: str, other: str) -> int:
    """The number of tokens that differ."""
    return len(set(state.split()).symmetric_difference(other.split()))


def read_traces(path: Path) -> dict[str, list[Trace]]:
    """By problem. Rows may come in any order; those of equal `order` keep the file's."""
    rows: dict[tuple[str, str], list[tuple[float, Visit]]] = defaultdict(list)
    for line, (learner, problem, order, state, outcome) in read_rows(path, COLUMNS):
        try:
            if not (learner and problem):
                raise ValueError(f"{'problem_id' if learner else 'user_id'} is empty")
            visit = Visit(state_of(state.split()), _outcome(outcome))
            rows[problem, learner].append((number(order, "order"), visit))
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if not rows:
        raise InputError(f"{path}: there are no rows under the header")
    traces: dict[str, list[Trace]] = {}
    for (problem, learner), visits in sorted(rows.items()):
        visits.sort(key=lambda row: row[0])
        traces.setdefault(problem, []).append(Trace(learner, [visit for _, visit in visits]))
    return traces


def _outcome(cell: str) -> Outcome:
    match cell.lower():
        case "goal":
            return "goal"
        case "error":
            return "error"
    if is_missing(cell):
        return ""
    raise ValueError(f"outcome must be goal, error or empty, not {cell!r}")
