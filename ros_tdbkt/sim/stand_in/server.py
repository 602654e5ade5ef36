"""Serves the stand-in on the controller's ports, from a thread, and injects faults."""

import asyncio
import ipaddress
import threading
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.messages import ROBOTIQ_PORT, TOOL_BIT_0
from ros_tdbkt.errors import InputError
from ros_tdbkt.sim.stand_in.controller import CYCLE_SEC, Controller, Record
from ros_tdbkt.sim.stand_in.gripper import Gripper, Piece
from ros_tdbkt.sim.stand_in.rtde import HEADER, Exchange, ProtocolError
from ros_tdbkt.vision.images import Array

Fault = Literal[
    "protective_stop",
    "safeguard_stop",
    "emergency_stop",
    "link_down",
    "link_blip",
    "silent_port",
    "frozen_stream",
    "local_control",
    "registers_in_use",
    "nan_pose",
    "empty_tray",
    "dropped_part",
    "gripper_fault",
    "pull",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)

_DASHBOARD_PORT, _SCRIPT_PORT, _RTDE_PORT = 29999, 30003, 30004
_PULL_NEWTONS = 15.0
_MOST_UNSENT_BYTES = 1 << 20
Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


def address_of(name: str) -> str:
    """The controller's ports are fixed, so each stand-in has a loopback address of its own."""
    number = zlib.crc32(name.encode())
    return f"127.{1 + number % 250}.{number >> 8 & 255}.{1 + (number >> 16) % 250}"


