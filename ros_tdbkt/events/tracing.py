"""The events that any domain shares with a tracer."""

from typing import Literal

from msgspec import Struct

Strategy = Literal["trial_and_error", "sequential", "whole_system"]


class Timed(Struct, frozen=True, kw_only=True, tag_field="type"):
    time: float  # Seconds since the session began.


class Observations(Timed, frozen=True, kw_only=True, tag="observations"):
    task: int  # Counts from 1.
    step: int  # Counts from 0, through the whole session.
    task_time: float
    shown: dict[str, bool | None]  # None is a missing observation.
    finished: tuple[str, ...] = ()  # Skills whose prior this step updates.
    helped: tuple[str, ...] = ()  # Skills helped since the last step.
    active: bool = True  # The learner was building, not only thinking.
    guessing: bool = False  # They were working by trial and error.


class Beliefs(Timed, frozen=True, kw_only=True, tag="beliefs"):
    task: int
    step: int
    beliefs: dict[str, float]
    priors: dict[str, float]
