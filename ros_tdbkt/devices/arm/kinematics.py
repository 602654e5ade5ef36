"""The UR5e's geometry, in metres and radians in its base frame. `joints` may be a stack of poses."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ros_tdbkt.vision.images import Array

JOINT_NAMES = tuple(
    f"{name}_joint" for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
)
# Denavit-Hartenberg parameters, from Universal Robots.
D = np.array([0.1625, 0, 0, 0.1333, 0.0997, 0.0996])
A = np.array([0, -0.425, -0.3922, 0, 0, 0])
ALPHA = np.radians([90, 0, 0, 90, -90, 0])

# The bones: frame, one end and the other in that frame, radius. The upper arm lies beside its DH line.
BONES = (
    (1, (0, 0, 0), (0, 0, 0.138), 0.07),
    (2, (-A[1], 0, 0.138), (0, 0, 0.138), 0.06),
    (2, (0, 0, 0.138), (0, 0, 0.007), 0.06),
    (3, (-A[2], 0, 0.007), (0, 0, 0.007), 0.05),
    (3, (0, 0, 0.007), (0, 0, D[3]), 0.045),
    (4, (0, 0, 0), (0, 0, D[4]), 0.045),
    (5, (0, 0, 0), (0, 0, D[5]), 0.045),
)
TOOL_RADIUS = 0.06
_SPHERE_SPACING = 0.04
_NUDGE, _SOLVED = 1e-6, 1e-5


def frames(joints: ArrayLike) -> Array:
    """The base's frame and then each joint's, as 4 by 4 matrices. The last is the flange."""
    cos, sin = np.cos(joints), np.sin(joints)
    links = np.zeros((*cos.shape, 4, 4))
    links[..., 0, :] = np.stack([cos, -sin * np.cos(ALPHA), sin * np.sin(ALPHA), A * cos], axis=-1)
    links[..., 1, :] = np.stack([sin, cos * np.cos(ALPHA), -cos * np.sin(ALPHA), A * sin], axis=-1)
    links[..., 2, 1:] = np.stack([np.sin(ALPHA), np.cos(ALPHA), D], axis=-1)
    links[..., 3, 3] = 1
    chain = [np.broadcast_to(np.eye(4), (*cos.shape[:-1], 4, 4))]
    for joint in range(6):
        chain.append(chain[-1] @ links[..., joint, :, :])
    return np.stack(chain, axis=-3)


class Body:
    """The arm and its tool as a chain of spheres, which ends at the fingertips."""

    def __init__(self, tool_length: float) -> None:
        spheres = [
            (frame, (*centre, 1), radius)
            for frame, start, end, radius in (*BONES, (6, (0, 0, 0), (0, 0, tool_length), TOOL_RADIUS))
            for centre in np.linspace(
                start, end, 2 + int(np.ptp([start, end], axis=0).max() / _SPHERE_SPACING)
            )
        ]
        self._frames, self._centres, self.radii = map(np.array, zip(*spheres, strict=True))
        self.is_tool: Array = self._frames == 6

    def centres(self, joints: ArrayLike) -> Array:
        return np.asarray((frames(joints)[..., self._frames, :3, :] @ self._centres[..., None])[..., 0])

    def tip(self, joints: ArrayLike) -> Array:
        return self.centres(joints)[..., -1, :]


def shifted(joints: Array, by: ArrayLike) -> Array:
    """The nearest pose with the tool moved and not turned, or NaNs if that is out of reach."""
    wanted = frames(joints)[-1, :3]
    wanted[:, 3] += by
    return _nearest(joints, lambda poses: (frames(poses)[:, -1, :3] - wanted).reshape(len(poses), -1))


def aimed(joints: Array, at: Array, shift: ArrayLike = (0, 0, 0), share: float = 1) -> Array:
    """The nearest pose with the wrist moved by `shift` and the tool turned some way towards a place."""
    chain = frames(joints)
    wrist = chain[5, :3, 3] + shift
    direction = share * (at - wrist) / np.linalg.norm(at - wrist) + (1 - share) * chain[6, :3, 2]
    direction /= np.linalg.norm(direction)

    def miss(poses: Array) -> Array:
        chain = frames(poses)
        return np.hstack([chain[:, 5, :3, 3] - wrist, 0.2 * (chain[:, 6, :3, 2] - direction)])

    return _nearest(joints, miss)


def _nearest(joints: Array, miss: Callable[[Array], Array]) -> Array:
    """Gauss-Newton in short steps, which keeps the elbow and the wrist on the side where they are."""
    for _ in range(40):
        here, *nudged = miss(joints + np.vstack([np.zeros(6), _NUDGE * np.eye(6)]))
        if not np.abs(here).max() > _SOLVED:
            return joints
        step = np.linalg.lstsq((np.array(nudged) - here).T / _NUDGE, -here, rcond=1e-4)[0]
        joints = joints + step * min(1, 0.2 / (np.abs(step).max() + _NUDGE))
    return np.full(6, np.nan)
