"""Warns of hazards, and sees past a battery that was lifted because of one."""

from dataclasses import replace

from ros_tdbkt.circuit.behaviour import Hazard
from ros_tdbkt.circuit.board import BATTERIES, Board, Part
from ros_tdbkt.tutor.coach import Remark
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.judge import Verdict, judge


class Safety:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._unsafe_batteries: tuple[Part, ...] = ()
        self._warnings: dict[Hazard, tuple[float, float]] = {}  # When the next is due, and the gap after it.

    def judge(self, board: Board, task: Task | None) -> Verdict:
        """A learner who takes the battery off as told has left no gap, so it is judged as if still there."""
        batteries = tuple(part for part in board.parts if part.part in BATTERIES)
        if self._unsafe_batteries and board.parts and not batteries:
            as_if = judge(Board(board.parts + self._unsafe_batteries), self._config, task)
            return replace(as_if, solved=False, battery_off=True)
        verdict = judge(board, self._config, task)
        self._unsafe_batteries = batteries if verdict.hazards else ()
        return verdict

    def warning(self, time: float, verdict: Verdict, clear: bool) -> Remark | None:
        """Only a clear view shows that a hazard is over."""
        if clear:
            self._warnings = {
                hazard: due for hazard, due in self._warnings.items() if hazard in verdict.dangers
            }
        for hazard in verdict.dangers[:1]:
            due, gap_sec = self._warnings.get(hazard, (time, self._config.tutor.pacing.warning_gap_sec))
            if time >= due:
                self._warnings[hazard] = time + gap_sec, 2 * gap_sec
                return Remark("warning", self._config.phrase(hazard), hazard)
        return None

    def forget_battery(self) -> None:
        self._unsafe_batteries = ()

    def forget_warnings(self) -> None:
        self._warnings.clear()
