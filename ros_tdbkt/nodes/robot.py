"""The robot's voice and arm.

Serves the actions `speak` and `hand_over`. Publishes `captions` as each utterance starts, and
`handed_over`. `arm_interface` has the rest of the arm's names.
"""

from contextlib import suppress
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from std_msgs.msg import String

from ros_tdbkt.action import HandOver, Speak
from ros_tdbkt.devices.arm.errands import Ending
from ros_tdbkt.devices.speech import Line, Speaker, installed_players
from ros_tdbkt.devices.voice import Voice, VoiceError
from ros_tdbkt.msg import Utterance
from ros_tdbkt.nodes.arm_interface import ArmInterface
from ros_tdbkt.nodes.base import QUEUED, RECENT, BenchNode
from ros_tdbkt.tutor.config import load_config


class Robot(BenchNode):
    def set_up(self) -> None:
        config = load_config(self.config_directory())
        audio = self.parameter("audio", True, "Play speech. If false it is still synthesised and captioned.")
        voice = Voice(config.tutor.voice.name, config.tutor.voice.words_per_minute)
        with suppress(VoiceError, OSError):  # Reported when there is something to say.
            voice.start()
            for hazard in ("short_circuit", "led_unprotected"):
                voice.wav(config.phrase(hazard))  # So that a warning starts at once.
        self._speaker = Speaker(voice, installed_players() if audio else None)

        self._arm = ArmInterface(self)
        self._captions = self.create_publisher(Utterance, "captions", RECENT)
        self._handed_over = self.create_publisher(String, "handed_over", QUEUED)
        self._servers = [
            ActionServer(self, kind, name, execute, cancel_callback=lambda _: CancelResponse.ACCEPT)
            for kind, name, execute in (
                (Speak, "speak", self._speak),
                (HandOver, "hand_over", self._hand_over),
            )
        ]

    def run(self) -> None:
        # Not in set_up: making a publisher or a server can block for longer than an enabled arm allows.
        self._arm.enable_if_simulated()
        super().run()

    def trouble(self) -> str:
        troubles = {
            "speech is captions only": self._speaker.trouble,
            "the arm is disabled": self._arm.trouble,
            "the hand-over spot counts as blocked": self._arm.blocked,
        }
        return "; ".join(f"{what}: {why}" for what, why in troubles.items() if why)

    def close(self) -> None:
        self._arm.close()
        self._speaker.close()
        for server in self._servers:
            server.destroy()
        super().close()

    async def _speak(self, goal: ServerGoalHandle) -> Any:
        said = goal.request.utterance
        if said.silent:
            self._captions.publish(said)
            goal.succeed()
            return Speak.Result(outcome=Speak.Result.CAPTIONED)
        ending: list[str] = []
        line = Line(said.text, said.urgent, lambda: self._captions.publish(said), ending.append)
        self._speaker.say(line)
        await self.until(lambda: bool(ending) or goal.is_cancel_requested)
        if not ending:
            self._speaker.cancel(line)
            goal.canceled()
            return Speak.Result(outcome=Speak.Result.CANCELLED)
        goal.succeed()
        if ending[0]:
            return Speak.Result(outcome=Speak.Result.CAPTIONED, detail=f"captions only: {ending[0]}")
        return Speak.Result(outcome=Speak.Result.SPOKEN)

    async def _hand_over(self, goal: ServerGoalHandle) -> Any:
        if self._arm.enabling_itself:
            await self.until(lambda: not self._arm.enabling_itself)
        errand = self._arm.fetch(goal.request.part)
        await self.until(lambda: errand.ending is not None or goal.is_cancel_requested)
        errand.end(Ending.CANCELLED)
        if errand.ending == Ending.GIVEN:
            self._handed_over.publish(String(data=errand.part))
            goal.succeed()
        elif errand.ending == Ending.CANCELLED:
            goal.canceled()
        else:
            goal.abort()
        return HandOver.Result(outcome=int(errand.ending or 0), detail=errand.detail)
