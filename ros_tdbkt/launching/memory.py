"""What the nodes of one launch remember across their restarts, and the process that waits for its end."""

import hashlib
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import CACHE, write_file

_POLL_SEC = 0.1
_LINGER_SEC = 0.5  # For the pages to show the end.


@cache
def _folder() -> Path | None:
    """A launch is known by its process, every node's parent. A node that was run by hand has none."""
    if (namespace := os.environ.get("TDBKT_BENCH")) is None:
        return None
    parent = os.getppid()
    started = Path(f"/proc/{parent}/stat").read_text().rpartition(")")[2].split()[19]
    boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    return (
        CACHE
        / "launches"
        / hashlib.sha256(f"{boot} {parent} {started} {namespace}".encode()).hexdigest()[:16]
    )


def remember(key: str, text: str) -> None:
    if folder := _folder():
        with suppress(InputError):  # A full disk must not end a session.
            write_file(folder / key, text.encode())


def recall(key: str) -> str:
    folder = _folder()
    return (folder / key).read_text() if folder and (folder / key).exists() else ""


def end_launch(status: int) -> None:
    remember("status", str(status))


def wait_for_end() -> None:
    """A node that is respawned cannot also end the launch by exiting, so this process does."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    try:
        while not (status := recall("status")):
            time.sleep(_POLL_SEC)
        time.sleep(_LINGER_SEC)
    finally:
        if folder := _folder():
            shutil.rmtree(folder, ignore_errors=True)
    sys.exit(int(status))
