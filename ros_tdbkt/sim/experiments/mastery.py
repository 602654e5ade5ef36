"""How well final beliefs predict real people's known mastery, leaving one person out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.models.model import auc
from ros_tdbkt.tables import flag, name_key, number, read_rows
from ros_tdbkt.tracing.estimator import Estimator, TracedSkill, Tracing
from ros_tdbkt.tracing.fitting import fit
from ros_tdbkt.tracing.tracer import Floats

UNFITTED = TracedSkill(guess=0.3, slip=0.1, attempt_time=60)


class Person(NamedTuple):
    tasks: list[Observations]  # Each is one look at the finished task.
    known: dict[str, bool]


def read_people(path: Path) -> list[Person]:
    answers: dict[str, dict[float, list[tuple[str, bool]]]] = defaultdict(lambda: defaultdict(list))
    known: dict[str, dict[str, bool]] = defaultdict(dict)
    for line, (user, order, skill, *cells) in read_rows(
        path, ("user_id", "order_id", "skill_name", "correct", "known")
    ):
        try:
            correct, mastered = flag(cells[0], "correct"), flag(cells[1], "known")
            if correct is None or mastered is None or not (user and skill):
                raise ValueError("a cell is empty")
            who, what = name_key(user), name_key(skill)
            if known[who].setdefault(what, mastered) != mastered:
                raise ValueError(f"{user} both knows {skill} and does not")
            answers[who][number(order, "order_id")].append((what, correct))
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if len(known) < 2 or len({value for skills in known.values() for value in skills.values()}) < 2:
        raise InputError(f"{path}: needs at least two people, and skills both known and not")
    return [Person(_as_tasks(answers[user]), known[user]) for user in known]


def _as_tasks(answers: dict[float, list[tuple[str, bool]]]) -> list[Observations]:
    """A skill that is answered twice in one task counts once, as right if it always was."""
    tasks = []
    for step, order in enumerate(sorted(answers)):
        shown: dict[str, bool | None] = {
            skill: (skill, False) not in answers[order] for skill, _ in answers[order]
        }
        tasks.append(
            Observations(time=0, task=step, step=step, task_time=1e6, shown=shown, finished=tuple(shown))
        )
    return tasks


def held_out_predictions(people: Sequence[Person], tracing: Tracing) -> Iterator[dict[str, list[float]]]:
    """For each person, each method's belief in each of their skills. No method ever sees `known`."""
    skills = {skill: UNFITTED for person in people for skill in person.known}
    for person in people:
        found = fit([other.tasks for other in people if other is not person], skills, tracing)
        fitted = {
            name: TracedSkill(**{key: e.value for key, e in found.skills[name].items()}, needs=())
            for name in skills
        }
        methods = {
            "tdbkt": (skills, replace(tracing, tracer="tdbkt")),
            "filter": (skills, replace(tracing, tracer="filter")),
            "filter, fitted": (
                fitted,
                replace(tracing, tracer="filter", sensor_error=found.sensor_error.value),
            ),
        }
        predictions = {}
        for method, arguments in methods.items():
            final = list(map(Estimator(*arguments).update, person.tasks))[-1]
            predictions[method] = [final.priors[skill] for skill in person.known]
        predictions["share correct"] = [
            float(np.mean([bool(task.shown[skill]) for task in person.tasks if skill in task.shown]))
            for skill in person.known
        ]
        yield predictions


def prediction_scores(beliefs: Floats, known: Floats) -> dict[str, float]:
    return {
        "brier": float(np.mean((beliefs - known) ** 2)),
        "auc": auc(known.astype(bool), beliefs),
        "accuracy": float(np.mean((beliefs > 0.5) == known)),
    }
