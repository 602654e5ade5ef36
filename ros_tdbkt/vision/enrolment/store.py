"""An enrolment as it is stored: the layouts, the photos of them, and the correction that was fitted."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_json, write_file
from ros_tdbkt.vision.detector import WEIGHTS
from ros_tdbkt.vision.encoding import FEATURES, SCORES
from ros_tdbkt.vision.images import Array

FORMAT = 1


class Enrolment(msgspec.Struct):
    format: int
    layouts: list[Board]
    network: str = ""  # The digest of the weights that the correction belongs to.
    correction: bytes = b""  # Little-endian 32-bit floats, scores by features.


def folder_of(config: Path) -> Path:
    return config / "enrolment"


def read_enrolment(config: Path | None) -> Enrolment | None:
    if config is None or not (path := folder_of(config) / "enrolment.json").exists():
        return None
    if (stored := read_json(path, Enrolment)).format != FORMAT:
        raise InputError(f"{path}: this release reads format {FORMAT}, not {stored.format}")
    return stored


def write_enrolment(config: Path, layouts: list[Board], correction: Array | None = None) -> None:
    fitted = () if correction is None else (_digest(), correction.astype("<f4").tobytes())
    write_file(folder_of(config) / "enrolment.json", msgspec.json.encode(Enrolment(FORMAT, layouts, *fitted)))


def load_correction(config: Path | None) -> Array | None:
    stored = read_enrolment(config)
    if stored is None or not stored.correction:
        return None
    if not is_current(stored):
        raise InputError(
            f"{config}: enrolled with other weights; `tdbkt enroll {config}` refits from its photos"
        )
    return np.frombuffer(stored.correction, "<f4").reshape(SCORES, FEATURES)


def is_current(stored: Enrolment | None) -> bool:
    """Whether it holds a correction for today's weights."""
    return stored is not None and (stored.network, len(stored.correction)) == (
        _digest(),
        4 * SCORES * FEATURES,
    )


def _digest() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()
