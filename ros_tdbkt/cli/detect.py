"""`tdbkt detect`: read the board in one image."""

import json
import statistics
import time
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ros_tdbkt.errors import InputError


def run(
    image: Annotated[Path, typer.Argument(help="A JPEG, PNG or BMP picture of the base from above.")],
    corners: Annotated[
        tuple[str, str, str, str] | None,
        typer.Option(metavar="X,Y X,Y X,Y X,Y", help="Pixel positions of pegs A1, A10, G10 and G1."),
    ] = None,
    overlay: Annotated[Path | None, typer.Option(metavar="PNG", help="Draw the result on the image.")] = None,
    repeat: Annotated[int, typer.Option(min=1, max=10_000, help="Reads to time; the median is given.")] = 1,
    weights: Annotated[
        Path | None, typer.Option(metavar="ONNX", help="A network from `tdbkt train`.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON document.")] = False,
) -> None:
    """Read the parts on the board in an image."""
    from ros_tdbkt.vision.detector import WEIGHTS, Detector
    from ros_tdbkt.vision.grid import parse_corners
    from ros_tdbkt.vision.images import read_image, write_image
    from ros_tdbkt.vision.overlay import draw_overlay

    picture = read_image(image)
    if corners is None:
        raise InputError(
            f"{image}: give --corners X,Y X,Y X,Y X,Y, the pixel positions of pegs A1, A10, G10 and G1"
        )
    grid = parse_corners(" ".join(corners))
    detector = Detector(grid, weights or WEIGHTS)
    try:
        reading = detector.read(picture)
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
            "parts": msgspec.to_builtins(parts),
            "hand": reading.hand,
            "hidden": reading.hidden,
            "ms": ms,
        }
        typer.echo(json.dumps(found))
        return
    for part in parts:
        typer.echo(f"{part.part}  {' '.join(part.pegs)}")
    typer.echo(f"Parts: {len(parts)}. Hand: {'yes' if reading.hand else 'no'}. Read in {ms:.1f} ms.")
    if reading.hidden:
        typer.echo(f"Hidden pegs: {' '.join(reading.hidden)}")
