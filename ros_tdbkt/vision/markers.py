"""Printable markers for the four corner pegs, for a bench where the grid cannot be found by itself."""

import cv2
import numpy as np

from ros_tdbkt.vision.grid import CORNER_PEGS, Corners, as_corners
from ros_tdbkt.vision.images import Array

_CELLS, _CELL_MM = 6, 4
_CUT_LINE = 'fill="none" stroke="#999" stroke-width="0.05"'
_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
# OpenCV 4.7 replaced the ArUco functions.
_OLD_ARUCO = not hasattr(cv2.aruco, "ArucoDetector")


def marker_cells(number: int) -> Array:
    """0 for black and 255 for white, with the black border."""
    return np.asarray(
        getattr(cv2.aruco, "drawMarker" if _OLD_ARUCO else "generateImageMarker")(_DICTIONARY, number, _CELLS)
    )


def marker_sheet() -> str:
    """An SVG page. The size that it prints at does not matter."""
    shapes = [
        '<text x="2" y="2" font-size="0.9">Cut out the cards. Lay each with its centre on its peg.</text>'
    ]
    for number, peg in enumerate(CORNER_PEGS):
        left = 3 + 11 * number
        squares = "".join(f"M{left + x} {6 + y}h1v1h-1z" for y, x in np.argwhere(marker_cells(number) == 0))
        shapes += [
            f'<path d="{squares}"/>',
            f'<rect x="{left - 2}" y="4" width="10" height="10" {_CUT_LINE}/>',
            f'<text x="{left + 3}" y="13.7" font-size="0.8" text-anchor="middle">{peg}</text>',
        ]
    size = f'width="{46 * _CELL_MM}mm" height="{16 * _CELL_MM}mm" viewBox="0 0 46 16"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">{"".join(shapes)}</svg>\n'
    )


def find_markers(image: Array) -> Corners | None:
    """The markers' centres, if each of the four is seen once."""
    if _OLD_ARUCO:
        outlines, numbers, _ = cv2.aruco.detectMarkers(image, _DICTIONARY)  # type: ignore[attr-defined,unused-ignore]
    else:
        outlines, numbers, _ = cv2.aruco.ArucoDetector(_DICTIONARY).detectMarkers(image)
    seen = [] if numbers is None else numbers.ravel().tolist()
    if any(seen.count(number) != 1 for number in range(4)):
        return None
    return as_corners(
        np.array([outlines[seen.index(number)].reshape(4, 2).mean(axis=0) for number in range(4)])
    )
