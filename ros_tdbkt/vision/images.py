"""Reading and writing image files."""

import ctypes
import struct
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import write_file

Array = NDArray[Any]

MAX_BYTES = 100_000_000
MAX_PIXELS = 64_000_000

_PNG, _JPEG, _BMP = b"\x89PNG\r\n\x1a\n", b"\xff\xd8", b"BM"
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def reuse_frame_memory() -> None:
    """glibc hands large blocks back when they are freed. Faulting them in again costs 6 ms a 1080p frame."""
    trim_threshold, mmap_threshold = -1, -3
    for option, size in ((trim_threshold, 64 << 20), (mmap_threshold, 32 << 20)):
        ctypes.CDLL(None).mallopt(option, size)


def read_image(path: Path | str) -> Array:
    """A JPEG, PNG or BMP file as 8-bit BGR."""
    return decode_image(_read_bytes(Path(path)), path)


def decode_image(data: bytes, path: Path | str) -> Array:
    """`path` names the image in errors."""
    # A small file can declare a vast picture, so look before decoding.
    size = _declared_size(data)
    if size is None:
        raise InputError(f"{path}: not a JPEG, PNG or BMP image")
    width, height = size
    if width * height > MAX_PIXELS:
        raise InputError(f"{path}: {width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")
    try:
        image = None if _cut_short(data) else cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise InputError(f"{path}: the image is corrupt or cut short")
    return image


def write_image(path: Path, image: Array) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{path}: the name must end in .png or .jpg")
    write_file(path, cv2.imencode(path.suffix, image)[1].tobytes())


def _read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a file")
        size = path.stat().st_size
        if size == 0:
            raise InputError(f"{path}: the file is empty")
        if size > MAX_BYTES:
            raise InputError(f"{path}: the file is over the limit of {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _declared_size(data: bytes) -> tuple[int, int] | None:
    try:
        if data.startswith(_PNG):
            width, height = struct.unpack_from(">II", data, 16)
        elif data.startswith(_BMP):
            width, height = struct.unpack_from("<ii", data, 18)
        elif data.startswith(_JPEG):
            height, width = struct.unpack_from(">HH", data, _jpeg_frame_offset(data) + 5)
        else:
            return None
    except (struct.error, IndexError):
        return None
    return abs(width), abs(height)


def _jpeg_frame_offset(data: bytes) -> int:
    offset = len(_JPEG)
    while (marker := data[offset + 1]) not in _JPEG_FRAME_MARKERS:
        if data[offset] != 0xFF:
            raise IndexError(offset)
        offset += 1 if marker == 0xFF else 2 + struct.unpack_from(">H", data, offset + 2)[0]
    return offset


def _cut_short(data: bytes) -> bool:
    # Some decoders fill the missing part with grey and report success.
    if data.startswith(_JPEG):
        return data.find(b"\xff\xd9", _jpeg_frame_offset(data)) < 0
    return data.startswith(_PNG) and b"IEND" not in data
