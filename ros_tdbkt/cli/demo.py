import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ros_tdbkt.cli.options import ConfigDirectory, Seed
from ros_tdbkt.errors import InputError


def run(
    headless: Annotated[bool, Option("--headless", help="No sound, and no Gazebo window.")] = False,
    seed: Seed = 1,
    tasks: Annotated[int, Option(min=1, max=1000, help="Tasks in the session.")] = 3,
    speed: Annotated[float, Option(min=0.01, max=1e6, help="The most simulated seconds in a real one.")] = 10,
    out: Annotated[Path, Option(metavar="DIR", help="Where the event log goes.")] = Path("sessions"),
    camera: Annotated[
        bool, Option(help="Read rendered images, or take the learner's boards directly.")
    ] = True,
    play: Annotated[
        bool, Option("--play", help="Be the learner yourself, on a board in the browser.")
    ] = False,
    gazebo: Annotated[
        bool, Option("--gazebo", help="Take the images in Gazebo, which is installed the first time.")
    ] = False,
    config: ConfigDirectory = None,
) -> None:
    """Tutor a simulated learner, or you, on the real ROS graph."""
    from ros_tdbkt.files import SHARE
    from ros_tdbkt.launching.description import read_launch
    from ros_tdbkt.launching.environment import ros_environment
    from ros_tdbkt.launching.runner import run_nodes
    from ros_tdbkt.sim.gazebo.install import has_display, install_gazebo
    from ros_tdbkt.tutor.config import load_config

    load_config(config)
    if play + gazebo + (not camera) > 1:
        raise InputError("choose one of --play, --gazebo and --no-camera")
    if gazebo:
        install_gazebo()
    arguments = {
        # Its own namespace and port, so that a demo never reaches a real bench or another demo.
        "namespace": f"demo_{os.getpid()}",
        "web_port": 0,
        "config": config or "",
        "out": out,
        "seed": seed,
        "tasks": tasks,
        "audio": not headless,
    }
    if not play:
        arguments |= {"speed": speed, "detect": camera, "window": not headless and has_display()}
    file = SHARE / "launch" / f"{'play' if play else 'gazebo' if gazebo else 'sim'}.launch.xml"
    sys.exit(
        run_nodes(read_launch(file, {name: str(arguments[name]) for name in arguments}), ros_environment())
    )
