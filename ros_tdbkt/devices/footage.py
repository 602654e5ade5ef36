"""A photo or video file in place of a camera."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from ros_tdbkt.errors import InputError

Frame = NDArray[np.uint8]


class Video:
    """Plays forwards in real time, dropping frames to keep up, and rests on its last frame."""

    def __init__(self, path: Path) -> None:
        # An absolute path cannot be mistaken for a URL or a pipeline.
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._index = -1
        self.ended = False
        if not self._advance() or not self._rate > 0:
            raise InputError(f"{path}: not a photo or video that can be read")

    def frame_at(self, time_sec: float) -> Frame:
        while not self.ended and self._index + 1 <= time_sec * self._rate:
            self.ended = not self._advance()
        return self._frame

    def _advance(self) -> bool:
        read, frame = self._capture.read()
        if read:
            self._frame, self._index = np.asarray(frame, dtype=np.uint8), self._index + 1
        return read
