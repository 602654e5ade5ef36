"""One session's events, as append-only JSON Lines."""

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import msgspec

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import (
    FORMAT,
    Asked,
    End,
    Event,
    Header,
    TaskGiven,
)
from ros_tdbkt.files import sync_folder

LOG_NAME = "events.jsonl"

_events: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class _Version(msgspec.Struct):
    format: int


class LogBusyError(InputError):
    pass


class LogReader:
    """Follows a log as it grows. A last line that is cut short is left, since nothing was done about it."""

    def __init__(self, path: Path) -> None:
        self.path, self.lines, self._offset = path, 0, 0
        self.header: Header | None = None

    def __iter__(self) -> Iterator[Event]:
        """The events that have not been read yet."""
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset)
                for line in takewhile(lambda line: line.endswith(b"\n"), file):
                    self.lines, self._offset = self.lines + 1, self._offset + len(line)
                    if self.header is None:
                        self.header = self._decode_header(line)
                    elif line.strip():
                        yield _events.decode(line)
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"{self.path}: line {self.lines}: {error}") from None

    def _decode_header(self, line: bytes) -> Header:
        if not 1 <= (version := msgspec.json.decode(line, type=_Version).format) <= FORMAT:
            raise InputError(f"{self.path}: this release reads log formats up to {FORMAT}, not {version}")
        return msgspec.json.decode(line, type=Header)


def read_log(path: Path) -> tuple[Header, list[Event]]:
    events = list(reader := LogReader(path))
    if reader.header is None:
        raise InputError(f"{path}: line 1: there is no whole header")
    return reader.header, events


def has_begun(path: Path) -> bool:
    """Whether a participant has been given anything, or turned away. A log that cannot be read counts."""
    try:
        return path.exists() and any(
            isinstance(event, TaskGiven | Asked) or (isinstance(event, End) and event.complete)
            for event in LogReader(path)
        )
    except InputError:
        return True


class LogWriter:
    """Appends to a log, which it holds locked. Lines are on the disk when `write` returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise LogBusyError(f"{path}: another tutor is writing this log") from None
        except OSError as error:
            raise InputError(f"{error.filename}: cannot write a log there: {error.strerror}") from None
        self._size = path.read_bytes().rfind(b"\n") + 1

    def start_over(self, header: Header, kept: Sequence[Event]) -> None:
        self._size = 0
        try:
            self.write([header, *kept])
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        for folder in self.path.absolute().parents[:3]:
            sync_folder(folder)

    def write(self, lines: Sequence[Header | Event]) -> None:
        """On an OSError none of them counts as written, and they can be tried again."""
        data = msgspec.json.Encoder().encode_lines(lines)
        # What a crash or a full disk left after the last whole write is dropped.
        self._file.truncate(self._size)
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
            os.fsync(self._file.fileno())
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._size)
            raise
        self._size += written

    def close(self) -> None:
        self._file.close()
