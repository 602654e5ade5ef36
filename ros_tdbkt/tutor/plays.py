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
    plays: list[Play] = []
    homes: dict[str, Path] = {}
    for path in find_logs(paths):
        if path.suffix != ".jsonl":
            plays += read_telemetry(path)
            continue
        header, events = read_log(path)
        # Two studies may each have a p001.
        home = next((folder for folder in path.resolve().parents if folder.name == header.participant), path)
        name = header.participant if homes.setdefault(header.participant, home) == home else str(home)
        # By replaying, so that corrections and pauses count just as they did live.
        plays += (replace(play, learner=name) for play in replayed(path, header, events)[0].plays)
    return plays
