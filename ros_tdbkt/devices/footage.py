"""A photo, video or Kinect recording in place of a camera."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from ros_tdbkt.devices import kinect
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.images import read_image

PHOTO_RATE = 10.0


class Footage:
    """Plays forwards, dropping frames to keep up, and rests on its last frame."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file; a camera is kinect, webcam, or a photo or video")
        self._frames, self.rate = _open(path)
        first = next(self._frames, None)
        if first is None or not self.rate > 0:
            raise InputError(f"{path}: not a photo or video that can be read")
        self._frame, self._index = first, 0

    def frame_at(self, time_sec: float) -> Frame:
        while self._index + 1 <= time_sec * self.rate and (frame := next(self._frames, None)):
            self._frame, self._index = frame, self._index + 1
        return self._frame


def _open(path: Path) -> tuple[Iterator[Frame], float]:
    if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".bmp"):
        return iter([Frame(read_image(path))]), PHOTO_RATE
    if kinect.is_recording(path):
        return kinect.open_recording(path)
    # An absolute path cannot be mistaken for a URL or a pipeline.
    video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)

    def frames() -> Iterator[Frame]:
        while (read := video.read())[0]:
            yield Frame(read[1])

    return frames(), video.get(cv2.CAP_PROP_FPS)
