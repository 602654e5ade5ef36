"""Eight simulated hours, in one process and on the real graph."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import psutil

from ros_tdbkt.files import write_yaml
from ros_tdbkt.tutor.config import Config, load_config
from ros_tdbkt.vision.images import Array
from tables.graph import MB, PATIENCE_SEC, launched, name_of, usage
from tables.inputs import write_long_curriculum
from tables.rows import Row, against

HOURS = 8


def write_day() -> Path:
    """A session with more tasks than the learner can finish."""
    write_long_curriculum(directory := Path("day"), 33)
    flow = {"tasks": 990, "task_policy": "fixed", "hand_over": False}
    write_yaml(directory / "tutor.yaml", {"flow": flow}, "The arm is left out, since it moves in real time.")
    return directory


def steps_of_a_session(config: Config) -> Iterator[float]:
    """The CPU seconds of each."""
    from datetime import datetime

    from ros_tdbkt.events.tracing import Beliefs
    from ros_tdbkt.sim.session import seeded_learner, simulate
    from ros_tdbkt.study.participants import receive
    from ros_tdbkt.web.story import Story

    record = receive(Path("day_sessions"), "", 1, config, None, 0, datetime.now(), simulated=True)
    story, unwritten, began = Story(record.log.path), [], time.process_time()
    for event in simulate(config, seeded_learner(config, 0), 0):
        unwritten.append(event)
        if isinstance(event, Beliefs):
            record.log.write(unwritten)
            story.catch_up()
            yield time.process_time() - began
            unwritten, began = [], time.process_time()
    raise RuntimeError("the learner ran out of tasks")


def live_a_day() -> Array:
    """A step's median and 95th percentile of CPU milliseconds, and the RSS: each early and late."""
    old, sizes = steps_of_a_session(config := load_config(write_day())), []
    for _ in range(HOURS):
        sum(islice(old, 3600))
        sizes.append(psutil.Process().memory_info().rss / MB)
    # A new session takes turns with the old one, since the machine's own speed drifts.
    costs = list(islice(zip(steps_of_a_session(config), old, strict=True), 3600))
    return np.vstack([1000 * np.quantile(costs, [0.5, 0.95], axis=0), [sizes[0], sizes[-1]]])


def day() -> Iterator[Row]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        figures = fresh.submit(live_a_day).result()
    measures = (
        ("A step's CPU time, median", "ms", 1.1),
        ("A step's CPU time, 95%", "ms", 1.1),
        ("RSS", "MB", 1.01),
    )
    for (name, unit, noise), (early, late) in zip(measures, figures, strict=True):
        yield name, f"{early:.3g} {unit}", f"{late:.3g} {unit}", *against("no growth", late <= noise * early)


def graph_day(hours: float, camera: bool) -> Iterator[Row]:
    """The same session on the real graph, as fast as that can go, in eight parts."""
    from ros_tdbkt import msg
    from ros_tdbkt.nodes.base import QUEUED

    steps, detect = round(3600 * hours / 8), str(camera).lower()
    with launched("sim.launch.xml", config=write_day(), speed=1e6, audio="false", detect=detect) as graph:
        answered_at: dict[int, float] = {}
        graph.probe.create_subscription(
            msg.Beliefs, "beliefs", lambda seen: answered_at.setdefault(seen.step, time.monotonic()), QUEUED
        )
        graph.open_page("tablet")  # So that the web node follows the log.
        graph.until(lambda: answered_at)
        processes = graph.processes()
        before = usage(processes)
        for last in range(steps, 9 * steps, steps):
            graph.until(lambda last=last: next(reversed(answered_at)) >= last, steps + PATIENCE_SEC)
            after, gaps = usage(processes), np.diff(list(answered_at.values())[-steps:])
            cpu_ms, (pss, rss) = 1000 * (after - before)[:, 0].sum() / steps, after[:, 1:].sum(axis=0)
            own = dict(zip(map(name_of, processes), after[:, 2], strict=True))
            figures = *1000 * np.quantile(gaps, [0.5, 0.95]), cpu_ms, pss, rss, own["tutor"], own["web"]
            yield f"{last / 3600:.2f}", *(f"{figure:.1f}" for figure in figures)
            before = after
