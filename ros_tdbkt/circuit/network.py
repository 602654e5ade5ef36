"""Nodal analysis of a DC network of resistors, batteries and diodes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

# A leak from every net keeps floating parts solvable. It is far below any current that counts.
LEAK_SIEMENS = 1e-10
TOLERANCE_VOLTS = 1e-5


class Branch(NamedTuple):
    """Carries (V[plus] - V[minus] - volts) / ohms from plus to minus; a diode, only when that is positive."""

    plus: str
    minus: str
    ohms: float
    volts: float = 0.0
    diode: bool = False


def currents(branches: Sequence[Branch]) -> tuple[float, ...]:
    """The current in each branch, in amperes."""
    if all(branch.diode or not branch.volts for branch in branches):
        return (0.0,) * len(branches)
    return _solved(tuple(branches))


@lru_cache(maxsize=256)
def _solved(branches: tuple[Branch, ...]) -> tuple[float, ...]:
    plus, minus, ohms, volts, diode = zip(*branches, strict=True)
    names = np.array(list(dict.fromkeys(plus + minus)))[:, None]
    incidence = (names == np.array(plus)).astype(float) - (names == np.array(minus))
    leak = LEAK_SIEMENS * np.eye(len(names))
    diodes = np.array(diode)
    conducting = ~diodes
    # Murty's method: switching the first diode that is in the wrong state always ends at the solution.
    while True:
        siemens = conducting / np.array(ohms)
        weighted = incidence * siemens
        drive = np.linalg.solve(weighted @ incidence.T + leak, weighted @ volts) @ incidence - volts
        wrong = diodes & (np.where(conducting, -drive, drive) > TOLERANCE_VOLTS)
        if not wrong.any():
            return tuple((siemens * drive).tolist())
        conducting[wrong.argmax()] ^= True
