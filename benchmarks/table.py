"""Prints each speed figure beside its target, as Markdown. docs/performance.md has the method.

tdbkt exec python benchmarks/table.py [commands] [graph] [day]
tdbkt exec python benchmarks/table.py graph-day [--hours H] [--camera]
"""

import argparse
import multiprocessing
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import msgspec
import numpy as np
import psutil

from ros_tdbkt.circuit.board import Board, Part, checked
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.files import SHARE, read_json, read_yaml, write_yaml
from ros_tdbkt.tutor.config import SHIPPED, SIMULATED_BENCH, load_config
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import as_corners, format_corners, parse_corners
from ros_tdbkt.vision.images import Array

TDBKT = (sys.executable, "-P", "-m", "ros_tdbkt")
NAMESPACE = f"table_{os.getpid()}"
RATE, SIZE = 30, (1920, 1080)
CORNERS = as_corners(np.multiply(parse_corners("90,228 486,228 486,492 90,492"), 1.5))
IDLE_SEC, SHORTS, PRESSES = 20, 40, 12
HOURS, PATIENCE_SEC, MB = 8, 60, 1e6

Row = tuple[str, ...]


def print_table(header: Row, rows: Iterator[Row]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def against(target: str, met: Any) -> Row:
    return target, "yes" if met else "**no**"


def spread(times_sec: Sequence[float]) -> str:
    median, slow = 1000 * np.quantile(times_sec, [0.5, 0.95])
    return f"{slow:.0f} ms (median {median:.0f}, n = {len(times_sec):,})"


def within(name: str, times_sec: Sequence[float], target_sec: float) -> Row:
    met = np.quantile(times_sec, 0.95) <= target_sec
    return name, spread(times_sec), *against(f"{1000 * target_sec:.0f} ms", met)


# Commands, and the same work from Python.


def write_csv(name: str, header: str, rows: Iterator[tuple[object, ...]]) -> None:
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def write_inputs(size: str, rng: np.random.Generator) -> None:
    large, config = size == "large", load_config()
    write_csv(
        f"{size}_observations.csv",
        "time,skill,shown,finished",
        (
            (second, skill, rng.integers(2), 0)
            for second in range(3600 if large else 60)
            for skill in list(config.skills)[: 17 if large else 3]
        ),
    )
    write_csv(
        f"{size}_answers.csv",
        "user_id,skill_name,correct",
        (
            (f"u{user}", f"s{skill}", int(rng.random() < (0.9 if turn >= learnt else 0.25)))
            for user in range(2000 if large else 20)
            for skill in rng.choice(100 if large else 5, 10 if large else 5, replace=False)
            for learnt in [rng.geometric(0.2) - 1]
            for turn in range(10)
        ),
    )
    write_csv(
        f"{size}_traces.csv",
        "user_id,problem_id,order,state,outcome",
        (
            (f"u{user}", f"p{problem}", step, " ".join(order[:step]), "goal" if step == 9 else "")
            for user in range(500 if large else 10)
            for problem in range(20 if large else 1)
            for order in [rng.permutation(list("abcdefghi"))]
            for step in range(10)
        ),
    )
    boards = [Board(tuple(build(plan(task.goal).values(), config.kit))) for task in config.tasks.values()]
    board = max(boards, key=lambda board: len(board.parts)) if large else boards[0]
    Path(f"{size}_board.json").write_bytes(msgspec.json.encode(board))
    photo = VirtualCamera(rng).capture(board)
    cv2.imwrite(f"{size}.jpg", cv2.resize(photo, (4000, 3000)) if large else photo)
    run(*TDBKT, "study", "simulate", "--participants", "40" if large else "4", "--out", f"{size}_study")


def write_long_curriculum(directory: Path, copies: int) -> None:
    tasks = read_yaml(SHIPPED / "tasks.yaml")["tasks"]
    copied = {f"{name}_{copy}": task for copy in range(copies) for name, task in tasks.items()}
    # Through JSON, so that the copies are written out and are not YAML aliases.
    write_yaml(
        directory / "tasks.yaml", {"tasks": msgspec.json.decode(msgspec.json.encode(copied))}, "Copies."
    )


def from_python(command: str, path: Path) -> object:
    from ros_tdbkt.models import evaluation
    from ros_tdbkt.models.bkt import BKT
    from ros_tdbkt.models.hints.building import build_network
    from ros_tdbkt.models.hints.policies import hint
    from ros_tdbkt.models.hints.traces import read_traces
    from ros_tdbkt.models.log import Log
    from ros_tdbkt.study.report import Report
    from ros_tdbkt.study.results import read_results
    from ros_tdbkt.tracing import Parameters
    from ros_tdbkt.tracing.table import trace_file
    from ros_tdbkt.tutor.judge import judge
    from ros_tdbkt.tutor.validation import solutions
    from ros_tdbkt.vision.calibration import find_corners
    from ros_tdbkt.vision.detector import Detector
    from ros_tdbkt.vision.images import read_image

    match command:
        case "check":
            return judge(checked(read_json(path, Board).parts), load_config(), None)
        case "trace":
            return list(trace_file(path, "tdbkt", Parameters()))
        case "validate":
            return solutions(load_config(path), path)
        case "hints":
            return hint(build_network(read_traces(path)["p0"]), "")
        case "detect":
            return Detector(find_corners(image := read_image(path))).read(image)
        case "fit":
            return BKT.fit(Log.read(path))
        case "evaluate":
            return [
                evaluation.score(testing.correct, BKT.fit(training).predict(testing))
                for training, testing in evaluation.folds(Log.read(path), 5)
            ]
        case _:
            return Report.of(read_results(path), []).html()


def run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def cost_sec(work: Callable[[], object], repeats: int) -> Array:
    """The median wall-clock and CPU times."""

    def clocks() -> Array:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])

    costs = []
    for _ in range(repeats):
        began = clocks()
        work()
        costs.append(clocks() - began)
    return np.median(costs, axis=0)


