"""The order of each learner's rows, and which of them are one answer."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ros_tdbkt.models.reading import cells
from ros_tdbkt.tracing.tracer import Bools


def arranged(table: pd.DataFrame, remarks: list[str]) -> dict[str, Any]:
    """The fields of a Log."""
    nothing = pd.Series(0, table.index)
    learners, skills = cells.names(table["user_id"]), cells.skill_names(table["skill_name"], remarks)
    items = (
        cells.names(table["problem_id"])
        if "problem_id" in table
        else pd.Categorical.from_codes(nothing, [""])
    )
    if garbled := [name for name in skills.categories if "\\x" in name]:
        remarks.append(
            f"the skill {garbled[0]} is not UTF-8 text; save the file as UTF-8 to keep its spelling"
        )
    ids, ranked = _order_ids(table.get("order_id", nothing))
    columns = {
        "learner": learners.codes,
        "skill": skills.codes,
        "item": items.codes,
        "id": ids,
        "time": table.get("timestamp", nothing).fillna(0).to_numpy(float),
        "correct": table["correct"].to_numpy(),
    }
    rows = _in_order(pd.DataFrame(columns, copy=False), ranked, remarks)
    source, tied = table.index.to_numpy()[rows.index], _same(rows, "learner", "time")
    timed = bool((_same(rows, "learner") & ~tied).any())
    if duplicates := rows[np.append(tied, False) | np.append(False, tied)].duplicated().sum():
        doubt = "" if timed or np.ptp(ids) else "; with no times or ids, they may be honest repeats"
        remarks.append(
            f"{duplicates:,} of {len(rows):,} rows are exact duplicates of another, and were kept{doubt}"
        )
    one_cell = (np.diff(rows.index) == 1) & (np.diff(source) == 0)
    joined = _same(rows, "learner") & (one_cell | _one_answer(rows, timed))
    return dict(
        learners=learners.categories.tolist(),
        skills=skills.categories.tolist(),
        items=items.categories.tolist(),
        answer=np.cumsum(np.append(False, ~joined), dtype=np.int32),
        correct=rows["correct"].to_numpy(bool, copy=True),
        time=rows["time"].to_numpy() * timed,
        source=source,
        remarks=tuple(remarks),
        **{name: rows[name].to_numpy(np.int32, copy=True) for name in ("learner", "skill", "item")},
    )


def _one_answer(rows: pd.DataFrame, timed: bool) -> Bools:
    """In doubt, two rows are one answer, since the second must not be told the first's outcome."""
    has_ids, has_items = (bool(np.ptp(rows[name])) for name in ("id", "item"))
    to_the_second = timed and not has_ids and bool((rows["time"] % 60).any())
    at_once = _same(rows, "time", "item") & (has_items or to_the_second)
    repeat_is_copy = timed and has_items and not has_ids
    return (_same(rows, "id") & has_ids) | (at_once & (~_same(rows, "skill") | repeat_is_copy))


def _same(rows: pd.DataFrame, *columns: str) -> Bools:
    """Of each row after the first, and the row before it."""
    return np.asarray(np.all([np.diff(rows[name]) == 0 for name in columns], axis=0))


def _in_order(rows: pd.DataFrame, ranked: bool, remarks: list[str]) -> pd.DataFrame:
    """By learner, then time, then id, then as they came."""
    rows = rows.iloc[np.argsort(rows["learner"].to_numpy(), kind="stable")]
    if (_same(rows, "learner") & (np.diff(rows["time"]) < 0)).any():
        remarks.append("the rows were put in the order of their times")
        rows = rows.sort_values(["learner", "time"])
    if ranked and (_same(rows, "learner", "time") & (np.diff(rows["id"]) < 0)).any():
        restarts = rows["learner"].isin(learners := _using_ids_again(rows))
        but = f", except for {len(learners):,} learners whose ids start again" if len(learners) else ""
        remarks.append(f"the rows were put in the order of their order_id{but}")
        rows = rows.iloc[np.lexsort((rows["id"] * ~restarts, rows["time"], rows["learner"]))]
    return rows


def _using_ids_again(rows: pd.DataFrame) -> NDArray[Any]:
    """As when each day counts from 1: an id comes back with another problem, or with a skill that it had."""
    answer, rows = ["learner", "time", "id"], rows.drop_duplicates()
    runs = rows.assign(run=np.cumsum(np.append(False, ~_same(rows, *answer))))
    problems = runs.drop_duplicates("run").drop_duplicates([*answer, "item"])
    skills = runs.drop_duplicates(["run", "skill"])
    again = problems[problems.duplicated(answer)], skills[skills.duplicated([*answer, "skill"])]
    return np.asarray(pd.concat(again)["learner"].unique())


def _order_ids(column: pd.Series) -> tuple[NDArray[Any], bool]:
    """Numbers that are equal where the ids are, and whether their order means anything."""
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.notna().all() and (pd.api.types.is_integer_dtype(numbers) or numbers.abs().max() < 2**53):
        return pd.factorize(numbers, sort=True)[0], True
    codes = pd.factorize(column)[0]
    return (np.where(codes < 0, -1 - np.arange(len(codes)), codes) if (codes >= 0).any() else codes), False
