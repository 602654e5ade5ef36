import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, Seed
from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.devices.bench import CameraSettings


def run(
    directory: Annotated[Path, Argument(metavar="DIR", help="Your calibrated configuration.")],
    layouts: Annotated[int | None, Option(min=4, max=100, help="How many to build; 8 by default.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Adapt the detector to your kit and light, from photos of layouts that you build.

    It keeps the photos, so it carries on where it stopped.
    """
    import numpy as np

    from ros_tdbkt.circuit.board import SNAPS
    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.vision.camera import VirtualCamera
    from ros_tdbkt.vision.enrolment.correction import fit_correction
    from ros_tdbkt.vision.enrolment.layouts import accuracy, enrolment_layouts, view_of
    from ros_tdbkt.vision.enrolment.store import folder_of, is_current, read_enrolment, write_enrolment
    from ros_tdbkt.vision.images import write_image

    config, rng, folder = load_config(directory), np.random.default_rng(seed), folder_of(directory)
    if not config.bench.view.corners:
        raise InputError(f"{directory}: the bench is not calibrated; run `tdbkt calibrate {directory}` first")
    if stored := read_enrolment(directory):
        boards = stored.layouts
        if layouts not in (None, len(boards)):
            raise InputError(
                f"{folder}: holds an enrolment of {len(boards)} layouts; move it away to start again"
            )
    else:
        boards = enrolment_layouts({part: config.kit[part].count for part in SNAPS}, layouts or 8, rng)
        write_enrolment(directory, boards)
    for number, board in enumerate(boards, 1):
        write_image(folder / f"layout-{number}.png", VirtualCamera(np.random.default_rng(0)).capture(board))
    views, with_hands = [], []
    for number, board in enumerate(boards, 1):
        photo = _photo(folder, number, len(boards), config.bench.camera)
        view, reading = view_of(photo, config.bench.view.corners, board)
        views.append(view)
        with_hands += [photo] * reading.hand
        if doubts := sorted(set(board.canonical().parts) - set(reading.board.parts)):
            names = ", ".join(f"{part.part} at {part.pegs[0]}" for part in doubts)
            print(
                f"{photo}: could not read {names}. If you built it wrongly, delete the photo.",
                file=sys.stderr,
            )
    # A hand in most of the photos is a false one, which is something to be mended.
    if 0 < len(with_hands) <= len(boards) / 4:
        raise InputError(f"{with_hands[0]}: has a hand in it; delete it and run this again")
    cut = len(boards) - len(boards) // 4
    correction = fit_correction(views[:cut], boards[:cut], rng)
    before, after = (accuracy(views[cut:], boards[cut:], each) for each in (None, correction))
    kept = after.errors <= before.errors
    if kept or not is_current(stored):
        write_enrolment(directory, boards, correction if kept else None)
    if as_json:
        print_json(
            {
                "held_out": len(boards) - cut,
                "before": before._asdict(),
                "after": after._asdict(),
                "kept": kept,
            }
        )
        return
    for name, score in (("Before", before), ("After", after)):
        print(f"{name}: {score.right} of {score.parts} parts right and {score.false} false, held out")
    print(
        f"The detector now uses this whenever its config is {directory}."
        if kept
        else "That is worse, so it is not used."
    )


def _photo(folder: Path, number: int, count: int, camera: "CameraSettings") -> Path:
    from ros_tdbkt.devices.cameras import live_camera, snapshot
    from ros_tdbkt.vision.images import write_image

    if taken := sorted(folder.glob(f"photo-{number}.*")):
        return taken[0]
    layout, photo = folder / f"layout-{number}.png", folder / f"photo-{number}.png"
    if not live_camera(camera):
        raise InputError(
            f"{photo}: missing; build {layout}, save your camera's picture there, and run this again"
        )
    print(f"{number} of {count}: build {layout}, take your hands away, and press Enter.", file=sys.stderr)
    if not sys.stdin.readline():
        raise InputError("the input ended; run this again to carry on")
    write_image(photo, snapshot(camera).colour)
    return photo
