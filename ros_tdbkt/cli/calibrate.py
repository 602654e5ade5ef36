from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, Corners
from ros_tdbkt.errors import InputError


def run(
    directory: Annotated[
        Path, Argument(metavar="DIR", help="Your configuration; bench.yaml is written there.")
    ],
    camera: Annotated[str, Option(help="kinect, webcam or a file; by default the one in bench.yaml.")] = "",
    corners: Corners = None,
    spot: Annotated[str, Option(metavar="X,Y", help="The middle of the hand-over spot, in pixels.")] = "",
    markers: Annotated[
        bool, Option("--markers", help="Only write markers.svg, to print and lay on the pegs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find the base and the green strip in the camera's view, and draw what was found."""
    from msgspec.structs import replace

    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.devices.cameras import live_camera, snapshot
    from ros_tdbkt.files import write_file
    from ros_tdbkt.tutor.config import config_files, load_bench, own_files, update_bench
    from ros_tdbkt.vision.calibration import calibrate
    from ros_tdbkt.vision.grid import format_corners, parse_corners, parse_spot, size_of
    from ros_tdbkt.vision.images import write_image
    from ros_tdbkt.vision.markers import marker_sheet

    if markers:
        sheet = directory / "markers.svg"
        write_file(sheet, marker_sheet().encode())
        if as_json:
            print_json({"markers": str(sheet)})
        else:
            print(f"Wrote {sheet}")
        return
    own = own_files(directory) if directory.is_dir() else {}
    bench = load_bench(config_files() | own)
    settings = replace(bench.camera, source=camera or bench.camera.source)
    if not settings.source:
        raise InputError("give --camera: kinect, webcam, or a photo from your camera")
    given = parse_corners(" ".join(corners)) if corners else None
    spot, image = spot or bench.view.spot, snapshot(settings).colour
    try:
        found = calibrate(image, given, parse_spot(spot))
    except InputError as error:
        raise InputError(f"{settings.source}: {error}") from None

    view = {
        "corners": format_corners(found.corners),
        "strip": format_corners(found.strip or []) or bench.view.strip,
        "spot": spot,
        "size": size_of(image),
    }
    # A photo only stands in for the camera.
    source = {"camera": {"source": settings.source}} if live_camera(settings) else {}
    path, picture = update_bench(directory, view=view, **source), directory / "calibration.png"
    write_image(picture, found.overlay)
    if as_json:
        print_json(
            {"corners": found.corners, "from": found.method, "strip": found.strip, "overlay": str(picture)}
        )
        return
    print(f"Corners, from {found.method}: {view['corners']}")
    absent = "none found; keeping the one in bench.yaml" if bench.view.strip else "none found"
    print(f"Green strip: {format_corners(found.strip or []) or absent}")
    print(f"Wrote {path}. Check in {picture} that the dots lie on the pegs.")
