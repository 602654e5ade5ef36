"""A participant's whole visit: the tutoring, the tests around it, and what the operator does."""

from collections.abc import Sequence
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from ros_tdbkt.circuit.board import SNAPS, Board, checked
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import (
    Asked,
    BoardSeen,
    Choice,
    Command,
    End,
    Event,
    Fault,
    Finish,
    Marked,
    Outcome,
    Override,
    Request,
    Resumed,
    StepFound,
    StrategySeen,
    TaskGiven,
)
from ros_tdbkt.models.strategy.telemetry import strategy_named
from ros_tdbkt.tables import number
from ros_tdbkt.tutor.coach import Remark
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.correction import Correction
from ros_tdbkt.tutor.exam import Exam
from ros_tdbkt.tutor.session import Session

MAX_TEXT = 1000


class Visit(Session):
    """An input that is refused raises InputError, and changes nothing."""

    def __init__(self, config: Config, keep_plays: bool = True) -> None:
        super().__init__(config, keep_plays)
        self.exam = Exam("pre", config) if config.questions else None
        self.reading = self.view  # Before any correction.
        self._correction: Correction | None = None
        self._paused_at: float | None = None
        self._paused_sec = 0.0
        self._unmatched: list[Event] = []

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def asked(self) -> Asked | None:
        return self.exam.asked if self.exam else None

    @property
    def under_way(self) -> bool:
        return bool(self.given or self.asked)

    @property
    def wants_task(self) -> bool:
        return super().wants_task and not (self.paused or self.exam)

    def step_is_due(self, time: float) -> bool:
        return super().step_is_due(time) and not (self.paused or self.ended)

    def clock(self, time: float) -> float:
        """The time less all pauses."""
        return (time if self._paused_at is None else self._paused_at) - self._paused_sec

    def tick(self, time: float) -> list[Event]:
        """Moves a test on. Call it often."""
        if self.exam is None or self.paused or self.ended:
            return []
        events = self.exam.tick(time, self.clock(time), self.view)
        if self.exam.over:
            test, self.exam = self.exam.test, None
            events += self._end(time, "the post-test is over") if test == "post" else []
        return events

    def see(self, seen: BoardSeen) -> list[Event]:
        seen = replace(seen, parts=seen.board.canonical().parts)
        if self.ended or replace(seen, time=self.reading.time) == self.reading:
            return []
        self.reading = seen
        return [seen, *self._look(seen.time)]

    def press(self, time: float) -> list[Event]:
        if self.paused and not self.ended:
            return [Finish(time=time, accepted=False, reason="the session is paused")]
        if self.exam and not self.ended:
            counts = self.exam.press(self.clock(time))
            return [
                Finish(time=time, accepted=counts, reason="in a test" if counts else "not for this question")
            ]
        return super().press(time)

    def request(self, time: float) -> list[Event]:
        if self._attempt is None or self.paused or self.ended:
            raise InputError("there is no task to help with")
        if self._attempt.requested:
            return []
        self._attempt.requested = True
        self._attempt.recorder.note(self._task_time(time), "help")
        return [Request(time=time)]

    def choose(self, choice: Choice) -> list[Event]:
        if self.exam is None or self.paused or self.ended:
            raise InputError("there is no question to answer")
        self.exam.choose(choice.id, choice.option)
        return [choice]

    def command(self, time: float, command: Any, text: str = "") -> list[Event]:
        """The learner's `request` or `choose`, or an order of the operator's, as it comes from outside."""
        question, _, option = text.rpartition(":")
        if command == "request":
            return self.request(time)
        if command == "choose" and option.isdecimal() and len(option) < 4:
            return self.choose(Choice(time=time, id=question, option=int(option)))
        if command not in get_args(Command):
            raise InputError(f"{command!r} with {text[:20]!r} is not a command")
        return self.override(Override(time=time, command=command, text=text))

    def note(self, fault: Fault) -> list[Event]:
        return [] if self.ended else [fault]

    def override(self, order: Override) -> list[Event]:
        if self.ended:
            raise InputError("the session is over")
        if order.command in ("say", "note") and not 0 < len(order.text.strip()) <= MAX_TEXT:
            raise InputError(f"type from 1 to {MAX_TEXT} characters")
        return [order, *self._obey(order)]

    def resume(self, time: float) -> list[Event]:
        events = super().resume(time)
        return events + self._remarks.call_off(time, "the session is paused") if self.paused else events

    def replay(self, events: Sequence[Event], first_line: int = 2) -> list[Event]:
        """Rebuilds the state from a log, or its next lines. Returns the decisions that are not in it yet."""
        for line, event in enumerate(events, first_line):
            try:
                self._unmatched = self._unmatched or self._feed(event)
            except InputError:
                self._unmatched = []
            if not self._unmatched or self._unmatched.pop(0) != event:
                raise InputError(f"line {line}: this tutor would not have written that event")
        return list(self._unmatched)

    def _feed(self, event: Event) -> list[Event]:
        match event:
            case TaskGiven() if self.wants_task and event.id in self.remaining:
                return self.begin(event.time, event.id, event.rating)
            case BoardSeen():
                return self.see(event)
            case Finish():
                return self.press(event.time)
            case Observations() if self.step_is_due(event.time):
                return self._observe(event.time)
            case StrategySeen() if self.step_is_due(event.time) and self._flow.strategy != "ignore":
                return self._notice(event)
            case Beliefs():
                return self._believe(event)
            case StepFound():
                return self._take_step(event)
            case Outcome():
                return self.report(event)
            case Asked() | Marked():
                return self.tick(event.time)
            case Request():
                return self.request(event.time)
            case Choice():
                return self.choose(event)
            case Override():
                return self.override(event)
            case Fault():
                return self.note(event)
            case Resumed():
                return self.resume(event.time)
            case End():
                return self.stop(event.time, event.reason)
        return []

    def _obey(self, order: Override) -> list[Event]:
        time = order.time
        match order.command:
            case "pause" if not self.paused:
                self._paused_at = time
                return self._remarks.call_off(time, "the session is paused")
            case "start" if self._paused_at is not None:
                self._paused_sec += time - self._paused_at
                self._paused_at = None
                return self._repeat_prompt(time, "the pause is over")
            case "skip" | "end_phase" if self.exam and not self.paused:
                self.exam.cut_short(rest_too=order.command == "end_phase")
                return self.tick(time)
            case "skip" | "end_phase" if self._attempt and not self.paused:
                return self._end_task(
                    time, "skipped", "the operator moved on", last=order.command == "end_phase"
                )
            case "end":
                return [
                    *self._remarks.call_off(time, "the session is over"),
                    *self._end(time, "ended by the operator"),
                ]
            case "say":
                return self._remarks.say(
                    time, Remark("operator", order.text.strip(), "typed by the operator")
                )
            case "hand_over":
                return self._hand_over(time, order.text)
            case "label" if self._attempt:
                self._label(order.text)
                return []
            case "correct":
                try:
                    truth = checked(msgspec.json.decode(order.text, type=Board).parts)
                except (msgspec.DecodeError, RecursionError) as error:
                    raise InputError(f"not a board: {error}") from None
                self._correction = Correction(self.reading, truth)
                return self._look(time)
            case "note" | "arm" | "calibrate":
                return []
        raise InputError(
            "the session is paused" if self.paused else f"there is nothing to {order.command} now"
        )

    def _label(self, text: str) -> None:
        """`STRATEGY` holds from now on, and `STRATEGY:N` from N seconds ago. With no strategy, none does."""
        name, _, ago = text.partition(":")
        try:
            strategy, ago_sec = strategy_named(name) if name else None, number(ago or "0", "seconds ago")
        except ValueError as error:
            raise InputError(str(error)) from None
        if ago_sec < 0:
            raise InputError("seconds ago must not be below 0")
        self.plays[-1].label_from(max(self.plays[-1].seconds - ago_sec, 0), strategy)

    def _hand_over(self, time: float, part: str) -> list[Event]:
        if part not in SNAPS:
            raise InputError(f"{part!r} is not a part")
        if not self._flow.hand_over or self._attempt is None or self.paused:
            raise InputError("parts are handed over only during a task, in a session with an arm")
        skill = next(
            (name for name in self._attempt.task.skills if self.config.skills[name].part == part), ""
        )
        return self._give(
            time,
            Remark("hand_over", self.config.phrase("hand_over", part), "the operator asked", skill, part),
        )

    def _look(self, time: float) -> list[Event]:
        view = replace(self.reading, time=time)
        reactions = super().see(self._correction.applied_to(view) if self._correction else view)[1:]
        if self.exam:
            self.exam.see(self.view, self.clock(time))
        return reactions

    def _warn(self, time: float) -> list[Event]:
        """In a test, only a battery that could get hot breaks the silence."""
        if self.exam and not (self._verdict and "short_circuit" in self._verdict.dangers):
            self._safety.forget_warnings()
            return []
        return super()._warn(time)

    def _after_last_task(self, time: float) -> list[Event]:
        if not self.config.questions:
            return super()._after_last_task(time)
        self.exam = Exam("post", self.config)
        return []
