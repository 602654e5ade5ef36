"""Presses Finish once, for a bench with neither a tablet nor `ros2 topic pub`.

Publishes `tablet/finish`. Subscribes to `session`, to see that the press arrived.
"""

from std_msgs.msg import Empty

from ros_tdbkt.errors import InputError
from ros_tdbkt.msg import SessionState
from ros_tdbkt.nodes.base import LATCHED, QUEUED, BenchNode

WAIT_SEC = 10.0


class FinishButton(BenchNode):
    def set_up(self) -> None:
        self._presses: list[int] = []
        self._finish = self.create_publisher(Empty, "tablet/finish", QUEUED)
        self.create_subscription(
            SessionState, "session", lambda state: self._presses.append(state.presses), LATCHED
        )

    def run(self) -> None:
        if not self.spin_until(
            lambda: bool(self._presses and self._finish.get_subscription_count()), WAIT_SEC
        ):
            raise InputError(f"no tutor is running in the namespace {self.get_namespace()}")
        if self.stop.is_set():
            return
        before = self._presses[-1]
        self._finish.publish(Empty())
        if not self.spin_until(lambda: self._presses[-1] > before, WAIT_SEC):
            raise InputError("the tutor did not take the press")