class StandIn:
    """Starts at home with a full tray. With a `pace` above 1, motion runs that much faster than the wall."""

    def __init__(self, address: str, cell: Cell, pace: int = 1, record: Record | None = None) -> None:
        if not ipaddress.IPv4Address(address).is_loopback:
            raise InputError(f"{address}: the stand-in listens only on loopback")
        self.address, self._cell, self.pace = address, cell, pace
        self.controller, self.gripper = Controller(cell.home, record), Gripper(self._full_tray())
        self._faults: set[Fault] = set()
        self._mode_changes = 0
        self._clients: dict[asyncio.StreamWriter, Exchange | None] = {}
        self._loop = asyncio.new_event_loop()
        try:
            self._servers = self._loop.run_until_complete(self._listen())
        except OSError as error:
            raise InputError(f"the stand-in cannot listen at {address}: {error.strerror}") from None
        self._closing = False
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._run()], daemon=True)
        self._thread.start()

    def inject(self, fault: Fault) -> float:
        """Returns the controller's time."""
        self._between_cycles(partial(self._inject, fault))
        return self.controller.time

    def mend(self) -> None:
        """Ends every fault but a protective stop, which the operator's enabling lifts."""
        self._between_cycles(self._mend)

    def restock(self) -> None:
        def refill() -> None:
            self.gripper.pieces = self._full_tray() + [piece for piece in [self.gripper.held] if piece]

        self._between_cycles(refill)

    def guide(self, joints: Array) -> None:
        """A person's hands, which move the arm only in freedrive."""
        if self.controller.freedrive:
            self._between_cycles(partial(setattr, self.controller, "joints", joints))

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._loop.close()

    def _full_tray(self) -> list[Piece]:
        return [Piece(slot.part, at) for slot, at in zip(self._cell.slots, self._cell.slots_at, strict=True)]

    def _between_cycles(self, change: Callable[[], None]) -> None:
        async def make() -> None:
            change()

        asyncio.run_coroutine_threadsafe(make(), self._loop).result()

    def _inject(self, fault: Fault) -> None:
        self._faults.add(fault)
        match fault:
            case "protective_stop" | "safeguard_stop" | "emergency_stop":
                self.controller.halt(fault)
                self.gripper.active &= fault != "emergency_stop"  # That cuts the tool's power.
            case "gripper_fault":
                self.gripper.active = False
            case "link_down" | "link_blip":
                self._hang_up()
            case "local_control":
                self._mode_changes += 1
                self.controller.end_program()
            case "empty_tray":
                self.gripper.pieces = [piece for piece in self.gripper.pieces if piece is self.gripper.held]
            case "dropped_part":
                self.gripper.lose_part()

    def _mend(self) -> None:
        self._faults.clear()
        if self.controller.stop != "protective_stop":
            self.controller.release(self._loop.time())

    def _hang_up(self) -> None:
        for writer in self._clients:
            writer.transport.abort()

    async def _listen(self) -> list[asyncio.Server]:
        handlers: dict[int, Handler] = {
            _RTDE_PORT: self._exchange,
            _SCRIPT_PORT: self._take_scripts,
            _DASHBOARD_PORT: self._dashboard,
            ROBOTIQ_PORT: self._robotiq,
        }
        return [
            await asyncio.start_server(partial(self._serve, handler), self.address, port)
            for port, handler in handlers.items()
        ]

    async def _run(self) -> None:
        due = self._loop.time()
        while not self._closing:
            await asyncio.sleep(due - self._loop.time())
            cycles = 1 + max(0, int((self._loop.time() - due) / CYCLE_SEC))
            due += cycles * CYCLE_SEC
            await asyncio.sleep(0)  # What arrived during a late cycle feeds the watchdog first.
            self._step(cycles * self.pace)
        for server in self._servers:
            server.close()
        self._hang_up()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    def _step(self, cycles: int) -> None:
        controller, gripper = self.controller, self.gripper
        controller.step(self._loop.time(), cycles)
        gripper.step(cycles * CYCLE_SEC, lambda: self._cell.body.tip(controller.joints))
        if self._faults & {"frozen_stream", "silent_port"}:
            return
        outputs = controller.outputs() | {
            "actual_TCP_force": np.eye(6)[1]
            * _PULL_NEWTONS
            * ("pull" in self._faults and bool(gripper.held)),
            "actual_digital_input_bits": bool(gripper.held) << TOOL_BIT_0,
            "actual_digital_output_bits": bool(gripper.wanted) << TOOL_BIT_0,
        }
        if "nan_pose" in self._faults:
            outputs["actual_q"] = np.full(6, np.nan)
        for writer, exchange in self._clients.items():
            if writer.transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
                writer.transport.abort()
            elif exchange and exchange.streaming and not writer.is_closing():
                writer.write(exchange.data(outputs))

    async def _serve(
        self, handler: Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._clients[writer] = None
        with suppress(OSError, EOFError, ValueError, ProtocolError):
            if "silent_port" in self._faults:
                while await reader.read(1 << 16):
                    pass
            elif "link_down" not in self._faults and not self._closing:
                await handler(reader, writer)
        del self._clients[writer]
        writer.transport.abort()

    async def _exchange(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._clients[writer] = exchange = Exchange(self._write, "registers_in_use" in self._faults)
        while True:
            size, kind = HEADER.unpack(await reader.readexactly(HEADER.size))
            payload = await reader.readexactly(size - HEADER.size)
            if "silent_port" not in self._faults:
                writer.write(exchange.answer(chr(kind), payload))
                await writer.drain()

    def _write(self, inputs: dict[str, Any]) -> None:
        self.controller.write(inputs, self._loop.time())
        if inputs.get("tool_digital_output_mask", 0) & 1:
            self.gripper.follow_output(bool(inputs.get("tool_digital_output", 0) & 1))

    async def _take_scripts(self, reader: asyncio.StreamReader, _: asyncio.StreamWriter) -> None:
        while line := await reader.readline():
            if line.startswith(b"def ") and "local_control" not in self._faults:
                self.controller.load_script(self._loop.time())

    async def _dashboard(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.write(b"Connected: Universal Robots Dashboard Server\n")
        opened_at = -1 if "local_control" in self._faults else self._mode_changes
        await self._converse(
            reader,
            writer,
            lambda line: self._dashboard_answer(line, obeyed=opened_at == self._mode_changes) + "\n",
        )

    async def _robotiq(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await self._converse(reader, writer, self.gripper.answer)

    async def _converse(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, answer: Callable[[str], str]
    ) -> None:
        while line := await reader.readline():
            if "silent_port" not in self._faults:
                writer.write(answer(line.decode().strip()).encode())
                await writer.drain()

    def _dashboard_answer(self, line: str, obeyed: bool) -> str:
        """As on a real controller, a connection that has been through local control is not obeyed again."""
        if line == "stop" and obeyed:
            self.controller.end_program()
            return "Stopped"
        if line == "unlock protective stop" and obeyed:
            if self.controller.stop == "protective_stop":
                self.controller.release(self._loop.time())
            return "Protective stop releasing"
        return {
            "PolyscopeVersion": "URSoftware 5.11.1.0",
            "get serial number": "20000000000",
            "is in remote control": str("local_control" not in self._faults).lower(),
        }.get(line, "could not understand")
