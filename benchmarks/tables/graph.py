"""A running launch, and what its processes use."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from ros_tdbkt.tutor.config import SHIPPED
from ros_tdbkt.vision.images import Array
from tables.inputs import TDBKT

NAMESPACE = f"table_{os.getpid()}"
PATIENCE_SEC, MB = 60, 1e6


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
