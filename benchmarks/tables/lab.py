"""The lab graph on a stand-in camera: its idle cost, and how soon it answers."""

import multiprocessing
import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.files import SHARE, read_yaml, write_yaml
from ros_tdbkt.tutor.config import SIMULATED_BENCH
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import as_corners, format_corners, parse_corners
from tables.graph import NAMESPACE, Graph, launched, name_of, usage
from tables.rows import Row, against, spread, within

RATE, SIZE = 30, (1920, 1080)
CORNERS = as_corners(np.multiply(parse_corners("90,228 486,228 486,492 90,492"), 1.5))
IDLE_SEC, SHORTS, PRESSES = 20, 40, 12


def scenes() -> list[Board]:
    """A loop with one wire missing, then the same loop closed into a short circuit, in four places."""
    boards = []
    for (a, b, c), x in (("BCD", 3), ("CDE", 1), ("EFG", 2), ("ABC", 4)):
        rails = [Part("W5", tuple(f"{row}{x + step}" for step in range(5))) for row in (a, c)]
        loop = (Part("B1", (f"{a}{x + 4}", f"{c}{x + 4}")), *rails)
        boards += [Board(loop), Board((*loop, Part("W3", tuple(f"{row}{x}" for row in (a, b, c)))))]
    return [board.canonical() for board in boards]


class StandInCamera:
    """Like the Kinect, it decodes a 1080p JPEG for each frame, and gives depth at a quarter of that size."""

    def __init__(self, scene: Any, changed_at: Any) -> None:
        self._scene, self._changed_at, self._shown, self._frames = scene, changed_at, 0, 0
        self._jpegs = [
            [np.fromfile(f"scene_{n}_{take}.jpg", np.uint8) for take in range(3)] for n in range(8)
        ]
        self._depths = np.load("depths.npy")

    def read(self) -> Frame:
        time.sleep(-time.time() % (1 / RATE))
        if self._shown != (scene := self._scene.value):
            self._shown, self._changed_at.value = scene, time.time()
        self._frames += 1
        take = self._frames % 3
        return Frame(cv2.imdecode(self._jpegs[scene][take], cv2.IMREAD_COLOR), self._depths[take])

    def close(self) -> None:
        pass


def run_camera(namespace: str, scene: Any, changed_at: Any) -> None:
    """The real camera node, on the stand-in."""
    from unittest.mock import patch

    from ros_tdbkt.nodes import main

    sys.argv = ["camera", "--ros-args", "-r", f"__ns:=/{namespace}", "-p", "source:=kinect"]
    with patch("ros_tdbkt.nodes.camera.live_camera", lambda _: partial(StandInCamera, scene, changed_at)):
        main("camera")


def write_lab(rng: np.random.Generator) -> None:
    """The simulated bench at 1080p, what its camera sees, and a sound player that notes when it starts."""
    bench = read_yaml(SIMULATED_BENCH / "bench.yaml")
    view = {"corners": format_corners(CORNERS), "spot": "1257,474", "size": "1920x1080"}
    write_yaml(Path("lab/bench.yaml"), {"view": view, "poses": bench["poses"]}, "The simulated bench.")
    camera = VirtualCamera(rng, CORNERS, SIZE)
    for number, board in enumerate(scenes()):
        for take in range(3):
            cv2.imwrite(f"scene_{number}_{take}.jpg", camera.capture(board), [cv2.IMWRITE_JPEG_QUALITY, 90])
    np.save("depths.npy", rng.normal(camera.table_depth_mm[0, 0], 1.5, (3, 270, 480)).astype(np.uint16))
    Path("lab.launch.xml").write_text(
        f"""<launch>
          <include file="{SHARE}/launch/core.launch.xml">
            <arg name="use_sim_time" value="false"/><arg name="arm" value="simulated"/>
            <arg name="audio" value="true"/>
          </include>
          <node pkg="ros_tdbkt" exec="stand_in" namespace="/{NAMESPACE}">
            <param name="bench" value="lab" type="str"/>
          </node>
        </launch>"""
    )
    (player := Path("lab/paplay")).write_text("#!/bin/sh\ndate +%s.%N >> played.txt\nexec sleep 2\n")
    player.chmod(0o755)
    os.environ["PATH"] = f"{player.parent.absolute()}{os.pathsep}{os.environ['PATH']}"


PRESS = """() => new Promise((resolve) => {
    const captions = document.getElementById("captions"), began = performance.now();
    new MutationObserver(() => captions.lastChild?.matches(".feedback, .result")
        && resolve(performance.now() - began)).observe(captions, { childList: true });
    document.getElementById("finish").click();
    setTimeout(() => resolve(Infinity), 10000);
})"""


