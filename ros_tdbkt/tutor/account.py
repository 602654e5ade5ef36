"""A session's events, told for a person to read."""

from collections import Counter
from collections.abc import Iterable

from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import (
    Asked,
    BoardSeen,
    Choice,
    End,
    Event,
    Fault,
    Finish,
    Help,
    Marked,
    Outcome,
    Override,
    Request,
    Resumed,
    StrategySeen,
    TaskEnded,
    TaskGiven,
    Withdrawn,
)
from ros_tdbkt.tutor.config import Config

BELIEFS_EVERY_SEC = 30
STRATEGY_NAMES = {
    "trial_and_error": "trial and error",
    "sequential": "sequential",
    "whole_system": "whole circuit",
}


class Account:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._skills: tuple[str, ...] = ()
        self._parts: Counter[str] = Counter()
        self._priors: dict[str, float] = {}
        self._beliefs_due = 0.0
        self._strategy = ""
        self._solved = self._ended = 0

    def tell(self, events: Iterable[Event]) -> list[str]:
        return [
            f"{clock(event.time):>5}  {label:<8} {_printable(text)}"
            if label
            else f"{'':16}{_printable(text)}"
            for event in events
            for label, text in self.lines(event)
        ]

    def lines(self, event: Event) -> list[tuple[str, str]]:
        """Each with who or what it is about. One with no label goes on from the last."""
        match event:
            case TaskGiven():
                self._skills, self._beliefs_due = self._config.tasks[event.id].skills, event.time
                self._strategy = ""
                return [(f"TASK {event.task}", f"{event.id}: {event.reason}")]
            case BoardSeen():
                before, self._parts = (
                    self._parts,
                    Counter(f"{p.part} {p.pegs[0]}-{p.pegs[-1]}" for p in event.parts),
                )
                changes = [
                    *(f"-{part}" for part in before - self._parts),
                    *(f"+{part}" for part in self._parts - before),
                ]
                return [("board", "  ".join(changes))] if changes else []
            case Beliefs():
                self._priors = event.priors
                if event.time >= self._beliefs_due:
                    self._beliefs_due = event.time + BELIEFS_EVERY_SEC
                    return [("beliefs", self._numbers(event.beliefs))]
            case StrategySeen() if event.moves and event.strategy != self._strategy:
                self._strategy = event.strategy
                return [("strategy", f"{STRATEGY_NAMES[event.strategy]}, with chance {event.chance:.2f}")]
            case Help():
                return [("robot", f'"{event.text}"'), ("", f"{event.kind}: {event.reason}")]
            case Withdrawn():
                return [("robot", f"breaks off: {event.reason}")]
            case Outcome(outcome="failed"):
                return [("robot", f"{event.action} failed: {event.detail}")]
            case Outcome(action="hand_over", outcome="done"):
                return [("arm", f"handed over {event.detail}")]
            case Finish():
                return [
                    ("learner", "presses Finish" + ("" if event.accepted else f" (ignored: {event.reason})"))
                ]
            case TaskEnded():
                self._solved, self._ended = self._solved + event.solved, self._ended + 1
                return [("priors", self._numbers(self._priors))]
            case Request():
                return [("learner", "asks for help")]
            case Asked():
                return [(f"{event.test.upper()}-TEST", event.id)]
            case Choice():
                return [("learner", f"chooses option {event.option}")]
            case Marked():
                shown = ", ".join(skill for skill in event.shown if event.shown[skill]) or "nothing"
                return [("marked", f"{event.id}, {event.reason}: shows {shown}")]
            case Override():
                text = "the reading" if event.command == "correct" else event.text
                if event.command == "label":
                    name, _, ago = text.partition(":")
                    text = STRATEGY_NAMES.get(name, name or "unsure") + (
                        f", from {ago} s ago" if ago.strip("0") else ""
                    )
                return [("operator", f"{event.command}: {text}" if text else event.command)]
            case Fault():
                return [("fault", f"{event.source}: {event.text or 'ok again'}")]
            case Resumed():
                return [("RESUMED", "from the log")]
            case End():
                return [("END", f"{event.reason}; {self._solved} of {self._ended} tasks solved")]
        return []

    def _numbers(self, values: dict[str, float]) -> str:
        return ", ".join(f"{skill} {values[skill]:.2f}" for skill in self._skills)


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
