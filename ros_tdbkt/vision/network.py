"""Runs a trained network through OpenCV."""

from pathlib import Path

import cv2
import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.images import Array


class Network:
    def __init__(self, weights: Path, block: int) -> None:
        """`block` is the stride of the first layer, which was folded on export."""
        self._block = block
        cv2.setNumThreads(1)  # OpenCV has this setting only for the whole process.
        try:
            self._net = cv2.dnn.readNetFromONNX(np.fromfile(weights, np.uint8))
        except OSError as error:
            raise InputError(f"{weights}: {error.strerror}") from None
        except cv2.error:
            raise InputError(f"{weights}: not a network made by `tdbkt train`") from None

    def run(self, view: Array) -> Array:
        """Channels by rows by columns."""
        self._net.setInput(np.ascontiguousarray(network_input(view, self._block)[None]))
        return np.array(self._net.forward()[0])
