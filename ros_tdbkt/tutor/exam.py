"""One pre-test or post-test. It is marked from the board and the answers, and never asks a tracer."""

import math

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Asked, BoardSeen, Event, Marked, Test
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.judge import Verdict, judge
from ros_tdbkt.tutor.questions import Question

CUT_SHORT, UNSEEN = "cut short by the operator", "with no clear view"


class Exam:
    """`clock` is the session's time less its pauses."""

    def __init__(self, test: Test, config: Config) -> None:
        self.test, self._config, self._flow = test, config, config.tutor.flow
        self.asked: Asked | None = None
        self.waiting = list(config.questions)
        self.clearing = True  # Both tests begin from a bare board, so that they are alike.
        self._deadline = math.inf
        self._stale_from: float | None = None
        self._asked_at = -math.inf
        self._pressed_at: float | None = None
        self._choice, self._cut_short = 0, ""
        self._leftover: frozenset[str] = frozenset()

    @property
    def question(self) -> Question | None:
        return self._config.questions[self.asked.id] if self.asked else None

    @property
    def over(self) -> bool:
        return not (self.asked or self.waiting)

    def see(self, view: BoardSeen, clock: float) -> None:
        if self._stale_from is not None:  # The time limit stands still while the camera does.
            self._deadline += clock - self._stale_from
        self._stale_from = clock if view.stale else None
        # What lay on the board when the question came counts only once it has been built again.
        if self._leftover and view.clear:
            self._leftover &= self._shown(view.board)

    def press(self, clock: float) -> bool:
        """Whether it counts. One that comes at once was meant for the last question."""
        counts = self._pressed_at is None and clock >= self._asked_at + self._flow.double_press_sec
        if counts := bool(counts and self.question and self.question.goal):
            self._pressed_at = clock
        return counts

    def choose(self, question: str, choice: int) -> None:
        if not (self.asked and self.question and question == self.asked.id and not self._choice):
            raise InputError("that question is over")
        if not 1 <= choice <= len(self.question.options):
            raise InputError("there is no such option")
        self._choice = choice

    def cut_short(self, rest_too: bool) -> None:
        self._cut_short, self.clearing = CUT_SHORT, False
        if rest_too:
            self.waiting.clear()

    def tick(self, time: float, clock: float, view: BoardSeen) -> list[Event]:
        if self.clearing and (view.parts or not view.clear):
            return []
        events: list[Event] = []
        self.clearing = False
        if self.asked and (reason := self._why_over(clock, view)):
            events.append(self._mark(time, self.asked.id, reason, self._earned(view.board)))
            self.asked = None
        while self.waiting and not self.asked:
            question = self._config.questions[name := self.waiting.pop(0)]
            self._pressed_at, self._choice, self._cut_short, self._asked_at = None, 0, "", clock
            self.see(view, clock)
            if question.limit_sec:
                self._deadline = clock + question.limit_sec
            if clock >= self._deadline:
                events.append(self._mark(time, name, "not reached in time", frozenset()))
                continue
            self._leftover = self._shown(view.board)
            self.asked = Asked(time=time, test=self.test, id=name)
            events.append(self.asked)
        return events

    def _why_over(self, clock: float, view: BoardSeen) -> str:
        if self._choice or self._cut_short:
            return "answered" if self._choice else self._cut_short
        if view.stale:
            return ""
        since = min(self._deadline, math.inf if self._pressed_at is None else self._pressed_at)
        if clock >= since + (0 if view.clear else self._flow.clear_view_wait_sec):
            why = "out of time" if self._pressed_at is None else "finished"
            return why if view.clear else f"{why}, {UNSEEN}"
        return ""

    def _earned(self, board: Board) -> frozenset[str]:
        question = self.question
        assert question
        if question.options:
            return frozenset(question.skills if self._choice == question.answer else ())
        verdict = self._verdict(board)
        return (
            frozenset(verdict.achieved if verdict else ())
            - self._leftover
            - self._shown(Board(question.parts))
        )

    def _mark(self, time: float, name: str, reason: str, earned: frozenset[str]) -> Marked:
        shown = {skill: skill in earned for skill in self._config.questions[name].skills}
        return Marked(time=time, test=self.test, id=name, shown=shown, reason=reason)

    def _shown(self, board: Board) -> frozenset[str]:
        verdict = self._verdict(board)
        return verdict.shown if verdict else frozenset()

    def _verdict(self, board: Board) -> Verdict | None:
        try:
            return judge(board, self._config)
        except InputError:
            return None  # More parts than any kit holds: the board was misread.
