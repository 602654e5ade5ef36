"""A table's columns as names, scores and times. Each distinct cell is read once."""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ros_tdbkt.tables import flag, is_missing, number
from ros_tdbkt.tracing.tracer import Floats

_OUTCOMES = {"correct": 1, "right": 1, "incorrect": 0, "wrong": 0, "hint": 0, "-1": np.nan}  # -1 is pyBKT's.
_DATE = r"^(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b,?"
_DAY_NUMBERS = 36526, 55153  # The years 2000 to 2050, as a spreadsheet keeps them.
_MILLISECONDS_FROM = 1e11  # As seconds since 1970, that is the year 5138.


class CellError(ValueError):
    def __init__(self, where: pd.Series, cause: str) -> None:
        super().__init__(f"{where.index.name} {where.idxmax()}: {cause}")


def each(column: pd.Series, read: Callable[[str], Any], dtype: type = object) -> NDArray[Any]:
    codes, values = _read_distinct(column, read)
    return np.array(values, dtype)[codes]


def names(column: pd.Series, key: Callable[[str], str] = str) -> pd.Categorical:
    """Sorted, so that nothing depends on the order of the rows. Names with the same `key` are one."""
    codes, texts = _read_distinct(column, _name)
    spelling = {key(text): text for text in sorted(texts, reverse=True)}
    known = pd.Index(sorted(spelling.values(), key=lambda text: (text.casefold(), text)), dtype=object)
    places = known.get_indexer([spelling[key(text)] for text in texts])
    return pd.Categorical.from_codes(places[codes], known)


def _name(cell: str) -> str:
    """A column of ids with one gap in it is saved as 12.0, 13.0 and so on."""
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


def seconds(column: pd.Series, day_first: bool | None) -> Floats:
    """From numbers or dates. NaN throughout if the column is empty."""
    if pd.api.types.is_numeric_dtype(column):
        times = column.to_numpy(float, na_value=np.nan)
    elif pd.api.types.is_datetime64_any_dtype(column):
        times = _since_1970(pd.to_datetime(column, utc=True))
    else:
        text = pd.Series(each(column, lambda cell: None if is_missing(cell) else cell), column.index, object)
        if text.dropna().head(1).str.fullmatch(r"[-+]?[\d,]*\.?\d*([eE]\+?\d+)?").all():
            times = each(text, lambda cell: number(cell, "timestamp") if cell else np.nan, float)
        else:
            times = _dates(text.fillna(""), day_first)
    if (absent := ~np.isfinite(times)).any() and not absent.all():
        raise CellError(
            pd.Series(absent, column.index),
            "the timestamp is missing; fill it in, or use the order of the rows with --column timestamp=",
        )
    if _DAY_NUMBERS[0] <= times.min() < times.max() <= _DAY_NUMBERS[1]:
        raise ValueError(
            "the timestamps may be seconds or a spreadsheet's day numbers; "
            "format the column as dates, or count the seconds from 0"
        )
    return np.asarray(times / 1000 if times.min() > _MILLISECONDS_FROM else times)


def _dates(text: pd.Series, day_first: bool | None) -> Floats:
    parts = text.str.extract(_DATE).dropna()
    if len(parts):
        day_first = _day_is_first(parts, text) if day_first is None else day_first

    def year_first(date: re.Match[str]) -> str:
        month, day = (date[3], date[1]) if day_first else (date[1], date[3])
        century = "" if len(date[4]) == 4 else "19" if date[4] >= "70" else "20"
        return f"{century}{date[4]}-{month:0>2}-{day:0>2}" if int(month) <= 12 else "no date"

    spelt = text.str.replace(_DATE, year_first, regex=True) if len(parts) else text
    times = _since_1970(pd.to_datetime(spelt, format="mixed", utc=True, errors="coerce"))
    if (unread := (text != "") & np.isnan(times)).any():
        raise CellError(unread, f"the timestamp {text[unread].iloc[0]!r} is not a date like the others")
    return times


def _day_is_first(parts: pd.DataFrame, text: pd.Series) -> bool:
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).any())
    if (parts[1] == ".").all():
        return True
    one_day = len(parts) == (text != "").sum() and len(parts.drop_duplicates()) == 1
    if not one_day and (unsure := first != second).any():
        date = text[unsure.idxmax()]
        raise CellError(
            unsure, f"{date!r} may have the day or the month first; give --day-first or --month-first"
        )
    return False  # Either way, the gaps are the same.


def _since_1970(dates: pd.Series) -> Floats:
    return np.asarray((dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), float)


def _read_distinct(column: pd.Series, read: Callable[[str], Any]) -> tuple[NDArray[np.intp], list[Any]]:
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    values = []
    for code, (cell, empty) in enumerate(zip(distinct.tolist(), pd.isna(distinct), strict=True)):
        try:
            values.append(read("" if empty else str(cell).strip().strip('"')))
        except ValueError as error:
            raise CellError(pd.Series(codes == code, column.index), str(error)) from None
    return codes, values
