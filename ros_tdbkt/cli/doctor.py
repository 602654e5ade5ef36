import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, RobotIp


def run(
    directory: Annotated[Path | None, Argument(metavar="[DIR]", help="Your configuration.")] = None,
    robot_ip: RobotIp = "",
    camera: Annotated[str, Option(help="kinect, webcam or a file; by default the one in bench.yaml.")] = "",
    out: Annotated[Path, Option(metavar="DIR", help="Where sessions will be recorded.")] = Path("sessions"),
    as_json: AsJson = False,
) -> None:
    """Check the camera, calibration, sound, arm, gripper, stock and disk. Exits 1 if any fails.

    It plays a short sound, and never moves the arm.
    """
    from msgspec.structs import replace

    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.devices.arm.link import checked_address
    from ros_tdbkt.devices.checkup import check_bench
    from ros_tdbkt.devices.voice import Voice
    from ros_tdbkt.tutor.config import load_config

    config, address = load_config(directory), robot_ip and checked_address(robot_ip)
    bench = replace(
        config.bench, camera=replace(config.bench.camera, source=camera or config.bench.camera.source)
    )
    voice, findings = Voice(config.tutor.voice.name, config.tutor.voice.words_per_minute), []
    for finding in check_bench(directory, bench, address, voice, config.parts_to_hand_over, out):
        findings.append(finding)
        if not as_json:
            print(f"{finding.result:8} {finding.check:12} {finding.detail}", flush=True)
    ready = all(finding.result != "failed" for finding in findings)
    if as_json:
        print_json({"ready": ready, "checks": findings})
    sys.exit(not ready)
