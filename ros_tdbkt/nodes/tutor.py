"""Runs the session, writes its log, and prints an account of it. Exits when the session ends.

Subscribes to `board`, `beliefs`, `tablet/finish` and `/diagnostics`. Publishes `observations`, `task` and
`session`. Serves `history` and `command`. Calls `select_task`, `speak` and `hand_over`.
"""

import time

from builtin_interfaces.msg import Time
from msgspec.structs import replace
from rclpy.task import Future
from std_msgs.msg import Empty

from ros_tdbkt import msg
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import (
    Action,
    BoardSeen,
    Event,
    Fault,
    Help,
    Outcome,
    Result,
    TaskGiven,
    Withdrawn,
)
from ros_tdbkt.launching.memory import end_launch, recall, remember
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import LATCHED, QUEUED, BenchNode, show
from ros_tdbkt.nodes.bulletin import Bulletin
from ros_tdbkt.nodes.reception import open_record
from ros_tdbkt.nodes.robot_client import RobotClient
from ros_tdbkt.nodes.witness import Album, FaultWatch
from ros_tdbkt.srv import Command, SelectTask
from ros_tdbkt.tutor.account import Account
from ros_tdbkt.tutor.scribe import Scribe

TICK_SEC = 0.1
RETRY_SEC = 0.5
PATIENCE_SEC = 10.0


