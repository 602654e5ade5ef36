import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, ConfigDirectory
from ros_tdbkt.errors import InputError


def run(
    board: Annotated[Path, Argument(metavar="BOARD.json")],
    task: Annotated[
        str | None, Option(metavar="ID", help="Also say whether the board solves this task.")
    ] = None,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Judge a board: the skills it shows, its hazards, and whether it solves a task."""
    from ros_tdbkt.circuit.board import Board, checked
    from ros_tdbkt.files import read_json
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.curriculum import require_known
    from ros_tdbkt.tutor.judge import judge

    loaded, parts = load_config(config), read_json(board, Board).parts
    if task is not None:
        require_known([task], loaded.tasks, "task", "--task")
    try:
        verdict = judge(checked(parts), loaded, loaded.tasks[task] if task else None)
    except InputError as error:
        raise InputError(f"{board}: {error}") from None
    skills = {name: name in verdict.shown for name in loaded.skills}
    if as_json:
        print(json.dumps({"skills": skills, "hazards": verdict.hazards, "solved": verdict.solved}))
        return
    print("Skills shown:", ", ".join(filter(skills.get, skills)) or "none")
    print("Hazards:", ", ".join(verdict.hazards) or "none")
    if task:
        causes = [
            *verdict.hazards,
            *(f"no {part}" for part in verdict.missing_parts),
            *(f"{skill} not shown" for skill in verdict.lacking),
            *filter(None, [verdict.fault]),
        ]
        print(f"Task {task}:", "solved" if verdict.solved else f"not solved ({', '.join(causes)})")
