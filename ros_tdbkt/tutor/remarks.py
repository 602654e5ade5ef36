"""Keeps track of what the robot has been asked to say and hand over, and calls off what is out of date."""

from ros_tdbkt.events.types import Event, Help, Outcome, Withdrawn
from ros_tdbkt.tutor.coach import Remark
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.judge import Verdict

HAND_OVER_FAILED = "the hand-over failed"
FOR_A_STEP = "the next step needs it"


class Remarks:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._count = 0
        self._quiet_from = 0.0
        self._open: dict[tuple[int, str], Help] = {}  # By help id and action, until the robot reports back.

    def quiet_sec(self, time: float) -> float:
        """Counted from an estimate of when speech ends, so that decisions do not hang on the sound card."""
        return time - self._quiet_from

    def say(self, time: float, remark: Remark) -> list[Event]:
        withdrawn: list[Event] = []
        if remark.kind in ("warning", "result", "feedback"):
            # The task's prompt still has to be heard, unless the task is over.
            keep = (
                ("warning", "result")
                if remark.kind == "result"
                else ("warning", "result", "prompt", "hand_over")
            )
            stale = {help.id for help in self._open.values() if help.kind not in keep}
            withdrawn = self._withdraw(time, dict.fromkeys(sorted(stale), f"overtaken by a {remark.kind}"))
        self._count += 1
        help = Help(time=time, id=self._count, **remark._asdict())
        for action in ("speak", "hand_over") if help.kind == "hand_over" else ("speak",):
            self._open[help.id, action] = help
        speaking_sec = 60 * len(help.text.split()) / self._config.tutor.voice.words_per_minute
        starts = time if help.kind == "warning" else max(time, self._quiet_from)
        self._quiet_from = max(self._quiet_from, starts + speaking_sec)
        return [*withdrawn, help]

    def overtaken(self, time: float, verdict: Verdict, clear: bool) -> list[Event]:
        """Withdraws help that this board no longer calls for."""
        reasons = {}
        for help in self._open.values():
            if help.kind == "praise":
                if verdict.hazards:
                    reasons[help.id] = "a hazard stands"
            elif help.kind == "warning":
                if clear and not verdict.dangers:
                    reasons[help.id] = "the hazard is gone"
            elif help.kind == "next_step":
                if verdict.solved or verdict.real_board.parts == help.after:
                    reasons[help.id] = "the learner has got there"
            elif help.reason == FOR_A_STEP and verdict.board.has(help.part):
                reasons[help.id] = f"the learner has found {help.part}"
            elif help.skill in verdict.shown:
                reasons[help.id] = f"the learner has shown {help.skill}"
            elif help.kind == "wrong_part" and not verdict.board.has(help.part):
                reasons[help.id] = f"the learner has removed {help.part}"
        return self._withdraw(time, reasons)

    def settle(self, outcome: Outcome) -> list[Event]:
        """Takes the robot's report. A part that the arm could not bring is described instead."""
        help = self._open.pop((outcome.help, outcome.action), None)
        if help is None or (outcome.action, outcome.outcome) != ("hand_over", "failed"):
            return []
        text = self._config.phrase("name_part", help.part)
        return self.say(outcome.time, Remark("name_part", text, HAND_OVER_FAILED, help.skill, help.part))

    def call_off(self, time: float, reason: str) -> list[Event]:
        """All but warnings."""
        return self._withdraw(
            time, {help.id: reason for help in self._open.values() if help.kind != "warning"}
        )

    def forget(self) -> None:
        self._open.clear()

    def _withdraw(self, time: float, reasons: dict[int, str]) -> list[Event]:
        self._open = {key: help for key, help in self._open.items() if help.id not in reasons}
        return [Withdrawn(time=time, help=number, reason=reason) for number, reason in reasons.items()]
