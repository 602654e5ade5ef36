"""Writes the Gazebo world: the table, base, tray, parts, the learner's hand, a UR5e and two cameras."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.kinematics import BONES, JOINT_NAMES, frames
from ros_tdbkt.devices.bench import View
from ros_tdbkt.sim.gazebo import sprites
from ros_tdbkt.sim.gazebo.sdf import box, camera, fixture, link, numbers, picture, rod, system
from ros_tdbkt.vision.camera import OAK
from ros_tdbkt.vision.grid import PITCH_M, parse_corners, pitch_px
from ros_tdbkt.vision.images import write_image
from ros_tdbkt.vision.render.hands import skin_tone
from ros_tdbkt.vision.render.textures import wood

LAYER_M = 0.005
HAND_HEIGHT_M = 0.045
PARKED = (0.0, -0.2, -0.15)  # In the table's pedestal.
COLOUR_TOPIC, DEPTH_TOPIC, OVERVIEW_TOPIC = "/overhead/image", "/overhead/depth_image", "/overview/image"

Triple = tuple[float, float, float]
_ALUMINIUM, _UR_BLUE, _DARK = (0.78, 0.79, 0.8), (0.45, 0.68, 0.85), (0.12, 0.12, 0.13)
_CLEAR = {"B1", "B3", "L1", "M1", "RP"}
# The cylinders that stand on a part: their ends and radius, in mm, and their colour.
_TOWERS: dict[str, list[tuple[Triple, Triple, float, Triple]]] = {
    "SP": [((0, -10, 25), (0, 10, 25), 25, (0.72, 0.1, 0.14))],
    "M1": [((0, 0, 0), (0, 0, 24), 11, _ALUMINIUM), ((0, 0, 24), (0, 0, 28), 5, _DARK)],
    "RP": [((0, 0, 0), (0, 0, 8), 6.5, _DARK)],
}
# A right hand that points along x, with its fingertip at the origin. Each bone's ends and radius, in mm.
_HAND = (
    *(((-x, -y, 0), (-90, -y * 0.9, 8), 9) for x, y in ((9, 0), (42, 20), (52, 39), (62, 56))),
    ((-72, 38, 0), (-135, 8, 6), 11),
    *(((-92, -y, 8), (-165, -12 - y / 2, 12), 15) for y in (2, 18, 34, 48)),
    ((-165, -24, 14), (-215, -24, 20), 27),
)
_SLEEVE = (-0.225, -0.024, 0.022), (-0.48, -0.024, 0.07), 0.036, (0.2, 0.3, 0.5)
_OVERVIEW_POSE = "-0.3 -1.5 0.8 0 0.45 1.26"
_WINDOW = f"""<gui><plugin filename="MinimalScene" name="3D View"><engine>ogre2</engine><scene>scene</scene>
    <gz-gui><title>3D View</title><property type="bool" key="showTitleBar">false</property>
    <property type="string" key="state">docked</property></gz-gui>
    <camera_pose>{_OVERVIEW_POSE}</camera_pose></plugin></gui>"""
_SCENE = """<physics type="dart"><max_step_size>0.02</max_step_size></physics><gravity>0 0 0</gravity>
    <scene><ambient>0.75 0.75 0.75</ambient><background>0.93 0.94 0.95</background><grid>false</grid></scene>
    <light type="directional" name="ceiling"><direction>0.2 -0.3 -1</direction>
    <diffuse>0.55 0.55 0.55</diffuse><specular>0.05 0.05 0.05</specular><cast_shadows>true</cast_shadows>
    <visualize>false</visualize></light>"""


def write_world(
    folder: Path, cell: Cell, view: View, parts: Mapping[str, str], rng: np.random.Generator
) -> Path:
    """`parts` gives the kind of part for each model's name."""
    textures = {"table": wood(rng, (1024, 1024), OAK), "base": sprites.base_sprite()}
    for name, image in (textures | {part: sprites.part_sprite(part) for part in set(parts.values())}).items():
        write_image(folder / f"{name}.png", image)
    contents = [
        _SCENE,
        _WINDOW,
        *map(system, ("physics", "user-commands", "scene-broadcaster", "sensors")),
        _furniture(folder, cell),
        _arm(cell),
        _hand(rng),
        _cameras(cell, view),
        *(fixture(name, PARKED, _part(folder, part)) for name, part in parts.items()),
    ]
    path = folder / "bench.sdf"
    path.write_text(f'<sdf version="1.9"><world name="bench">{"".join(contents)}</world></sdf>')
    return path


