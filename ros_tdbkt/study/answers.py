"""Sessions as a learner log: each task is one answer, with a first attempt at each of its skills."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from ros_tdbkt.events.log import has_begun, read_log
from ros_tdbkt.study.results import Result, summarise
from ros_tdbkt.tutor.recordings import find_logs

COLUMNS = ["user_id", "order_id", "problem_id", "timestamp", "skill_name", "correct"]


def read_answers(paths: Sequence[Path]) -> pd.DataFrame:
    """Two directories may each have a p001, and those are two people."""
    people: dict[tuple[Path, str], list[Result]] = {}
    for path in filter(has_begun, find_logs(paths)):
        header, events = read_log(path)
        folder = path.resolve().parent
        number = folder.name.removeprefix("visit-")
        later = number.isdecimal() and folder.name != header.participant
        result = summarise(header, int(number) if later else 1, events)
        people.setdefault((folder.parent if later else folder, header.participant), []).append(result)
    uses = Counter(name for _, name in people)
    rows = [
        row
        for (folder, name), visits in people.items()
        for row in answers_of(name if uses[name] == 1 else f"{folder}:{name}", visits)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def answers_of(name: str, visits: Iterable[Result]) -> list[tuple[str, int, str, float, str, bool]]:
    rows, time = [], 0.0
    tasks = ((visit, task) for visit in sorted(visits, key=lambda each: each.visit) for task in visit.tasks)
    for number, (visit, task) in enumerate(tasks):
        time = max(time, visit.wall_time(task.given.time).timestamp())  # Simulated time outruns the clock.
        first = {attempt.skill: attempt.outcome for attempt in reversed(task.attempts)}
        rows += [
            (name, number, task.given.id, time, skill, first[skill] == "correct") for skill in sorted(first)
        ]
    return rows
