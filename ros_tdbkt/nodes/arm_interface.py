"""The robot node's arm.

Serves `arm/enable`, `arm/stop`, `arm/restock` and `arm/status`. Subscribes to `session`, and to `board`
for the hand-over spot. Publishes `joint_states`, and latches `arm/state` and `arm_out`.
"""

import math
import time

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger

from ros_tdbkt import msg
from ros_tdbkt.devices.arm.errands import Ending, Errand
from ros_tdbkt.devices.arm.kinematics import JOINT_NAMES
from ros_tdbkt.devices.arm.link import checked_address
from ros_tdbkt.devices.arm.supervisor import Arm
from ros_tdbkt.nodes.base import LATCHED, QUEUED, BenchNode
from ros_tdbkt.nodes.convert import NS, stamp_from_ros
from ros_tdbkt.sim.stand_in.server import address_of
from ros_tdbkt.tutor.config import config_files, load_bench

TICK_SEC = 0.04
LINK_WAIT_SEC, START_WAIT_SEC, RIVAL_SEC = 2.0, 20.0, 2.0


def stand_in_address(node: BenchNode) -> str:
    return address_of(f"{node.context.get_domain_id()}{node.get_namespace()}")


class ArmInterface:
    def __init__(self, node: BenchNode) -> None:
        self._node, self._stops, self._unwanted = node, 0, False
        self._sessions, self._rival_at = list[str](), -math.inf
        self._arm: Arm | None = None
        self.blocked = ""
        self._frame_stamp, self._published = Time(), (msg.ArmState(trouble="?"), False)
        self._states = node.create_publisher(msg.ArmState, "arm/state", LATCHED)
        self._out = node.create_publisher(Bool, "arm_out", LATCHED)
        self._out.publish(Bool(data=False))
        address = node.parameter(
            "arm", "", "The controller's IPv4 address, `simulated`, or empty for no arm."
        )
        self._simulated = self.enabling_itself = address == "simulated"
        if address in ("", "none"):
            self._states.publish(msg.ArmState(trouble="the robot has no arm"))
            return
        bench = load_bench(config_files(node.bench_directory()))
        self._stale_sec = bench.arm.stale_view_sec
        self._arm = Arm(
            stand_in_address(node) if self._simulated else checked_address(address),
            bench,
            np.random.default_rng(node.seed()),
            time.monotonic(),
        )
        self._joints = node.create_publisher(JointState, "joint_states", QUEUED)
        # Only the newest, since a backlog would pass for a fresh view.
        node.create_subscription(msg.Board, "board", self._on_board, QoSProfile(depth=1))
        node.create_subscription(msg.SessionState, "session", self._on_session, LATCHED)
        node.every(TICK_SEC, self._tick)
        services = {
            "enable": self._enable,
            "stop": self._stop,
            "restock": self._restock,
            "status": self._status,
        }
        for name, serve in services.items():
            # A stop must not wait for an enabling to end.
            node.create_service(Trigger, f"arm/{name}", serve, callback_group=ReentrantCallbackGroup())

    def enable_if_simulated(self) -> None:
        """The stand-in's address is always on loopback, so it needs no operator."""
        if self._simulated:
            self._node.spin_until(lambda: self.arm.status is not None, START_WAIT_SEC)
            if not self._stops:
                self.arm.enable()
            self._node.spin_until(lambda: self.arm.mode != "enabling")
            self.enabling_itself = False

    @property
    def arm(self) -> Arm:
        assert self._arm
        return self._arm

    @property
    def trouble(self) -> str:
        return self._arm.trouble if self._arm and not (self._unwanted or self.enabling_itself) else ""

    def fetch(self, part: str) -> Errand:
        return (
            self._arm.fetch(part) if self._arm else Errand(part, Ending.UNAVAILABLE, "the robot has no arm")
        )

    def close(self) -> None:
        if self._arm:
            self._arm.close()

    def _on_session(self, state: msg.SessionState) -> None:
        # Another session's camera could call the spot clear. A restarted tutor never reuses an old id.
        if state.session in self._sessions[:-1]:
            self._rival_at = time.monotonic()
        elif state.session not in self._sessions:
            self._sessions.append(state.session)
        self._unwanted = state.no_arm

    def _on_board(self, board: msg.Board) -> None:
        # The same frame again may come from a frozen camera.
        if not board.spot_clear or board.header.stamp != self._frame_stamp or board.header.stamp == Time():
            self._frame_stamp = board.header.stamp
            # A board that was held up on a network says nothing of the spot now.
            stamp_ns = stamp_from_ros(board.header.stamp)
            late = (
                stamp_ns
                and not self._simulated
                and abs(self._node.now_ns() - stamp_ns) > self._stale_sec * NS
            )
            self.blocked = "the camera's frames are late, or stamped by another clock" if late else ""
            self.arm.see_spot(board.spot_clear and not late, time.monotonic())

    def _tick(self) -> None:
        arm = self.arm
        if time.monotonic() - self._rival_at < RIVAL_SEC:
            arm.disable("two sessions share this namespace; end one")
        if self._unwanted:
            arm.disable("this session has no use for the arm")
        arm.tick(time.monotonic())
        if status := arm.status:
            header = Header(stamp=self._node.get_clock().now().to_msg())
            self._joints.publish(
                JointState(header=header, name=JOINT_NAMES, position=status.joints, velocity=status.speeds)
            )
        state = msg.ArmState(enabled=arm.mode == "enabled", trouble=arm.trouble, stock=arm.tray.stock)
        if (state, arm.at_work) != self._published:
            self._published = state, arm.at_work
            self._states.publish(state)
            self._out.publish(Bool(data=arm.at_work))

    async def _enable(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        arm, deadline = self.arm, time.monotonic() + LINK_WAIT_SEC
        stops = self._stops
        await self._node.until(lambda: arm.status is not None or time.monotonic() > deadline)
        if stops == self._stops:
            arm.enable()
        await self._node.until(lambda: arm.mode != "enabling")
        self._status(request, response).success = arm.mode == "enabled"
        return response

    def _stop(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._stops += 1
        self.arm.disable("the operator stopped it")
        return self._status(request, response)

    def _restock(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.arm.restock()
        return self._status(request, response)

    def _status(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        arm = self.arm
        mode = f"{arm.mode}: {arm.trouble}" if arm.trouble else arm.mode
        response.success = True
        response.message = f"The arm is {mode}. In the tray: {', '.join(arm.tray.stock) or 'nothing'}."
        return response
