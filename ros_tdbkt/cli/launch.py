import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from ros_tdbkt.errors import InputError


def run(
    file: Annotated[Path, Argument(help="sim.launch.xml, lab.launch.xml, or the path of your own.")],
    arguments: Annotated[list[str] | None, Argument(metavar="[NAME:=VALUE]...")] = None,
) -> None:
    """Run a launch file, with `ros2 launch` where that is installed."""
    from ros_tdbkt.files import SHARE
    from ros_tdbkt.launching.description import read_launch
    from ros_tdbkt.launching.environment import ros_environment
    from ros_tdbkt.launching.runner import run_nodes

    shipped = {path.name: path for path in sorted((SHARE / "launch").glob("*.launch.xml"))}
    if not file.is_file():
        if (name := f"{file.name.removesuffix('.launch.xml')}.launch.xml") not in shipped:
            raise InputError(f"{file}: no such file; the package has {', '.join(shipped)}")
        file = shipped[name]
    values = {}
    for argument in arguments or []:
        name, assigned, values[name] = argument.partition(":=")
        if not assigned:
            raise InputError(f"{argument!r}: write launch arguments as name:=value")
    if ros2 := shutil.which("ros2"):
        os.execve(ros2, [ros2, "launch", str(file), *(arguments or [])], ros_environment())
    sys.exit(run_nodes(read_launch(file, values), ros_environment()))
