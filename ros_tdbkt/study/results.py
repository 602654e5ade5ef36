"""What a study's logs come to: one tidy row for each session, task, step, help, answer and incident."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple, get_args

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import has_begun, read_log
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import (
    End,
    Event,
    Fault,
    Header,
    Help,
    Marked,
    Outcome,
    Override,
    Request,
    Resumed,
    Rung,
    StepFound,
    StrategySeen,
    TaskEnded,
    TaskGiven,
)
from ros_tdbkt.tutor.exam import CUT_SHORT, UNSEEN
from ros_tdbkt.tutor.recordings import find_logs
from ros_tdbkt.tutor.remarks import FOR_A_STEP, HAND_OVER_FAILED

TEACHING = get_args(Rung)


class Attempt(NamedTuple):
    """The learner pressed Finish with news about a skill, or was helped with it."""

    time: float
    skill: str
    outcome: str  # correct, incorrect or hint
    text: str = ""


class Incident(NamedTuple):
    time: float
    source: str
    text: str


@dataclass
class TaskResult:
    given: TaskGiven
    ended: TaskEnded | None = None
    steps: list[tuple[Observations, Beliefs]] = field(default_factory=list)
    helps: list[Help] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    strategies: list[StrategySeen] = field(default_factory=list)

    @property
    def first_attempts(self) -> dict[str, bool]:
        """Whether each skill was shown at Finish, before any help with it."""
        first: dict[str, bool] = {}
        for attempt in self.attempts:
            first.setdefault(attempt.skill, attempt.outcome == "correct")
        return first

    @property
    def seconds(self) -> float:
        return self.steps[-1][0].task_time if self.steps else 0.0


@dataclass
class Result:
    """One visit."""

    header: Header
    visit: int
    tasks: list[TaskResult] = field(default_factory=list)
    marks: list[Marked] = field(default_factory=list)
    faults: list[Incident] = field(default_factory=list)
    overrides: list[Incident] = field(default_factory=list)
    requests: int = 0
    network_steps: int = 0  # Next steps that came from earlier learners, not from a search.
    complete: bool = False
    ending: str = ""

    @property
    def participant(self) -> str:
        return self.header.participant

    @property
    def condition(self) -> str:
        return self.header.study.condition if self.header.study else "no study"

    @property
    def solved(self) -> int:
        return sum(bool(task.ended and task.ended.solved) for task in self.tasks)

    @property
    def minutes(self) -> float:
        return sum(task.seconds for task in self.tasks) / 60

    @property
    def help_given(self) -> Counter[str]:
        return Counter(help.kind for task in self.tasks for help in task.helps if not _repeats(help))

    @property
    def hints(self) -> int:
        return sum(self.help_given[kind] for kind in TEACHING)

    @property
    def doubtful_marks(self) -> list[Marked]:
        return [mark for mark in self.marks if mark.reason.endswith((CUT_SHORT, UNSEEN))]

    def score(self, test: str) -> int | None:
        """The number of skills shown in any question. None unless the whole test was taken."""
        marks = [mark for mark in self.marks if mark.test == test]
        if not marks or len(marks) < len(self.header.config.get("questions", ())):
            return None
        return len({skill for mark in marks for skill, shown in mark.shown.items() if shown})

    def wall_time(self, time: float) -> datetime:
        """Less any time for which the tutor was down."""
        return datetime.fromisoformat(self.header.started) + timedelta(seconds=time)


def _repeats(help: Help) -> bool:
    """Naming a part that the arm failed to bring is still the one hint, and so is a step with its part."""
    return help.reason in (HAND_OVER_FAILED, FOR_A_STEP)


def read_results(directory: Path) -> list[Result]:
    if not directory.is_dir():
        raise InputError(
            f"{directory}: not a directory; give the one that holds the participants' directories"
        )
    results: dict[tuple[str, int], tuple[Path, Result]] = {}
    for path in filter(has_begun, find_logs([directory])):
        header, events = read_log(path)
        visit = visit_of(path, header)
        if other := results.get((header.participant, visit)):
            raise InputError(f"{path}: {other[0]} is also {header.participant}'s; report on one of them")
        results[header.participant, visit] = path, summarise(header, visit, events)
    studies = sorted({result.header.study.name for _, result in results.values() if result.header.study})
    if len(studies) > 1:
        raise InputError(
            f"{directory}: holds both {studies[0]!r} and {studies[1]!r}; give one study's directory"
        )
    if not results:
        raise InputError(f"{directory}: no session there has begun")
    return [results[key][1] for key in sorted(results)]


def visit_of(path: Path, header: Header) -> int:
    number = path.parent.name.removeprefix("visit-")
    return int(number) if number.isdecimal() and path.parent.name != header.participant else 1


def summarise(header: Header, visit: int, events: Iterable[Event]) -> Result:
    result, seen = Result(header, visit), None
    # Beliefs can arrive after the operator has ended their task, but never after the next has begun.
    for event in events:
        task = result.tasks[-1] if result.tasks else None
        match event:
            case Observations() if task:
                seen = event
                task.attempts += [
                    Attempt(event.time, skill, "correct" if event.shown[skill] else "incorrect")
                    for skill in event.finished
                ]
            case Beliefs() if task and seen:
                task.steps.append((seen, event))
            case TaskGiven():
                result.tasks.append(TaskResult(event))
            case TaskEnded() if task:
                task.ended = event
            case Help() if task and not task.ended:
                task.helps.append(event)
                if event.kind in TEACHING and event.skill and not _repeats(event):
                    task.attempts.append(Attempt(event.time, event.skill, "hint", event.text))
            case StepFound():
                result.network_steps += event.from_network
            case StrategySeen() if task:
                task.strategies.append(event)
            case Marked():
                result.marks.append(event)
            case Request():
                result.requests += 1
            case Override():
                result.overrides.append(Incident(event.time, event.command, event.text))
            case Fault() if event.text:
                result.faults.append(Incident(event.time, event.source, event.text))
            case Outcome(outcome="failed"):
                result.faults.append(Incident(event.time, event.action, event.detail))
            case Resumed():
                result.faults.append(Incident(event.time, "tutor", "resumed from the log"))
            case End():
                result.complete, result.ending = event.complete, event.reason
    return result
