"""The order of each learner's rows, and which of them are one answer."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ros_tdbkt.models.reading import cells


def arranged(table: pd.DataFrame, remarks: list[str]) -> dict[str, Any]:
    """The fields of a Log."""
    nothing = pd.Series(0, table.index)
    learners, skills = cells.names(table["user_id"]), cells.names(table["skill_name"], str.casefold)
    items = (
        cells.names(table["problem_id"])
        if "problem_id" in table
        else pd.Categorical.from_codes(nothing, [""])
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
    same = {name: np.diff(rows[name]) == 0 for name in ("learner", "skill", "item", "id", "time")}
    timed, has_ids = bool((same["learner"] & ~same["time"]).any()), bool(np.ptp(ids))
    tied = same["learner"] & same["time"]
    if duplicates := rows[np.append(tied, False) | np.append(False, tied)].duplicated().sum():
        remarks.append(f"{duplicates:,} of {len(rows):,} rows are exact duplicates of another, and were kept")

    source = table.index.to_numpy()[rows.index]
    one_cell = (np.diff(rows.index) == 1) & (np.diff(source) == 0)
    # With nothing to tell two rows of one problem apart, the second must not be told the first's outcome.
    at_once = tied & (len(items.categories) > 1) & (~same["skill"] | (timed and not has_ids))
    joined = same["learner"] & same["item"] & ((same["id"] & has_ids) | at_once | one_cell)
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


def _in_order(rows: pd.DataFrame, ranked: bool, remarks: list[str]) -> pd.DataFrame:
    """By learner, then time, then id, then as they came."""
    rows = rows.iloc[np.argsort(rows["learner"].to_numpy(), kind="stable")]
    if _falls(rows, "time", ["learner"]):
        rows = rows.sort_values(["learner", "time"])
    if ranked and _falls(rows, "id", ["learner", "time"]) and not _restarts(rows):
        remarks.append("the rows were put in the order of their order_id")
        rows = rows.sort_values(["learner", "time", "id"])
    return rows


def _falls(rows: pd.DataFrame, column: str, within: list[str]) -> bool:
    return bool(
        np.all([np.diff(rows[column]) < 0, *(np.diff(rows[name]) == 0 for name in within)], axis=0).any()
    )


def _order_ids(column: pd.Series) -> tuple[NDArray[Any], bool]:
    """Numbers that are equal where the ids are, and whether their order means anything."""
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.notna().all():
        return numbers.to_numpy(), True
    codes = pd.factorize(column)[0]
    return (np.where(codes < 0, -1 - np.arange(len(codes)), codes) if (codes >= 0).any() else codes), False


def _restarts(rows: pd.DataFrame) -> bool:
    """Whether a learner's ids are used again, as when each day counts from 1."""
    answer = ["learner", "time", "id"]
    runs = rows.assign(run=(rows["id"] != rows["id"].shift()).cumsum())
    return bool(
        runs.drop_duplicates([*answer, "item"]).duplicated(answer).any()
        or runs.drop_duplicates([*answer, "skill", "run"]).duplicated([*answer, "skill"]).any()
    )
