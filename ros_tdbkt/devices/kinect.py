"""The Azure Kinect and its recordings, through pyk4a."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ros_tdbkt.devices.bench import CameraSettings
from ros_tdbkt.devices.frames import CameraError, Frame
from ros_tdbkt.errors import InputError

TIMEOUT_MS = 1000
MOST_BAD_CAPTURES = 30
DEPTH_SHRINK = 4
MAINS_50_HZ, MAINS_60_HZ = 1, 2


def _sdk() -> Any:
    try:
        import pyk4a
    except ImportError:
        raise InputError(
            "the Azure Kinect needs its Sensor SDK (libk4a1.4 and libk4a1.4-dev, or Orbbec's K4A wrapper), "
            'and then pyk4a: pip install ".[kinect]"'
        ) from None
    return pyk4a


class Kinect:
    def __init__(self, index: int, settings: CameraSettings) -> None:
        k4a = self._k4a = _sdk()
        self._decoder = _Decoder()
        config = k4a.Config(
            color_resolution=k4a.ColorResolution.RES_1080P,
            color_format=k4a.ImageFormat.COLOR_MJPG,
            depth_mode=k4a.DepthMode.NFOV_UNBINNED,
            camera_fps=k4a.FPS.FPS_30,
            synchronized_images_only=False,  # Colour must go on if depth fails.
        )
        # With thread_safe, a wait for a capture would hold the interpreter lock.
        self._device = k4a.PyK4A(config, device_id=index, thread_safe=False)
        try:
            self._device.start()
            # The SDK rounds an exposure up to one that suits the mains, which it takes to be 60 Hz.
            self._device.powerline_frequency = MAINS_60_HZ if settings.exposure_us % 10_000 else MAINS_50_HZ
            self._device.exposure, self._device.whitebalance = settings.exposure_us, settings.white_balance_k
        except k4a.K4AException:  # It carries no message.
            self.close()
            raise CameraError(
                f"Kinect {index} did not start; check its power, its USB 3 cable, the udev rules, "
                "and that no other program has it open"
            ) from None

    def read(self) -> Frame:
        try:
            for _ in range(MOST_BAD_CAPTURES):
                if frame := self._decoder.frame(self._newest_capture()):
                    return frame
        except (self._k4a.K4AException, self._k4a.K4ATimeoutException):
            raise CameraError("the Kinect has stopped sending") from None
        raise CameraError("the Kinect sends no usable colour images")

    def close(self) -> None:
        # stop() crashes the process if the device never opened.
        with suppress(self._k4a.K4AException):
            if self._device.is_running:
                self._device.stop()
            elif self._device.opened:
                self._device.close()

    def _newest_capture(self) -> Any:
        """Captures queue up behind a slow reader."""
        capture = self._device.get_capture(TIMEOUT_MS)
        with suppress(self._k4a.K4ATimeoutException):
            for _ in range(MOST_BAD_CAPTURES):
                capture = self._device.get_capture(0)
        return capture


def is_recording(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".mkv" and b"K4A_" in file.read(100_000)


def open_recording(path: Path) -> tuple[Iterator[Frame], float]:
    """Its frames, and how many there are in a second."""
    k4a = _sdk()
    playback = k4a.PyK4APlayback(path, thread_safe=False)
    try:
        playback.open()
    except k4a.K4AException:
        raise InputError(f"{path}: a Kinect recording that cannot be read") from None

    def frames() -> Iterator[Frame]:
        frame, decoder = None, _Decoder()
        with suppress(EOFError, k4a.K4AException):
            while True:
                # A bad capture repeats the last, to keep time.
                if frame := decoder.frame(playback.get_next_capture()) or frame:
                    yield frame

    return frames(), float(playback.configuration["camera_fps"].name.removeprefix("FPS_"))


class _Decoder:
    def __init__(self) -> None:
        self._has_gpu: bool | None = None

    def frame(self, capture: Any) -> Frame | None:
        """None for a capture with no colour, or a broken JPEG."""
        colour = _bgr(capture.color)
        if colour is None:
            return None
        if self._has_gpu is False or capture.depth is None:
            return Frame(colour)
        # Lining depth up with colour takes a display. Failing is slow and noisy, so the first try decides.
        depth = capture.transformed_depth
        self._has_gpu = self._has_gpu or depth is not None
        return Frame(colour, None if depth is None else depth[::DEPTH_SHRINK, ::DEPTH_SHRINK].copy())


def _bgr(colour: Any) -> Any:
    if colour is None or not colour.size:
        return None
    if colour.ndim == 1:
        decoded = cv2.imdecode(colour, cv2.IMREAD_COLOR)
        # The decoder fills in a lost end with mid-grey.
        return None if decoded is None or (decoded[-1] == 128).all() else decoded
    conversions = {1: cv2.COLOR_YUV2BGR_NV12, 2: cv2.COLOR_YUV2BGR_YUY2, 4: cv2.COLOR_BGRA2BGR}
    return cv2.cvtColor(colour, conversions[np.atleast_3d(colour).shape[2]])
