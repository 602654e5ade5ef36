"""Every move is checked here before it is sent. Moves are straight in joint space, so their path is known."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ros_tdbkt.devices.arm.cell import SLACK_M, Cell
from ros_tdbkt.devices.arm.kinematics import JOINT_NAMES, aimed
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.images import Array

_SAMPLE_RAD = math.radians(1)
_FASTEST_JOINT_RAD_S = 0.8
_SPEED_HEADROOM = 0.97  # A real arm's links differ a little from the catalogue's.
_RAMP_SEC = 0.4
_WIDEST_GLANCE_RAD = math.radians(30)  # Of the shoulder and elbow. The wrist does the pointing.
_GLANCE_SHIFT_M = 0.02
_FACE_BEHIND_EDGE_M, _FACE_HEIGHT_M = 0.3, 0.35
_ROOM_M = 0.15


class UnsafeMoveError(Exception):
    pass


class Move(NamedTuple):
    target: Array
    speed: float  # Of the joint that turns furthest, as the controller takes it.
    acceleration: float
    in_zone: bool
    blocks_camera: bool


def plan(cell: Cell, start: Array, target: Array) -> Move:
    path = _path(start, target)
    centres = cell.body.centres(path)
    if cause := _refusal(cell, path, centres):
        raise UnsafeMoveError(cause)
    # The cap holds for every point of the arm, not only the tool.
    metres_per_rad = np.linalg.norm(np.diff(centres, axis=0), axis=2).max() / (
        np.ptp(path[:2], axis=0).max() + 1e-12
    )
    cap = _SPEED_HEADROOM * cell.settings.speed_mm_s / 1000
    speed = float(min(_FASTEST_JOINT_RAD_S, cap / (metres_per_rad + 1e-12)))
    return Move(target, speed, speed / _RAMP_SEC, cell.in_zone(centres), cell.blocks_camera(centres))


def _path(start: Array, target: Array) -> Array:
    if not np.isfinite([start, target]).all():
        raise UnsafeMoveError("the pose is out of reach, or not a number")
    if (turn := np.abs(target - start)).max() > math.pi:
        raise UnsafeMoveError(f"{JOINT_NAMES[turn.argmax()]} would turn by more than 180 degrees")
    return np.linspace(start, target, 2 + int(turn.max() / _SAMPLE_RAD))


def _refusal(cell: Cell, path: Array, centres: Array) -> str:
    lowest, highest = np.radians(cell.settings.joint_limits_deg).T
    if (outside := ((path < lowest) | (path > highest)).any(axis=0)).any():
        return f"{JOINT_NAMES[outside.argmax()]} would pass its limit"
    if cell.near_learner(centres):
        return "the arm would enter the learner's keep-out zone"
    if cell.over_base(centres):
        return "the arm would pass low over the base"
    if cell.workspace is None:
        return "there is no workspace box"
    low, high = _extent(cell, centres)
    return (
        ""
        if (low >= cell.workspace[0]).all() and (high <= cell.workspace[1]).all()
        else "the arm would leave its workspace box"
    )


def _extent(cell: Cell, centres: Array) -> tuple[Array, Array]:
    """The box around the arm. Downwards the tool counts as a line, since its tips must reach the table."""
    reach = np.tile(cell.body.radii[:, None] + SLACK_M, 3)
    high = (centres + reach).max(axis=(0, 1))
    reach[cell.body.is_tool, 2] = 0
    return (centres - reach).min(axis=(0, 1)), high


def glance(cell: Cell, start: Array, rng: np.random.Generator) -> Move | None:
    """A small move near home that points the gripper at the base, the tray or the learner, if one is safe."""
    face = cell.edge.mean(axis=0) + _FACE_BEHIND_EDGE_M * cell.towards_learner + (0, 0, _FACE_HEIGHT_M)
    sights = cell.pegs.mean(axis=0), cell.slots_at[rng.integers(len(cell.slots))], face
    sight, shift = sights[rng.integers(len(sights))], _GLANCE_SHIFT_M * rng.uniform(-1, 1, 3)
    for share in (1, 0.6, 0.3):
        try:
            move = plan(cell, start, aimed(cell.home, sight, shift, share))
        except UnsafeMoveError:
            continue
        small = np.abs(move.target - cell.home)[:3].max() < _WIDEST_GLANCE_RAD
        if small and not (move.in_zone or move.blocks_camera):
            return move
    return None


def _routes(cell: Cell) -> Iterator[tuple[str, Array, Array]]:
    places = [("the spot", cell.spot), *((f"the slot of {slot.part}", slot.joints) for slot in cell.slots)]
    spot, *slots = above = [(name, cell.above(joints)) for name, joints in places]
    for (name, low), (_, high) in zip(places, above, strict=True):
        yield f"down to {name}", high, low
    legs = [("home", cell.home), spot]
    for (one, start), (other, end) in (*combinations(legs, 2), *((a, b) for a in legs for b in slots)):
        yield f"from {one} to {other}", start, end


def check_routes(cell: Cell) -> None:
    """Raises InputError unless every hand-over can be made, so that none fails half way."""
    route = "at home"
    try:
        resting = plan(cell, cell.home, cell.home)
        for route, start, end in _routes(cell):  # noqa: B007
            plan(cell, start, end)
    except UnsafeMoveError as error:
        raise InputError(f"{route}, {error}; mend that with `tdbkt teach --only`") from None
    if resting.in_zone or resting.blocks_camera:
        raise InputError("at home the arm is too near the spot, or in the camera's way; teach `home` again")


def workspace_around_routes(cell: Cell) -> Array:
    """A box with room for glances, whose floor is just under the lowest taught pose."""
    try:
        paths = np.vstack([_path(start, end) for _, start, end in _routes(cell)])
    except UnsafeMoveError as error:
        raise InputError(f"between the taught poses, {error}") from None
    low, high = _extent(cell, cell.body.centres(paths))
    floor = min(cell.spot_at[2], cell.slots_at[:, 2].min()) - 0.005
    return np.array([(*(low[:2] - _ROOM_M), floor), high + _ROOM_M])
