"""What stands around the arm, as it was taught, and how the camera sees the arm."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ros_tdbkt.devices.arm.kinematics import Body, shifted
from ros_tdbkt.devices.bench import Bench
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.grid import GRID_CORNERS, PITCH_M, parse_corners, parse_spot, pitch_px
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import blind_directions

LIFT_M = 0.1
BASE_MARGIN_M, BASE_HEIGHT_M = 0.03, 0.25  # The learner's hands are in this box over the base.
ZONE_RADIUS_M, ZONE_HEIGHT_M = 0.15, 0.35
SLACK_M = 0.02  # For the gaps between spheres and between samples, and for braking.
_OUTLINE_SLACK_M = 0.025
_PEG_ERROR_M, _SPOT_ERROR_M = 0.015, 0.04


@dataclass(frozen=True, eq=False)
class Slot:
    part: str
    joints: Array


class Cell:
    """In metres and radians. Raises InputError if the bench has not been taught."""

    def __init__(self, bench: Bench) -> None:
        poses, self.settings = bench.poses, bench.arm
        if not (poses.pegs and poses.lens and poses.edge and poses.spot and poses.home and poses.slots):
            raise InputError("the arm's poses have not all been taught; run `tdbkt teach`")
        if not (bench.view.corners and bench.view.size and (watched := parse_spot(bench.view.spot))):
            raise InputError("the camera does not watch the hand-over spot; run `tdbkt calibrate --spot X,Y`")
        self.body = Body(bench.arm.tool_length_mm / 1000)
        self.home, self.spot = np.radians(poses.home), np.radians(poses.spot)
        self.slots = [Slot(part, np.radians(each)) for part, slots in poses.slots.items() for each in slots]
        self.pegs, self.lens, self.edge = (np.divide(mm, 1000) for mm in (poses.pegs, poses.lens, poses.edge))
        self.workspace = np.divide(poses.workspace, 1000) if poses.workspace else None
        self.table_z = float(self.pegs[:, 2].mean())
        self.spot_at, self.slots_at = self.body.tip(self.spot), self.body.tip([s.joints for s in self.slots])
        self._travel_z = max(self.spot_at[2], self.slots_at[:, 2].max()) + LIFT_M
        if fault := pegs_fault(self.pegs) or edge_fault(self.edge):
            raise InputError(f"{fault}; teach them again")
        if self.lens[2] < self._travel_z + ZONE_HEIGHT_M:
            raise InputError(
                "the camera is too low for the arm to pass under it; raise it, and teach `lens` again"
            )
        corners = parse_corners(bench.view.corners)
        self._to_pixels = cv2.getPerspectiveTransform(
            self.pegs[:, :2].astype(np.float32), np.array(corners, np.float32)
        )
        self._px_per_m = pitch_px(corners) / PITCH_M
        apart = np.linalg.norm(self._pixels(self.spot_at[None, :2])[0] - watched) / self._px_per_m
        if not apart < _SPOT_ERROR_M:
            raise InputError(
                f"the arm's hand-over spot is {1000 * apart:.0f} mm from the one that the camera watches; "
                "calibrate again, then teach `pegs` (A1 as in calibration.png) and `spot` again"
            )
        here, nearer = self._pixels(
            np.array([self.spot_at, self.spot_at + 0.01 * self.towards_learner])[:, :2]
        )
        for pose in (self.spot, self.above(self.spot)):
            if not np.isfinite(pose).all():
                continue  # The check of the routes says so.
            blind, _ = blind_directions(
                watched, pitch_px(corners), np.array(bench.view.pixels), self.outline(pose)
            )
            if (blind @ (nearer - here) > 0).any():
                raise InputError(
                    "at the spot, a hand could reach under the arm unseen; "
                    "move the spot nearer the middle of the picture, or raise the camera"
                )

    @property
    def towards_learner(self) -> Array:
        along = self.edge[1] - self.edge[0]
        across = np.array([-along[1], along[0], 0]) / np.hypot(*along[:2])
        return np.asarray(across * np.sign(across @ self.edge[0]))

    def above(self, joints: Array) -> Array:
        """Straight up, to the height at which parts are carried."""
        return shifted(joints, (0, 0, max(0, self._travel_z - self.body.tip(joints)[2])))

    def near_learner(self, centres: Array) -> bool:
        beyond_edge = (centres - self.edge[0]) @ self.towards_learner
        return bool((beyond_edge + self.body.radii + SLACK_M > 0).any())

    def over_base(self, centres: Array) -> bool:
        low = centres[..., 2] - self.body.radii < self.table_z + BASE_HEIGHT_M
        return bool((low & (self._from_base(centres[..., :2]) < self.body.radii + SLACK_M)).any())

    def in_zone(self, centres: Array) -> bool:
        """Whether the arm comes where a hand that reaches for the spot would be."""
        low = centres[..., 2] - self.body.radii < self.spot_at[2] + ZONE_HEIGHT_M
        apart = np.linalg.norm(centres[..., :2] - self.spot_at[:2], axis=-1)
        return bool((low & (apart < ZONE_RADIUS_M + self.body.radii)).any())

    def blocks_camera(self, centres: Array) -> bool:
        places, radii = self._cast_on_table(centres)
        from_spot = np.linalg.norm(places - self.spot_at[:2], axis=-1) - ZONE_RADIUS_M / 2
        return bool((np.minimum(self._from_base(places), from_spot) < radii).any())

    def outline(self, joints: ArrayLike) -> Array:
        """Discs (x, y, radius) in the camera's pixels that cover the arm in these poses."""
        places, radii = self._cast_on_table(self.body.centres(joints))
        return np.column_stack([self._pixels(places.reshape(-1, 2)), radii.ravel() * self._px_per_m])

    def _cast_on_table(self, centres: Array) -> tuple[Array, Array]:
        """The shadow of each sphere, with a lamp at the lens."""
        height = self.lens[2] - self.table_z
        zoom = height / np.maximum(self.lens[2] - centres[..., 2], 0.1 * height)
        places = self.lens[:2] + (centres[..., :2] - self.lens[:2]) * zoom[..., None]
        return places, (self.body.radii + _OUTLINE_SLACK_M) * zoom

    def _pixels(self, places: Array) -> Array:
        return np.asarray(cv2.perspectiveTransform(places[None], self._to_pixels)[0])

    def _from_base(self, places: Array) -> Array:
        sides = self.pegs[[1, 3], :2] - self.pegs[0, :2]
        lengths = np.linalg.norm(sides, axis=1)
        from_middle = np.abs((places - self.pegs[:, :2].mean(axis=0)) @ (sides.T / lengths))
        return np.asarray(np.linalg.norm((from_middle - lengths / 2 - BASE_MARGIN_M).clip(0), axis=-1))


def pegs_fault(pegs: Array) -> str:
    true_shape = np.linalg.norm(GRID_CORNERS[:, None] - GRID_CORNERS, axis=2) * PITCH_M
    error = max(np.abs(np.linalg.norm(pegs[:, None] - pegs, axis=2) - true_shape).max(), np.ptp(pegs[:, 2]))
    if error < _PEG_ERROR_M:
        return ""
    return f"the pegs are {1000 * error:.0f} mm off a level base; check their order, and arm.tool_length_mm"


def edge_fault(edge: Array) -> str:
    return "" if np.linalg.norm((edge[1] - edge[0])[:2]) > 0.1 else "the edge's ends are under 100 mm apart"
