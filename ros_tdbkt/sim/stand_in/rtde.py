"""One client's side of the Real-Time Data Exchange protocol, version 2."""

import re
import struct
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

import numpy as np

HEADER = struct.Struct(">HB")
_VERSION = 5, 11, 1, 0
_MOST_RECIPES, _MOST_NAMES = 255, 500
_TYPES = {
    r"actual_(q|qd|TCP_force)|external_force_torque": ("VECTOR6D", "6d"),
    r"timestamp|(in|out)put_double_register_\d+|speed_slider_fraction|standard_analog_output_\d": (
        "DOUBLE",
        "d",
    ),
    r"robot_mode|(in|out)put_int_register_\d+": ("INT32", "i"),
    r"(robot|safety)_status_bits|runtime_state|speed_slider_mask": ("UINT32", "I"),
    r"actual_digital_(in|out)put_bits": ("UINT64", "Q"),
    r"\w+_digital_output(_mask)?|standard_analog_output_(mask|type)": ("UINT8", "B"),
}


class ProtocolError(Exception):
    pass


def packet(kind: str, payload: bytes) -> bytes:
    return HEADER.pack(HEADER.size + len(payload), ord(kind)) + payload


class Recipe:
    def __init__(self, names: bytes) -> None:
        self.names = [name for name in names.decode(errors="replace").split(",") if name]
        if len(self.names) > _MOST_NAMES:
            raise ProtocolError("too many names")
        kinds = [
            next((kind for known, kind in _TYPES.items() if re.fullmatch(known, name)), ("NOT_FOUND", ""))
            for name in self.names
        ]
        self.types = ",".join(name for name, _ in kinds).encode()
        self.zeros = [np.zeros(6) if name == "VECTOR6D" else 0 for name, _ in kinds]
        self.layout = struct.Struct(">" + "".join(code for _, code in kinds))
        self.usable = b"NOT_FOUND" not in self.types

    def values(self, data: bytes) -> dict[str, Any]:
        flat = iter(self.layout.unpack(data))
        return {
            name: list(islice(flat, 6)) if np.ndim(zero) else next(flat)
            for name, zero in zip(self.names, self.zeros, strict=True)
        }


class Exchange:
    def __init__(self, write: Callable[[dict[str, Any]], None], registers_in_use: bool) -> None:
        self._write, self._registers_in_use = write, registers_in_use
        self._inputs: list[Recipe] = []
        self._outputs: Recipe | None = None
        self.streaming = False

    def answer(self, kind: str, payload: bytes) -> bytes:
        match kind:
            case "V":
                return packet(kind, b"\1")
            case "v":
                return packet(kind, struct.pack(">4I", *_VERSION))
            case "O":
                self._outputs, self.streaming = Recipe(payload[8:]), False
                return packet(kind, b"\1" + self._outputs.types)
            case "I" if len(self._inputs) < _MOST_RECIPES:
                self._inputs.append(recipe := Recipe(payload))
                return packet(
                    kind, bytes([len(self._inputs)]) + (b"IN_USE" if self._registers_in_use else recipe.types)
                )
            case "S" | "P":
                self.streaming = kind == "S" and self._outputs is not None and self._outputs.usable
                return packet(kind, bytes([self.streaming or kind == "P"]))
            case "U" if payload and 0 < payload[0] <= len(self._inputs):
                recipe = self._inputs[payload[0] - 1]
                if recipe.usable and len(payload) == 1 + recipe.layout.size:
                    self._write(recipe.values(payload[1:]))
                    return b""
        raise ProtocolError(kind)

    def data(self, outputs: Mapping[str, Any]) -> bytes:
        assert self._outputs
        values = map(outputs.get, self._outputs.names, self._outputs.zeros)
        flat = [each for value in values for each in (value if isinstance(value, np.ndarray) else [value])]
        return packet("U", b"\1" + self._outputs.layout.pack(*flat))
