"""How one copy of a part differs from another: its dye, its print and its shine."""

from dataclasses import dataclass

import numpy as np

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Colour, Pen
from ros_tdbkt.vision.render.textures import clouds


@dataclass(frozen=True)
class Finish:
    rng: np.random.Generator
    variety: float = 0
    """0 draws a part as the catalogue shows it; 1 is as wide a spread as real kits and cameras give."""
    glare: float = 0
    """The chance that a surface reflects a lamp or a window."""

    def about(self, value: float, spread: float) -> float:
        return value + self.variety * self.rng.uniform(-spread, spread)

    def sometimes(self, chance: float) -> bool:
        return self.rng.random() < chance * self.variety

    def dye(self, usual: Colour, *others: Colour) -> Array:
        """The usual colour, drifted towards one of the others."""
        colour = np.array(usual, float)
        if others:
            other = np.array(others[self.rng.integers(len(others))])
            colour += (other - colour) * self.rng.random() ** 0.7 * self.variety
        drifted: Array = colour * self.about(1, 0.18) + self.rng.normal(0, 5 * self.variety, 3)
        return drifted.clip(0, 255)

    def shine(self, pen: Pen, outline: Array) -> None:
        if self.rng.random() >= self.glare:
            return
        rng = self.rng
        across, down = np.exp(rng.uniform(0, 2.5, 2))
        broad = clouds(rng, (32, 32), 1, 1)
        if rng.random() < 0.5:
            reflection = np.clip(broad * 0.5 + 0.5, 0, 1) * rng.uniform(0.08, 0.4)
        else:
            patches = clouds(rng, (32, 32), across, down) + 0.7 * broad - rng.uniform(0.6, 1.5)
            reflection = np.clip(patches * rng.uniform(1, 4), 0, 1) * rng.uniform(0.4, 0.95)
        if rng.random() < 0.3:  # A ceiling light's louvres, or a window's bars.
            reflection *= rng.random((32, 1) if rng.random() < 0.5 else (1, 32)) > 0.35
        pen.gloss(outline, reflection.astype(np.float32))
