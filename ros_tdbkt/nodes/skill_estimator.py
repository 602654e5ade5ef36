"""Estimates mastery from observations, in any domain.

Subscribes to `observations`. Publishes `beliefs` (latched). Calls `history` for steps that it missed.
"""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace
from rclpy.task import Future

from ros_tdbkt import msg
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_entries
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import LATCHED, QUEUED, BenchNode
from ros_tdbkt.srv import History
from ros_tdbkt.tracing.estimator import Estimator, TracedSkill, Tracing
from ros_tdbkt.tutor.config import config_files, load_settings


class _Settings(Struct):
    tracing: Tracing


class _Config(Struct):
    """The part of a session's configuration that is about tracing."""

    skills: Annotated[dict[str, TracedSkill], Meta(min_length=1)]
    tutor: _Settings


class SkillEstimator(BenchNode):
    def set_up(self) -> None:
        files = config_files(self.config_directory())
        tracing = load_settings(files).tracing
        if tracer := self.parameter("tracer", "", "The tracer; if empty, the one in tutor.yaml."):
            tracing = replace(tracing, tracer=tracer)
        skills = read_entries(files["skills"], "skills", TracedSkill)
        self._new_estimator = partial(Estimator, skills, tracing)
        self._estimator, self._session, self._fault = self._new_estimator(), "", ""
        self._beliefs = self.create_publisher(msg.Beliefs, "beliefs", LATCHED)
        self._history = self.create_client(History, "history")
        self.create_subscription(msg.Observations, "observations", self._on_observations, QUEUED)

    def trouble(self) -> str:
        return self._fault

    def _on_observations(self, seen: msg.Observations) -> None:
        if seen.session != self._session:
            self._estimator, self._session = self._new_estimator(), seen.session
        if seen.step <= self._estimator.next_step:
            self._take([seen])
        elif self._history.service_is_ready():
            request = History.Request(session=seen.session, first_step=self._estimator.next_step)
            self._history.call_async(request).add_done_callback(self._on_history)
        else:
            self._fault = f"step {self._estimator.next_step} was missed, and nothing offers `history`"

    def _on_history(self, answer: Future) -> None:
        self._take(answer.result().steps)

    def _take(self, steps: list[msg.Observations]) -> None:
        """Steps already taken are not counted again, but are answered again."""
        try:
            for seen in steps:
                if (seen.session, seen.step) == (self._session, self._estimator.next_step):
                    if seen.step == 0 and seen.config:
                        asked = convert.config_from_ros(seen.config, _Config)
                        self._estimator = Estimator(asked.skills, asked.tutor.tracing)
                    self._estimator.update(convert.observations_from_ros(seen))
        except InputError as error:
            self._fault = f"step {self._estimator.next_step}: {error}"
            return
        self._fault = ""
        if self._estimator.latest:
            self._beliefs.publish(convert.beliefs_to_ros(self._estimator.latest, self._session))
