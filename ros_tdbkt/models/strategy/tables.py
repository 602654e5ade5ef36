"""Telemetry, and the mastery to score against, as CSV."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import write_file
from ros_tdbkt.models.strategy.telemetry import ANSWERS, TIME, Action, Label, Play, strategy_named
from ros_tdbkt.tables import as_text, flag, is_missing, number, read_rows

Mastery = Mapping[tuple[str, str], float]  # By learner and skill.

COLUMNS, OPTIONAL = ("user_id", "problem_id", "time", "action"), ("object", "strategy", "skills", "attempt")
MASTERY_COLUMNS = "user_id", "skill_name", "mastery"
LONGEST_PLAY_SEC = 6 * 3600


def read_telemetry(path: Path) -> list[Play]:
    """A play lasts from its first row to its last. A row with no action only marks a time or a label."""
    rows: dict[tuple[str, str, str], list[tuple[Action, Label]]] = defaultdict(list)
    skills: dict[str, dict[str, None]] = defaultdict(dict)
    for line, (learner, problem, time, name, thing, label, listed, attempt) in read_rows(
        path, COLUMNS, OPTIONAL
    ):
        try:
            if not (learner and problem):
                raise ValueError("user_id and problem_id must be filled in on every row")
            action = Action(number(time, "time"), name.lower(), thing)
            if action.name in ANSWERS and not thing:
                raise ValueError(f"the action {name!r} needs its skill in the column `object`")
            strategy = None if is_missing(label) else strategy_named(label)
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
        rows[learner, problem, attempt].append((action, Label(action.time, strategy)))
        if not is_missing(listed):
            skills[problem] |= dict.fromkeys(filter(None, re.split(r"\s*[;|]\s*", listed)))
    if not rows:
        raise InputError(f"{path}: has no rows under its header")
    plays = [_play(Play(who, what, tuple(skills[what])), own) for (who, what, _), own in rows.items()]
    if (longest := max(plays, key=attrgetter("seconds"))).seconds > LONGEST_PLAY_SEC:
        raise InputError(
            f"{path}: {longest.learner} spends {longest.seconds / 3600:.0f} hours on {longest.problem};"
            " give time in seconds, and tell separate goes apart in a column `attempt`"
        )
    return plays


def _play(play: Play, rows: list[tuple[Action, Label]]) -> Play:
    rows.sort(key=lambda row: row[0].time)
    start = rows[0][0].time
    for action, label in rows:
        play.seconds = action.time - start
        if action.name:
            play.actions.append(action._replace(time=play.seconds))
        if label.strategy != play.strategy_at(play.seconds):
            play.label_from(play.seconds, label.strategy)
    return play


def read_mastery(path: Path) -> Mastery:
    mastery: dict[tuple[str, str], float] = {}
    for line, (learner, skill, cell) in read_rows(path, MASTERY_COLUMNS):
        if is_missing(cell):
            continue
        try:
            value = float(bool(flag(cell, "mastery"))) if cell.isalpha() else number(cell, "mastery")
            if not 0 <= value <= 1:
                raise ValueError(f"mastery must be from 0 to 1, not {cell!r}")
            if mastery.setdefault((learner, skill), value) != value:
                raise ValueError(f"{learner} has another value for {skill} above")
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    return mastery


def write_telemetry(path: Path, plays: Iterable[Play]) -> None:
    _write(path, (*COLUMNS, *OPTIONAL), _rows(plays))


def write_mastery(path: Path, mastery: Mastery) -> None:
    _write(path, MASTERY_COLUMNS, ((*key, value) for key, value in mastery.items()))


def _rows(plays: Iterable[Play]) -> Iterator[Sequence[object]]:
    attempts: Counter[tuple[str, str]] = Counter()
    for play in plays:
        attempts[who := (play.learner, play.problem)] += 1
        marks = {0.0, play.seconds, *(label.time for label in play.labels)}
        for place, action in enumerate(sorted([*(Action(t, "") for t in marks), *play.actions], key=TIME)):
            skills = "" if place else "|".join(play.skills)
            yield (
                *who,
                f"{action.time:.6f}",
                *action[1:],
                play.strategy_at(action.time),
                skills,
                attempts[who],
            )


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(header)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    write_file(path, text.getvalue().encode())
