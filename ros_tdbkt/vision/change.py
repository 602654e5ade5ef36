"""Tells whether part of the picture is worth reading again."""

import math

import cv2

from ros_tdbkt.vision.images import Array

_CHANGED_LEVELS = 10
_REREAD_SEC = 1.0


class Change:
    """Compares each glance with the last one that led to a read, so that slow drift adds up."""

    def __init__(self) -> None:
        self._last: Array | None = None
        self._read_at = -math.inf

    def seen(self, glance: Array, time_sec: float) -> bool:
        smooth = cv2.blur(glance, (3, 3))
        fresh = abs(time_sec - self._read_at) < _REREAD_SEC
        if self._last is not None and fresh and cv2.norm(smooth, self._last, cv2.NORM_INF) <= _CHANGED_LEVELS:
            return False
        self._last, self._read_at = smooth, time_sec
        return True
