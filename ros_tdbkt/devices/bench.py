"""The settings of one physical bench. config/bench.yaml explains each."""

from typing import Annotated

from msgspec import Meta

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


class Bench(Section, frozen=True, kw_only=True):
    camera: CameraSettings
    view: View