def _part(folder: Path, part: str) -> list[str]:
    """Its origin is the middle of its face."""
    face = picture(folder / f"{part}.png", (0, 0, 0), (sprites.PART_PITCHES * PITCH_M,) * 2, part in _CLEAR)
    towers = _TOWERS.get(part, [])
    return [
        face,
        *(rod(np.divide(a, 1000), np.divide(b, 1000), r / 1000, colour) for a, b, r, colour in towers),
    ]


def _furniture(folder: Path, cell: Cell) -> str:
    top, size = cell.table_z - 0.002, (1.5, 1.05)
    low, high = cell.slots_at[:, :2].min(axis=0), cell.slots_at[:, :2].max(axis=0)
    (x, y, z), spot = cell.lens, cell.spot_at[:2]
    pieces = [
        picture(folder / "table.png", (0.1, -0.3, top), size),
        box((0.1, -0.3, top - 0.021), (*size, 0.04), OAK[::-1] / 300),
        box((-0.05, -0.2, top - 0.38), (1.1, 0.6, 0.7), _ALUMINIUM),
        picture(folder / "base.png", cell.pegs.mean(axis=0), (sprites.BASE_PITCHES * PITCH_M,) * 2),
        box((*(low + high) / 2, top + 0.003), (*high - low + 0.12, 0.006), (0.3, 0.32, 0.35)),
        rod((*spot, top), (*spot, top + 0.001), 0.06, (0.9, 0.9, 0.88)),
        rod((0, 0, top), (0, 0, 0.11), 0.072, _ALUMINIUM),
        box((x, y, z + 0.03), (0.1, 0.04, 0.04), _DARK),
        rod((x, y, z + 0.04), (x - 0.6, y, z + 0.04), 0.01, _ALUMINIUM),
        rod((x - 0.6, y, z + 0.05), (x - 0.6, y, top), 0.012, _ALUMINIUM),
    ]
    return fixture("furniture", (0, 0, 0), pieces)


def _hand(rng: np.random.Generator) -> str:
    skin = skin_tone(rng.random())[::-1] / 255
    bones = [rod(np.divide(a, 1000), np.divide(b, 1000), r / 1000, skin, "capsule") for a, b, r in _HAND]
    return fixture("hand", PARKED, [*bones, rod(*_SLEEVE, "capsule")])


def _arm(cell: Cell) -> str:
    """A link for each Denavit-Hartenberg frame. Each joint turns about the z axis of the link before it."""
    length = cell.settings.tool_length_mm / 1000
    looks: list[list[str]] = [[] for _ in range(7)]
    for number, start, end, radius in BONES:
        if start[0] == end[0]:
            overhang = np.sign(np.subtract(end, start)) * 0.8 * radius
            looks[number].append(
                rod(start - overhang, end + overhang * (number < 5), 0.85 * radius, _UR_BLUE)
            )
        else:
            looks[number].append(rod(start, end, 0.72 * radius, _ALUMINIUM))
    looks[6] = [
        rod((0, 0, 0), (0, 0, length - 0.07), 0.037, _DARK),
        *(box((0, side * 0.02, length - 0.04), (0.02, 0.012, 0.08), _DARK) for side in (-1, 1)),
    ]
    pieces = ['<joint name="fixing" type="fixed"><parent>world</parent><child>link0</child></joint>']
    for number, frame in enumerate(frames(np.zeros(6))):
        pose = numbers(frame[:3, 3], math.atan2(frame[2, 1], frame[2, 2]), 0, 0)
        pieces.append(link(f"link{number}", [f"<pose>{pose}</pose>", *looks[number]]))
    for number, (name, angle) in enumerate(zip(JOINT_NAMES, cell.home, strict=True)):
        control = f"""<joint_name>{name}</joint_name><topic>/{name}</topic>
            <initial_position>{angle}</initial_position><use_velocity_commands>true</use_velocity_commands>"""
        pieces.append(f"""<joint name="{name}" type="revolute"><pose relative_to="link{number}"/>
            <parent>link{number}</parent><child>link{number + 1}</child><axis><xyz>0 0 1</xyz></axis></joint>
            {system("joint-position-controller", control)}""")
    return f'<model name="ur5e">{"".join(pieces)}</model>'


def _cameras(cell: Cell, view: View) -> str:
    focal_px = pitch_px(parse_corners(view.corners)) / PITCH_M * (cell.lens[2] - cell.table_z)
    pose, field = (
        numbers(cell.lens, 0, math.pi / 2, math.pi / 2),
        2 * math.atan(view.pixels[0] / 2 / focal_px),
    )
    overhead = camera("overhead", "rgbd_camera", "/overhead", pose, field, view.pixels)
    return fixture(
        "cameras",
        (0, 0, 0),
        [overhead, camera("overview", "camera", OVERVIEW_TOPIC, _OVERVIEW_POSE, 1.0, (1200, 800))],
    )
