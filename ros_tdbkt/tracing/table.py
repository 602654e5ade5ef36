"""Traces a CSV file of observations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.tables import flag, name_key, number, read_rows
from ros_tdbkt.tracing import Parameters, make_tracer
from ros_tdbkt.tracing.tracer import require_in_order

Row = tuple[float, str, bool | None, bool]  # Of Traced, all but the belief.


class Traced(NamedTuple):
    time: float
    skill: str
    shown: bool | None
    finished: bool
    belief: float


def trace_file(path: Path, tracer: str, parameters: Parameters) -> Iterator[Traced]:
    """A belief for each row. The file holds one task; its skills are traced apart."""
    make_tracer(tracer, parameters)  # So that a wrong name is refused before the file is read.
    rows, by_skill = _read(path)
    times, _, *flags = zip(*rows, strict=True)
    (shown, finished), beliefs = np.array(flags, dtype=float), np.empty(len(rows))
    # A step costs the same for one skill as for many, so those that share their times share a tracer.
    by_times = defaultdict(list)
    for places in by_skill:
        by_times[tuple(times[place] for place in places)].append(places)
    for own_times, skills in by_times.items():
        together = make_tracer(tracer, replace(parameters, prior=np.full(len(skills), parameters.prior)))
        grid = np.transpose(skills)  # The place of each step's row for each skill.
        beliefs[grid] = list(map(together.step, own_times, shown[grid], finished[grid]))
    return (Traced(*row, belief) for row, belief in zip(rows, beliefs.tolist(), strict=True))


def _read(path: Path) -> tuple[list[Row], list[list[int]]]:
    """The rows, and the places of each skill's."""
    rows: list[Row] = []
    by_skill: dict[str, list[int]] = defaultdict(list)
    number_of, key_of, flag_of = cache(number), cache(name_key), cache(flag)  # Most cells are repeats.
    for line, (time_cell, skill, shown, finished) in read_rows(path, ("time", "skill", "shown", "finished")):
        try:
            time, own = number_of(time_cell, "time"), by_skill[key_of(skill)]
            before = rows[own[-1]][0] if own else 0.0
            if not skill:
                raise ValueError("skill is empty")
            if own and time == before:
                raise ValueError(f"a second row for {skill} at time {time:g}")
            own.append(len(rows))
            rows.append((time, skill, flag_of(shown, "shown"), bool(flag_of(finished, "finished"))))
            require_in_order(before, time)
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if not rows:
        raise InputError(f"{path}: no rows below the header")
    return rows, list(by_skill.values())
