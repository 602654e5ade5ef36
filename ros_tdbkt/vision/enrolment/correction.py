"""Fits the detector to photos of layouts that it asked for.

The network stays as it is. A linear correction from its last features to its scores is fitted to the
photos, and to some renders so that it forgets nothing. That takes seconds, and needs no PyTorch.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from ros_tdbkt.circuit.board import COLUMNS, ROWS, Board
from ros_tdbkt.vision.detector import load_detector
from ros_tdbkt.vision.encoding import FEATURES, HEAD_SIZES, HEAD_STARTS, SCORES
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.optics import develop, nudge
from ros_tdbkt.vision.render.scenes import Scene, random_scene
from ros_tdbkt.vision.training.examples import UNSURE, labels, upside_down

_COPIES, _RENDERS = 16, 120
_RENDER_WEIGHT = 0.3
_STIFFNESS = 3.0


def fit_correction(views: Sequence[Array], boards: Sequence[Board], rng: np.random.Generator) -> Array:
    """Scores by features. `views` are rectified."""
    bare = np.zeros((ROWS, COLUMNS))
    photos = [
        Scene(view, list(board.parts), bare, bare, bare > 0)
        for view, board in zip(views, boards, strict=True)
    ]
    scenes = [_varied(photo, copy, rng) for photo in photos for copy in range(_COPIES)]
    weights = np.repeat([1, _RENDER_WEIGHT], [len(scenes) * bare.size, _RENDERS * bare.size]).astype(
        np.float32
    )
    scenes += [random_scene(rng) for _ in range(_RENDERS)]
    network = load_detector()
    outputs = np.hstack(
        [network.run(scene.view)[:, 1:-1, 1:-1].reshape(SCORES + FEATURES, -1) for scene in scenes]
    )
    scores, features = np.split(outputs, [SCORES])
    choices = np.hstack([labels(scene).reshape(len(HEAD_SIZES), -1) for scene in scenes])
    counted = np.repeat((choices != UNSURE) * weights, HEAD_SIZES, axis=0)
    right = np.repeat(choices + HEAD_STARTS[:, None], HEAD_SIZES, axis=0) == np.arange(SCORES)[:, None]

    def loss(flat: Array) -> tuple[float, Array]:
        adapted = scores + flat.reshape(SCORES, FEATURES).astype(np.float32) @ features
        adapted -= np.repeat(np.maximum.reduceat(adapted, HEAD_STARTS), HEAD_SIZES, axis=0)
        adapted -= np.repeat(np.log(np.add.reduceat(np.exp(adapted), HEAD_STARTS)), HEAD_SIZES, axis=0)
        slope = ((np.exp(adapted) - right) * counted) @ features.T
        misfit = -(adapted * counted)[right].sum(dtype=float)
        return misfit + _STIFFNESS * flat @ flat, slope.ravel() + 2 * _STIFFNESS * flat

    best = minimize(loss, np.zeros(SCORES * FEATURES), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    return np.asarray(best.x.reshape(SCORES, FEATURES), np.float32)


def _varied(scene: Scene, copy: int, rng: np.random.Generator) -> Scene:
    """Half the copies keep the lab's own light."""
    view = nudge(scene.view, rng)
    varied = replace(scene, view=develop(view, rng) if copy % 4 < 2 else view)
    return upside_down(varied) if copy % 2 else varied
