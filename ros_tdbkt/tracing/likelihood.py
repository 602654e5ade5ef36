"""How likely recorded sessions are under the filter, for many sets of parameters at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

import numpy as np
from numpy.typing import NDArray

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.tracing.estimator import TracedSkill
from ros_tdbkt.tracing.filter import Filter
from ros_tdbkt.tracing.tracer import Bools, Dynamics, Floats, Parameters

CACHE_ELEMENTS = 6000  # Filters of about this size stay in the processor's cache.


@dataclass(frozen=True)
class _Round:
    """Every session's nth task, side by side. A column is one skill of one session; a row is a step."""

    sessions: NDArray[np.int_]
    skills: NDArray[np.int_]
    needs: list[tuple[int, int]]
    times: list[float]
    shown: Floats
    finished: Bools
    helped: Bools
    active: Bools
    guessing: Bools


class Likelihood:
    def __init__(
        self,
        sessions: Sequence[Sequence[Observations]],
        skills: Mapping[str, TracedSkill],
        dynamics: Dynamics,
    ) -> None:
        tasks = [
            [list(steps) for _, steps in groupby(session, lambda step: step.task)] for session in sessions
        ]
        self._rounds = [_side_by_side(nth, skills) for nth in zip_longest(*tasks, fillvalue=[])]
        self._shape, self._dynamics = (len(sessions), len(skills)), dynamics
        seen = [skill for one in self._rounds for skill in one.skills[~np.isnan(one.shown).all(axis=0)]]
        if not seen:
            raise InputError("the sessions hold no observations")
        self.attempts: list[int] = np.bincount(seen, minlength=len(skills)).tolist()

    def log(self, *parameters: Floats) -> Floats:
        """By trial, session and skill. Takes the five arrays of `Parameters`, by trial and skill."""
        trials = np.stack(np.broadcast_arrays(*parameters))
        size = max(1, CACHE_ELEMENTS // max(len(one.skills) for one in self._rounds))
        return np.concatenate(
            [self._log(trials[:, first : first + size]) for first in range(0, trials.shape[1], size)]
        )

    def _log(self, trials: Floats) -> Floats:
        beliefs = np.repeat(trials[0][:, None], self._shape[0], axis=1)
        total = np.zeros_like(beliefs)
        for one in self._rounds:
            columns = slice(None), one.sessions, one.skills
            guess, slip, attempt_time, error = trials[1:, :, one.skills]
            parameters = Parameters(
                beliefs[columns], guess, slip, attempt_time, 1, error, self._dynamics, one.needs
            )
            tracer, score = Filter(parameters), total[columns]
            for step in zip(
                one.times, one.shown, one.finished, one.helped, one.active, one.guessing, strict=True
            ):
                tracer.step(*step)
                score += np.log(tracer.likelihood)
            beliefs[columns], total[columns] = tracer.prior, score
        return total


def _side_by_side(tasks: Sequence[Sequence[Observations]], skills: Mapping[str, TracedSkill]) -> _Round:
    keys = dict.fromkeys(
        (session, skill)
        for session, task in enumerate(tasks)
        for step in task
        for skill, value in step.shown.items()
        if value is not None or skill in step.helped
    )
    columns = {key: column for column, key in enumerate(keys)}
    places = {name: place for place, name in enumerate(skills)}
    if unknown := {skill for _, skill in columns} - places.keys():
        raise InputError(f"the sessions use the skill {min(unknown)!r}, which the configuration lacks")
    # Steps taken while the camera was down repeat a time, and share its row.
    own_times = [list(dict.fromkeys(step.task_time for step in task)) for task in tasks]
    times = max(own_times, key=len)
    if any(own != times[: len(own)] for own in own_times):
        raise InputError("the sessions were recorded with different values of step_sec")
    rows = {time: row for row, time in enumerate(times)}
    shown = np.full((len(times), len(columns)), np.nan)
    finished, helped, active, guessing = np.zeros((4, *shown.shape), dtype=bool)
    for session, task in enumerate(tasks):
        for step in task:
            for skill, value in step.shown.items():
                if (session, skill) in columns:
                    cell = rows[step.task_time], columns[session, skill]
                    shown[cell], active[cell], finished[cell] = value, step.active, skill in step.finished
                    helped[cell] |= skill in step.helped
                    guessing[cell] = step.guessing
    needs = [
        (column, columns[session, need])
        for (session, skill), column in columns.items()
        for need in skills[skill].needs
        if (session, need) in columns
    ]
    owners, names = (
        np.array([(session, places[skill]) for session, skill in columns], dtype=int).reshape(-1, 2).T
    )
    return _Round(owners, names, needs, times, shown, finished, helped, active, guessing)