def commands() -> Iterator[Row]:
    # An installed package has its bytecode, whatever this shell asks for.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path("bytecode").absolute())
    for size in ("small", "large"):
        write_inputs(size, np.random.default_rng(0))
    write_long_curriculum(Path("small_config"), 1)
    write_long_curriculum(Path("large_config"), 10)
    tasks = len(load_config().tasks)
    quick = [
        ("--help", "", ""),
        ("check small_board.json", "the first task's board", "large_board.json|the largest task's board"),
        ("trace small_observations.csv", "180 rows", "large_observations.csv|61,200 rows"),
        ("validate small_config", f"{tasks} tasks", f"large_config|{10 * tasks} tasks"),
        ("hints small_traces.csv --problem p0 --state=", "100 rows", "large_traces.csv|100,000 rows"),
    ]
    slow = [
        ("detect small.jpg", "960x720", "large.jpg|4000x3000"),
        ("fit small_answers.csv --model bkt", "1,000 rows", "large_answers.csv|200,000 rows"),
        ("evaluate small_answers.csv --model bkt", "1,000 rows", "large_answers.csv|200,000 rows"),
        ("report small_study --out report.html", "4 participants", "large_study|40 participants"),
    ]
    run(sys.executable, "-c", "import numpy")
    numpy = cost_sec(partial(run, sys.executable, "-c", "import numpy"), 15)
    yield '`python -c "import numpy"`', "", "", f"{numpy[0]:.2f} s", f"{numpy[1]:.2f} s", "1", "", ""
    for line, small, large in quick + slow:
        (name, *arguments), is_quick = line.split(), (line, small, large) in quick
        run(*TDBKT, name, *arguments)  # Fills the caches, and compiles.
        cases = [(arguments, small, 7 if is_quick else 3)]
        if large:
            from_python(name, Path(arguments[0]))
            path, described = large.split("|")
            cases.append(([path, *arguments[1:]], described, 1))
        for words, described, repeats in cases:
            wall, cpu = cost_sec(partial(run, *TDBKT, name, *words), repeats)
            inside = cost_sec(partial(from_python, name, Path(words[0])), repeats)[0] if words else None
            yield (
                f"`tdbkt {name}`",
                described,
                "" if inside is None else f"{1000 * inside:,.0f} ms",
                f"{wall:.2f} s",
                f"{cpu:.2f} s",
                f"{wall / numpy[0]:.1f}",
                *(against("3", wall <= 3 * numpy[0]) if is_quick and words is arguments else ("", "")),
            )


