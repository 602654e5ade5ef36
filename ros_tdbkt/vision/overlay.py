"""Draws a reading on the image that it came from."""

import cv2
import numpy as np

from ros_tdbkt.circuit.board import POLARISED, WIRES, Part
from ros_tdbkt.vision.detector import Reading
from ros_tdbkt.vision.grid import CORNER_PEGS, Corners, peg_pixels
from ros_tdbkt.vision.images import Array

_WHITE, _BLACK, _RED = (255, 255, 255), (0, 0, 0), (40, 40, 255)
_WIRE, _COMPONENT = (255, 230, 60), (60, 240, 255)


def draw_overlay(image: Array, corners: Corners, reading: Reading) -> Array:
    """Pegs as dots, hidden pegs as red crosses, and each part as a named line."""
    picture = image.copy()
    pixels = peg_pixels(corners)
    pitch_px = float(np.linalg.norm(pixels["D5"] - pixels["D6"]))
    stroke = max(1, round(pitch_px / 35))
    for peg, pixel in pixels.items():
        if peg in reading.hidden:
            cv2.drawMarker(picture, _point(pixel), _RED, cv2.MARKER_TILTED_CROSS, round(pitch_px / 4), stroke)
        else:
            cv2.circle(picture, _point(pixel), stroke + 1, _WHITE, -1, cv2.LINE_AA)
    for part in reading.board.parts:
        outline = cv2.convexHull(np.array([_point(pixels[peg]) for peg in part.pegs], np.int32))
        cv2.polylines(picture, [outline], True, _colour(part), stroke, cv2.LINE_AA)
        for peg in part.pegs:
            cv2.circle(picture, _point(pixels[peg]), 5 * stroke, _colour(part), stroke, cv2.LINE_AA)
    for part in reading.board.parts:
        points = np.array([pixels[peg] for peg in part.pegs])
        _label(picture, part.part, points.mean(axis=0), pitch_px, _colour(part))
        if part.part in POLARISED and len(points) == 2:
            _label(picture, "+", 0.82 * points[0] + 0.18 * points[1], pitch_px, _COMPONENT)
    for peg in reading.unknown:
        _label(picture, "unknown", pixels[peg], pitch_px, _RED)
    for peg in CORNER_PEGS:
        _label(picture, peg, pixels[peg] - (0, pitch_px / 4), pitch_px, _WHITE)
    if reading.hand:
        _label(picture, "hand", pixels["A5"] + (pitch_px / 2, -pitch_px / 4), pitch_px, _RED)
    return picture


def draw_zones(picture: Array, zones: dict[str, Array], pitch_px: float) -> None:
    """Named outlines, such as the strip and the hand-over spot."""
    for name, outline in zones.items():
        cv2.polylines(picture, [np.rint(outline).astype(np.int32)], True, _WHITE, 2, cv2.LINE_AA)
        _label(picture, name, outline.mean(axis=0), pitch_px, _WHITE)


def _colour(part: Part) -> tuple[int, int, int]:
    return _WIRE if part.part in WIRES else _COMPONENT


def _label(picture: Array, text: str, centre: Array, pitch_px: float, colour: tuple[int, int, int]) -> None:
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, max(0.3, pitch_px / 160)
    half = np.array(cv2.getTextSize(text, font, scale, 1)[0]) / 2
    cv2.rectangle(picture, _point(centre - half - 3), _point(centre + half + 3), _BLACK, -1)
    cv2.putText(picture, text, _point(centre + half * (-1, 1)), font, scale, colour, 1, cv2.LINE_AA)


def _point(pixel: Array) -> tuple[int, int]:
    return round(pixel[0]), round(pixel[1])
