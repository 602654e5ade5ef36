"""The telemetry of recorded sessions, with the operator's labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ros_tdbkt.events.log import read_log
from ros_tdbkt.models.strategy.tables import read_telemetry
from ros_tdbkt.models.strategy.telemetry import Play
from ros_tdbkt.tutor.record import replayed
from ros_tdbkt.tutor.recordings import find_logs


def read_plays(paths: Sequence[Path]) -> list[Play]:
    """From event logs, directories that hold them, and telemetry tables."""
    return [
        play
        for path in find_logs(paths)
        for play in (_logged_plays(path) if path.suffix == ".jsonl" else read_telemetry(path))
    ]


def _logged_plays(path: Path) -> list[Play]:
    """By replaying, so that corrections and pauses count just as they did live."""
    header, events = read_log(path)
    return [replace(play, learner=header.participant) for play in replayed(path, header, events)[0].plays]
