"""What every camera gives."""

from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray


class Frame(NamedTuple):
    colour: NDArray[Any]  # 8-bit BGR.
    depth_mm: NDArray[Any] | None = None  # The same view, smaller. Zero is no reading.


class CameraError(Exception):
    """Trouble that opening the camera again may cure."""


class Camera(Protocol):
    def read(self) -> Frame:
        """The newest frame. Raises CameraError rather than waiting long."""

    def close(self) -> None: ...
