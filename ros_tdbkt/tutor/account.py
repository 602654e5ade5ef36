"""A session's events, told for a person to read."""

from collections import Counter
from collections.abc import Iterable

from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import (
    BoardSeen,
    End,
    Event,
    Finish,
    Help,
    Outcome,
    Resumed,
    TaskEnded,
    TaskGiven,
    Withdrawn,
)
from ros_tdbkt.tutor.config import Config

BELIEFS_EVERY_SEC = 30


class Account:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._skills: tuple[str, ...] = ()
        self._parts: Counter[str] = Counter()
        self._priors: dict[str, float] = {}
        self._beliefs_due = 0.0
        self._results: list[bool] = []

    def tell(self, events: Iterable[Event]) -> list[str]:
        return [
            f"{int(event.time // 60):2}:{int(event.time % 60):02}  {label:<8} {text}"
            if label
            else f"{'':16}{text}"
            for event in events
            for label, text in self._lines(event)
        ]

    def _lines(self, event: Event) -> list[tuple[str, str]]:
        match event:
            case TaskGiven():
                self._skills, self._beliefs_due = self._config.tasks[event.id].skills, event.time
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
                self._results.append(event.solved)
                return [("priors", self._numbers(self._priors))]
            case Resumed():
                return [("RESUMED", "from the log")]
            case End():
                return [("END", f"{event.reason}; {sum(self._results)} of {len(self._results)} tasks solved")]
        return []

    def _numbers(self, values: dict[str, float]) -> str:
        return ", ".join(f"{skill} {values[skill]:.2f}" for skill in self._skills)
