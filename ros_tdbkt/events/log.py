"""One session's events, as append-only JSON Lines."""

import fcntl
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import FORMAT, Event, Header

LOG_NAME = "events.jsonl"

_events: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class _Version(msgspec.Struct):
    format: int


def read_log(path: Path) -> tuple[Header, list[Event]]:
    """A last line that a crash cut short is left out: nothing was done on the strength of it."""
    line_number = 1
    try:
        with path.open("rb") as file:
            first = file.readline()
            if (version := msgspec.json.decode(first, type=_Version).format) != FORMAT:
                raise InputError(f"{path}: this release reads log format {FORMAT}, not {version}")
            header, events = msgspec.json.decode(first, type=Header), []
            for line in file:
                line_number += 1
                if line.endswith(b"\n") and line.strip():
                    events.append(_events.decode(line))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: line {line_number}: {error}") from None
    return header, events


def log_path(out: Path, participant: str = "") -> Path:
    """Makes the participant's directory. With no name, takes the first unused of p001, p002 and so on."""
    if participant and not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", participant, re.ASCII):
        raise InputError(f"participant {participant!r}: use up to 64 letters, digits, `-`, `_` and `.`")
    try:
        (out / participant).mkdir(parents=True, exist_ok=True)
        names = (f"p{number:03}" for number in count(1))
        while not participant:
            with suppress(FileExistsError):
                (out / (name := next(names))).mkdir()
                participant = name
    except OSError as error:
        raise InputError(f"{error.filename}: cannot make this directory: {error.strerror}") from None
    return out / participant / LOG_NAME


class LogWriter:
    """Appends to a log, which it holds locked. Lines are on the disk when `write` returns."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("a+b")
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise InputError(f"{path}: another tutor is writing this log") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        self._file.seek(0)
        whole_lines = sum(len(line) for line in self._file if line.endswith(b"\n"))
        self._file.truncate(whole_lines)
        self.empty = whole_lines == 0

    def write(self, lines: Sequence[Header | Event]) -> None:
        self._file.write(msgspec.json.Encoder().encode_lines(lines))
        self._file.flush()
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()
