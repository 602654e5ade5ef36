"""Keeps the corners on a base that gets bumped."""

import math

from ros_tdbkt.vision.grid import Corners, pitches_apart
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.locator import Locator

_MOVED_PITCHES = 0.15  # The detector is trained to forgive about this much.
_AGREES_PITCHES = 0.25  # Given corners and found ones each have their own error.
_FIRST_WAIT_SEC, _LONGEST_WAIT_SEC = 1.0, 8.0  # A search costs several frames.


class Alignment:
    def __init__(self, corners: Corners | None) -> None:
        self.corners = corners
        self._locator = Locator()
        self._found_at: Corners | None = None
        self._edges_known = False
        self._searched_at, self._wait_sec = -math.inf, _FIRST_WAIT_SEC

    @property
    def can_follow(self) -> bool:
        return self._found_at is not None

    def holds(self, image: Array, time_sec: float) -> bool:
        """Follows the base, and says whether `corners` can be trusted for this image."""
        found = self._locator.near(image, self.corners) if self.corners else None
        # With its edges covered, a base that has moved by a whole pitch looks as if it had not.
        if found and self._in_place(found.corners) and (found.sure or not self._edges_known):
            self._found_at, self._wait_sec = self._found_at or found.corners, _FIRST_WAIT_SEC
            self._edges_known |= found.sure
            return True
        found = self._locator.confirmed(image, found)
        if not (found and found.sure) and abs(time_sec - self._searched_at) >= self._wait_sec:
            self._searched_at, self._wait_sec = time_sec, min(1.5 * self._wait_sec, _LONGEST_WAIT_SEC)
            found = self._locator.search(image, self.corners)
        if found and found.sure:
            if not self._in_place(found.corners):
                self.corners = found.corners
            self._found_at, self._edges_known = found.corners, True
            return True
        # On a bench where the grid has never been found, the user's corners are all there is to go on.
        return self.corners is not None and not self.can_follow

    def _in_place(self, found: Corners) -> bool:
        before, slack = (
            (self._found_at, _MOVED_PITCHES) if self._found_at else (self.corners, _AGREES_PITCHES)
        )
        return before is not None and pitches_apart(before, found) < slack
