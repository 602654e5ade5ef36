"""Checks a bench before a session, and says how to mend each failure. Nothing here moves the arm."""

import os
import queue
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.link import Link, LinkError
from ros_tdbkt.devices.arm.messages import CheckController, CheckGripper, Command, Status
from ros_tdbkt.devices.arm.motion import UnsafeMoveError, check_routes, plan
from ros_tdbkt.devices.bench import Bench
from ros_tdbkt.devices.cameras import live_camera, snapshot
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.devices.speech import Line, Speaker, installed_players
from ros_tdbkt.devices.voice import Voice
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.enrolment.store import load_correction
from ros_tdbkt.vision.grid import parse_corners, parse_spot, parse_strip, pitch_px, pitches_apart, size_of
from ros_tdbkt.vision.strip import strip_is_crossed
from ros_tdbkt.vision.watcher import Watcher

LEAST_FREE_BYTES = 1_000_000_000
_MOVED_PITCHES = 0.5


class Finding(Struct):
    check: str
    result: Literal["ok", "failed", "skipped"]
    detail: str


class _SkippedError(Exception):
    pass


def check_bench(
    directory: Path | None, bench: Bench, address: str, voice: Voice, parts: Collection[str], out: Path
) -> Iterator[Finding]:
    """`parts` are those that the tutor may ask the arm for."""
    frames: list[Frame] = []
    checks: dict[str, Callable[[], str]] = {
        "camera": partial(_camera, bench, frames, address),
        "calibration": partial(_calibration, directory, bench, frames),
        "sound": partial(_sound, voice),
        "arm": partial(_arm, bench, address),
        "gripper": partial(_gripper, bench, address),
        "stock": partial(_stock, bench, address, parts),
        "disk": partial(_disk, out),
    }
    for name, check in checks.items():
        try:
            yield Finding(name, "ok", check())
        except _SkippedError as reason:
            yield Finding(name, "skipped", str(reason))
        except (InputError, LinkError) as error:
            yield Finding(name, "failed", str(error))


def _camera(bench: Bench, frames: list[Frame], address: str) -> str:
    if not bench.camera.source:
        raise InputError(
            "bench.yaml names no camera; give --camera, with a saved picture if a ROS driver is used"
        )
    frames.append(frame := snapshot(bench.camera))
    if address and frame.depth_mm is None and live_camera(bench.camera):
        raise InputError("the arm needs depth; use a Kinect, on a machine with a display")
    return f"{size_of(frame.colour)}, {'without' if frame.depth_mm is None else 'with'} depth"


def _calibration(directory: Path | None, bench: Bench, frames: list[Frame]) -> str:
    view = bench.view
    if not view.corners:
        raise InputError("the bench is not calibrated; run `tdbkt calibrate`")
    corners, strip, spot = parse_corners(view.corners), parse_strip(view.strip), parse_spot(view.spot)
    watcher = Watcher(corners, None, spot, load_correction(directory), view.size)
    if not frames:
        raise _SkippedError("there is no picture to check it against")
    try:
        sight = watcher.watch(frames[0].colour, 0, frames[0].depth_mm)
    except InputError as error:
        raise InputError(f"{error}; run `tdbkt calibrate` again") from None
    faults = {
        "the base is not where it was; put it back, or run `tdbkt calibrate` again": (
            pitches_apart(corners, watcher.corners or corners) > _MOVED_PITCHES
        ),
        f"{sight.trouble}; check the light, and run `tdbkt calibrate` again": sight.trouble,
        "something covers the base; clear it": sight.reading.hidden or sight.reading.hand,
        "the green strip is not seen; clear it, or run `tdbkt calibrate` again": (
            strip and strip_is_crossed(frames[0].colour, strip, pitch_px(corners))
        ),
        "the hand-over spot is not seen to be clear; clear it and light it": spot and not sight.spot_clear,
    }
    if fault := next((fault for fault, found in faults.items() if found), None):
        raise InputError(fault)
    return f"the base is in place, with {len(sight.reading.board.parts)} parts on it"


def _sound(voice: Voice) -> str:
    endings: queue.Queue[str] = queue.Queue()
    with closing(Speaker(voice, installed_players())) as speaker:
        speaker.say(Line("Sound check.", False, lambda: None, endings.put))
        if trouble := endings.get():
            raise InputError(trouble)
    return 'played "Sound check"; if you did not hear it, check the volume'


def _arm(bench: Bench, address: str) -> str:
    status = _ask(bench, address, CheckController())
    if status.stopped_by:
        raise InputError(status.stopped_by)
    check_routes(cell := Cell(bench))
    try:
        plan(cell, joints := np.array(status.joints), risen := cell.above(joints))
        plan(cell, risen, cell.home)
    except UnsafeMoveError as error:
        raise InputError(f"on its way home, {error}; guide it back near home with the pendant") from None
    return "in remote control, and every route is within the limits"


def _gripper(bench: Bench, address: str) -> str:
    if address and bench.arm.gripper != "robotiq":
        raise _SkippedError("a gripper on a tool output cannot be asked; try it on the pendant")
    _ask(bench, address, CheckGripper())
    return "the Robotiq answers"


def _stock(bench: Bench, address: str, parts: Collection[str]) -> str:
    _require_arm(address)
    if absent := sorted(set(parts) - bench.poses.slots.keys()):
        raise InputError(f"no slot for {', '.join(absent)}; run `tdbkt teach --only {','.join(absent)}`")
    slots = ", ".join(f"{len(poses)} {part}" for part, poses in bench.poses.slots.items())
    return f"every part has a slot; fill the tray with {slots}"


def _disk(out: Path) -> str:
    folder = next(each for each in (out.absolute(), *out.absolute().parents) if each.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{folder}: not a folder that you can write to; give another --out")
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
        raise InputError(f"{folder}: only {free / 1e6:.0f} MB are free; free 1 GB, or give another --out")
    return f"{free / 1e9:.0f} GB free in {folder}"


def _require_arm(address: str) -> None:
    if not address:
        raise _SkippedError("no --robot-ip was given")


def _ask(bench: Bench, address: str, question: Command) -> Status:
    _require_arm(address)
    with closing(Link(address, bench.arm.gripper, time.monotonic())) as link:
        link.send(question)
        return link.wait(lambda: link.answered)
