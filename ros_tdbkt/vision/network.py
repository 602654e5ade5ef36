"""Runs a trained network through ONNX Runtime, on one thread."""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as failures

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.images import Array

_UNFIT = failures.Fail, failures.InvalidArgument, failures.InvalidGraph, failures.InvalidProtobuf, ValueError


class Network:
    def __init__(self, weights: Path, block: int) -> None:
        """`block` is the stride of the first layer, which was folded on export."""
        self._block = block
        cv2.setNumThreads(1)  # OpenCV has this setting only for the whole process.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = onnxruntime.InferenceSession(
                weights.read_bytes(), options, ["CPUExecutionProvider"]
            )
            self.channels = len(self.run(np.zeros((64, 64, 3), np.uint8)))
        except OSError as error:
            raise InputError(f"{weights}: {error.strerror}") from None
        except _UNFIT:
            raise InputError(f"{weights}: not a network made by `tdbkt train`") from None

    def run(self, view: Array) -> Array:
        """Channels by rows by columns."""
        return np.asarray(self._session.run(None, {"image": network_input(view, self._block)[None]})[0][0])
