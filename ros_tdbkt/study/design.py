"""The study file: conditions, their random order, and limits."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import Positive, Section, Text, convert, read_yaml
from ros_tdbkt.tutor.config import Config, config_files
from ros_tdbkt.tutor.questions import read_questions
from ros_tdbkt.tutor.settings import Count, HelpPolicy, StrategyPolicy, TaskPolicy


class Condition(Section, frozen=True, kw_only=True):
    """What is left out stays as in tutor.yaml."""

    tracer: str | None = None
    help: HelpPolicy | None = None
    next_step: bool | None = None
    strategy: StrategyPolicy | None = None
    task_policy: TaskPolicy | None = None
    embodiment: Literal["arm", "voice", "screen"] | None = None
    pacing: dict[str, Any] = {}  # noqa: RUF012


class Study(Section, frozen=True, kw_only=True):
    name: Text
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)]
    conditions: Annotated[dict[Text, Condition], Meta(min_length=1, max_length=20)]
    per_block: Annotated[int, Meta(ge=1, le=100)] = 2  # Of each condition.
    tests: bool = True
    keep_images: bool = False
    tasks: Count | None = None
    task_limit_sec: Positive | None = None
    tutoring_limit_sec: Positive | None = None

    @property
    def needs_arm(self) -> bool:
        return any(condition.embodiment == "arm" for condition in self.conditions.values())

    def condition_of(self, place: int) -> str:
        """For the participant at this place in the order, from 0. Each block holds each condition equally."""
        names = sorted(self.conditions) * self.per_block
        block, within = divmod(place, len(names))
        return str(names[np.random.default_rng([self.seed, block]).permutation(len(names))[within]])

    def configured(self, config: Config, name: str) -> Config:
        condition, body = self.conditions[name], self.conditions[name].embodiment
        flow: dict[str, Any] = {
            "help": condition.help,
            "next_step": condition.next_step,
            "strategy": condition.strategy,
            "task_policy": condition.task_policy,
            "hand_over": body and body == "arm",
            "voice": body and body != "screen",
            "tasks": self.tasks,
            "task_limit_sec": self.task_limit_sec,
            "tutoring_limit_sec": self.tutoring_limit_sec,
        }
        for section, keys in {
            "flow": flow,
            "tracing": {"tracer": condition.tracer},
            "pacing": condition.pacing,
        }.items():
            config = config.changed(
                section, **{key: value for key, value in keys.items() if value is not None}
            )
        return config


def load_study(directory: Path | None, config: Config) -> tuple[Study | None, Config]:
    """The directory's study, if it has one, and the configuration with that study's tests."""
    files = config_files(directory)
    if (path := files.get("study")) is None:
        return None, config
    document = read_yaml(path)
    if isinstance(listed := document.get("conditions"), dict):  # One at a time, so that an error names it.
        document["conditions"] = {
            name: convert(keys or {}, Condition, path, f"conditions.{name}") for name, keys in listed.items()
        }
    study = convert(document, Study, path)
    if study.tests:
        config = replace(config, questions=read_questions(files["tests"], config.skills))
    for name in study.conditions:
        try:
            study.configured(config, name)
        except InputError as error:
            raise InputError(f"{path}: conditions.{name}: {str(error).removeprefix('settings: ')}") from None
    return study, config
