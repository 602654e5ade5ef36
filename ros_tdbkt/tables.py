"""Tables as spreadsheets and people save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_text

MAX_TABLE_BYTES = 200_000_000
MAX_TITLE_LINES = 20

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_OTHER_WIDTHS = re.compile(r"[\s\uff00-\uffef]+")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "none", "null"}
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_rows(
    path: Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """The line number and the named cells of each row. An optional column that is absent reads as empty.

    The separator, letter case, column order, title lines, empty rows and repeated headers do not matter.
    """
    lines = io.StringIO(read_text(path, MAX_TABLE_BYTES), newline=None)
    header_line, separator, header = find_header(lines, [[column] for column in columns], path)
    header = _names(header)
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{path}: line {header_line}: two columns are named {twice[0]!r}")
    width, padding = len(header), [""] * (len(header) + 1)
    places = [header.index(column) if column in header else width for column in (*columns, *optional)]
    fewest = max(places[: len(columns)]) + 1
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            line = header_line + rows.line_num
            if not "".join(row).strip():
                continue
            if len(row) < fewest or (len(row) > width and "".join(row[width:]).strip()):
                raise InputError(f"{path}: line {line}: {len(row)} cells, but the header has {width}")
            padded = row + padding
            cells = [padded[place].strip() for place in places]
            if cells[0].lower() != columns[0] or _names(row) != header:
                yield line, cells
    except csv.Error as error:
        raise InputError(f"{path}: line {header_line + rows.line_num}: {error}") from None


def number(cell: str, column: str) -> float:
    """A finite number, with a decimal point or comma."""
    if _MAYBE_THOUSANDS.fullmatch(cell):
        raise ValueError(f"{column} {cell!r} is ambiguous: use a decimal point and no thousands separator")
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{column} must be a number, not {cell!r}")
    return value


def name_key(cell: str) -> str:
    """Equal for one name however a person typed it: also in another width, or with a full stop."""
    return skill_key(_OTHER_WIDTHS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), cell)).removesuffix(
        "."
    )


def skill_key(name: str) -> str:
    """Equal in any letter case, with accents joined or apart. Not NFKC, to which x² is x2."""
    return unicodedata.normalize("NFC", name).casefold()


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def flag(cell: str, column: str) -> bool | None:
    """1 or 0 in any usual spelling; None where the value is missing."""
    word = cell.lower()
    if word in _FLAGS:
        return _FLAGS[word]
    if is_missing(word):
        return None
    if re.fullmatch(r"[01][.,]0*", word):
        return word[0] == "1"
    raise ValueError(f"{column} must be 1, 0 or empty, not {cell!r}")


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def find_header(
    lines: Iterator[str], columns: Sequence[Sequence[str]], path: Path
) -> tuple[int, str, list[str]]:
    """The number, separator and cells of the first line that has one of the spellings of each column."""
    missing = wanted = [spellings[0] for spellings in columns]
    for line_number, line in zip(range(1, MAX_TITLE_LINES + 2), lines, strict=False):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            names = set(_names(cells))
            missing = min(missing, [each[0] for each in columns if names.isdisjoint(each)], key=len)
            if not missing:
                return line_number, separator, cells
    raise InputError(f"{path}: no column named {', '.join(missing)}; the header needs {','.join(wanted)}")


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]
