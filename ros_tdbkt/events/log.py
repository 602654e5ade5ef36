"""One session's events, as append-only JSON Lines."""

import fcntl
import os
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from ros_tdbkt.circuit.board import require_buildable
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import (
    FORMAT,
    Asked,
    BoardSeen,
    End,
    Event,
    Header,
    Help,
    StepFound,
    TaskGiven,
)
from ros_tdbkt.files import sync_folder

LOG_NAME = "events.jsonl"
MAX_LOG_BYTES, MAX_LINE_BYTES = 1_000_000_000, 10_000_000
MAX_SEC = 1e10
_ROUNDING = 1e-6

_events: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class _Version(msgspec.Struct):
    format: int


class _Entry(msgspec.Struct):
    needs: set[str] = set()
    skills: set[str] = set()


class _Sections(msgspec.Struct):
    """Those of the configuration that are looked into before the whole is checked, if it ever is."""

    skills: dict[str, _Entry] = {}
    tasks: dict[str, _Entry] = {}
    questions: dict[str, _Entry] = {}
    tutor: dict[str, Any] = {}
    bench: dict[str, Any] = {}

    def __post_init__(self) -> None:
        for name, entry in (*self.skills.items(), *self.tasks.items(), *self.questions.items()):
            if unknown := (entry.needs | entry.skills) - self.skills.keys():
                raise ValueError(f"{name} names the skill {min(unknown)!r}, which is not defined")


class _Outline(msgspec.Struct):
    config: _Sections


class LogBusyError(InputError):
    pass


class LogReader:
    """Follows a log as it grows. A last line that is cut short is left, since nothing was done about it."""

    def __init__(self, path: Path) -> None:
        self.path, self.lines, self._offset = path, 0, 0
        self._header: Header | None = None
        self._skills, self._task, self._task_time = set[str](), 0, 0.0

    def __iter__(self) -> Iterator[Event]:
        """The events that have not been read yet."""
        return filter(None, map(self._decode, self._new_lines()))

    def header(self) -> Header:
        if self._header is None and (line := next(self._new_lines(), None)):
            self._decode(line)
        if self._header is None:
            raise InputError(f"{self.path}: line 1: there is no whole header")
        return self._header

    def _decode(self, line: bytes) -> Event | None:
        try:
            if self._header is None:
                self._header = self._decode_header(line)
            elif not line.isspace():
                self._check(event := _events.decode(line))
                return event
        except (ValueError, msgspec.DecodeError) as error:
            raise InputError(f"{self.path}: line {self.lines}: {error}") from None
        except RecursionError:
            raise InputError(f"{self.path}: line {self.lines}: nested too deeply") from None
        return None

    def _new_lines(self) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_LOG_BYTES:
                    raise InputError(f"{self.path}: larger than the limit of {MAX_LOG_BYTES // 10**6} MB")
                file.seek(self._offset)
                while (line := file.readline(MAX_LINE_BYTES)).endswith(b"\n"):
                    self.lines, self._offset = self.lines + 1, self._offset + len(line)
                    yield line
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        if len(line) == MAX_LINE_BYTES:
            raise InputError(
                f"{self.path}: line {self.lines + 1}: longer than the limit of {MAX_LINE_BYTES // 10**6} MB"
            )

    def _decode_header(self, line: bytes) -> Header:
        line = line.removeprefix(BOM_UTF8)
        if not 1 <= (version := msgspec.json.decode(line, type=_Version).format) <= FORMAT:
            raise ValueError(f"this release reads log formats up to {FORMAT}, not {version}")
        header = msgspec.json.decode(line, type=Header)
        self._skills = set(msgspec.json.decode(line, type=_Outline).config.skills)
        with suppress(ValueError):
            if 1900 < datetime.fromisoformat(header.started).year < 9000:
                return header
        raise ValueError("started must be a date and time, such as 2027-01-02T09:30:00+00:00")

    def _check(self, event: Event) -> None:
        """What the types cannot say, and all who read a log rely on."""
        if abs(event.time) > MAX_SEC:
            raise ValueError("time is out of range")
        match event:
            case Observations():
                if not (self._task_time if event.task == self._task else 0) <= event.task_time <= MAX_SEC:
                    raise ValueError("task_time must start from 0, and never go back")
                if not event.shown.keys() >= set(event.finished):
                    raise ValueError("each skill in `finished` must be in `shown`")
                self._task, self._task_time = event.task, event.task_time
                self._skills.update(event.shown)
            case Beliefs():
                if not event.priors.keys() == event.beliefs.keys() >= self._skills:
                    raise ValueError("beliefs and priors must each have every skill")
                chances = [0, *event.beliefs.values(), *event.priors.values()]
                if min(chances) < -_ROUNDING or max(chances) > 1 + _ROUNDING:
                    raise ValueError("beliefs and priors must be between 0 and 1")
            case BoardSeen():
                require_buildable(event.parts)
            case Help() | StepFound():
                require_buildable(event.after)


def read_log(path: Path) -> tuple[Header, list[Event]]:
    reader = LogReader(path)
    return reader.header(), list(reader)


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

    def observations(self) -> Iterator[Observations]:
        """All that count as written. Read through the open file, so they are found even if it was moved."""
        with open(self._file.fileno(), "rb", closefd=False) as file:
            file.seek(0)
            file.readline()
            # Most of a log is beliefs, which need not be decoded.
            while file.tell() < self._size and (line := file.readline()):
                if b'"observations"' in line and isinstance(event := _events.decode(line), Observations):
                    yield event

    def close(self) -> None:
        self._file.close()