class Tutor(BenchNode):
    def set_up(self) -> None:
        record, study = open_record(self)
        self._session, self._log, self._seed = record.visit, record.log, record.header.seed
        self._scribe, config = Scribe(record.log, self._act), record.visit.config
        self._account = Account(config)
        self._account.tell(record.past)
        wait = self.parameter(
            "wait", False, "Wait for the operator's `start`, as a study on a real bench does."
        )
        self._needs_start = (
            wait or bool(study and not self.get_parameter("use_sim_time").value)
        ) and not recall("begun")
        self._album = (
            Album(self, record.log.path.with_name("images"), config.bench.camera.compressed)
            if study and study.keep_images
            else None
        )

        self._origin_ns: int | None = None  # The clock's reading at session time 0.
        self._time = record.past[-1].time if record.past else 0.0
        self._board: msg.Board | None = None
        self._board_ns = self._presses = 0
        self._selecting = False
        self._busy_since = time.monotonic()
        self._fault = ""

        self._bulletin = Bulletin(self, record, self._scribe.history)
        self._selector = self.create_client(SelectTask, "select_task")
        self._robot = RobotClient(self, self._on_outcome)
        self.create_service(Command, "command", self._on_command)
        FaultWatch(self, self._on_fault)
        self.create_subscription(msg.Board, "board", self._on_board, QUEUED)
        self.create_subscription(msg.Beliefs, "beliefs", self._on_beliefs, LATCHED)
        self.create_subscription(Empty, "tablet/finish", self._on_finish, QUEUED)
        self.create_timer(TICK_SEC, self._advance)
        self.every(RETRY_SEC, self._retry)

    def run(self) -> None:
        show([f"Recording to {self._log.path}"])
        self.spin_until(
            lambda: self._session.ended and not (self._robot.is_busy_with("speak") or self._scribe.trouble)
        )
        if self._session.ended:
            end_launch(0)
        elif self._running:
            self._commit(self._session.stop(self._now(), "stopped from outside"))

    def close(self) -> None:
        self._log.close()
        self._robot.close()
        super().close()

    def trouble(self) -> str:
        if trouble := self._scribe.trouble or (self._album and self._album.trouble):
            return trouble
        waiting_for = self._waiting_for()
        if waiting_for and time.monotonic() - self._busy_since > PATIENCE_SEC:
            return self._fault or f"waiting for {waiting_for}"
        return self._fault or ("the board is stale" if self._running and self._session.reading.stale else "")

    @property
    def _running(self) -> bool:
        return self._origin_ns is not None

    def _now(self) -> float:
        """Session time. It never runs backwards, whatever the clock does."""
        if self._origin_ns is not None:
            self._time = max(self._time, (self.now_ns() - self._origin_ns) / convert.NS)
        return self._time

    def _stamp(self, session_time: float) -> Time:
        return convert.stamp_to_ros((self._origin_ns or 0) + round(session_time * convert.NS))

    def _waiting_for(self) -> str:
        if self._running and self._session.awaited:
            return "skill_estimator"
        if self._running:
            return "task_selector" if self._session.wants_task else ""
        ready = {
            "a first board": self._board is not None,
            "skill_estimator": self._bulletin.has_estimator,
            "task_selector": self._selector.service_is_ready(),
            "robot": self._robot.ready,
        }
        return ", ".join(name for name in ready if not ready[name])

    def _on_board(self, board: msg.Board) -> None:
        try:
            seen = convert.board_from_ros(board, self._now())
        except InputError as error:
            self._fault = f"a board was refused: {error}"
            return
        stamp = board.header.stamp
        if self._board and stamp == self._board.header.stamp != Time():
            return  # The same frame again, so the camera may be frozen.
        self._board, self._board_ns, self._fault = board, self.now_ns(), ""
        if self._running:
            self._commit(events := self._session.see(seen))
            # Most frames bring no news, and the tick does the rest. But a simulation waits for each.
            if not (events or self.get_parameter("use_sim_time").value):
                return
        self._advance()

    def _on_finish(self, _: Empty) -> None:
        self._presses += 1
        if self._running:
            self._commit(self._session.press(self._now()))
        self._advance()

    def _on_beliefs(self, beliefs: msg.Beliefs) -> None:
        if beliefs.session == self._bulletin.id:
            self._commit(self._session.believe(replace(convert.beliefs_from_ros(beliefs), time=self._now())))
            self._advance()

    def _on_selected(self, answer: Future) -> None:
        choice = answer.result()
        self._fault = choice.error
        if self._session.wants_task and choice.task in self._session.remaining:
            self._selecting = False
            self._commit(self._session.begin(self._now(), choice.task, choice.rating))
            self._advance()

    def _on_outcome(self, help: int, action: Action, result: Result, detail: str) -> None:
        outcome = Outcome(time=self._now(), help=help, action=action, outcome=result, detail=detail)
        self._commit(self._session.report(outcome))
        self._advance()

    def _on_fault(self, source: str, text: str) -> bool:
        if self._running:
            self._commit(self._session.note(Fault(time=self._now(), source=source, text=text)))
        return self._running

    def _on_command(self, request: Command.Request, response: Command.Response) -> Command.Response:
        try:
            self._commit(self._obey(request.command, request.text))
            response.accepted, response.reason = not self._scribe.trouble, self._scribe.trouble
        except InputError as error:
            response.reason = str(error)
        self._advance()
        return response

    def _obey(self, command: str, text: str) -> list[Event]:
        if not self._running:
            raise InputError(f"the tutor is waiting for {self._waiting_for() or 'the clock'}")
        if command == "start":
            if self._scribe.trouble:
                raise InputError(self._scribe.trouble)
            remember("begun", "yes")
        return self._session.command(self._now(), command, text)

    def _retry(self) -> None:
        """Asks again for whatever a restarted node may have missed."""
        self._robot.expire()
        self._scribe.commit()
        if time.monotonic() - self._busy_since > RETRY_SEC:
            self._selecting = False
            if self._running and self._session.awaited and not self._scribe.trouble:
                self._bulletin.post_step(self._session.awaited)
        self._advance()

    def _advance(self) -> None:
        session, clock_ns = self._session, self.now_ns()
        if not self._waiting_for():
            self._busy_since = time.monotonic()
            if not self._running and clock_ns:
                self._start(clock_ns)
        if self._running:
            if clock_ns - self._board_ns > session.config.tutor.flow.stale_sec * convert.NS:
                self._commit(session.see(replace(session.reading, time=self._now(), stale=True)))
            if session.step_is_due(self._now()):
                self._commit(session.observe(self._now()))
            self._commit(session.tick(self._now()))
            if session.wants_task and not self._selecting:
                self._select()
        self._bulletin.post_state(
            self._running,
            stamp=convert.stamp_to_ros(clock_ns),
            board_stamp=self._board.header.stamp if self._board else Time(),
            presses=self._presses,
            busy=bool(self._waiting_for()) if self._running else self._board is not None,
            speaking=self._robot.is_busy_with("speak"),
            spoken=self._robot.spoken,
            handing_over=self._robot.is_busy_with("hand_over"),
        )

    def _start(self, clock_ns: int) -> None:
        self._origin_ns = clock_ns - round(self._time * convert.NS)
        self._commit(self._session.see(convert.board_from_ros(self._board, self._time)))
        if self._needs_start and not self._session.paused:
            self._commit(self._session.command(self._now(), "pause", "waiting for Start"))
        if self._session.under_way:
            self._commit(self._session.resume(self._time))
        if given := self._session.given:
            self._bulletin.post_task(given, self._stamp(given.time))

    def _select(self) -> None:
        self._selecting, priors = True, self._session.priors
        request = SelectTask.Request(
            skills=list(priors),
            beliefs=list(priors.values()),
            remaining=self._session.remaining,
            seed=self._seed,
            config=self._bulletin.config_json,
        )
        self._selector.call_async(request).add_done_callback(self._on_selected)

    def _commit(self, events: list[Event]) -> None:
        """Writes before it acts, so that the log holds everything that a learner could have met."""
        if events:
            self._scribe.commit(events)
        if self._scribe.trouble and not (self._session.paused or self._session.ended):
            self._scribe.commit(self._session.command(self._now(), "pause", "the disk is full"))

    def _act(self, event: Event) -> None:
        show(self._account.tell([event]))
        match event:
            case Observations():
                self._bulletin.post_step(event)
            case BoardSeen() if self._album and event.clear:
                self._album.keep(event.time)
            case Help():
                said = convert.help_to_ros(event, self._stamp(event.time))
                said.silent = not self._session.config.tutor.flow.voice
                self._robot.ask(said)
            case Withdrawn():
                self._robot.cancel(event.help)
            case TaskGiven():
                self._bulletin.post_task(event, self._stamp(event.time))
