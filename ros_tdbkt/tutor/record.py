"""Opens a participant's log and the session that it holds."""

from datetime import datetime
from pathlib import Path

import msgspec

from ros_tdbkt import __version__
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import LogWriter, read_log
from ros_tdbkt.events.types import End, Event, Header
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.session import Session


def open_session(
    path: Path, config: Config, seed: int, now: datetime
) -> tuple[Session, LogWriter, list[Event]]:
    """A new session, or the one that a crash cut short, with its events so far."""
    log, session = LogWriter(path), Session(config)
    if log.empty:
        started, resolved = now.isoformat(timespec="seconds"), msgspec.to_builtins(config)
        log.write(
            [
                Header(
                    version=__version__,
                    participant=path.parent.name,
                    started=started,
                    seed=seed,
                    config=resolved,
                )
            ]
        )
        return session, log, []
    try:
        header, events = read_log(path)
        if events and isinstance(events[-1], End) and events[-1].complete:
            raise InputError(f"{path}: this participant's session has ended; use another participant name")
        # The camera may well need calibrating again after a crash.
        began_with = header.config | {"bench": config.bench}
        if (header.seed, msgspec.json.encode(began_with)) != (seed, msgspec.json.encode(config)):
            raise InputError(
                f"{path}: this session began with another seed or configuration; resume it with those"
            )
        try:
            unwritten = session.replay(events)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    except InputError:
        log.close()
        raise
    log.write(unwritten)
    return session, log, events + unwritten
