"""Answers in the order that each learner gave them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.reading.answers import tidy
from ros_tdbkt.models.reading.columns import Layout, find_columns
from ros_tdbkt.models.reading.files import read_table
from ros_tdbkt.models.reading.order import arranged
from ros_tdbkt.tracing.tracer import Bools, Floats

Ints = NDArray[np.int32]
AS_WRITTEN = Layout()


@dataclass(frozen=True)
class Log:
    """One row for each answer and skill. `learner`, `skill` and `item` are places in the lists of names."""

    learners: list[str]
    skills: list[str]
    items: list[str]  # One empty name, if the log has none.
    learner: Ints
    skill: Ints
    item: Ints
    correct: Bools
    answer: Ints  # Rises. Rows that share it are revealed together.
    time: Floats  # Seconds. All zero, if the log has none.
    source: NDArray[Any]  # The row's line in its file, or its label in its table.
    remarks: tuple[str, ...] = ()

    @staticmethod
    def read(*paths: str | PathLike[str], layout: Layout = AS_WRITTEN) -> "Log":
        tables, remarks = [], list[str]()
        for path in map(Path, paths):
            with _reading(path, remarks) as own:
                tables.append(tidy(read_table(path, layout, own), layout.day_first, own, len(paths) == 1))
                if odd := set(tables[-1]) ^ set(tables[0]):
                    raise ValueError(f"only one of this file and {paths[0]} has a {min(odd)} column")
        with _reading(", ".join(map(str, paths)), remarks):
            return Log(**arranged(pd.concat(tables), remarks))

    @staticmethod
    def from_table(table: pd.DataFrame, layout: Layout = AS_WRITTEN) -> "Log":
        """Takes the same columns as a file, and leaves the table as it is."""
        remarks: list[str] = []
        with _reading("the table", remarks) as own:
            places = find_columns([str(name) for name in table], layout, own)
            rows = pd.RangeIndex(len(table), name="row")
            chosen = table.iloc[:, list(places.values())].set_axis(list(places), axis=1).set_axis(rows)
            answers = tidy(chosen, layout.day_first, own)
        with _reading("the table", remarks):
            log = Log(**arranged(answers, remarks))
        return replace(log, source=table.index.to_numpy()[log.source])

    def __len__(self) -> int:
        return len(self.correct)

    @property
    def timed(self) -> bool:
        return bool(self.time.any())

    @property
    def starts(self) -> Ints:
        """The first row of each learner who has any, and then the number of rows."""
        return run_starts(self.learner)

    @property
    def positions(self) -> Ints:
        """Of each row among its learner's, from 0."""
        return np.arange(len(self), dtype=np.int32) - self.first_rows(self.learner)

    def first_rows(self, of: Ints) -> Ints:
        """For each row, the first row of its learner or of its answer."""
        starts = run_starts(of)
        return np.repeat(starts[:-1], np.diff(starts))

    def select(self, rows: Bools) -> "Log":
        """Skills and items that are left with no rows are forgotten, so that no model claims to know them."""
        kept = {
            name: getattr(self, name)[rows] for name in ("learner", "correct", "answer", "time", "source")
        }
        for name, codes, names in (
            ("skill", self.skill[rows], self.skills),
            ("item", self.item[rows], self.items),
        ):
            used = np.bincount(codes, minlength=len(names)) > 0
            kept[name] = (np.cumsum(used, dtype=np.int32) - 1)[codes]
            kept[f"{name}s"] = list(compress(names, used))
        return replace(self, **kept)

    def table(self) -> pd.DataFrame:
        """In the order of a model's predictions."""
        named = zip(
            ("user_id", "skill_name", "problem_id"),
            (self.learner, self.skill, self.item),
            (self.learners, self.skills, self.items),
            strict=True,
        )
        columns = {role: pd.Categorical.from_codes(codes, names) for role, codes, names in named}
        numbers = {"order_id": self.answer, "timestamp": self.time, "correct": self.correct.astype(int)}
        return pd.DataFrame(columns | numbers, self.source)


def run_starts(values: NDArray[Any]) -> Ints:
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.concatenate([[0], changes, [len(values)]]).astype(np.int32)


@contextmanager
def _reading(source: object, remarks: list[str]) -> Iterator[list[str]]:
    own: list[str] = []
    try:
        yield own
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{source}: {str(error).strip()}") from None
    remarks += (f"{source}: {remark}" for remark in own)
