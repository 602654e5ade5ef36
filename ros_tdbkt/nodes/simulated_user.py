"""A simulated learner under a simulated camera. It also drives simulated time.

Publishes `camera/image_raw` (or `board`), `tablet/finish` and `/clock`. Subscribes to `task`, `captions`,
`handed_over` and `session`. It waits for the tutor after each thing it sends, so a slow machine gives the
same session as a fast one.
"""

import math
import time
from collections.abc import Callable

import numpy as np
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Empty, Header, String

from ros_tdbkt import msg
from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes import convert, images
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, QUEUED, RECENT, BenchNode
from ros_tdbkt.sim.session import FRAME_SEC, seeded_learner
from ros_tdbkt.tutor.config import load_config

START_NS = convert.NS  # ROS takes time 0 to mean that there is no clock yet.
RESEND_SEC = 0.5


class SimulatedUser(BenchNode):
    def set_up(self) -> None:
        config, seed = load_config(self.config_directory()), self.seed()
        self._speed = self.parameter("speed", 1.0, "The most simulated seconds to run in a real one.")
        if not 0 < self._speed < math.inf:
            raise InputError(f"speed is {self._speed:g} but must be above 0")
        self._learner, self._camera = seeded_learner(config, seed), None
        if self.parameter("images", True, "Publish camera images. If false, publish boards directly."):
            from ros_tdbkt.vision.camera import VirtualCamera

            self._camera = VirtualCamera(np.random.default_rng([seed, 1]))
            self._views = self.create_publisher(Image, "camera/image_raw", NEWEST_FRAME)
        else:
            self._views = self.create_publisher(msg.Board, "board", QUEUED)
        self._state, self._task_number = msg.SessionState(), 0
        self._ticks = self.create_publisher(Clock, "/clock", QUEUED)
        self._finish = self.create_publisher(Empty, "tablet/finish", QUEUED)
        self.create_subscription(msg.SessionState, "session", self._on_state, LATCHED)
        self.create_subscription(msg.Task, "task", self._on_task, LATCHED)
        self.create_subscription(msg.Utterance, "captions", self._on_caption, RECENT)
        self.create_subscription(String, "handed_over", lambda part: self._learner.receive(part.data), QUEUED)

    def run(self) -> None:
        frame = 0
        while not self.stop.is_set():
            began = time.monotonic()
            self._live(frame * FRAME_SEC)
            self.spin_until(lambda: not self._state.speaking, began + FRAME_SEC - time.monotonic())
            self.spin_until(lambda: False, began + FRAME_SEC / self._speed - time.monotonic())
            frame += 1

    def _live(self, now: float) -> None:
        """One frame."""
        stamp = convert.stamp_to_ros(START_NS + round(now * convert.NS))
        self._send(lambda: self._ticks.publish(Clock(clock=stamp)), lambda: self._state.stamp == stamp)
        pressed = self._learner.act(now)
        board, hand_at = self._learner.board, self._learner.hand_at
        if self._camera:
            view = images.image_to_ros(self._camera.capture(board, hand_at), stamp)
        else:
            view = convert.board_to_ros(board, hand_at is not None, Header(stamp=stamp))
        self._send(lambda: self._views.publish(view), lambda: self._state.board_stamp == stamp)
        if pressed:
            presses = self._state.presses
            self._finish.publish(Empty())
            self.spin_until(lambda: self._state.presses > presses)

    def _send(self, publish: Callable[[], None], received: Callable[[], bool]) -> None:
        """Clock and images are best effort, so they are sent until the tutor has dealt with them."""
        publish()
        while not self.spin_until(received, RESEND_SEC):
            publish()
        self.spin_until(lambda: not self._state.busy and self._task_number == self._state.task)

    def _on_state(self, state: msg.SessionState) -> None:
        self._state = state

    def _on_task(self, task: msg.Task) -> None:
        self._task_number = task.number
        self._learner.start(self._learner_time(task.stamp), task.id)

    def _on_caption(self, said: msg.Utterance) -> None:
        self._learner.hear(convert.help_from_ros(said, self._learner_time(said.stamp)))

    def _learner_time(self, stamp: Time) -> float:
        return (convert.stamp_from_ros(stamp) - START_NS) / convert.NS
