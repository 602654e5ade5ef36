"""A log file's columns, read in bulk."""

import csv
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TextIO

import pandas as pd

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.reading import cells
from ros_tdbkt.models.reading.columns import Layout, find_columns
from ros_tdbkt.tables import find_header

MAX_LOG_BYTES = 2_000_000_000
_BLOCK = 8_000_000
_NUMBERS = ("order_id", "timestamp", "time", "attempt")


def read_table(path: Path, layout: Layout, remarks: list[str]) -> pd.DataFrame:
    """Columns by role, and rows by line. Title lines, empty rows and repeated headers are passed over."""
    try:
        if path.stat().st_size > MAX_LOG_BYTES:
            raise ValueError(f"larger than the limit of {MAX_LOG_BYTES // 10**9} GB")
        # ASSISTments' own files have Latin-1 in the learners' typed answers.
        with path.open(encoding="utf-8-sig", errors="backslashreplace") as file:
            return _read(file, path, layout, remarks)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _read(file: TextIO, path: Path, layout: Layout, remarks: list[str]) -> pd.DataFrame:
    if "\0" in file.read(100):
        raise ValueError("not UTF-8 text; save the file as CSV, in UTF-8")
    file.seek(0)
    try:
        header_line, separator, header = find_header(file, [layout.spellings("user_id")], path)
    except InputError:
        name = layout.spellings("user_id")[0]
        raise ValueError(f"no column named {name}; say which holds it with --column user_id=NAME") from None
    places = find_columns(header, layout, remarks)
    beyond, words = len(header), [place for role, place in places.items() if role not in _NUMBERS]
    parse = partial(
        pd.read_csv,
        sep=separator,
        header=None,
        usecols=[*{*places.values()}, beyond],
        dtype=dict.fromkeys(words, object),  # Asked for categories, pandas reads 1.10 as 1.1.
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        dtype_backend="numpy_nullable",  # Or one empty row would round long ids.
        # DataShop quotes nothing, so a learner who types one " must not swallow the rows below.
        quoting=csv.QUOTE_NONE if "step" in places and separator == "\t" else csv.QUOTE_MINIMAL,
    )
    parts, lines = [], 0
    for block in _blocks(file):
        # pandas takes the table's width from its first line, and a wider one lets it show a stray cell.
        parts.append(parse(BytesIO(f"{separator * beyond}\n{block}".encode()))[1:])
        lines += block.count("\n") + (not block.endswith("\n"))
    if not parts:
        raise ValueError("holds no answers")
    table = pd.concat(parts).astype(dict.fromkeys(words, "category"))
    place = "line" if lines == len(table) else "spreadsheet row"
    table.index = pd.RangeIndex(header_line + 1, header_line + 1 + len(table), name=place)
    if lines > len(table):
        remarks.append(f"{lines - len(table):,} lines lie inside quoted cells, and are not counted as rows")
    if (long := pd.Series(cells.each(table[beyond], bool, bool), table.index)).any():
        raise cells.CellError(long, f"more cells than the header's {beyond}")
    table = pd.DataFrame({role: table[place] for role, place in places.items()})
    title = header[places["user_id"]].strip().lower()
    repeats = cells.each(table["user_id"], lambda cell: cell.lower().lstrip("\ufeff") == title, bool)
    repeats &= cells.each(
        table["correct"], lambda c: c.lower() == header[places["correct"]].strip().lower(), bool
    )
    return table[table.notna().any(axis=1) & ~repeats]


def _blocks(file: TextIO) -> Iterator[str]:
    """Whole lines, and not ending inside a quoted cell."""
    lines, quotes = [], 0
    while more := file.read(0 if quotes % 2 else _BLOCK) + file.readline():
        lines.append(more)
        quotes += more.count('"')
        if quotes % 2 == 0:
            yield "".join(lines)
            lines = []
    if lines:
        yield "".join(lines)
