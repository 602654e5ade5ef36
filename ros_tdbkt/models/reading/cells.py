"""A table's columns as names and scores. Each distinct cell is read once."""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ros_tdbkt.tables import flag, number, skill_key

_OUTCOMES = {"correct": 1, "right": 1, "incorrect": 0, "wrong": 0, "hint": 0, "-1": np.nan}  # -1 is pyBKT's.
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+\d\d")


class CellError(ValueError):
    def __init__(self, where: pd.Series, cause: str) -> None:
        super().__init__(f"{where.index.name} {where.idxmax()}: {cause}")


def each(column: pd.Series, read: Callable[[str], Any], dtype: type = object) -> NDArray[Any]:
    codes, values = _read_distinct(column, read)
    return np.array(values, dtype)[codes]


def names(column: pd.Series) -> pd.Categorical:
    return _categories(*_read_distinct(column, _name))


def skill_names(column: pd.Series, remarks: list[str]) -> pd.Categorical:
    """Of the spellings of one skill, the one that sorts first is kept."""
    codes, texts = _read_distinct(column, _name)
    spelling = {skill_key(text): text for text in sorted(texts, reverse=True)}
    kept = [spelling[skill_key(text)] for text in texts]
    if joined := sorted({f"{old} as {new}" for old, new in zip(texts, kept, strict=True) if old != new}):
        remarks.append(f"skills that differ only in letter case are one: read {', '.join(joined)}")
    return _categories(codes, kept)


def _categories(codes: NDArray[np.intp], texts: list[str]) -> pd.Categorical:
    """Sorted, so that nothing depends on the order of the rows."""
    known = pd.Index(sorted(set(texts), key=lambda text: (text.casefold(), text)), dtype=object)
    return pd.Categorical.from_codes(known.get_indexer(texts)[codes], known)


def _name(cell: str) -> str:
    """A column of ids with one gap in it is saved as 12.0, 13.0 and so on."""
    if "E+" in cell and _ROUNDED.fullmatch(cell):
        raise ValueError(f"the id {cell} has been rounded by a spreadsheet; import the column as text")
    return cell[:-2] if cell.endswith((".0", ",0")) and cell[:-2].isdigit() else normalize("NFC", cell)


def score(cell: str) -> float:
    """From 0 to 1, or NaN for no answer."""
    if cell.lower() in _OUTCOMES:
        return _OUTCOMES[cell.lower()]
    try:
        right = flag(cell, "correct")
        return np.nan if right is None else right
    except ValueError:
        value = number(cell.rstrip("% "), "correct") / (100 if cell.endswith("%") else 1)
    if not 0 <= value <= 1:
        raise ValueError(f"correct must be from 0 to 1, not {cell!r}")
    return value


def _read_distinct(column: pd.Series, read: Callable[[str], Any]) -> tuple[NDArray[np.intp], list[Any]]:
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    values = []
    for code, (cell, empty) in enumerate(zip(distinct.tolist(), pd.isna(distinct), strict=True)):
        try:
            values.append(read("" if empty else str(cell).strip().strip('"')))
        except ValueError as error:
            raise CellError(pd.Series(codes == code, column.index), str(error)) from None
    return codes, values
