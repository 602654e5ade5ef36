"""Proves a curriculum by building each task from the kit and judging the result."""

from pathlib import Path

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.judge import judge


def solutions(config: Config, tasks_file: Path) -> dict[str, Board]:
    """A board that solves each task."""
    boards = {}
    for name, task in config.tasks.items():
        place = f"{tasks_file}: tasks.{name}"
        try:
            boards[name] = Board(tuple(build(plan(task.goal).values(), config.kit)))
        except InputError as error:
            raise InputError(f"{place}.goal: {error}") from None
        verdict = judge(boards[name], config, task)
        if trouble := [*verdict.hazards, *filter(None, [verdict.fault])]:
            cause = trouble[0].replace("_", " ")
            raise InputError(f"{place}.goal: built with this kit's values, it fails with `{cause}`")
        if unshown := [skill for skill in task.skills if skill not in verdict.shown]:
            raise InputError(f"{place}.skills: a circuit that meets the goal does not show {unshown[0]}")
    return boards


def unused_skills(config: Config) -> list[str]:
    return [name for name in config.skills if all(name not in task.skills for task in config.tasks.values())]
