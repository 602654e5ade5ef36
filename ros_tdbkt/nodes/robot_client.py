"""The tutor's side of the robot's actions. Every goal ends in exactly one outcome, even if the robot dies."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from ros_tdbkt.action import HandOver, Speak
from ros_tdbkt.events.types import Action, Result
from ros_tdbkt.msg import Utterance

ACCEPT_SEC, DEADLINE_SEC = 5.0, 60.0  # A killed robot stays in the graph for a while.
ASK_AGAIN_SEC = 5.0
RESULTS: dict[int, Result] = {GoalStatus.STATUS_SUCCEEDED: "done", GoalStatus.STATUS_CANCELED: "cancelled"}


@dataclass(eq=False)
class _Goal:
    help: int
    action: Action
    sent_at: float = field(default_factory=time.monotonic)
    handle: Any = None
    asked_at: float = 0.0  # For its result.
    unwanted: bool = False


class RobotClient:
    def __init__(self, node: Node, on_outcome: Callable[[int, Action, Result, str], None]) -> None:
        self._clients = {
            "speak": ActionClient(node, Speak, "speak"),
            "hand_over": ActionClient(node, HandOver, "hand_over"),
        }
        self._on_outcome = on_outcome
        self._goals: list[_Goal] = []
        self.spoken = 0

    @property
    def ready(self) -> bool:
        return all(client.server_is_ready() for client in self._clients.values())

    def is_busy_with(self, action: Action) -> bool:
        return any(goal.action == action for goal in self._goals)

    def ask(self, said: Utterance) -> None:
        self._send(_Goal(said.id, "speak"), Speak.Goal(utterance=said))
        if said.kind == "hand_over":
            self._send(_Goal(said.id, "hand_over"), HandOver.Goal(part=said.part))

    def cancel(self, help: int) -> None:
        for goal in self._goals:
            if goal.help == help:
                goal.unwanted = True
                if goal.handle:
                    goal.handle.cancel_goal_async()

    def expire(self) -> None:
        """Call often, to give up on goals that the robot will never answer."""
        for goal in list(self._goals):
            if not self._clients[goal.action].server_is_ready():
                self._end(goal, "failed", "the robot is not running")
            elif time.monotonic() - goal.sent_at > (DEADLINE_SEC if goal.handle else ACCEPT_SEC):
                self.cancel(goal.help)
                self._end(goal, "failed", "the robot did not answer")
            elif goal.handle and time.monotonic() - goal.asked_at > ASK_AGAIN_SEC:
                self._ask_for_result(goal)  # A robot that was restarted answers that it knows no such goal.

    def close(self) -> None:
        for client in self._clients.values():
            client.destroy()

    def _send(self, goal: _Goal, request: Any) -> None:
        self._goals.append(goal)
        self._clients[goal.action].send_goal_async(request).add_done_callback(
            lambda sent: self._on_sent(goal, sent)
        )

    def _on_sent(self, goal: _Goal, sent: Future) -> None:
        if not sent.result().accepted:
            self._end(goal, "failed", "the robot refused")
            return
        goal.handle = sent.result()
        self._ask_for_result(goal)
        if goal.unwanted:
            goal.handle.cancel_goal_async()

    def _ask_for_result(self, goal: _Goal) -> None:
        goal.asked_at = time.monotonic()
        goal.handle.get_result_async().add_done_callback(lambda done: self._on_done(goal, done.result()))

    def _on_done(self, goal: _Goal, answer: Any) -> None:
        lost = answer.status == GoalStatus.STATUS_UNKNOWN
        detail = "the robot was restarted" if lost else answer.result.detail
        self._end(goal, RESULTS.get(answer.status, "failed"), detail)

    def _end(self, goal: _Goal, result: Result, detail: str) -> None:
        if goal in self._goals:
            self._goals.remove(goal)
            if (goal.action, result) == ("hand_over", "failed"):
                self.cancel(goal.help)  # "Here is the part" is no longer true.
            elif (goal.action, result) == ("speak", "done"):
                self.spoken = goal.help
            self._on_outcome(goal.help, goal.action, result, detail)
