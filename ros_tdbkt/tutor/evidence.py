"""Turns verdicts into evidence about the learner, blaming and crediting only what is theirs."""

from collections.abc import Sequence
from enum import Enum, auto

from ros_tdbkt.tutor.judge import Verdict


class _Credit(Enum):
    OWN = auto()
    SUPPLIED = auto()  # The robot has given the answer, which is not on the board yet.
    BORROWED = auto()  # On the board, but not by the learner's own doing in this task.
    UNDONE = auto()  # Was borrowed and has been taken apart, so doing it again will count.


class Evidence:
    """One task's observations."""

    def __init__(self, skills: Sequence[str]) -> None:
        self._skills = skills
        self._credit: dict[str, _Credit] = {}
        self._latest: dict[str, bool] = {}
        self._counted: set[str] = set()
        self._supplied: set[str] = set()
        self._excused: set[str] = set()

    def start_from(self, verdict: Verdict) -> None:
        """Notes what was there before the learner began. Only the first call counts."""
        self._credit = self._credit or {
            skill: _Credit.BORROWED if skill in verdict.shown else _Credit.OWN for skill in self._skills
        }

    def supply(self, skill: str) -> None:
        self._credit[skill] = _Credit.SUPPLIED
        self._supplied.add(skill)

    def excuse(self, skill: str) -> None:
        """The robot has asked for it to be taken apart, so its absence is never the learner's failure."""
        self._excused.add(skill)

    def observe(
        self, verdict: Verdict | None, pressed: bool
    ) -> tuple[dict[str, bool | None], tuple[str, ...]]:
        """What each skill shows, and the skills for which a press is news. No verdict means no clear view."""
        if verdict is None:
            return dict.fromkeys(self._skills), ()
        self.start_from(verdict)
        if not verdict.board.parts:  # Nothing of the last task is left: this one really starts here.
            self._credit |= dict.fromkeys(set(self._skills) - self._supplied, _Credit.OWN)
        shown = {skill: self._observe(skill, verdict, pressed) for skill in self._skills}
        seen = {skill: value for skill, value in shown.items() if value is not None}
        self._counted -= {skill for skill in seen if seen[skill] != self._latest.get(skill)}
        self._latest |= seen
        finished = tuple(skill for skill in seen if pressed and skill not in self._counted)
        self._counted.update(finished)
        return shown, finished

    def _observe(self, skill: str, verdict: Verdict, pressed: bool) -> bool | None:
        credit = self._credit[skill]
        if skill not in verdict.shown:
            if credit is _Credit.BORROWED:
                credit = self._credit[skill] = _Credit.UNDONE
            if skill in self._excused:
                return None
            # Taking it apart is no failure, but calling the task finished without the skill is.
            return False if skill in verdict.lacking and (pressed or credit is not _Credit.UNDONE) else None
        if credit in (_Credit.SUPPLIED, _Credit.BORROWED):
            self._credit[skill] = _Credit.BORROWED
            return None
        if skill not in verdict.achieved or (verdict.hazards and not self._latest.get(skill)):
            return None
        self._credit[skill] = _Credit.OWN
        return True