# The graph.


class Graph:
    """A launch in the background, a node that listens to it, and a browser."""

    def __init__(self, launch: subprocess.Popen[bytes], output: Path, browser: Any) -> None:
        import rclpy
        from rclpy.executors import SingleThreadedExecutor

        self.launch, self._output, self._browser = launch, output, browser
        self.probe = rclpy.create_node("probe", namespace=NAMESPACE)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.probe)

    def until(self, condition: Callable[[], object], patience_sec: float = PATIENCE_SEC) -> None:
        deadline = time.monotonic() + patience_sec
        while not condition():
            if time.monotonic() > deadline or self.launch.poll() is not None:
                sys.exit(f"The graph did not answer. It ended with:\n{self._output.read_text()[-3000:]}")
            self._executor.spin_once(0.01)

    def wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def open_page(self, role: str) -> Any:
        address = partial(re.findall, rf"http://127\.0\.0\.1:\d+/{role}\S+")
        self.until(lambda: address(self._output.read_text()))
        page = self._browser.new_page()
        page.goto(address(self._output.read_text())[0])
        return page

    def processes(self) -> list[psutil.Process]:
        """Not the stand-in for the arm's controller, nor the simulated learner: a lab runs neither."""
        found = [launch := psutil.Process(self.launch.pid)]
        for process in launch.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if name_of(process) not in ("stand_in", "simulated_user", "sleep"):
                    found.append(process)
        return found


def name_of(process: psutil.Process) -> str:
    words = process.cmdline()
    return next((Path(word).name for word in words if "/lib/ros_tdbkt/" in word), process.name())


def usage(processes: Sequence[psutil.Process]) -> Array:
    """For each: CPU seconds so far, and PSS and RSS in MB."""
    return np.array(
        [(sum(p.cpu_times()[:4]), m.pss / MB, m.rss / MB) for p in processes for m in [p.memory_full_info()]]
    )


@contextmanager
def launched(file: str, **arguments: object) -> Iterator[Graph]:
    import rclpy
    from playwright.sync_api import sync_playwright

    os.environ |= {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "FASTDDS_DEFAULT_PROFILES_FILE": str(SHIPPED / "fastdds.xml"),
    }
    arguments |= {"namespace": NAMESPACE, "web_port": 0, "out": f"{Path(file).stem}_sessions"}
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with (output := Path("launch.txt")).open("w") as text, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        words = [f"{name}:={value}" for name, value in arguments.items()]
        launch = subprocess.Popen([*TDBKT, "launch", file, *words], stdout=text, stderr=text)
        rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
        try:
            yield Graph(launch, output, browser)
        finally:
            launch.send_signal(signal.SIGINT)
            launch.wait()
            rclpy.try_shutdown()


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


# A long day.


def write_day() -> Path:
    """A session with more tasks than the learner can finish."""
    write_long_curriculum(directory := Path("day"), 33)
    flow = {"tasks": 990, "task_policy": "fixed", "hand_over": False}
    write_yaml(directory / "tutor.yaml", {"flow": flow}, "The arm is left out, since it moves in real time.")
    return directory


