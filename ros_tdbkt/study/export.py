"""Tidy tables with a codebook, pyBKT's table, and DataShop's transactions."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import write_file
from ros_tdbkt.study.results import Result
from ros_tdbkt.tables import as_text

Row = Sequence[object]
CODEBOOK = "codebook.csv"
_WHO = {"participant": "The pseudonym", "visit": "Counts from 1", "condition": "The study's condition"}
_TIME = {"time": "Seconds since the session began, less any time for which the tutor was down"}
_TASK = {"task_number": "Counts from 1", "task": "Its name in tasks.yaml"}


class Table(NamedTuple):
    columns: dict[str, str]
    rows: Callable[[Result], Iterable[Row]]


TIDY = {
    "sessions": Table(
        {
            "started": "ISO 8601",
            "edition": "Of the study: 1, and one more for each edit after it began",
            "simulated": "1 for a simulated learner",
            "complete": "1 if the session is closed; 0 if it could be resumed",
            "ending": "Why it ended, such as by the operator; empty after a crash",
            "pre": "Skills shown in the pre-test; empty unless it was taken whole",
            "post": "The same for the post-test",
            "tasks": "Tasks given",
            "solved": "Tasks solved",
            "minutes": "Spent in tasks, less pauses",
            "hints": "Questions, hints, explanations, parts named or handed over, and next steps",
            "requests": "Presses of Help",
            "next_steps": "Hints that said which part to move",
            "network_steps": "Those of them that came from earlier learners, not from a search",
            "predictions": "Times that the learner was asked to predict before trying",
        },
        lambda r: [
            (
                r.header.started,
                r.header.study and r.header.study.edition,
                r.header.simulated,
                r.complete,
                r.ending,
                r.score("pre"),
                r.score("post"),
                len(r.tasks),
                r.solved,
                round(r.minutes, 3),
                r.hints,
                r.requests,
                r.help_given["next_step"],
                r.network_steps,
                r.help_given["predict"],
            )
        ],
    ),
    "tasks": Table(
        _TASK
        | {
            "rating": "Its difficulty for this learner when it was given",
            "seconds": "Spent in it, less pauses",
            "solved": "1 or 0; empty if the session ended first",
            "reason": "Why it ended",
        },
        lambda r: (
            (
                t.given.task,
                t.given.id,
                t.given.rating,
                t.seconds,
                t.ended and t.ended.solved,
                t.ended and t.ended.reason,
            )
            for t in r.tasks
        ),
    ),
    "steps": Table(
        _TASK
        | {
            "task_time": "Seconds into the task, less pauses",
            "skill": "One of the task's skills",
            "shown": "1 or 0; empty if the board was not seen, or was no evidence",
            "finished": "1 if a press of Finish was judged for this skill",
            "belief": "The tracer's chance that the skill is mastered",
        },
        lambda r: (
            (
                t.given.task,
                t.given.id,
                seen.task_time,
                skill,
                shown,
                skill in seen.finished,
                beliefs.beliefs[skill],
            )
            for t in r.tasks
            for seen, beliefs in t.steps
            for skill, shown in seen.shown.items()
        ),
    ),
    "help": Table(
        _TASK
        | _TIME
        | {
            "kind": "As in the event log: prompt, question, hint, warning and so on",
            "skill": "That it was about, if any",
            "text": "What the robot was asked to say",
            "reason": "The tutor's",
        },
        lambda r: (
            (t.given.task, t.given.id, h.time, h.kind, h.skill, h.text, h.reason)
            for t in r.tasks
            for h in t.helps
        ),
    ),
    "strategies": Table(
        _TASK
        | {
            "start": "Of the window, in seconds into the task",
            "end": "The same",
            "moves": "Changes of the board, and presses, in it",
            "strategy": "The classifier's: trial_and_error, sequential or whole_system",
            "chance": "That the classifier gave it",
        },
        lambda r: (
            (t.given.task, t.given.id, s.start, s.end, s.moves, s.strategy, s.chance)
            for t in r.tasks
            for s in t.strategies
        ),
    ),
    "answers": Table(
        {
            "test": "pre or post",
            "question": "Its name in tests.yaml",
            "skill": "One that the question tests",
            "shown": "1 or 0",
            "reason": "Why the question ended",
        },
        lambda r: (
            (m.test, m.id, skill, shown, m.reason) for m in r.marks for skill, shown in m.shown.items()
        ),
    ),
    "faults": Table(_TIME | {"source": "The node or action", "text": "What went wrong"}, lambda r: r.faults),
    "operator": Table(
        _TIME | {"command": "As in the event log", "text": "A note, words, a label or a board"},
        lambda r: r.overrides,
    ),
}
_PYBKT = {
    "order_id": "Rises through each participant's visits and tasks",
    "user_id": "The pseudonym",
    "skill_name": "The skill",
    "problem_id": "The task",
    "correct": "For the first attempt in the task: 1 if shown at Finish; 0 if not, or after a hint",
}
_DATASHOP = (
    *("Anon Student Id", "Session Id", "Time", "Level (Unit)", "Problem Name", "Problem View", "Step Name"),
    *("Attempt At Step", "Student Response Type", "Tutor Response Type", "Outcome"),
    *("Selection", "Action", "Input"),
    *("Feedback Text", "Condition Name", "Condition Type", "KC (Default)"),
)


def export(results: Sequence[Result], folder: Path) -> list[Path]:
    codebook = [
        (f"{name}.csv", *entry) for name, table in TIDY.items() for entry in (_WHO | table.columns).items()
    ]
    codebook += [("pybkt.csv", *entry) for entry in _PYBKT.items()]
    codebook += [
        ("datashop.txt", "", "DataShop transactions: one for each hint, and each skill judged at Finish")
    ]
    files: dict[str, tuple[Iterable[str], Iterable[Row]]] = {
        CODEBOOK: (("file", "column", "meaning"), codebook),
        **{f"{name}.csv": ((*_WHO, *table.columns), _tidy(table, results)) for name, table in TIDY.items()},
        "pybkt.csv": (_PYBKT, ((order, *row) for order, row in enumerate(_first_attempts(results), 1))),
        "datashop.txt": (_DATASHOP, _transactions(results)),
    }
    if not (folder / CODEBOOK).exists() and (own := [name for name in files if (folder / name).exists()]):
        raise InputError(f"{folder / own[0]}: is not from an export, and would be lost; give another --out")
    for name, (header, rows) in files.items():
        writer = csv.writer(text := io.StringIO(), delimiter="\t" if name.endswith(".txt") else ",")
        writer.writerow(header)
        writer.writerows(
            [as_text(c) if type(c) is str else int(c) if type(c) is bool else c for c in row] for row in rows
        )
        write_file(folder / name, text.getvalue().encode())
    return [folder / name for name in files]


def _tidy(table: Table, results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        who = result.participant, result.visit, result.condition
        yield from ((*who, *row) for row in table.rows(result))


def _first_attempts(results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        for task in result.tasks:
            for skill, correct in task.first_attempts.items():
                yield result.participant, skill, task.given.id, correct


def _transactions(results: Sequence[Result]) -> Iterator[Row]:
    views: Counter[tuple[str, str]] = Counter()
    for result in results:
        who = result.participant, f"{result.participant}-{result.visit}"
        for task in result.tasks:
            views[result.participant, task.given.id] += 1
            tries: Counter[str] = Counter()
            for time, skill, outcome, text in task.attempts:
                tries[skill] += 1
                hint = outcome == "hint"
                row = (
                    *(*who, f"{result.wall_time(time):%Y-%m-%d %H:%M:%S}", "Circuits", task.given.id),
                    *(views[result.participant, task.given.id], skill, tries[skill]),
                    *(("HINT_REQUEST", "HINT_MSG") if hint else ("ATTEMPT", "RESULT")),
                    *(outcome.upper(), skill, "hint" if hint else "finish", ""),
                    *(text, result.condition, "study", skill),
                )
                yield [" ".join(str(cell).split()) for cell in row]  # The format has no quoting.
