"""The settings of one physical bench. config/bench.yaml explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from ros_tdbkt.circuit.board import SNAPS
from ros_tdbkt.files import Section


class CameraSettings(Section, frozen=True, kw_only=True):
    source: str
    compressed: bool
    exposure_us: Annotated[int, Meta(ge=500, le=33330)]
    white_balance_k: Annotated[int, Meta(ge=2500, le=12500, multiple_of=10)]


class View(Section, frozen=True, kw_only=True):
    corners: str
    strip: str
    spot: str
    size: Annotated[str, Meta(pattern=r"^(\d+x\d+)?$")]

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = map(int, self.size.split("x"))
        return width, height


Degrees = Annotated[float, Meta(ge=-360, le=360)]
Millimetres = Annotated[float, Meta(ge=-5000, le=5000)]
Seconds = Annotated[float, Meta(ge=0, le=3600)]
Joints = Annotated[list[Degrees], Meta(min_length=6, max_length=6)]
Place = tuple[Millimetres, Millimetres, Millimetres]


class ArmSettings(Section, frozen=True, kw_only=True):
    gripper: Literal["robotiq", "tool_output", "tool_output_with_sensor"]
    tool_length_mm: Annotated[float, Meta(ge=20, le=500)]
    speed_mm_s: Annotated[float, Meta(ge=20, le=250)]
    joint_limits_deg: Annotated[list[tuple[Degrees, Degrees]], Meta(min_length=6, max_length=6)]
    give: Literal["set_down", "hold_out"]
    pull_newtons: Annotated[float, Meta(ge=1, le=50)]
    idle: bool
    idle_pause_sec: tuple[Seconds, Seconds]
    stale_view_sec: Annotated[float, Meta(gt=0, le=3)]

    def __post_init__(self) -> None:
        if any(low > high for low, high in (*self.joint_limits_deg, self.idle_pause_sec)):
            raise ValueError("in joint_limits_deg and idle_pause_sec, put the lower number first")


class Poses(Section, frozen=True, kw_only=True):
    pegs: tuple[Place, Place, Place, Place] | None
    lens: Place | None
    edge: tuple[Place, Place] | None
    slots: Annotated[
        dict[str, Annotated[list[Joints], Meta(min_length=1, max_length=20)]], Meta(max_length=30)
    ]
    spot: Joints | None
    home: Joints | None
    workspace: tuple[Place, Place] | None

    def __post_init__(self) -> None:
        if unknown := self.slots.keys() - SNAPS.keys():
            raise ValueError(f"slots: {min(unknown)!r} is not a part; parts are {', '.join(SNAPS)}")


class Bench(Section, frozen=True, kw_only=True):
    camera: CameraSettings
    view: View
    arm: ArmSettings
    poses: Poses
