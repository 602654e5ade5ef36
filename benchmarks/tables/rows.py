"""Figures beside their targets, as Markdown."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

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
