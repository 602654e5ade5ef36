"""The robot's voice and arm.

Serves the actions `speak` and `hand_over`. Publishes `captions` as each utterance starts, `handed_over`,
and `arm_out` (latched) while the arm may be in the camera's view.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future
from std_msgs.msg import Bool, String

from ros_tdbkt.action import HandOver, Speak
from ros_tdbkt.devices.arm import ArmError, SimulatedArm
from ros_tdbkt.devices.speech import Line, Speaker, installed_players
from ros_tdbkt.devices.voice import Voice, VoiceError
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import CACHE
from ros_tdbkt.msg import Utterance
from ros_tdbkt.nodes.base import LATCHED, QUEUED, RECENT, BenchNode
from ros_tdbkt.nodes.convert import NS
from ros_tdbkt.tutor.config import load_config

POLL_SEC = 0.02


class Robot(BenchNode):
    def set_up(self) -> None:
        config = load_config(self.config_directory())
        audio = self.parameter("audio", True, "Play speech. If false it is still synthesised and captioned.")
        arm = self.parameter("arm", "none", "`simulated` or `none`.")
        if arm not in ("simulated", "none"):
            raise InputError(f"arm must be simulated or none, not {arm!r}")
        self._arm = SimulatedArm(config.kit) if arm == "simulated" else None

        voice = Voice(config.tutor.voice.name, config.tutor.voice.words_per_minute, CACHE / "speech")
        with suppress(VoiceError, OSError):  # Reported when there is something to say.
            for hazard in ("short_circuit", "led_unprotected"):
                voice.wav(config.phrase(hazard))  # So that a warning starts at once.
        self._speaker = Speaker(voice, installed_players() if audio else None)

        self._waits: dict[Future, Callable[[], bool]] = {}
        self._poller = self.every(POLL_SEC, self._poll)
        self._captions = self.create_publisher(Utterance, "captions", RECENT)
        self._handed_over = self.create_publisher(String, "handed_over", QUEUED)
        self._arm_out = self.create_publisher(Bool, "arm_out", LATCHED)
        self._arm_out.publish(Bool(data=False))
        self._servers = [
            ActionServer(self, kind, name, execute, cancel_callback=lambda _: CancelResponse.ACCEPT)
            for kind, name, execute in (
                (Speak, "speak", self._speak),
                (HandOver, "hand_over", self._hand_over),
            )
        ]

    def trouble(self) -> str:
        return f"speech is captions only: {self._speaker.trouble}" if self._speaker.trouble else ""

    def close(self) -> None:
        self._speaker.close()
        for server in self._servers:
            server.destroy()
        super().close()

    async def _speak(self, goal: ServerGoalHandle) -> Any:
        said = goal.request.utterance
        ending: list[str] = []
        line = Line(said.text, said.urgent, lambda: self._captions.publish(said), ending.append)
        self._speaker.say(line)
        await self._until(lambda: bool(ending) or goal.is_cancel_requested)
        if not ending:
            self._speaker.cancel(line)
            goal.canceled()
            return Speak.Result()
        goal.succeed()
        return Speak.Result(detail=f"captions only: {ending[0]}" if ending[0] else "")

    async def _hand_over(self, goal: ServerGoalHandle) -> Any:
        arm, part = self._arm, goal.request.part
        try:
            if arm is None:
                raise ArmError("the robot has no arm")
            arm.fetch(part, self.now_ns() / NS)
        except ArmError as error:
            goal.abort()
            return HandOver.Result(detail=str(error))
        self._arm_out.publish(Bool(data=True))
        await self._until(lambda: arm.has_arrived(self.now_ns() / NS) or goal.is_cancel_requested)
        arm.go_home()
        self._arm_out.publish(Bool(data=False))
        if goal.is_cancel_requested:
            goal.canceled()
            return HandOver.Result()
        self._handed_over.publish(String(data=part))
        goal.succeed()
        return HandOver.Result(detail=part)

    def _until(self, condition: Callable[[], bool]) -> Future:
        future = Future(executor=self.executor)
        self._waits[future] = condition
        self._poller.reset()
        return future

    def _poll(self) -> None:
        for future in [future for future, condition in self._waits.items() if condition()]:
            del self._waits[future]
            future.set_result(None)
        if not self._waits:
            self._poller.cancel()
