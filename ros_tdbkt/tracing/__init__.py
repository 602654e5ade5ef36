"""Live estimates of mastery from observations. Nothing here knows about circuits."""

from ros_tdbkt.errors import InputError
from ros_tdbkt.tracing.bkt import EveryStepBKT, InitialBKT, TimeDependentBKT, TraditionalBKT
from ros_tdbkt.tracing.filter import Filter
from ros_tdbkt.tracing.tracer import Dynamics, Parameters, Tracer

TRACERS: dict[str, type[Tracer]] = {
    "tdbkt": TimeDependentBKT,
    "filter": Filter,
    "t-bkt": TraditionalBKT,
    "i-bkt": InitialBKT,
    "e-bkt": EveryStepBKT,
}


def make_tracer(name: str, parameters: Parameters | None = None) -> Tracer:
    if name not in TRACERS:
        raise InputError(f"unknown tracer {name!r}; the tracers are {', '.join(TRACERS)}")
    return TRACERS[name](parameters or Parameters())


__all__ = ["TRACERS", "Dynamics", "Parameters", "Tracer", "make_tracer"]
