"""`tdbkt detect`: read the board in one image."""

import json
import statistics
import time
from pathlib import Path
from typing import Annotated

import typer

from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Corners
from ros_tdbkt.errors import InputError


def run(
    image: Annotated[Path, typer.Argument(help="A JPEG, PNG or BMP picture of the base from above.")],
    corners: Corners = None,
    overlay: Annotated[Path | None, typer.Option(metavar="PNG", help="Draw the result on the image.")] = None,
    repeat: Annotated[int, typer.Option(min=1, max=10_000, help="Reads to time; the median is given.")] = 1,
    weights: Annotated[
        Path | None, typer.Option(metavar="ONNX", help="A network from `tdbkt train`.")
    ] = None,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Read the parts on the board in an image."""
    from ros_tdbkt.vision.calibration import find_corners
    from ros_tdbkt.vision.detector import WEIGHTS, Detector
    from ros_tdbkt.vision.enrolment.store import load_correction
    from ros_tdbkt.vision.grid import parse_corners
    from ros_tdbkt.vision.images import read_image, write_image
    from ros_tdbkt.vision.overlay import draw_overlay

    if config and (weights or not config.is_dir()):
        raise InputError(f"{config}: --config takes an existing directory, and does not go with --weights")
    picture = read_image(image)
    given, correction = parse_corners(" ".join(corners)) if corners else None, load_correction(config)
    try:
        grid = given or find_corners(picture)
        detector = Detector(grid, weights or WEIGHTS, correction)
        reading = detector.read(picture)
        reading.require_base()
    except InputError as error:
        raise InputError(f"{image}: {error}") from None
    # The read above also warmed the network up.
    times_sec = []
    for _ in range(repeat):
        start_sec = time.process_time()
        detector.read(picture)
        times_sec.append(time.process_time() - start_sec)
    ms = round(1000 * statistics.median(times_sec), 2)

    if overlay:
        write_image(overlay, draw_overlay(picture, grid, reading))
    parts = reading.board.parts
    if as_json:
        found = {
            "parts": [
                {"part": p.part, "pegs": p.pegs, "confidence": c}
                for p, c in zip(parts, reading.confidence, strict=True)
            ],
            "hand": reading.hand,
            "hidden": reading.hidden,
            "unknown": reading.unknown,
            "corners": grid,
            "ms": ms,
        }
        typer.echo(json.dumps(found))
        return
    for part, confidence in zip(parts, reading.confidence, strict=True):
        typer.echo(f"{part.part}  {' '.join(part.pegs):<23}  {confidence:.2f}")
    typer.echo(f"Parts: {len(parts)}. Hand: {'yes' if reading.hand else 'no'}. Read in {ms:.1f} ms.")
    if reading.hidden:
        typer.echo(f"Hidden pegs: {' '.join(reading.hidden)}")
    if reading.unknown:
        typer.echo(f"Unknown parts or jumper leads at: {' '.join(reading.unknown)}")
