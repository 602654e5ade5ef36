"""Sessions as a learner log: each task is one answer, with a first attempt at each of its skills."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from ros_tdbkt.events.log import has_begun, read_log
from ros_tdbkt.study.results import Result, summarise, visit_of
from ros_tdbkt.tutor.recordings import find_logs

COLUMNS = ["user_id", "order_id", "problem_id", "timestamp", "skill_name", "correct"]


def read_answers(paths: Sequence[Path]) -> pd.DataFrame:
    """A learner is known by their directory, since two studies may each have a p001."""
    people: dict[str, list[Result]] = {}
    for path in filter(has_begun, find_logs(paths)):
        header, events = read_log(path)
        visit, folder = visit_of(path.resolve(), header), path.resolve().parent
        home = folder.parent if visit > 1 else folder
        name = os.path.relpath(home if home.name == header.participant else home / header.participant)
        people.setdefault(name, []).append(summarise(header, visit, events))
    return pd.DataFrame([row for each in people.items() for row in answers_of(*each)], columns=COLUMNS)


def answers_of(name: str, visits: Iterable[Result]) -> list[tuple[str, int, str, float, str, bool]]:
    rows, time = [], 0.0
    tasks = ((visit, task) for visit in sorted(visits, key=lambda each: each.visit) for task in visit.tasks)
    for number, (visit, task) in enumerate(tasks):
        time = max(time, visit.wall_time(task.given.time).timestamp())  # Simulated time outruns the clock.
        rows += [(name, number, task.given.id, time, *attempt) for attempt in task.first_attempts.items()]
    return rows