class Lab:
    """Changes what the camera sees, and times what follows."""

    def __init__(self, graph: Graph, scene: Any, changed_at: Any) -> None:
        from std_srvs.srv import Trigger

        from ros_tdbkt import msg
        from ros_tdbkt.nodes.base import LATCHED, QUEUED, RECENT

        self._graph, self._scene, self._changed_at = graph, scene, changed_at
        self._boards: list[tuple[float, float, Board]] = []  # When it came, and its frame's stamp.
        self._captions: list[Any] = []
        self._arm = msg.ArmState()
        self._rng = np.random.default_rng(0)
        graph.probe.create_subscription(msg.Board, "board", self._on_board, QUEUED)
        graph.probe.create_subscription(msg.Utterance, "captions", self._captions.append, RECENT)
        graph.probe.create_subscription(
            msg.ArmState, "arm/state", lambda arm: setattr(self, "_arm", arm), LATCHED
        )
        self._tablet, _ = graph.open_page("tablet"), graph.open_page("console")
        graph.until(lambda: self._captions)
        graph.wait(3)
        enable = graph.probe.create_client(Trigger, "arm/enable")
        graph.until(enable.service_is_ready)
        graph.until(enable.call_async(Trigger.Request()).done)

    def idle(self, camera: psutil.Process) -> Iterator[Row]:
        processes = [camera, *self._graph.processes()]
        before, boards, began = usage(processes), len(self._boards), time.monotonic()
        self._graph.wait(IDLE_SEC)
        after, seconds = usage(processes), time.monotonic() - began
        shares, (pss, rss) = (after - before)[:, 0] / seconds, after[:, 1:].sum(axis=0)
        rate = (len(self._boards) - boards) / seconds
        for process, share, (_, own_pss, own_rss) in zip(processes, shares, after, strict=True):
            name = "camera" if process is camera else name_of(process)
            print(f"{name:16} {share:.2f} cores, PSS {own_pss:.0f} MB, RSS {own_rss:.0f} MB", file=sys.stderr)
        cores = f"{shares.sum():.2f} cores, at {rate:.1f} boards a second"
        cores += "" if self._arm.enabled else f", with the arm disabled ({self._arm.trouble})"
        yield "Idle graph: CPU", cores, *against("1 core, at 30", shares.sum() < 1 and rate > 0.98 * RATE)
        yield f"Idle graph: PSS of {len(processes)} processes", f"{pss:,.0f} MB", *against("1 GB", pss < 1000)
        yield "Idle graph: summed RSS", f"{rss:,.0f} MB", *against("1 GB", rss < 1000)

    def changes(self) -> Iterator[Row]:
        read, shown, warned = [], [], []
        for turn in range(1, 2 * SHORTS + 1):
            self._captions.clear()
            changed_at, read_at, shown_at = self._show(turn % 8)
            read.append(read_at - changed_at)
            shown.append(shown_at - changed_at)
            if turn % 2:
                self._graph.until(lambda: any(said.kind == "warning" for said in self._captions))
                self._graph.until(partial(played_since, changed_at))
                self._graph.wait(0.2)
                warned.append(played_since(changed_at)[-1] - changed_at)
            self._graph.wait(self._rng.uniform(0.1, 0.3))
        yield within("A changed frame to its `board` message", read, 3 / RATE)
        yield within("A changed frame to a `board` that shows the change", shown, 3 / RATE)
        yield within("A short circuit's first frame to the warning's sound", warned, 0.5)

    def presses(self) -> Iterator[Row]:
        answered = []
        for turn in range(1, PRESSES + 1):
            self._show(2 * turn % 8)  # A press just after a prompt counts only if the board has changed.
            self._graph.wait(self._rng.uniform(3, 4))  # Sooner, it would count as a double press.
            answered.append(self._tablet.evaluate(PRESS) / 1000)
        yield "Finish in the browser to the answer on the page", spread(answered), "", ""

    def _show(self, scene: int) -> tuple[float, float, float]:
        """When the first new frame was taken, when its board came, and when a board showed the change."""
        self._boards.clear()
        self._scene.value, wanted = scene, scenes()[scene]
        self._graph.until(lambda: self._boards and self._boards[-1][2] == wanted)
        changed_at = self._changed_at.value
        return (
            changed_at,
            next(at for at, stamp, _ in self._boards if stamp > changed_at),
            self._boards[-1][0],
        )

    def _on_board(self, board: Any) -> None:
        from ros_tdbkt.nodes import convert

        now, stamp = time.time(), convert.stamp_from_ros(board.header.stamp) / convert.NS
        self._boards.append((now, stamp, Board(convert.parts_from_ros(board.parts)).canonical()))


def played_since(moment: float) -> list[float]:
    return [at for at in map(float, Path("played.txt").read_text().split()) if at > moment]


def lab() -> Iterator[Row]:
    write_lab(np.random.default_rng(0))
    spawn = multiprocessing.get_context("spawn")
    scene, changed_at = spawn.RawValue("i"), spawn.RawValue("d")
    with launched("lab.launch.xml", config="lab") as graph:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the launch sets it.
        (camera := spawn.Process(target=run_camera, args=(NAMESPACE, scene, changed_at))).start()
        try:
            bench = Lab(graph, scene, changed_at)
            yield from bench.idle(psutil.Process(camera.pid))
            yield from bench.changes()
            yield from bench.presses()
        finally:
            camera.terminate()
            camera.join()
