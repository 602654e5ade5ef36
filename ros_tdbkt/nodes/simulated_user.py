"""A simulated learner under a simulated camera. It also drives simulated time.

Publishes `camera/image_raw` and `camera/depth` (or `board`), `tablet/finish` and `/clock`.
Subscribes to `task`, `captions`, `handed_over`, `session` and `stand_in/state`. It waits for the tutor after
each thing it sends, and for the robot's captions, so a slow machine gives the same session as a fast one.
"""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import count

import numpy as np
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Empty, Header, String

from ros_tdbkt import msg
from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes import convert, images
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, QUEUED, RECENT, BenchNode
from ros_tdbkt.sim.gazebo.client import Gazebo
from ros_tdbkt.sim.session import FRAME_SEC, seeded_learner
from ros_tdbkt.srv import Command
from ros_tdbkt.study.design import load_study
from ros_tdbkt.tutor.config import config_files, load_bench, load_config
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import parse_corners

START_NS = convert.NS  # ROS takes time 0 to mean that there is no clock yet.
RESEND_SEC, LOST_SEC = 0.5, 5.0

Capture = Callable[[Board, str | None], Frame]  # Of a board, and the peg that the learner's hand is at.


class SimulatedUser(BenchNode):
    def set_up(self) -> None:
        config, seed = load_config(self.config_directory()), self.seed()
        self._speed = self.parameter("speed", 1.0, "The most simulated seconds to run in a real one.")
        if not 0 < self._speed < math.inf:
            raise InputError(f"speed is {self._speed:g} but must be above 0")
        self._learner, self._opened = seeded_learner(config, seed), ExitStack()
        self._capture = self._open_camera(config.kit, np.random.default_rng([seed, 1]))
        if self._capture:
            self._depths = self.create_publisher(Image, "camera/depth", NEWEST_FRAME)
            self._views = self.create_publisher(Image, "camera/image_raw", NEWEST_FRAME)
        else:
            self._views = self.create_publisher(msg.Board, "board", QUEUED)
        self._state, self._task_number, self._heard = msg.SessionState(), 0, {0}
        self._questions, self._question = load_study(self.config_directory(), config)[1].questions, ("", "")
        self._commands = self.create_client(Command, "command")
        self._ticks = self.create_publisher(Clock, "/clock", QUEUED)
        self._finish = self.create_publisher(Empty, "tablet/finish", QUEUED)
        self.create_subscription(msg.SessionState, "session", self._on_state, LATCHED)
        self.create_subscription(msg.Task, "task", self._on_task, LATCHED)
        self.create_subscription(msg.Utterance, "captions", self._on_caption, RECENT)
        self.create_subscription(String, "handed_over", lambda part: self._learner.receive(part.data), QUEUED)

    def run(self) -> None:
        # After a restart, time goes on from where it was.
        self.spin_until(lambda: bool(self._state.session))
        frame = max(0, 1 + round(self._learner_time(self._state.stamp) / FRAME_SEC))
        while not self.stop.is_set():
            began = time.monotonic()
            self._live(frame * FRAME_SEC)
            self.spin_until(self._robot_is_done, began + FRAME_SEC - time.monotonic())
            self.spin_until(lambda: False, began + FRAME_SEC / self._speed - time.monotonic())
            frame += 1

    def close(self) -> None:
        self._opened.close()
        super().close()

    def _open_camera(self, kit: Kit, rng: np.random.Generator) -> Capture | None:
        bench = load_bench(config_files(self.bench_directory()))
        window = self.parameter("window", False, "Show Gazebo's window.")
        if self.parameter("gazebo", False, "Take the images in Gazebo."):
            gazebo = self._opened.enter_context(closing(Gazebo(Cell(bench), bench.view, kit, rng, window)))
            follow = partial(_follow, gazebo)
            self.create_subscription(msg.StandInState, "stand_in/state", follow, NEWEST_FRAME)
            return gazebo.capture
        if self.parameter("images", True, "Publish camera images. If false, publish boards directly."):
            camera = VirtualCamera(rng, parse_corners(bench.view.corners), bench.view.pixels)
            return lambda board, hand_at: Frame(camera.capture(board, hand_at), camera.table_depth_mm)
        return None

    def _robot_is_done(self) -> bool:
        return not (self._state.speaking or self._state.handing_over or self._state.paused)

    def _live(self, now: float) -> None:
        """One frame."""
        now_ns = START_NS + round(now * convert.NS)
        self._wait_for_caption()
        if self._learner.expects_part(now):
            self._wait_for_part(now_ns - round(FRAME_SEC * convert.NS))
        stamp = convert.stamp_to_ros(now_ns)
        self._tick = Clock(clock=stamp)
        self._send(lambda: self._ticks.publish(self._tick), lambda: self._state.stamp == stamp)
        if self._question != (asked := (self._state.test, self._state.question)):
            self._question = asked
            if self._state.question:
                self._learner.face(now, self._questions[self._state.question], self._state.test)
            elif self._state.test:
                self._learner.clear(now)
        pressed = not self._state.paused and self._learner.act(now)
        self._show(stamp, self._learner.hand_at)
        if pressed:
            presses = self._state.presses
            self._finish.publish(Empty())
            self.spin_until(lambda: self._state.presses > presses, LOST_SEC)
        if self._learner.choice and self._state.question and not self._state.paused:
            text = f"{self._state.question}:{self._learner.choice}"
            self._commands.call_async(Command.Request(command="choose", text=text))
            self.spin_until(lambda: self._state.question != self._question[1], LOST_SEC)

    def _wait_for_caption(self) -> None:
        """Discovery can connect the robot to this node seconds after it has connected it to the tutor."""
        self.spin_until(lambda: self._state.spoken in self._heard, LOST_SEC)
        self._heard.add(self._state.spoken)  # A robot that was killed takes its captions with it.

    def _wait_for_part(self, last_frame_ns: int) -> None:
        """The clock stands still for a slow arm. The arm still needs new frames, with no hand in its way."""
        for extra_ns in count(1):
            hand_at = None if self._capture else self._learner.hand_at
            self._show(convert.stamp_to_ros(last_frame_ns + extra_ns), hand_at)
            if self.spin_until(lambda: not self._state.handing_over, FRAME_SEC / 2):
                return

    def _show(self, stamp: Time, hand_at: str | None) -> None:
        board = self._learner.board
        if self._capture:
            colour, depth_mm = self._capture(board, hand_at)
            assert depth_mm is not None
            self._depths.publish(images.image_to_ros(depth_mm, stamp))
            view = images.image_to_ros(colour, stamp)
        else:
            view = convert.board_to_ros(board, hand_at is not None, Header(stamp=stamp))
            view.spot_clear = True
        self._send(lambda: self._views.publish(view), lambda: self._state.board_stamp == stamp)

    def _send(self, publish: Callable[[], None], received: Callable[[], bool]) -> None:
        """Clock and images are best effort, and the tutor may restart, so they are sent until it is done."""

        def dealt_with() -> bool:
            has_task = self._task_number == self._state.task or self._state.phase == self._state.WAITING
            return received() and has_task and not self._state.busy

        publish()
        while not self.spin_until(dealt_with, RESEND_SEC):
            self._ticks.publish(self._tick)
            publish()

    def _on_state(self, state: msg.SessionState) -> None:
        self._state = state

    def _on_task(self, task: msg.Task) -> None:
        if self._task_number != task.number:  # A tutor that was restarted gives its task again.
            self._learner.start(self._learner_time(task.stamp), task.id)
            self._question = "", ""
        self._task_number = task.number

    def _on_caption(self, said: msg.Utterance) -> None:
        self._heard.add(said.id)
        self._learner.hear(convert.help_from_ros(said, self._learner_time(said.stamp)))

    def _learner_time(self, stamp: Time) -> float:
        return (convert.stamp_from_ros(stamp) - START_NS) / convert.NS


def _follow(gazebo: Gazebo, state: msg.StandInState) -> None:
    gazebo.follow(state.joints, list(zip(state.parts, np.reshape(state.places, (-1, 3)), strict=True)))
