"""The stand-in for the arm's controller, at this bench's own loopback address.

Publishes `stand_in/state`. Serves `stand_in/FAULT` for each fault, `stand_in/mend` and `stand_in/restock`.
"""

from collections.abc import Callable
from functools import partial

from std_srvs.srv import Trigger

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.msg import StandInState
from ros_tdbkt.nodes.arm_interface import TICK_SEC, stand_in_address
from ros_tdbkt.nodes.base import NEWEST_FRAME, BenchNode
from ros_tdbkt.sim.stand_in import server
from ros_tdbkt.tutor.config import config_files, load_bench


class StandIn(BenchNode):
    def set_up(self) -> None:
        cell = Cell(load_bench(config_files(self.bench_directory())))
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
            pieces = list(self._stand_in.gripper.pieces)
            self._states.publish(
                StandInState(
                    joints=self._stand_in.controller.joints,
                    parts=[piece.part for piece in pieces],
                    places=[value for piece in pieces for value in piece.place.tolist()],
                )
            )


def _serve(deed: Callable[[], object], _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
    deed()
    response.success, response.message = True, "Done."
    return response
