"""Runs a log's inputs through today's tutor and tracer."""

from pathlib import Path

from msgspec import Struct

from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tutor.record import replayed


class Replay(Struct):
    tracer: str
    steps: list[tuple[Observations, Beliefs, Beliefs]]  # With the logged beliefs and the replayed ones.

    @property
    def largest_difference(self) -> float:
        return max(
            (
                abs(old[skill] - new[skill])
                for _, logged, again in self.steps
                for old, new in ((logged.beliefs, again.beliefs), (logged.priors, again.priors))
                for skill in new
            ),
            default=0.0,
        )


def replay(path: Path, tracer: str = "") -> Replay:
    """Raises InputError at the first decision that this tutor would not have made."""
    header, events = read_log(path)
    visit, _ = replayed(path, header, events)
    config = visit.config.changed("tracing", tracer=tracer) if tracer else visit.config
    estimator = Estimator(config.skills, config.tutor.tracing)
    observed = (event for event in events if isinstance(event, Observations))
    logged = (event for event in events if isinstance(event, Beliefs))
    steps = [(seen, beliefs, estimator.update(seen)) for seen, beliefs in zip(observed, logged, strict=False)]
    return Replay(config.tutor.tracing.tracer, steps)