def live_a_day() -> list[tuple[float, float, float]]:
    """For each hour, a step's median and 95th percentile of CPU seconds, and the RSS at its end."""
    from datetime import datetime

    from ros_tdbkt.events.tracing import Beliefs
    from ros_tdbkt.sim.session import seeded_learner, simulate
    from ros_tdbkt.study.participants import receive
    from ros_tdbkt.web.story import Story

    config = load_config(write_day())
    record = receive(Path("day_sessions"), "", 1, config, None, 0, datetime.now(), simulated=True)
    story, unwritten, costs, hours, began = Story(record.log.path), [], [], [], time.process_time()
    for event in simulate(config, seeded_learner(config, 0), 0):
        unwritten.append(event)
        if isinstance(event, Beliefs):
            record.log.write(unwritten)
            story.catch_up()
            costs.append(time.process_time() - began)
            if len(costs) == 3600:
                median, slow = np.quantile(costs, [0.5, 0.95])
                hours.append((median, slow, psutil.Process().memory_info().rss / MB))
                costs.clear()
            unwritten, began = [], time.process_time()
        if len(hours) == HOURS:
            return hours
    raise RuntimeError("the learner ran out of tasks")


def day() -> Iterator[Row]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        first, *_, last = fresh.submit(live_a_day).result()
    for name, unit, early, late, noise in zip(
        ("A step's CPU time, median", "A step's CPU time, 95%", "RSS"),
        ("ms", "ms", "MB"),
        np.multiply(first, (1000, 1000, 1)),
        np.multiply(last, (1000, 1000, 1)),
        (1.1, 1.1, 1.01),
        strict=True,
    ):
        yield name, f"{early:.3g} {unit}", f"{late:.3g} {unit}", *against("no growth", late <= noise * early)


def graph_day(hours: float, camera: bool) -> Iterator[Row]:
    """The same session on the real graph, as fast as that can go, in eight parts."""
    from ros_tdbkt import msg
    from ros_tdbkt.nodes.base import QUEUED

    steps, detect = round(3600 * hours / 8), str(camera).lower()
    with launched("sim.launch.xml", config=write_day(), speed=1e6, audio="false", detect=detect) as graph:
        answered_at: dict[int, float] = {}
        graph.probe.create_subscription(
            msg.Beliefs, "beliefs", lambda seen: answered_at.setdefault(seen.step, time.monotonic()), QUEUED
        )
        graph.open_page("tablet")  # So that the web node follows the log.
        graph.until(lambda: answered_at)
        processes = graph.processes()
        before = usage(processes)
        for last in range(steps, 9 * steps, steps):
            graph.until(lambda last=last: next(reversed(answered_at)) >= last, steps + PATIENCE_SEC)
            after, gaps = usage(processes), np.diff(list(answered_at.values())[-steps:])
            cpu_ms, (pss, rss) = 1000 * (after - before)[:, 0].sum() / steps, after[:, 1:].sum(axis=0)
            own = dict(zip(map(name_of, processes), after[:, 2], strict=True))
            figures = *1000 * np.quantile(gaps, [0.5, 0.95]), cpu_ms, pss, rss, own["tutor"], own["web"]
            yield f"{last / 3600:.2f}", *(f"{figure:.1f}" for figure in figures)
            before = after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["commands", "graph", "day"])
    parser.add_argument("--hours", type=float, default=HOURS, help="Of graph-day.")
    parser.add_argument("--camera", action="store_true", help="Run graph-day through the detector.")
    options = parser.parse_args()
    tables = {
        "commands": ("Command|Input|From Python|Wall|CPU|Times numpy|Target|Met", commands),
        "graph": ("Figure|Measured|Target|Met", lab),
        "day": ("One session, without ROS|Hour 1|Hour 8|Target|Met", day),
        "graph-day": (
            "Hours|Step, median ms|95%, ms|CPU, ms a step|PSS, MB|Summed RSS|Tutor's RSS|Web's RSS",
            partial(graph_day, options.hours, options.camera),
        ),
    }
    if unknown := set(options.parts) - set(tables):
        parser.error(f"no such part: {', '.join(unknown)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the graph is stopped too.
    with TemporaryDirectory() as scratch, chdir(scratch):
        for header, rows in (tables[part] for part in options.parts):
            print_table(tuple(header.split("|")), rows())


if __name__ == "__main__":
    main()
