"""Sessions in the background, with each node a process on the real ROS graph."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil

from ros_tdbkt.events.log import read_log

TIMEOUT_SEC = 120


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


class Run:
    """A `tdbkt` command in the background. Its processes are known by a mark in their environment."""

    def __init__(self, directory, *arguments, host=()):
        self.mark, self.directory = uuid.uuid4().hex, directory
        self.output = directory / f"{self.mark}.txt"
        with self.output.open("w") as output:
            self.process = subprocess.Popen(
                [*host, sys.executable, "-m", "ros_tdbkt", *map(str, arguments)],
                cwd=directory,
                env=os.environ | {"TDBKT_TEST_RUN": self.mark},
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def processes(self):
        return [
            p
            for p in psutil.process_iter(["environ"])
            if (p.info["environ"] or {}).get("TDBKT_TEST_RUN") == self.mark
        ]

    def node(self, name):
        return next(
            p for p in self.processes() if any(word.endswith(f"ros_tdbkt/{name}") for word in p.cmdline())
        )

    def has_node(self, name):
        with suppress(StopIteration, psutil.NoSuchProcess):
            return bool(self.node(name))
        return False

    def kill(self):
        """As a power cut would."""
        self.process.send_signal(signal.SIGSTOP)
        while processes := self.processes():
            for process in sorted(processes, key=lambda process: process.pid == self.process.pid):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def address(self, role):
        self.until(lambda: f"/{role}?token=" in self.output.read_text())
        return re.search(rf"http://127\.0\.0\.1:\d+/{role}\S+", self.output.read_text())[0]

    def events(self, kind=object):
        logs = [path for path in self.directory.glob("sessions/*/events.jsonl") if path.stat().st_size]
        return of(kind, read_log(logs[0])[1]) if logs else []

    def until(self, condition, spin=lambda: time.sleep(0.05)):
        deadline = time.monotonic() + TIMEOUT_SEC
        while not condition():
            assert time.monotonic() < deadline, self.output.read_text()
            assert self.process.poll() is None or condition(), self.output.read_text()
            spin()

    def finish(self, status=0, timeout_sec=TIMEOUT_SEC):
        assert self.process.wait(timeout_sec) == status, self.output.read_text()
        assert self.processes() == []
        assert "Traceback" not in self.output.read_text(), self.output.read_text()
        return self.output.read_text()


def listen(probe, kind, topic, qos):
    heard = []
    probe.create_subscription(kind, topic, heard.append, qos)
    return heard
