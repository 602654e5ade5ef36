"""Runs a launch file's nodes as processes, and leaves none behind."""

import asyncio
import ctypes
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ros_tdbkt.errors import InputError
from ros_tdbkt.launching.description import NodeProcess, namespace_arguments
from ros_tdbkt.launching.environment import ros_environment

GRACE_SEC = 5.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_PR_SET_PDEATHSIG = 1


def run_nodes(nodes: Sequence[NodeProcess], env: Mapping[str, str]) -> int:
    """Returns 0 when the launch ends or is interrupted, or else the status of the node that failed."""
    programs = [_program(node, env) for node in nodes]
    return asyncio.run(_Launch(env).run(nodes, programs))


def become_node(name: str, namespace: str, *arguments: str) -> NoReturn:
    """Replaces this process with a short-lived node."""
    start = f"from ros_tdbkt.nodes import main; main({name!r})"
    command = [sys.executable, "-c", start, "--ros-args", *namespace_arguments(namespace), *arguments]
    os.execve(sys.executable, command, ros_environment())


def _program(node: NodeProcess, env: Mapping[str, str]) -> Path:
    for prefix in env["AMENT_PREFIX_PATH"].split(os.pathsep):
        if (program := Path(prefix, "lib", node.package, node.executable)).is_file():
            return program
    raise InputError(f"the package {node.package} has no executable {node.executable}")


def _stop_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class _Launch:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._stopping = asyncio.Event()
        self._status = 0

    async def run(self, nodes: Sequence[NodeProcess], programs: Sequence[Path]) -> int:
        for number in STOP_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, self._stopping.set)
        await asyncio.gather(*map(self._supervise, nodes, programs))
        return self._status

    async def _supervise(self, node: NodeProcess, program: Path) -> None:
        while not self._stopping.is_set():
            status = await self._run_once(node, program)
            if self._stopping.is_set():
                return
            # Status 2 is bad input: the node has said what, and starting it again cannot help.
            respawn = node.respawn_delay_sec is not None and status != 2
            if status not in (0, 2):
                then = "; restarting it" if respawn and not node.ends_launch else ""
                print(f"tdbkt: {node.executable} died with status {status}{then}", file=sys.stderr)
            if not respawn:
                self._status = self._status or (status if status >= 0 else 1)
            if node.ends_launch or status == 2:
                self._stopping.set()
            if not respawn:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), node.respawn_delay_sec)

    async def _run_once(self, node: NodeProcess, program: Path) -> int:
        process = await asyncio.create_subprocess_exec(
            program,
            *node.arguments,
            env={**self._env, **node.env},
            stdin=asyncio.subprocess.DEVNULL,
            process_group=0,
            preexec_fn=_stop_with_parent,
        )
        exited, stopping = asyncio.create_task(process.wait()), asyncio.create_task(self._stopping.wait())
        await asyncio.wait([exited, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        with suppress(ProcessLookupError):
            process.terminate()
        await asyncio.wait([exited], timeout=GRACE_SEC)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # The node if it hung, and any helper that it left.
        return await exited
