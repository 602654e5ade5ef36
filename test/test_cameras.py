import itertools
import queue
import sys
import threading

import cv2
import numpy as np
import pytest

from ros_tdbkt.devices import cameras
from ros_tdbkt.devices.cameras import Feed, Webcam
from ros_tdbkt.devices.footage import Footage
from ros_tdbkt.devices.frames import CameraError, Frame
from ros_tdbkt.devices.kinect import Kinect
from ros_tdbkt.errors import InputError


class Sensor:
    """Gives frames of these brightnesses, and then dies."""

    def __init__(self, levels):
        self.levels, self.closed = iter(levels), threading.Event()

    def read(self):
        if (level := next(self.levels, None)) is None:
            raise CameraError("unplugged")
        return Frame(np.full((4, 4, 3), level, np.uint8))

    def close(self):
        self.closed.set()


def test_a_dead_absent_or_frozen_camera_is_reported_and_opened_again(monkeypatch):
    monkeypatch.setattr(cameras, "REOPEN_SEC", 0.01)
    monkeypatch.setattr(cameras, "FROZEN_SEC", 0.1)
    dying, freezing = Sensor([1, 2, 3]), Sensor(itertools.chain([4, 5], itertools.repeat(5)))
    sensors, frames, troubles, ready = (
        iter([dying, None, freezing, Sensor([6, 7])]),
        queue.Queue(),
        [],
        threading.Event(),
    )

    def opener():
        troubles.append(feed.trouble if ready.is_set() else "")
        if (sensor := next(sensors, None)) is None:
            raise CameraError("absent")
        return sensor

    feed = Feed(opener, lambda frame: ready.wait() and frames.put(frame.colour.max()))
    ready.set()
    assert [frames.get(timeout=30) for _ in range(4)] == [2, 3, 5, 7]
    feed.close()
    assert troubles[:4] == ["", "unplugged", "absent", "the camera's picture is frozen"]
    assert dying.closed.is_set()
    assert freezing.closed.is_set()


def test_an_absent_webcam_is_named_and_prints_nothing(capfd):
    with pytest.raises(CameraError, match="/dev/video999"):
        Webcam(999)
    assert capfd.readouterr().err == ""


def test_a_missing_sdk_says_what_to_install(config, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyk4a", None)
    with pytest.raises(InputError, match=r"libk4a.* pip install"):
        Kinect(0, config.bench.camera)


def test_a_video_plays_by_the_clock_and_rests_on_its_last_frame(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "ramp.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 48))
    for level in range(0, 200, 20):
        writer.write(np.full((48, 64, 3), level, np.uint8))
    writer.release()
    footage = Footage(tmp_path / "ramp.avi")
    levels = [footage.frame_at(time).colour.mean() for time in (0, 0.1, 1, 60)]
    assert levels == pytest.approx([0, 0, 100, 180], abs=3)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "photo.JPG"])
def test_a_broken_file_is_named(name, tmp_path):
    (tmp_path / name).write_bytes(b"not pictures")
    with pytest.raises(InputError, match=name):
        Footage(tmp_path / name)
