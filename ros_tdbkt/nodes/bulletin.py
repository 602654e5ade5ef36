"""What the tutor tells the rest of the graph: `observations`, `task`, `session` and `history`."""

import uuid
from collections.abc import Callable, Iterable

import msgspec
from builtin_interfaces.msg import Time
from rclpy.node import Node

from ros_tdbkt import msg
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import TaskGiven
from ros_tdbkt.nodes.base import LATCHED, QUEUED
from ros_tdbkt.nodes.convert import observations_to_ros
from ros_tdbkt.srv import History
from ros_tdbkt.tutor.record import Record


class Bulletin:
    def __init__(self, node: Node, record: Record, history: Callable[[int], Iterable[Observations]]) -> None:
        # Unique to this run, so that no estimator answers from another session's state.
        self.id = f"{record.header.participant}-{uuid.uuid4().hex[:8]}"
        self.config_json = msgspec.json.encode(record.visit.config).decode()
        self._session, self._log, self._history = record.visit, str(record.log.path.absolute()), history
        self._observations = node.create_publisher(msg.Observations, "observations", QUEUED)
        self._tasks = node.create_publisher(msg.Task, "task", LATCHED)
        self._states = node.create_publisher(msg.SessionState, "session", LATCHED)
        node.create_service(History, "history", self._on_history)

    @property
    def has_estimator(self) -> bool:
        return bool(self._observations.get_subscription_count())

    def post_step(self, seen: Observations) -> None:
        self._observations.publish(self._to_ros(seen))

    def post_task(self, given: TaskGiven, stamp: Time) -> None:
        task = self._session.config.tasks[given.id]
        self._tasks.publish(
            msg.Task(
                stamp=stamp,
                session=self.id,
                number=given.task,
                count=self._session.task_count,
                id=given.id,
                prompt=task.prompt,
                skills=task.skills,
            )
        )

    def post_state(self, running: bool, **known_to_node: object) -> None:
        session, phases = self._session, msg.SessionState
        self._states.publish(
            msg.SessionState(
                session=self.id,
                phase=phases.ENDED if session.ended else phases.RUNNING if running else phases.WAITING,
                task=session.given.task if session.given else 0,
                steps=session.steps,
                paused=session.paused,
                no_arm=not session.config.tutor.flow.hand_over,
                test=session.exam.test if session.exam else "",
                question=session.asked.id if session.asked else "",
                log=self._log,
                **known_to_node,
            )
        )

    def _on_history(self, request: History.Request, response: History.Response) -> History.Response:
        if request.session == self.id:
            response.steps = [self._to_ros(seen) for seen in self._history(request.first_step)]
        return response

    def _to_ros(self, seen: Observations) -> msg.Observations:
        return observations_to_ros(seen, self.id, self.config_json)
