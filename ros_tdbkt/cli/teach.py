import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import RobotIp
from ros_tdbkt.errors import InputError


def run(
    directory: Annotated[Path, Argument(metavar="DIR", help="Your calibrated configuration.")],
    robot_ip: RobotIp = "",
    only: Annotated[
        str,
        Option(
            metavar="STEP,...", help="pegs, lens, edge, spot, home, workspace, or parts such as D1,D1,R1."
        ),
    ] = "",
) -> None:
    """Teach the arm's poses in freedrive, and save them in bench.yaml."""
    import time
    from contextlib import closing

    from msgspec import to_builtins
    from msgspec.structs import replace

    from ros_tdbkt.devices.arm.cell import Cell
    from ros_tdbkt.devices.arm.link import Link, LinkError, checked_address
    from ros_tdbkt.devices.arm.motion import check_routes, workspace_around_routes
    from ros_tdbkt.devices.arm.teaching import Teacher, chosen_steps
    from ros_tdbkt.devices.bench import Poses
    from ros_tdbkt.files import convert
    from ros_tdbkt.tutor.config import load_config, update_bench

    config = load_config(directory)
    bench, steps = config.bench, chosen_steps(only, config.parts_to_hand_over)
    if not bench.view.spot:
        raise InputError(f"{directory}: first run `tdbkt calibrate {directory} --spot X,Y`")
    taught = to_builtins(bench.poses)
    try:
        if guided := [step for step in steps if step != "workspace"]:
            with closing(Link(checked_address(robot_ip), bench.arm.gripper, time.monotonic())) as link:
                Teacher(link, bench.arm.tool_length_mm, _ask, taught).teach(guided)
        if "workspace" in steps or not taught["workspace"]:
            cell = Cell(replace(bench, poses=convert(taught, Poses, "poses")))
            taught["workspace"] = (1000 * workspace_around_routes(cell)).round().tolist()
    except LinkError as error:
        raise InputError(str(error)) from None
    finally:  # What was taught before a fault or Ctrl-C is kept.
        if taught != to_builtins(bench.poses):
            print(f"Wrote {update_bench(directory, poses=taught)}")
    check_routes(Cell(load_config(directory).bench))
    print("Every route is within the limits. Check poses.workspace against what stands around the arm.")


def _ask(request: str) -> str:
    print(f"{request} Then press Enter.", flush=True)
    line = b""
    # Unbuffered, since a thread that holds stdin's lock would break the exit.
    while not line.endswith(b"\n"):
        if not (typed := os.read(sys.stdin.fileno(), 1)):
            raise InputError("the input ended; carry on with --only")
        line += typed
    return line.decode(errors="replace")
