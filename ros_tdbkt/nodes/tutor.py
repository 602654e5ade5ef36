"""Runs the session, writes its log, and prints an account of it. Exits when the session ends.

Subscribes to `board`, `beliefs` and `tablet/finish`. Publishes `observations`, `task` and `session`.
Serves `history`. Calls `select_task`, `speak` and `hand_over`.
"""

import os
import sys
import time
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from builtin_interfaces.msg import Time
from msgspec.structs import replace
from rclpy.task import Future
from std_msgs.msg import Empty

from ros_tdbkt import msg
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import log_path
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import Action, Event, Help, Outcome, Result, TaskGiven, Withdrawn
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import LATCHED, QUEUED, BenchNode
from ros_tdbkt.nodes.robot_client import RobotClient
from ros_tdbkt.srv import History, SelectTask
from ros_tdbkt.tutor.account import Account
from ros_tdbkt.tutor.config import Config, load_config
from ros_tdbkt.tutor.record import open_session

TICK_SEC = 0.1
RETRY_SEC = 0.5
PATIENCE_SEC = 10.0


class Tutor(BenchNode):
    def set_up(self) -> None:
        config, self._seed = self._read_config(), self.seed()
        out = self.parameter("out", "sessions", "Where each participant's directory is made.")
        participant = self.parameter(
            "participant", "", "A pseudonym; if empty, the first unused of p001, p002..."
        )
        self._path = log_path(Path(out).expanduser(), participant)
        self._session, self._log, self._past = open_session(
            self._path, config, self._seed, datetime.now().astimezone()
        )
        self._account = Account(config)
        self._account.tell(self._past)
        # Unique to this run, so that no estimator answers from another session's state.
        self._id = f"{self._path.parent.name}-{uuid.uuid4().hex[:8]}"

        self._origin_ns: int | None = None  # The clock's reading at session time 0.
        self._time = self._past[-1].time if self._past else 0.0
        self._board: msg.Board | None = None
        self._board_ns = self._presses = 0
        self._selecting = False
        self._busy_since = time.monotonic()
        self._fault = ""

        self._observations = self.create_publisher(msg.Observations, "observations", QUEUED)
        self._tasks = self.create_publisher(msg.Task, "task", LATCHED)
        self._states = self.create_publisher(msg.SessionState, "session", LATCHED)
        self._selector = self.create_client(SelectTask, "select_task")
        self._robot = RobotClient(self, self._on_outcome)
        self.create_service(History, "history", self._on_history)
        self.create_subscription(msg.Board, "board", self._on_board, QUEUED)
        self.create_subscription(msg.Beliefs, "beliefs", self._on_beliefs, LATCHED)
        self.create_subscription(Empty, "tablet/finish", self._on_finish, QUEUED)
        self.create_timer(TICK_SEC, self._advance)
        self.every(RETRY_SEC, self._retry)

    def run(self) -> None:
        _show([f"Recording to {self._path}"])
        self.spin_until(lambda: self._session.ended and not self._robot.is_busy_with("speak"))
        if self._running and not self._session.ended:
            self._commit(self._session.stop(self._now(), "stopped from outside"))

    def close(self) -> None:
        self._log.close()
        self._robot.close()
        super().close()

    def trouble(self) -> str:
        waiting_for = self._waiting_for()
        if waiting_for and time.monotonic() - self._busy_since > PATIENCE_SEC:
            return self._fault or f"waiting for {waiting_for}"
        return self._fault or ("the board is stale" if self._running and self._session.view.stale else "")

    @property
    def _running(self) -> bool:
        return self._origin_ns is not None

    def _read_config(self) -> Config:
        config = load_config(self.config_directory())
        if tasks := self.parameter("tasks", 0, "Tasks in the session; if 0, the number in tutor.yaml."):
            config = config.changed("flow", tasks=tasks)
        if tracer := self.parameter(
            "tracer", "", "The estimator's tracer, for the log; if empty, tutor.yaml's."
        ):
            config = config.changed("tracing", tracer=tracer)
        if self.parameter("arm", "", "As for the robot; with no arm, parts are described instead.") in (
            "",
            "none",
        ):
            config = config.changed("flow", hand_over=False)
        return config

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
            "skill_estimator": self._observations.get_subscription_count() > 0,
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
            self._commit(self._session.see(seen))
        self._advance()

    def _on_finish(self, _: Empty) -> None:
        self._presses += 1
        if self._running:
            self._commit(self._session.press(self._now()))
        self._advance()

    def _on_beliefs(self, beliefs: msg.Beliefs) -> None:
        if beliefs.session == self._id:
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

    def _on_history(self, request: History.Request, response: History.Response) -> History.Response:
        if request.session == self._id:
            steps = self._session.history[request.first_step :]
            response.steps = [convert.observations_to_ros(seen, self._id) for seen in steps]
        return response

    def _retry(self) -> None:
        """Asks again for whatever a restarted node may have missed."""
        self._robot.expire()
        if time.monotonic() - self._busy_since > RETRY_SEC:
            self._selecting = False
            if self._running and self._session.awaited:
                self._observations.publish(convert.observations_to_ros(self._session.awaited, self._id))
        self._advance()

    def _advance(self) -> None:
        session, clock_ns = self._session, self.now_ns()
        if not self._waiting_for():
            self._busy_since = time.monotonic()
            if not self._running and clock_ns:
                self._start(clock_ns)
        if self._running:
            if clock_ns - self._board_ns > session.config.tutor.flow.stale_sec * convert.NS:
                self._commit(session.see(replace(session.view, time=self._now(), stale=True)))
            if session.step_is_due(self._now()):
                self._commit(session.observe(self._now()))
            if session.wants_task and not self._selecting:
                self._select()
        self._publish_state(clock_ns)

    def _start(self, clock_ns: int) -> None:
        self._origin_ns = clock_ns - round(self._time * convert.NS)
        self._commit(self._session.see(convert.board_from_ros(self._board, self._time)))
        if self._past:
            self._commit(self._session.resume(self._time))
        if self._session.given:
            self._act(self._session.given)

    def _select(self) -> None:
        self._selecting, priors = True, self._session.priors
        request = SelectTask.Request(
            skills=list(priors),
            beliefs=list(priors.values()),
            remaining=self._session.remaining,
            seed=self._seed,
        )
        self._selector.call_async(request).add_done_callback(self._on_selected)

    def _commit(self, events: list[Event]) -> None:
        """Writes before it acts, so that the log holds everything that a learner could have met."""
        if events:
            self._log.write(events)
            for event in events:
                self._act(event)
            _show(self._account.tell(events))

    def _act(self, event: Event) -> None:
        match event:
            case Observations():
                self._observations.publish(convert.observations_to_ros(event, self._id))
            case Help():
                self._robot.ask(event.id, convert.help_to_ros(event, self._stamp(event.time)))
            case Withdrawn():
                self._robot.cancel(event.help)
            case TaskGiven():
                task = self._session.config.tasks[event.id]
                self._tasks.publish(
                    msg.Task(
                        stamp=self._stamp(event.time),
                        session=self._id,
                        number=event.task,
                        count=self._session.task_count,
                        id=event.id,
                        prompt=task.prompt,
                        skills=task.skills,
                    )
                )

    def _publish_state(self, clock_ns: int) -> None:
        session, phases = self._session, msg.SessionState
        self._states.publish(
            msg.SessionState(
                stamp=convert.stamp_to_ros(clock_ns),
                session=self._id,
                phase=phases.ENDED if session.ended else phases.RUNNING if self._running else phases.WAITING,
                task=session.given.task if session.given else 0,
                steps=len(session.history),
                board_stamp=self._board.header.stamp if self._board else Time(),
                presses=self._presses,
                busy=bool(self._waiting_for()) if self._running else self._board is not None,
                speaking=self._robot.is_busy_with("speak"),
                handing_over=self._robot.is_busy_with("hand_over"),
            )
        )


def _show(lines: list[str]) -> None:
    """A closed terminal or pipe must not end a session."""
    with suppress(OSError):
        os.write(sys.stdout.fileno(), "".join(f"{line}\n" for line in lines).encode())
