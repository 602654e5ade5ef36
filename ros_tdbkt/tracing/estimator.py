"""A tracer over named skills, fed by numbered observations."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.tracing import Parameters, make_tracer


class TracedSkill(Struct, frozen=True, kw_only=True):
    guess: float
    slip: float
    attempt_time: float
    prior: Annotated[float, Meta(gt=0, lt=1)] = 0.5

    def __post_init__(self) -> None:
        Parameters(self.prior, self.guess, self.slip, self.attempt_time)


class Estimator:
    """One session's beliefs. Observations must come in order, from step 0."""

    def __init__(self, skills: Mapping[str, TracedSkill], tracer: str, window: int) -> None:
        self._names = list(skills)
        columns = zip(*((s.prior, s.guess, s.slip, s.attempt_time) for s in skills.values()), strict=True)
        prior, guess, slip, attempt_time = columns
        self._tracer = make_tracer(tracer, Parameters(prior, guess, slip, attempt_time, window))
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
        beliefs = self._tracer.step(seen.task_time, shown, [name in seen.finished for name in self._names])
        self.latest = Beliefs(
            time=seen.time,
            task=seen.task,
            step=seen.step,
            beliefs=dict(zip(self._names, beliefs.tolist(), strict=True)),
            priors=dict(zip(self._names, self._tracer.prior.tolist(), strict=True)),
        )
        return self.latest
