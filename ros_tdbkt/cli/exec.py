import os
from typing import Annotated

from typer import Argument

from ros_tdbkt.errors import InputError

CONTEXT = {"ignore_unknown_options": True, "allow_interspersed_args": False}


def run(command: Annotated[list[str], Argument(metavar="COMMAND...")]) -> None:
    """Run a command with ROS and this package's messages on its path."""
    from ros_tdbkt.launching.environment import ros_environment

    env = ros_environment()
    try:
        os.execvpe(command[0], command, env)
    except OSError as error:
        raise InputError(f"{command[0]}: {error.strerror}") from None
