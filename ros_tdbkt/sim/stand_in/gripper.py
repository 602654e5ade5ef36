"""Two fingers, and the parts that they can pick up."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ros_tdbkt.vision.images import Array

_OPEN, _ON_A_PART, _SHUT = 0, 170, 255
_STEPS_A_SEC = 350
_GRASP_M = 0.015
_ACTIVE = 3
_MOVING, _CLOSED_ON_OBJECT, _ARRIVED = 0, 2, 3


@dataclass(eq=False)
class Piece:
    part: str
    place: Array


class Gripper:
    """Answers as a Robotiq does, and also follows a tool output."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.held: Piece | None = None
        self.wanted, self._position, self.active = _OPEN, float(_OPEN), True

    def answer(self, line: str) -> str:
        match line.split():
            case ["GET", name]:
                state = _ARRIVED if self._position == self.wanted else _MOVING
                values = {
                    "STA": _ACTIVE * self.active,
                    "PRE": self.wanted,
                    "POS": round(self._position),
                    "OBJ": _CLOSED_ON_OBJECT if self.held else state,
                }
                return f"{name} {values.get(name, 0)}\n"
            case ["SET", *words] if all(word.isdecimal() and len(word) <= 3 for word in words[1::2]):
                values = dict(zip(words[::2], map(int, words[1::2]), strict=False))
                if values.get("ACT") and not self.active:
                    self.wanted = _OPEN
                    self.lose_part()
                self.active = bool(values.get("ACT", self.active))
                if self.active:
                    self.wanted = min(values.get("POS", self.wanted), _SHUT)
                return "ack"
        return "?"

    def follow_output(self, high: bool) -> None:
        self.wanted = _SHUT if high else _OPEN

    def step(self, seconds: float, tip: Callable[[], Array]) -> None:
        was, reach = self._position, _STEPS_A_SEC * seconds
        self._position = float(np.clip(self.wanted, was - reach, was + reach))
        if was < _ON_A_PART <= self._position:
            self.held = next(
                (piece for piece in self.pieces if math.dist(piece.place, tip()) < _GRASP_M), None
            )
        if self.held and self._position >= _ON_A_PART:
            self._position, self.held.place = _ON_A_PART, tip()
        else:
            self.held = None

    def lose_part(self) -> None:
        if self.held:
            self.pieces.remove(self.held)
        self.held = None
