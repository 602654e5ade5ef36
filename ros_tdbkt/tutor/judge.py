"""A board's verdict: skills shown, hazards, and whether it solves the task."""

from dataclasses import dataclass

from ros_tdbkt.circuit.behaviour import Circuit, Hazard
from ros_tdbkt.circuit.board import BATTERIES, Board
from ros_tdbkt.circuit.checks import CHECKS
from ros_tdbkt.circuit.goal import Fault, fault
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task


@dataclass(frozen=True)
class Verdict:
    board: Board
    shown: frozenset[str]
    achieved: tuple[str, ...]  # Shown, and so are their needs.
    lacking: tuple[str, ...]  # Not shown, though nothing else stands in their way.
    hazards: tuple[Hazard, ...]
    missing_parts: tuple[str, ...] = ()
    fault: Fault | None = None
    solved: bool | None = None
    battery_off: bool = False  # The verdict is on the board with its battery put back.

    @property
    def dangers(self) -> tuple[Hazard, ...]:
        """The hazards that are live."""
        return () if self.battery_off else self.hazards

    @property
    def real_board(self) -> Board:
        """Without a battery that is only imagined."""
        return Board(tuple([p for p in self.board.parts if not (self.battery_off and p.part in BATTERIES)]))


def judge(board: Board, config: Config, task: Task | None = None) -> Verdict:
    """With a task, only its skills can be achieved or lacking."""
    circuit = Circuit(board, config.kit)
    results = {name: CHECKS[skill.check](circuit) for name, skill in config.skills.items()}
    shown = frozenset(name for name, result in results.items() if result)
    ready = [
        name for name in (task.skills if task else config.skills) if shown >= set(config.skills[name].needs)
    ]
    # From lists, since tuples made from generators pile up in CPython's free lists: 1 MB in a day.
    achieved = tuple([name for name in ready if results[name]])
    # A short circuit hides how everything is wired.
    judged = [name for name in ready if config.skills[name].part or not circuit.shorted]
    lacking = tuple([name for name in judged if results[name] is False])
    hazards = tuple(circuit.hazards)
    if task is None:
        return Verdict(board, shown, achieved, lacking, hazards)
    missing_parts = tuple(part for part in task.goal.parts if not board.has(part))
    found = fault(circuit, task.goal)
    solved = shown.issuperset(task.skills) and not (hazards or missing_parts or found)
    return Verdict(board, shown, achieved, lacking, hazards, missing_parts, found, solved)
