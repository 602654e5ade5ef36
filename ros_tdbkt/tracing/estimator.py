"""A tracer over named skills, fed by numbered observations."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.files import Section
from ros_tdbkt.tracing import Dynamics, Parameters, make_tracer


class TracedSkill(Struct, frozen=True, kw_only=True):
    guess: float
    slip: float
    attempt_time: float
    prior: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    needs: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        Parameters(self.prior, self.guess, self.slip, self.attempt_time)


class Tracing(Section, frozen=True, kw_only=True):
    tracer: str
    step_sec: Annotated[float, Meta(ge=0.5, le=60)]
    window: int
    sensor_error: float
    filter: Dynamics = Dynamics()

    def __post_init__(self) -> None:
        make_tracer(self.tracer, Parameters(window=self.window, sensor_error=self.sensor_error))


def parameters_of(skills: Mapping[str, TracedSkill], tracing: Tracing) -> Parameters:
    """With the skills along one axis, in the mapping's order."""
    places = {name: place for place, name in enumerate(skills)}
    if unknown := {need for skill in skills.values() for need in skill.needs} - places.keys():
        raise InputError(f"the skill {min(unknown)!r} is needed but not defined")
    needs = [(places[name], places[need]) for name, skill in skills.items() for need in skill.needs]
    prior, guess, slip, attempt_time = np.array(
        [(s.prior, s.guess, s.slip, s.attempt_time) for s in skills.values()]
    ).T
    return Parameters(
        prior, guess, slip, attempt_time, tracing.window, tracing.sensor_error, tracing.filter, needs
    )


class Estimator:
    """One session's beliefs. Observations must come in order, from step 0."""

    def __init__(self, skills: Mapping[str, TracedSkill], tracing: Tracing) -> None:
        self._names = list(skills)
        self._tracer = make_tracer(tracing.tracer, parameters_of(skills, tracing))
        self.latest: Beliefs | None = None

    @property
    def next_step(self) -> int:
        return self.latest.step + 1 if self.latest else 0

    def update(self, seen: Observations) -> Beliefs:
        if seen.step != self.next_step:
            raise InputError(f"expected step {self.next_step}, not {seen.step}")
        if unknown := seen.shown.keys() - self._names:
            raise InputError(f"no parameters for the skill {min(unknown)!r}")
        if self.latest and seen.task != self.latest.task:
            self._tracer.start_task()
        shown = np.array([seen.shown.get(name) for name in self._names], dtype=float)
        finished, helped = self._marked(seen.finished), self._marked(seen.helped)
        beliefs = self._tracer.step(seen.task_time, shown, finished, helped, seen.active, seen.guessing)
        self.latest = Beliefs(
            time=seen.time,
            task=seen.task,
            step=seen.step,
            beliefs=dict(zip(self._names, beliefs.tolist(), strict=True)),
            priors=dict(zip(self._names, self._tracer.prior.tolist(), strict=True)),
        )
        return self.latest

    def _marked(self, names: tuple[str, ...]) -> list[bool] | bool:
        return [name in names for name in self._names] if names else False
