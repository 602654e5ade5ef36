"""From a table with named roles to one row for each answer and skill."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ros_tdbkt.models.reading import cells
from ros_tdbkt.models.reading.columns import SPELLINGS
from ros_tdbkt.models.reading.times import seconds
from ros_tdbkt.tables import is_missing

_DATASHOP_OUTCOMES = {"ok": "1", "error": "0", "bug": "0", "initial_hint": "0", "hint_level_change": "0"}
_LONGEST_RESPONSE_SEC = 1e8  # Even in milliseconds; and less than any date.
_UNGRADED = {"study", "unknown", "."}


def tidy(table: pd.DataFrame, day_first: bool | None, remarks: list[str], alone: bool = True) -> pd.DataFrame:
    """Names, 0 or 1, and seconds. Every row that is left out is counted in `remarks`."""

    def without(unusable: ArrayLike, why: str) -> pd.DataFrame:
        if not (count := np.count_nonzero(unusable)):
            return table
        first = table.index[np.argmax(unusable)]
        remarks.append(f"left out {count:,} of {rows:,} rows, from {table.index.name} {first}: {why}")
        return table[~np.asarray(unusable)]

    rows = len(table)
    if (nobody := pd.Series(~cells.each(table["user_id"], bool, bool), table.index)).any():
        raise cells.CellError(nobody, "user_id is empty")
    datashop = "step" in table
    table = table.assign(correct=cells.each(table["correct"], _outcome if datashop else cells.score, float))
    if datashop:
        table = without(_is_retry(table), "not the first attempt at a step")
    table = without(table["correct"].isna(), "neither right nor wrong")
    if len(more := [role for role in table if role.startswith("skill_name")]) > 1:
        table = table.assign(skill_name=_joined(table, more, "~~"))
    table = without(cells.each(table["skill_name"], lambda cell: not _skills(cell), bool), "no skill")
    if table.empty:
        raise ValueError("; ".join(["holds no answers", *remarks]))
    if partial := np.count_nonzero(table["correct"] % 1):
        remarks.append(f"{partial:,} partial scores count as right from 0.5 up, and as wrong below")

    for role in table.columns.intersection(["timestamp", "time"]):
        table = table.assign(timestamp=seconds(table[role], day_first, alone))
    if (
        "time" in table
        and table["timestamp"].max() < _LONGEST_RESPONSE_SEC
        and (table.groupby("user_id", observed=True)["timestamp"].diff() < 0).any()
    ):
        raise ValueError(
            "`time` goes up and down, like the time taken to answer; "
            "give --column timestamp= to leave it unused, or --column timestamp=time"
        )
    if datashop:
        table = _steps_as_items(table)
    answers = table[table.columns.intersection(list(SPELLINGS))].assign(correct=table["correct"] >= 0.5)
    if cells.each(answers["skill_name"], lambda cell: "~~" in cell, bool).any():
        answers["skill_name"] = cells.each(answers["skill_name"], lambda cell: "~~".join(_skills(cell)))
        answers["skill_name"] = answers["skill_name"].str.split("~~")
        return answers.explode("skill_name")
    return answers


def _steps_as_items(table: pd.DataFrame) -> pd.DataFrame:
    if "view" in table and (cells.each(table["step"], str) == cells.each(table["skill_name"], str)).all():
        # As in `tdbkt export`, the steps are only the skills of one task, and are judged together.
        views = table.groupby(
            [*table.columns.intersection(["user_id", "problem_id", "view"])],
            sort=False,
            observed=True,
            dropna=False,
        )
        times = {"timestamp": views["timestamp"].transform("min")} if "timestamp" in table else {}
        return table.assign(order_id=views.ngroup(), **times)
    return table.assign(
        problem_id=_joined(table, ["problem_id", "step"], " / "), order_id=np.arange(len(table))
    )


def _skills(cell: str) -> list[str]:
    named = (skill.strip() for skill in cell.split("~~"))
    return list(dict.fromkeys(skill for skill in named if skill != "." and not is_missing(skill)))


def _outcome(cell: str) -> float:
    return np.nan if cell.lower() in _UNGRADED else cells.score(_DATASHOP_OUTCOMES.get(cell.lower(), cell))


def _is_retry(table: pd.DataFrame) -> pd.Series:
    if "attempt" in table and (attempt := pd.to_numeric(table["attempt"], errors="coerce")).notna().any():
        return (attempt > 1).fillna(False).astype(bool)
    if "view" not in table:
        return pd.Series(False, table.index)
    steps = table.loc[
        table["correct"].notna(), table.columns.intersection(["user_id", "problem_id", "view", "step"])
    ]
    return steps.duplicated().reindex(table.index, fill_value=False)


def _joined(table: pd.DataFrame, roles: Iterable[str], separator: str) -> pd.Series:
    first, *rest = (pd.Series(cells.each(table[role], str), table.index) for role in roles if role in table)
    return first.str.cat(rest, separator) if rest else first
