"""The observations of recorded sessions, ready to fit parameters to."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import LOG_NAME, read_log
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import BoardSeen, Event, TaskGiven
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.judge import judge


def find_logs(paths: Sequence[Path]) -> list[Path]:
    """Each log once, whether named itself or found under a directory."""
    logs: dict[Path, Path] = {}
    for path in paths:
        found = sorted(path.rglob(LOG_NAME)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: holds no {LOG_NAME}")
        logs |= {log.resolve(): log for log in found}
    return list(logs.values())


def find_log(path: Path) -> Path:
    """The log that is named itself, or by its own directory."""
    if not path.is_dir():
        return path
    if not (path / LOG_NAME).exists():
        example = find_logs([path])[0].parent
        raise InputError(f"{path}: is not one session's directory; give one, such as {example}")
    return path / LOG_NAME


def read_observations(path: Path, config: Config) -> list[Observations]:
    events = read_log(path)[1]
    try:
        return fair_observations(events, config)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def fair_observations(events: Iterable[Event], config: Config) -> list[Observations]:
    """Blanks each skill that was on the board when the task began, until the board is cleared.

    The tutor reports such a skill only once it is redone. Its successes would be seen and its failures not.
    """
    view, leftovers, observations = None, frozenset[str](), []
    for event in events:
        match event:
            case BoardSeen():
                view = event
                if view.clear and not view.parts:
                    leftovers = frozenset()
            case TaskGiven() if view:
                leftovers = judge(view.board, config).shown
            case Observations():
                if unknown := event.shown.keys() - config.skills.keys():
                    raise InputError(f"the skill {min(unknown)!r} is not in skills.yaml; give its --config")
                shown = {skill: None if skill in leftovers else value for skill, value in event.shown.items()}
                observations.append(replace(event, shown=shown))
    return observations
