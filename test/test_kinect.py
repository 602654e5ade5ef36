"""Against the real pyk4a and Sensor SDK. `scripts/test --all` installs them."""

import numpy as np
import pytest
from msgspec.structs import replace

from ros_tdbkt.devices.footage import Footage
from ros_tdbkt.devices.frames import CameraError
from ros_tdbkt.devices.kinect import Kinect
from ros_tdbkt.errors import InputError

pyk4a = pytest.importorskip("pyk4a", reason="run scripts/test --all")


@pytest.fixture
def recording(reference_data):
    return reference_data / "kinect" / "recording.mkv"


def test_a_real_recording_plays(recording):
    footage = Footage(recording)
    frame = footage.frame_at(10)
    assert (frame.colour.shape, frame.colour.dtype, footage.rate) == ((720, 1280, 3), np.uint8, 5)
    assert frame.colour.std() > 20
    assert frame.depth_mm is None or frame.depth_mm.shape == (180, 320)


def test_a_recording_cut_short_is_named(recording, tmp_path):
    (tmp_path / "cut.mkv").write_bytes(recording.read_bytes()[:7000])
    with pytest.raises(InputError, match=r"cut\.mkv"):
        Footage(tmp_path / "cut.mkv")


def test_an_absent_device_is_an_error_and_no_crash(config):
    with pytest.raises(CameraError, match="Kinect 99 did not start"):
        Kinect(99, config.bench.camera)


def test_a_live_device_gives_its_newest_good_capture_and_then_times_out(recording, config, monkeypatch):
    """Only the calls that reach USB are replaced. The captures are real."""
    with pyk4a.PyK4APlayback(recording) as playback:
        old, broken, new = (playback.seek(0) or playback.get_next_capture() for _ in range(3))
        old._color, broken._color = np.zeros((8, 8, 4), np.uint8), broken.color[:100]
        bursts, controls = [old, broken, None, old, new, None, None], {}

        def get_capture(_, timeout):
            assert 0 <= timeout <= 1000
            if (capture := bursts.pop(0)) is None:
                raise pyk4a.K4ATimeoutException
            return capture

        monkeypatch.setattr(pyk4a.PyK4A, "start", lambda _: None)
        monkeypatch.setattr(pyk4a.PyK4A, "get_capture", get_capture)
        monkeypatch.setattr(
            pyk4a.PyK4A,
            "_set_color_control",
            lambda _, cmd, value, mode=None: controls.update({cmd.name: value}),
        )
        kinect = Kinect(0, config.bench.camera)
        assert controls == {"POWERLINE_FREQUENCY": 2, "EXPOSURE_TIME_ABSOLUTE": 16670, "WHITEBALANCE": 4500}
        Kinect(0, replace(config.bench.camera, exposure_us=20000)).close()
        assert controls["POWERLINE_FREQUENCY"] == 1
        assert kinect.read().colour.shape == (720, 1280, 3)
        with pytest.raises(CameraError, match="stopped sending"):
            kinect.read()
        kinect.close()
