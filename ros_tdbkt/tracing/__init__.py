"""Live estimates of mastery from observations. Nothing here knows about circuits."""

from ros_tdbkt.errors import InputError
from ros_tdbkt.tracing.bkt import EveryStepBKT, InitialBKT, TimeDependentBKT, TraditionalBKT
from ros_tdbkt.tracing.tracer import Parameters, Tracer

TRACERS: dict[str, type[Tracer]] = {
    "tdbkt": TimeDependentBKT,
    "t-bkt": TraditionalBKT,
    "i-bkt": InitialBKT,
    "e-bkt": EveryStepBKT,
}


def make_tracer(name: str, parameters: Parameters) -> Tracer:
    if name not in TRACERS:
        raise InputError(f"unknown tracer {name!r}; the tracers are {', '.join(TRACERS)}")
    return TRACERS[name](parameters)


__all__ = ["TRACERS", "Parameters", "Tracer", "make_tracer"]
