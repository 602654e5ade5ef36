"""The stand-in for the arm's controller, at this bench's own loopback address.

Publishes `stand_in/state`. Serves `stand_in/FAULT` for each fault, `stand_in/mend` and `stand_in/restock`.
"""

import math
from collections.abc import Callable
from functools import partial

from std_srvs.srv import Trigger

from ros_tdbkt.devices.arm.cell import ZONE_RADIUS_M, Cell
from ros_tdbkt.msg import StandInState
from ros_tdbkt.nodes.arm_interface import TICK_SEC, stand_in_address
from ros_tdbkt.nodes.base import NEWEST_FRAME, BenchNode
from ros_tdbkt.sim.stand_in import server
from ros_tdbkt.tutor.config import config_files, load_bench


class StandIn(BenchNode):
    def set_up(self) -> None:
        self._cell = cell = Cell(load_bench(config_files(self.bench_directory())))
        self._stand_in = stand_in = server.StandIn(stand_in_address(self), cell)
        self._states = self.create_publisher(StandInState, "stand_in/state", NEWEST_FRAME)
        self.every(TICK_SEC, self._publish)
        deeds: dict[str, Callable[[], object]] = {
            fault: partial(stand_in.inject, fault) for fault in server.FAULTS
        }
        for name, deed in (deeds | {"mend": stand_in.mend, "restock": stand_in.restock}).items():
            self.create_service(Trigger, f"stand_in/{name}", partial(_serve, deed))

    def close(self) -> None:
        self._stand_in.close()
        super().close()

    def _publish(self) -> None:
        if self._states.get_subscription_count():
            # The learner takes what lies on the spot, once the arm has left.
            cell, joints = self._cell, self._stand_in.controller.joints
            taken_within = 0 if cell.in_zone(cell.body.centres(joints)) else ZONE_RADIUS_M
            pieces = [
                p for p in self._stand_in.gripper.pieces if math.dist(p.place, cell.spot_at) >= taken_within
            ]
            self._states.publish(
                StandInState(
                    joints=joints,
                    parts=[piece.part for piece in pieces],
                    places=[value for piece in pieces for value in piece.place.tolist()],
                )
            )


def _serve(deed: Callable[[], object], _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
    deed()
    response.success, response.message = True, "Done."
    return response
