import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from ros_tdbkt.cli.options import AsJson, ConfigDirectory


def run(
    directory: Annotated[Path | None, Argument(metavar="[DIR]", help="The same as --config.")] = None,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Check the configuration, and prove that each task can be built from the kit.

    With --json it prints the board that solves each task.
    """
    from msgspec import to_builtins

    from ros_tdbkt.study.design import load_study
    from ros_tdbkt.tutor.config import MEMORY, config_files, load_config
    from ros_tdbkt.tutor.validation import solutions, unused_skills

    directory = directory or config
    files = config_files(directory)
    study, loaded = load_study(directory, load_config(directory))
    # Only a configuration that has these files pays for their libraries.
    if loaded.learned:
        from ros_tdbkt.tutor.advisers import advisers_of

        advisers_of(loaded)
    if MEMORY in loaded.learned:
        from ros_tdbkt.study.returning import load_memory

        load_memory(loaded)
    boards, unused = solutions(loaded, files["tasks"]), unused_skills(loaded)
    if as_json:
        print(json.dumps({"skills": list(loaded.skills), "unused": unused, "solutions": to_builtins(boards)}))
        return
    for name, path in files.items():
        if name != "tests" or loaded.questions:
            print(f"Read {path}")
    for name in loaded.learned:
        print(f"Read {Path(directory or '', name)}")
    print(f"{len(boards)} tasks: each was built from the kit, and solved.")
    print(f"{len(loaded.skills)} skills: each has a check and its hints.")
    if study:
        print(f"{len(study.conditions)} conditions, and {len(loaded.questions)} questions in each test.")
    if unused:
        print(f"No task uses {', '.join(unused)}.")
