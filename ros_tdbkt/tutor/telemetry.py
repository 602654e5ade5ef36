"""Turns changes of the board, and presses, into telemetry that knows nothing of circuits."""

from collections.abc import Iterator

from ros_tdbkt.circuit.board import Part
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.models.strategy.telemetry import CORRECT, INCORRECT, Action, Play

FEWEST_TO_CLEAR = 3


class Recorder:
    """One task's play. Its clock is the task's, and never runs backwards."""

    def __init__(self, play: Play) -> None:
        self.play = play
        self._last_placed: Part | None = None
        self._answered: set[str] = set()

    def note(self, time: float, name: str, thing: str = "") -> None:
        self.play.seconds = max(self.play.seconds, round(time, 3))
        self.play.actions.append(Action(self.play.seconds, name, thing))

    def see(self, time: float, before: tuple[Part, ...], after: tuple[Part, ...]) -> None:
        for name, thing in self._changes(before, after):
            self.note(time, name, thing)

    def step(self, seen: Observations) -> None:
        """A skill's answer is its first attempt in the task, and a hint counts as a wrong one."""
        self.play.seconds = max(self.play.seconds, seen.task_time)
        for skill in (*seen.helped, *seen.finished):
            if skill not in self._answered:
                self._answered.add(skill)
                right = skill not in seen.helped and seen.shown[skill]
                self.note(seen.task_time, CORRECT if right else INCORRECT, skill)

    def _changes(self, before: tuple[Part, ...], after: tuple[Part, ...]) -> Iterator[tuple[str, str]]:
        gone = [part for part in before if part not in after]
        for part in (part for part in after if part not in before):
            if old := next((old for old in gone if old.part == part.part), None):
                gone.remove(old)
                yield "turn" if set(old.pegs) == set(part.pegs) else "move", part.part
            else:
                last = self._last_placed
                extends = last and last != part and last in after and set(last.pegs) & set(part.pegs)
                yield "extend" if extends else "place", part.part
            self._last_placed = part
        if len(gone) >= FEWEST_TO_CLEAR:
            yield "clear", ""
        else:
            yield from (("remove", part.part) for part in gone)
