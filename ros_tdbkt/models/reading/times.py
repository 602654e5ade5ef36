"""A column of numbers or dates, as seconds."""

import re

import numpy as np
import pandas as pd

from ros_tdbkt.models.reading.cells import CellError, each
from ros_tdbkt.tables import is_missing, number
from ros_tdbkt.tracing.tracer import Floats

_NUMBER = r"[-+]?[\d,]*\.?\d*([eE]\+?\d+)?"
_DATE = r"^(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b,?"
_UNREADABLE = {
    r"\d\d-\d\d-\d\d\b": "may have the year first or last; write it with four digits",
    r"\d+:\d\d[.,]\d$": "has lost its date and hour, as a spreadsheet shows it; format the column as dates",
}
_DAY_NUMBERS = 36526, 55153  # The years 2000 to 2050, as a spreadsheet keeps them.
_MOST_SECONDS = 1e11  # Since 1970, that is the year 5138.


def seconds(column: pd.Series, day_first: bool | None, alone: bool) -> Floats:
    """NaN throughout if the column is empty. `alone` says that no other file's times will join these."""
    if pd.api.types.is_numeric_dtype(column):
        times = _from_numbers(column.to_numpy(float, na_value=np.nan))
    elif pd.api.types.is_datetime64_any_dtype(column):
        times = _since_1970(pd.to_datetime(column, utc=True))
    else:
        text = pd.Series(each(column, lambda cell: None if is_missing(cell) else cell), column.index, object)
        if text.dropna().head(1).str.fullmatch(_NUMBER).all():
            times = _from_numbers(
                each(text, lambda cell: number(cell, "timestamp") if cell else np.nan, float)
            )
        else:
            times = _from_dates(text.fillna(""), day_first, alone)
    if (absent := ~np.isfinite(times)).any() and not absent.all():
        raise CellError(
            pd.Series(absent, column.index),
            "the timestamp is missing; fill it in, or use the order of the rows with --column timestamp=",
        )
    return times


def _from_numbers(times: Floats) -> Floats:
    first, last = times.min(), times.max()
    if _DAY_NUMBERS[0] <= first < last <= _DAY_NUMBERS[1]:
        raise ValueError(
            "the timestamps may be seconds or a spreadsheet's day numbers; "
            "format the column as dates, or count the seconds from 0"
        )
    for spelling, scale in (("%Y%m%d", 1), ("%Y%m%d%H%M", 1e4), ("%Y%m%d%H%M%S", 1e6)):
        if 1990_00_00 * scale < first <= last < 2100_00_00 * scale:
            dates = pd.to_datetime(
                pd.Series(times.astype(int).astype(str)), format=spelling, utc=True, errors="coerce"
            )
            if dates.notna().all():
                return _since_1970(dates)
    if _MOST_SECONDS < first <= last < np.inf:
        if not (times % 10 ** (np.floor(np.log10(first)) - 5)).any():
            raise ValueError(
                "the timestamps have only six digits left, as a spreadsheet shows them: 1.23457E+12"
            )
        return np.asarray(times / 1000 ** np.ceil(np.log10(first / _MOST_SECONDS) / 3))
    return times


def _from_dates(text: pd.Series, day_first: bool | None, alone: bool) -> Floats:
    for pattern, cause in _UNREADABLE.items():
        if re.match(pattern, first := text[text != ""].iloc[0]):
            raise CellError(text == first, f"the timestamp {first!r} {cause}")
    parts = text.str.extract(_DATE).dropna()
    if len(parts) and day_first is None:
        day_first = _day_is_first(parts, text, alone)

    def year_first(date: re.Match[str]) -> str:
        month, day = (date[3], date[1]) if day_first else (date[1], date[3])
        century = "" if len(date[4]) == 4 else "19" if date[4] >= "70" else "20"
        return f"{century}{date[4]}-{month:0>2}-{day:0>2}" if int(month) <= 12 else "no date"

    spelt = text.str.replace(_DATE, year_first, regex=True) if len(parts) else text
    times = _since_1970(pd.to_datetime(spelt, format="mixed", utc=True, errors="coerce"))
    if (unread := (text != "") & np.isnan(times)).any():
        raise CellError(unread, f"the timestamp {text[unread].iloc[0]!r} is not a date like the others")
    return times


def _day_is_first(parts: pd.DataFrame, text: pd.Series, alone: bool) -> bool:
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).any())
    if (parts[1] == ".").all():
        return True
    one_day = alone and len(parts) == (text != "").sum() and len(parts.drop_duplicates()) == 1
    if not one_day and (unsure := first != second).any():
        date = text[unsure.idxmax()]
        raise CellError(
            unsure, f"{date!r} may have the day or the month first; give --day-first or --month-first"
        )
    return False  # Either way, the gaps are the same.


def _since_1970(dates: pd.Series) -> Floats:
    return np.asarray((dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), float)
