"""The tutor's parameters that say whose session this is, and under which settings."""

import sys
from datetime import datetime
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.launching.memory import end_launch, recall, remember
from ros_tdbkt.nodes.base import BenchNode
from ros_tdbkt.study.design import Study, load_study
from ros_tdbkt.study.participants import receive
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.record import Record, VisitOverError


def open_record(node: BenchNode) -> tuple[Record, Study | None]:
    directory = node.config_directory()
    config = load_config(directory)
    if tasks := node.parameter("tasks", 0, "Tasks in the session; if 0, the number in tutor.yaml."):
        config = config.changed("flow", tasks=tasks)
    if tracer := node.parameter("tracer", "", "The tracer; if empty, tutor.yaml's."):
        config = config.changed("tracing", tracer=tracer)
    study, config = load_study(directory, config)
    if node.parameter("arm", "", "As for the robot; with no arm, parts are described instead.") in (
        "",
        "none",
    ):
        if study and study.needs_arm:
            raise InputError("a condition of this study has the arm; give robot_ip")
        config = config.changed("flow", hand_over=False)
    out = Path(node.parameter("out", "sessions", "Where each participant's directory is made.")).expanduser()
    participant = node.parameter(
        "participant", "", "A pseudonym; if empty, the first unused of p001, p002..."
    )
    visit = node.parameter("visit", 1, "From 2 on, the participant starts from their last beliefs.")
    try:
        record = receive(
            out,
            recall("participant") or participant,
            visit,
            config,
            study,
            node.seed(),
            datetime.now().astimezone(),
            node.get_parameter("use_sim_time").value,
        )
    except VisitOverError:
        if recall("participant"):  # Killed in the session's last moment.
            end_launch(0)
            sys.exit()
        raise
    remember("participant", record.header.participant)
    return record, study
