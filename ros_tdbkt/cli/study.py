"""`tdbkt study`: begin a study, rehearse it, and delete a participant."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from ros_tdbkt.cli.options import Seed
from ros_tdbkt.errors import InputError

app = Typer(
    help="Begin a study, rehearse it, or delete a participant.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def new(directory: Annotated[Path, Argument(metavar="DIR", help="Your configuration.")]) -> None:
    """Write an example study.yaml to edit."""
    from ros_tdbkt.files import write_file
    from ros_tdbkt.tutor.config import EXAMPLE_STUDY, own_files

    if directory.is_dir() and (path := own_files(directory).get("study")):
        raise InputError(f"{path}: is there already")
    write_file(directory / "study.yaml", (EXAMPLE_STUDY / "study.yaml").read_bytes())
    print(f"Wrote {directory / 'study.yaml'}")


@app.command()
def simulate(
    directory: Annotated[
        Path | None,
        Argument(metavar="[DIR]", help="A configuration with a study.yaml; by default the example."),
    ] = None,
    participants: Annotated[int, Option(min=1, max=10_000)] = 40,
    out: Annotated[Path, Option(metavar="DIR", help="Where the logs go.")] = Path("simulated"),
    seed: Seed = 0,
    jobs: Annotated[int, Option(min=1, max=256, help="Processes.")] = min(8, os.cpu_count() or 1),
) -> None:
    """Run the study with simulated learners, without ROS."""
    from datetime import datetime

    from ros_tdbkt.cli.output import progress
    from ros_tdbkt.sim.study import simulate_study
    from ros_tdbkt.study.design import load_study
    from ros_tdbkt.tutor.config import EXAMPLE_STUDY, load_config

    study, config = load_study(directory := directory or EXAMPLE_STUDY, load_config(directory))
    if study is None:
        raise InputError(f"{directory}: has no study.yaml; run `tdbkt study new {directory}`")
    now = datetime.now().astimezone()
    names = list(progress(simulate_study(out, study, config, participants, seed, jobs, now), participants))
    print(f"Wrote {names[0]} to {names[-1]} in {out}. Next: tdbkt report {out} --out report.html")


@app.command()
def delete(
    out: Annotated[Path, Argument(metavar="DIR", help="The directory of the participants' directories.")],
    participant: str,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a participant's logs and images for good. Their id is never given out again."""
    from ros_tdbkt.study.participants import delete

    if not yes:
        confirm(f"Delete everything of {participant} in {out}? It cannot be undone.", abort=True)
    print(f"Deleted {delete(out, participant)} files. Make reports and exports again, and mind your backups.")
