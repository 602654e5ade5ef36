"""Opens a participant's log and the visit that it holds."""

from pathlib import Path

import msgspec

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import LogWriter, has_begun, read_log
from ros_tdbkt.events.types import End, Event, Header
from ros_tdbkt.tutor.config import Config, logged_config
from ros_tdbkt.tutor.visit import Visit


class VisitOverError(InputError):
    pass


class Record(msgspec.Struct):
    header: Header
    visit: Visit
    log: LogWriter
    past: list[Event]


def open_record(log: LogWriter, header: Header, config: Config) -> Record:
    """A new visit under this header, or one that was cut short, under the header that it began with."""
    if not has_begun(log.path):
        log.start_over(header)
        return Record(header, Visit(config), log, [])
    header, events = read_log(log.path)
    if is_complete(events):
        raise VisitOverError(
            f"{log.path}: this session has ended; use another participant name, or the next `visit` number"
        )
    visit, unwritten = replayed(log.path, header, events)
    log.write(unwritten)
    return Record(header, visit, log, events + unwritten)


def replayed(path: Path, header: Header, events: list[Event]) -> tuple[Visit, list[Event]]:
    """The visit after these events, and the decisions that a crash kept from being written."""
    visit = Visit(logged_config(header, path))
    try:
        return visit, visit.replay(events)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def is_complete(events: list[Event]) -> bool:
    return bool(events and isinstance(events[-1], End) and events[-1].complete)
