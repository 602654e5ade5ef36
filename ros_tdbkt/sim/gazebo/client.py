"""Runs Gazebo, puts the learner's parts, their hand and the arm in place, and takes pictures."""

import json
import math
import select
import subprocess
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, SNAPS, Board, Part
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.kinematics import JOINT_NAMES
from ros_tdbkt.devices.bench import View
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import CACHE
from ros_tdbkt.sim.gazebo import world
from ros_tdbkt.sim.gazebo.install import WINDOW_PROGRAM, activated, gazebo_environment, has_display
from ros_tdbkt.sim.gazebo.sprites import middle_of, upright
from ros_tdbkt.vision.camera import SHOULDER
from ros_tdbkt.vision.encoding import footprint
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.parts import TOP_LAYER

_LOG = CACHE / "gazebo.log"
_PATIENCE_SEC = 120
Pose = tuple[float, float, float, float]  # x, y, z and yaw.


class Gazebo:
    def __init__(
        self, cell: Cell, view: View, kit: Kit, rng: np.random.Generator, window: bool = False
    ) -> None:
        self._cell, self._running = cell, ExitStack()
        env = gazebo_environment()
        if window and not has_display():
            raise InputError("Gazebo's window needs a display")
        own = {f"{part}_{n}": part for part in SNAPS for n in range(kit[part].count)}
        in_tray = [slot.part for slot in cell.slots]
        spares = dict(zip(_numbered(in_tray, "spare_"), in_tray, strict=True))
        self._own, self._spares = [*own, "hand"], list(spares)
        self._placed: dict[str, Pose] = {}
        self._size, self._joints = np.array(view.pixels), cell.home
        self._last: tuple[object, Frame] | None = None
        folder = Path(self._running.enter_context(TemporaryDirectory()))
        log = self._running.enter_context(_LOG.open("w"))
        file = world.write_world(folder, cell, view, own | spares, rng)
        bridge = Path(__file__).with_name("bridge.py")

        def start(*command: object, output: Any = log) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(
                activated(*command), 0, stdin=subprocess.PIPE, stdout=output, stderr=log, env=env
            )
            self._running.enter_context(process)
            self._running.callback(process.kill)
            return process

        self._server = start("gz", "sim", "-s", "-r", "--headless-rendering", file)
        topics = (f"/{name}" for name in (*JOINT_NAMES, "overhead/trigger", "overview/trigger"))
        self._sender = start("python", "-I", bridge, "send", *topics)
        cameras = world.COLOUR_TOPIC, world.DEPTH_TOPIC, world.OVERVIEW_TOPIC
        self._images = start("python", "-I", bridge, "receive", *cameras, output=subprocess.PIPE).stdout
        if window:
            start(WINDOW_PROGRAM)
        try:
            self._render(Board(()), None)  # The first picture is black.
        except BaseException:
            self.close()
            raise

    def follow(self, joints: Sequence[float], pieces: Sequence[tuple[str, Array]]) -> None:
        """The stand-in's joints, and where its parts are."""
        self._joints, names = np.array(joints), _numbered([part for part, _ in pieces], "spare_")
        poses = {name: (x, y, z, 0.0) for name, (_, (x, y, z)) in zip(names, pieces, strict=True)}
        self._send(
            self._spares, poses, {f"/{name}": angle for name, angle in zip(JOINT_NAMES, joints, strict=True)}
        )

    def capture(self, board: Board, hand_at: str | None) -> Frame:
        """From the overhead camera. Rendering is slow, so a picture serves until something in it moves."""
        outline = self._cell.outline(self._joints)
        arm_in_view = (
            (np.abs(outline[:, :2] - self._size / 2) < self._size / 2 + outline[:, 2:]).all(axis=1).any()
        )
        scene = board, hand_at, self._joints.tolist() if arm_in_view else None
        if self._last is None or self._last[0] != scene:
            self._last = scene, self._render(board, hand_at)
        return self._last[1]

    def _render(self, board: Board, hand_at: str | None) -> Frame:
        layers: Counter[tuple[int, int]] = Counter()
        poses = {}
        for name, part in zip(_numbered([part.part for part in board.parts]), board.parts, strict=True):
            layer = 1 + max(layers[position] for position in footprint(part))
            layers |= dict.fromkeys(footprint(part), layer)
            # Real builds use spacers to stay low. Above that, a part only has to be drawn over the last.
            height = world.LAYER_M * (min(layer, TOP_LAYER) + 0.02 * layer)
            poses[name] = self._pose(middle_of(part), height, _heading(part) - _heading(upright(part.part)))
        if hand_at:
            tip = np.array(POSITIONS[hand_at][::-1])
            poses["hand"] = self._pose(tip, world.HAND_HEIGHT_M, math.atan2(*(tip - SHOULDER)[::-1]))
        self._send(self._own, poses)
        colour, depth = self._take("overhead", world.COLOUR_TOPIC, world.DEPTH_TOPIC)
        depth_mm = np.nan_to_num(depth.view(np.float32)[::2, ::2, 0] * 1000, posinf=0, neginf=0)
        return Frame(cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), depth_mm.astype(np.uint16))

    def overview(self) -> Array:
        """The whole bench, from the side."""
        return cv2.cvtColor(self._take("overview", world.OVERVIEW_TOPIC)[0], cv2.COLOR_RGB2BGR)

    def close(self) -> None:
        self._running.close()

    def _pose(self, on_grid: Array, height: float, heading: float) -> Pose:
        """Rows run against y, so angles on the grid turn the other way."""
        a1, a10, _, g1 = self._cell.pegs
        x, y, z = a1 + on_grid[0] / (COLUMNS - 1) * (a10 - a1) + on_grid[1] / (ROWS - 1) * (g1 - a1)
        return x, y, z + height, -heading

    def _send(
        self,
        models: Sequence[str] = (),
        poses: dict[str, Pose] | None = None,
        joints: dict[str, float] | None = None,
        trigger: str = "",
    ) -> None:
        """Those of `models` that have no pose are put out of sight."""
        wanted = {name: (poses or {}).get(name, (*world.PARKED, 0)) for name in models}
        moved = [
            {
                "name": name,
                "position": {"x": x, "y": y, "z": z},
                "orientation": {"w": math.cos(yaw / 2), "z": math.sin(yaw / 2)},
            }
            for name, (x, y, z, yaw) in wanted.items()
            if self._placed.get(name) != wanted[name]
        ]
        self._placed |= wanted
        request = json.dumps({"joints": joints or {}, "poses": moved, "trigger": trigger})
        assert self._sender.stdin
        try:
            self._sender.stdin.write(f"{request}\n".encode())
        except BrokenPipeError:
            raise InputError(f"Gazebo takes no requests; see {_LOG}") from None

    def _take(self, camera: str, *topics: str) -> list[Array]:
        assert self._images
        taken: dict[str, Array] = {}
        self._send(trigger=f"/{camera}/trigger")
        for _ in range(_PATIENCE_SEC):
            while select.select([self._images], [], [], 1)[0] and (header := self._images.readline()):
                topic, width, height, size = json.loads(header)
                data = bytearray()
                while len(data) < size and (more := self._images.read(size - len(data))):
                    data += more
                taken[topic] = np.frombuffer(data, np.uint8).reshape(height, width, -1)
                if taken.keys() >= set(topics):
                    return [taken[topic] for topic in topics]
            if self._server.poll() is not None or self._sender.poll() is not None:
                break
        raise InputError(f"Gazebo gives no images; see {_LOG}")


def _numbered(parts: Sequence[str], prefix: str = "") -> list[str]:
    return [f"{prefix}{part}_{parts[:index].count(part)}" for index, part in enumerate(parts)]


def _heading(part: Part) -> float:
    down, right = np.subtract(POSITIONS[part.pegs[:2][-1]], POSITIONS[part.pegs[0]])
    return math.atan2(down, right)
