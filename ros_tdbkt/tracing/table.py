"""Traces a CSV file of observations."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ros_tdbkt.errors import InputError
from ros_tdbkt.tables import flag, name_key, number, read_rows
from ros_tdbkt.tracing import Parameters, Tracer, make_tracer


class Traced(NamedTuple):
    time: float
    skill: str
    shown: bool | None
    finished: bool
    belief: float


def trace_file(path: Path, tracer: str, parameters: Parameters) -> Iterator[Traced]:
    """A belief for each row. The file holds one task; its skills are traced apart."""
    make_tracer(tracer, parameters)
    tracers: dict[str, Tracer] = {}
    for line, (time_cell, skill, shown, finished) in read_rows(path, ("time", "skill", "shown", "finished")):
        try:
            time, key = number(time_cell, "time"), name_key(skill)
            if not skill:
                raise ValueError("skill is empty")
            if key not in tracers:
                tracers[key] = make_tracer(tracer, parameters)
            elif time == tracers[key].time:
                raise ValueError(f"a second row for {skill} at time {time:g}")
            observed, pressed = flag(shown, "shown"), bool(flag(finished, "finished"))
            belief = tracers[key].step(time, math.nan if observed is None else observed, pressed)
            yield Traced(time, skill, observed, pressed, float(belief))
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if not tracers:
        raise InputError(f"{path}: no rows below the header")
