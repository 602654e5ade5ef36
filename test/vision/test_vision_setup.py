import json
import re

import cv2
import numpy as np
import pytest
from test_vision_watcher import STRIP, bench

from ros_tdbkt.circuit.board import SNAPS, Board, checked, half_turned
from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.vision.calibration import calibrate
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.enrolment.layouts import enrolment_layouts
from ros_tdbkt.vision.enrolment.store import load_correction, read_enrolment
from ros_tdbkt.vision.grid import format_corners, parse_corners, parse_strip
from ros_tdbkt.vision.images import read_image, write_image
from ros_tdbkt.vision.markers import marker_sheet


def test_calibrate_writes_a_bench_and_keeps_its_other_keys(tdbkt, tmp_path):
    write_image(tmp_path / "view.png", bench())
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "bench.yaml").write_text("camera: {exposure_us: 20000}")
    tdbkt("calibrate", "lab", "--camera", "view.png", "--spot", "1180,400")
    saved = load_config(tmp_path / "lab").bench
    assert np.abs(np.subtract(parse_corners(saved.view.corners), CORNERS)).max() < 5
    assert np.abs(np.subtract(parse_strip(saved.view.strip), STRIP)).max() < 12
    assert (saved.view.spot, saved.camera.exposure_us, saved.camera.source) == ("1180,400", 20000, "")
    assert (read_image(tmp_path / "lab" / "calibration.png") != bench()).any()
    refusal = tdbkt("calibrate", "lab", "--camera", "view.png", "--spot", "1400,400", status=2)
    assert "wholly in view" in refusal.stderr
    assert load_config(tmp_path / "lab").bench == saved
    assert (tmp_path / "lab" / "bench.yaml.old").read_text() == "camera: {exposure_us: 20000}"


@pytest.mark.parametrize(
    ("left", "spot", "cause"), [(150, None, "outside the picture"), (0, (500, 450), "over the base")]
)
def test_calibrate_refuses_a_bench_that_could_not_work(left, spot, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(bench()[:, left:], tuple((x - left, y) for x, y in CORNERS), spot)


def test_printed_markers_give_the_corners_and_which_way_up_the_base_is():
    frame, upside_down = bench(Board(())), np.roll(CORNERS, 2, axis=0).astype(int)
    for drawing, (x, y) in zip(re.findall(r'<path d="([^"]*)"', marker_sheet()), upside_down, strict=True):
        cells = np.array(re.findall(r"M(\d+) (\d+)", drawing), int)
        card = np.full((10, 10), 255, np.uint8)
        card[*(cells - cells.min(axis=0) + 2).T[::-1]] = 0
        frame[y - 50 : y + 50, x - 50 : x + 50] = cv2.resize(
            card, (100, 100), interpolation=cv2.INTER_NEAREST
        )[..., None]
    found = calibrate(frame, None, None)
    assert found.method == "the markers"
    assert np.abs(found.corners - upside_down).max() < 2


def test_enrolment_layouts_can_be_built_and_show_every_part_in_training(config):
    counts = {part: config.kit[part].count for part in SNAPS}
    layouts = enrolment_layouts(counts, 8, np.random.default_rng(0))
    for layout in layouts:
        pegs = [peg for part in checked(layout.parts).parts for peg in part.pegs]
        assert len(pegs) == len(set(pegs))
        assert all(sum(part.part == name for part in layout.parts) <= counts[name] for name in SNAPS)
    assert {part.part for layout in layouts[:6] for part in layout.parts} == {
        name for name in SNAPS if counts[name]
    }


def odd_light(frame):
    """Far outside what the detector was trained on: red and green half trade places."""
    return cv2.transform(frame, np.array([[1, 0, 0], [0, 0.4, 0.6], [0, 0.6, 0.4]]))


def test_enrolment_mends_a_kit_that_the_detector_misreads(tdbkt, tmp_path):
    lab = tmp_path / "lab"
    lab.mkdir()
    (lab / "bench.yaml").write_text(f"view: {{corners: '{format_corners(CORNERS)}'}}")
    assert "layout-1.png" in tdbkt("enroll", "lab", status=2).stderr
    layouts, camera = read_enrolment(lab).layouts, VirtualCamera(np.random.default_rng(1))
    for number, layout in enumerate([layouts[1], *layouts[1:]], 1):
        write_image(lab / "enrolment" / f"photo-{number}.jpg", odd_light(camera.capture(layout)))
    assert "photo-1.jpg: does not show its layout" in tdbkt("enroll", "lab", status=2).stderr
    write_image(
        lab / "enrolment" / "photo-1.jpg",
        odd_light(camera.capture(Board(tuple(map(half_turned, layouts[0].parts))))),
    )

    report = json.loads(tdbkt("enroll", "lab", "--json").stdout)
    assert (report["held_out"], report["kept"]) == (2, True)
    before, after = (report[when]["parts"] - report[when]["right"] for when in ("before", "after"))
    assert after < before / 2
    found = json.loads(tdbkt("detect", lab / "enrolment" / "photo-8.jpg", "--config", "lab", "--json").stdout)
    assert len({part.part for part in layouts[7].parts} - {part["part"] for part in found["parts"]}) <= after

    stored = lab / "enrolment" / "enrolment.json"
    stored.write_text(stored.read_text().replace('"network":"', '"network":"0'))
    with pytest.raises(InputError, match="refits from its photos"):
        load_correction(lab)
