import struct

import cv2
import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.images import MAX_BYTES, read_image, write_image

PICTURE = np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)


def encoded(suffix, picture=PICTURE):
    return cv2.imencode(suffix, picture)[1].tobytes()


def vast_jpeg():
    data = encoded(".jpg")
    size = data.index(b"\xff\xc0") + 5
    return data[:size] + struct.pack(">HH", 30_000, 20_000) + data[size + 4 :]


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".bmp"])
@pytest.mark.parametrize("picture", [PICTURE, PICTURE[..., 0]], ids=["colour", "grey"])
def test_reads_as_bgr(tmp_path, suffix, picture):
    path = tmp_path / f"board{suffix}"
    path.write_bytes(encoded(suffix, picture))
    assert read_image(path).shape == (40, 60, 3)


BAD_FILES = {
    "empty": (b"", "empty"),
    "text": (b"not a picture", "not a JPEG"),
    "jpeg header only": (b"\xff\xd8\xff", "not a JPEG"),
    "half a jpeg": (encoded(".jpg")[:1500], "cut short"),
    "half a png": (encoded(".png")[:1500], "cut short"),
    "scrambled png": (encoded(".png")[:60] + bytes(500) + encoded(".png")[560:], "corrupt"),
    "vast png": (encoded(".png")[:16] + struct.pack(">II", 20_000, 30_000), "20000x30000"),
    "vast jpeg": (vast_jpeg(), "20000x30000"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named(tmp_path, name):
    data, cause = BAD_FILES[name]
    path = tmp_path / "board.img"
    path.write_bytes(data)
    with pytest.raises(InputError, match=rf"board\.img: .*{cause}"):
        read_image(path)


def test_refuses_a_missing_file_a_folder_and_a_huge_file(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for name, cause in [("absent.jpg", "No such file"), (".", "not a file"), ("huge.jpg", "over the limit")]:
        with pytest.raises(InputError, match=cause):
            read_image(tmp_path / name)


def test_writing(tmp_path):
    write_image(tmp_path / "out.png", PICTURE)
    assert np.array_equal(read_image(tmp_path / "out.png"), PICTURE)
    for name in ("out.txt", "out.png/inner.png"):
        with pytest.raises(InputError, match=name):
            write_image(tmp_path / name, PICTURE)
