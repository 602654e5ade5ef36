"""Pieces of Gazebo's description format. Lengths are metres, and colours are RGB from 0 to 1."""

import math
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import ArrayLike


def numbers(*values: ArrayLike) -> str:
    return " ".join(f"{value:.6g}" for value in np.hstack(values))


def system(name: str, settings: str = "") -> str:
    title = name.title().replace("-", "")
    return f'<plugin filename="gz-sim-{name}-system" name="gz::sim::systems::{title}">{settings}</plugin>'


def link(name: str, contents: Iterable[str]) -> str:
    named = (each.replace("<visual>", f'<visual name="v{number}">') for number, each in enumerate(contents))
    return f'<link name="{name}">{"".join(named)}</link>'


def fixture(name: str, place: ArrayLike, contents: Iterable[str]) -> str:
    """A model that stays where it is put."""
    pose = numbers(place, (0, 0, 0))
    return f'<model name="{name}"><static>true</static><pose>{pose}</pose>{link("body", contents)}</model>'


def box(middle: ArrayLike, size: ArrayLike, colour: ArrayLike) -> str:
    return _solid(f"<box><size>{numbers(size)}</size></box>", numbers(middle, (0, 0, 0)), colour)


def rod(start: ArrayLike, end: ArrayLike, radius: float, colour: ArrayLike, shape: str = "cylinder") -> str:
    x, y, z = np.subtract(end, start)
    pose = numbers(np.add(start, end) / 2, 0, math.atan2(math.hypot(x, y), z), math.atan2(y, x))
    size = f"<radius>{radius}</radius><length>{math.hypot(x, y, z)}</length>"
    return _solid(f"<{shape}>{size}</{shape}>", pose, colour)


def picture(path: Path, middle: ArrayLike, size: ArrayLike, clear: bool = False) -> str:
    """Unless it is `clear`, each pixel is either there or not."""
    return f"""<visual><pose>{numbers(middle, (0, 0, 0))}</pose>
        <cast_shadows>false</cast_shadows><transparency>{0.01 * clear}</transparency>
        <geometry><plane><normal>0 0 1</normal><size>{numbers(size)}</size></plane></geometry>
        <material><ambient>1 1 1</ambient><diffuse>1 1 1</diffuse><pbr><metal>
        <albedo_map>{escape(str(path))}</albedo_map><metalness>0</metalness><roughness>1</roughness>
        </metal></pbr></material></visual>"""


def camera(name: str, kind: str, topic: str, pose: str, field: float, size: tuple[int, int]) -> str:
    """It takes a picture on each message to /NAME/trigger."""
    return f"""<sensor name="{name}" type="{kind}"><pose>{pose}</pose><topic>{topic}</topic><camera>
        <triggered>true</triggered><trigger_topic>/{name}/trigger</trigger_topic>
        <horizontal_fov>{field}</horizontal_fov><clip><near>0.05</near><far>5</far></clip>
        <image><width>{size[0]}</width><height>{size[1]}</height></image></camera></sensor>"""


def _solid(geometry: str, pose: str, colour: ArrayLike) -> str:
    material = f"<ambient>{numbers(colour)}</ambient><diffuse>{numbers(colour)}</diffuse>"
    return (
        f"<visual><pose>{pose}</pose><geometry>{geometry}</geometry><material>{material}</material></visual>"
    )
