import os
import sys
from typing import Annotated

from typer import Option


def run(namespace: Annotated[str, Option(help="The bench's namespace, if it has one.")] = "") -> None:
    """Press Finish in a running session."""
    from ros_tdbkt.launching.description import namespace_arguments
    from ros_tdbkt.launching.environment import ros_environment

    press = "from ros_tdbkt.nodes import main; main('finish_button')"
    bench = ["--ros-args", *namespace_arguments(namespace)]
    os.execve(sys.executable, [sys.executable, "-c", press, *bench], ros_environment())
