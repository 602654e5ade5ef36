"""A whole study with simulated learners, recorded as a real one is."""

from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from datetime import datetime
from multiprocessing import get_context
from pathlib import Path

from ros_tdbkt.events.types import Event
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.study.design import Study
from ros_tdbkt.study.participants import receive
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.record import Record


def simulate_study(
    out: Path, study: Study, config: Config, participants: int, seed: int, jobs: int, now: datetime
) -> Iterator[str]:
    """Yields each participant's name once their log is written."""
    running: list[tuple[Record, Future[list[Event]]]] = []
    # Spawned, since a forked worker would go on holding the logs' locks.
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for number in range(participants):
            record = receive(out, "", 1, config, study, seed, now, simulated=True)
            running.append((record, pool.submit(_visit, record.visit.config, record.header.seed)))
            while running and (len(running) > 2 * jobs or number == participants - 1):
                record, events = running.pop(0)
                record.log.write(events.result())
                record.log.close()
                yield record.header.participant


def _visit(config: Config, seed: int) -> list[Event]:
    return list(simulate(config, seeded_learner(config, seed), seed))
