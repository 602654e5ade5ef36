"""The state of the task in hand."""

from dataclasses import dataclass, field

from ros_tdbkt.events.types import StrategySeen
from ros_tdbkt.tutor.coach import Coach
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.evidence import Evidence
from ros_tdbkt.tutor.judge import Verdict
from ros_tdbkt.tutor.telemetry import Recorder


@dataclass
class Attempt:
    task: Task
    evidence: Evidence
    coach: Coach
    recorder: Recorder
    steps: int = 0
    unheard_until: float = 0  # Until then, or a move, a press is meant for the last task.
    pressed_at: float | None = None  # A press that is waiting for a clear view.
    judging: bool = False  # The last observations answer a press, or the time limit.
    observed: Verdict | None = None  # What they were taken from.
    requested: bool = False  # Help, which comes at the next clear view.
    helped: list[str] = field(default_factory=list)
    at_hand: set[str] = field(default_factory=set)  # Parts that the arm need not bring.
    strategy: StrategySeen | None = None  # Of the latest window.
