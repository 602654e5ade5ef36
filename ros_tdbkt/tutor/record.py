"""Opens a participant's log and the visit that it holds."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import LogReader, LogWriter, read_log
from ros_tdbkt.events.types import End, Event, Header, Override
from ros_tdbkt.tutor.config import Config, logged_config
from ros_tdbkt.tutor.visit import Visit


class VisitOverError(InputError):
    pass


class Record(msgspec.Struct):
    header: Header
    visit: Visit
    log: LogWriter
    past: list[Event]


def new_record(log: LogWriter, header: Header, config: Config) -> Record:
    """Of a log that never began, only the operator's notes are kept."""
    notes: list[Event] = [
        replace(event, time=0.0)
        for event in LogReader(log.path)
        if isinstance(event, Override) and event.command == "note"
    ]
    log.start_over(header, notes)
    return Record(header, Visit(config, keep_plays=False), log, notes)


def resumed_record(log: LogWriter) -> Record:
    """With the seed and configuration that it began with."""
    header, events = read_log(log.path)
    if events and isinstance(events[-1], End) and events[-1].complete:
        raise VisitOverError(
            f"{log.path}: this session has ended; use another participant name, or the next `visit` number"
        )
    visit, unwritten = replayed(log.path, header, events, keep_plays=False)
    log.write(unwritten)
    return Record(header, visit, log, events + unwritten)


def replayed(
    path: Path, header: Header, events: list[Event], keep_plays: bool = True
) -> tuple[Visit, list[Event]]:
    """The visit after these events, and the decisions that a crash kept from being written."""
    visit = Visit(logged_config(header, path), keep_plays)
    try:
        return visit, visit.replay(events)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
