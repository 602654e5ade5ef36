"""A stroke font. OpenCV's own cannot be turned, and differs between its versions."""

import numpy as np

from ros_tdbkt.vision.images import Array

# Strokes are separated by spaces. Each pair of digits is a point, x from 0 to 4 and y from 0 to 6.
_GLYPHS = {
    "0": "103041453616050110",
    "1": "112026 1636",
    "2": "01103041420646",
    "3": "01103041423323 334445361605",
    "4": "36300444",
    "5": "400002324345361605",
    "6": "30100105163645443303",
    "A": "062046 1434",
    "B": "06003041423303 3344453606",
    "C": "4130100105163645",
    "D": "00304145360600",
    "E": "40000646 0333",
    "F": "400006 0333",
    "G": "41301001051636454323",
    "H": "0006 4046 0343",
    "I": "2026 1030 1636",
    "L": "000646",
    "M": "0600244046",
    "N": "06004640",
    "O": "103041453616050110",
    "P": "06003041423303",
    "R": "06003041423303 2346",
    "S": "413010010213334445361605",
    "T": "0040 2026",
    "U": "000516364540",
    "V": "002640",
    "W": "0016223640",
    "+": "0343 2125",
    "-": "0343",
    " ": "",
}
ALPHABET = "".join(_GLYPHS)
_ADVANCE = 5.6
_POINTS = {
    letter: [np.array(list(stroke), float).reshape(-1, 2) for stroke in glyph.split()]
    for letter, glyph in _GLYPHS.items()
}


def strokes(text: str) -> list[Array]:
    """Polylines that spell the text, one unit tall and centred on the origin."""
    middle = (len(text) - 1) / 2
    return [
        (stroke + np.array([(index - middle) * _ADVANCE - 2, -3])) / 6
        for index, letter in enumerate(text)
        for stroke in _POINTS[letter]
    ]
