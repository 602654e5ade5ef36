"""Opens a camera by name, and keeps a live one running."""

import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from ros_tdbkt.devices.bench import CameraSettings
from ros_tdbkt.devices.footage import Footage
from ros_tdbkt.devices.frames import Camera, CameraError, Frame
from ros_tdbkt.devices.kinect import Kinect
from ros_tdbkt.errors import InputError

FROZEN_SEC = 2.0
REOPEN_SEC, HUNG_SEC = 1.0, 3.0
SETTLING_FRAMES = 15  # For automatic exposure.


class Webcam:
    def __init__(self, index: int) -> None:
        self._capture, device = cv2.VideoCapture(), f"/dev/video{index}"
        # OpenCV would print warnings at every try while the camera is unplugged.
        if not (os.access(device, os.R_OK | os.W_OK) and self._capture.open(index, cv2.CAP_V4L2)):
            raise CameraError(
                f"{device} cannot be opened; check its cable, and that you are in the video group"
            )
        # Few webcams can send 1080p at full rate uncompressed.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)

    def read(self) -> Frame:
        read, colour = self._capture.read()
        if not read:
            raise CameraError("the webcam has stopped sending")
        return Frame(colour)

    def close(self) -> None:
        self._capture.release()


def live_camera(settings: CameraSettings) -> Callable[[], Camera] | None:
    """What opens the camera, or None if the source is a file."""
    named = re.fullmatch(r"(kinect|webcam)(?::(\d{1,3}))?", settings.source.strip().lower())
    if named is None:
        return None
    index = int(named[2] or 0)
    return partial(Kinect, index, settings) if named[1] == "kinect" else partial(Webcam, index)


def snapshot(settings: CameraSettings) -> Frame:
    opener = live_camera(settings)
    if opener is None:
        return Footage(Path(settings.source).expanduser()).frame_at(0)
    try:
        with closing(opener()) as camera:
            return [camera.read() for _ in range(SETTLING_FRAMES)][-1]
    except CameraError as error:
        raise InputError(str(error)) from None


class Feed:
    """Hands frames to `on_frame` from a thread. A camera that dies or freezes is opened again."""

    def __init__(self, opener: Callable[[], Camera], on_frame: Callable[[Frame], None]) -> None:
        self._opener, self._on_frame = opener, on_frame
        self._stop = threading.Event()
        self._trouble, self._read_at = "", time.monotonic()
        # The first try is made here, so that a missing SDK stops the launch.
        self._thread = threading.Thread(target=self._run, args=[self._try_to_open()], daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str:
        hung = time.monotonic() - self._read_at > HUNG_SEC
        return self._trouble or (
            "the camera's driver does not answer; unplug the camera and plug it in" if hung else ""
        )

    def close(self) -> None:
        self._stop.set()
        self._thread.join(FROZEN_SEC)

    def _try_to_open(self) -> Camera | None:
        try:
            return self._opener()
        except CameraError as error:
            self._trouble = str(error)
            return None

    def _run(self, camera: Camera | None) -> None:
        while True:
            if camera:
                try:
                    with closing(camera):
                        self._stream(camera)
                except (CameraError, cv2.error) as error:
                    self._trouble = str(error)
            if self._stop.wait(REOPEN_SEC):
                return
            camera = self._try_to_open()

    def _stream(self, camera: Camera) -> None:
        """A real sensor is never quite still, so a frame that repeats exactly is not passed on."""
        last, changed_at = None, time.monotonic()
        while not self._stop.is_set():
            frame, self._read_at = camera.read(), time.monotonic()
            if last is None or not np.array_equal(frame.colour[::8], last[::8]):
                if last is not None:
                    self._trouble = ""
                    self._on_frame(frame)
                last, changed_at = frame.colour, time.monotonic()
            elif time.monotonic() - changed_at > FROZEN_SEC:
                raise CameraError("the camera's picture is frozen")
