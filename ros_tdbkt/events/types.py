"""Everything that a session records."""

from typing import Any, Literal

from msgspec import Struct

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.events.tracing import Beliefs, Observations, Strategy, Timed

FORMAT = 3  # Format 2 lacks next steps and strategies; format 1 also lacks studies and operators.

Action = Literal["speak", "hand_over"]
Result = Literal["done", "cancelled", "failed"]
Rung = Literal["question", "hint", "explanation", "hand_over", "name_part", "next_step"]
HelpKind = (
    Rung
    | Literal["prompt", "praise", "wrong_part", "warning", "feedback", "reminder", "offer_skip", "result"]
    | Literal["operator", "predict"]
)
Test = Literal["pre", "post"]
Command = Literal[
    "start",
    "pause",
    "skip",
    "end_phase",
    "end",
    "say",
    "hand_over",
    "correct",
    "note",
    "arm",
    "calibrate",
    "label",
]


class Membership(Struct, frozen=True, kw_only=True):
    name: str
    condition: str
    edition: int  # Counts from 1, and rises with each edit of the study.


class Header(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    version: str
    participant: str
    started: str  # ISO 8601, with the time zone.
    seed: int
    config: dict[str, Any]
    study: Membership | None = None
    simulated: bool = False  # The learner.


class TaskGiven(Timed, frozen=True, kw_only=True, tag="task"):
    task: int
    id: str
    rating: float
    reason: str


class BoardSeen(Timed, frozen=True, kw_only=True, tag="board"):
    parts: tuple[Part, ...]
    hand: bool = False
    hidden: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # Pegs with something on them that is not in the kit.
    stale: bool = False  # The camera has stopped.

    @property
    def board(self) -> Board:
        return Board(self.parts)

    @property
    def clear(self) -> bool:
        return not (self.hand or self.hidden or self.unknown or self.stale)


class Help(Timed, frozen=True, kw_only=True, tag="help"):
    """Anything that the tutor has the robot say. A `hand_over` also moves the arm."""

    id: int
    kind: HelpKind
    text: str
    reason: str
    skill: str = ""
    part: str = ""
    after: tuple[Part, ...] = ()  # The board once a `next_step` is taken.


class StepFound(Timed, frozen=True, kw_only=True, tag="step"):
    """What the hint network, or a search, makes of the board. With no text, nothing."""

    text: str = ""
    reason: str
    part: str = ""
    after: tuple[Part, ...] = ()
    from_network: bool = False


class StrategySeen(Timed, frozen=True, kw_only=True, tag="strategy"):
    """What the classifier makes of one window."""

    start: float  # Seconds into the task.
    end: float
    moves: int  # With none, a planner cannot be told from someone who is stuck.
    strategy: Strategy
    chance: float


class Withdrawn(Timed, frozen=True, kw_only=True, tag="withdrawn"):
    help: int
    reason: str


class Outcome(Timed, frozen=True, kw_only=True, tag="outcome"):
    help: int
    action: Action
    outcome: Result
    detail: str = ""


class Finish(Timed, frozen=True, kw_only=True, tag="finish"):
    accepted: bool
    reason: str


class TaskEnded(Timed, frozen=True, kw_only=True, tag="task_end"):
    task: int
    solved: bool
    reason: str


class Request(Timed, frozen=True, kw_only=True, tag="request"):
    """The learner asks for help."""


class Asked(Timed, frozen=True, kw_only=True, tag="question"):
    test: Test
    id: str


class Choice(Timed, frozen=True, kw_only=True, tag="choice"):
    id: str  # The question's.
    option: int  # Counts from 1.


class Marked(Timed, frozen=True, kw_only=True, tag="mark"):
    test: Test
    id: str
    shown: dict[str, bool]
    reason: str


class Override(Timed, frozen=True, kw_only=True, tag="operator"):
    command: Command
    text: str = ""


class Fault(Timed, frozen=True, kw_only=True, tag="fault"):
    source: str
    text: str  # Empty when it is over.


class Resumed(Timed, frozen=True, kw_only=True, tag="resume"):
    pass


class End(Timed, frozen=True, kw_only=True, tag="end"):
    complete: bool  # If not, the session can be resumed.
    reason: str


Event = (
    TaskGiven
    | BoardSeen
    | Observations
    | Beliefs
    | Help
    | StepFound
    | StrategySeen
    | Withdrawn
    | Outcome
    | Finish
    | TaskEnded
    | Request
    | Asked
    | Choice
    | Marked
    | Override
    | Fault
    | Resumed
    | End
)
