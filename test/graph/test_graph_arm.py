"""The lab's launch file with an arm, whose controller is a stand-in that the test can break."""

from contextlib import closing

import numpy as np
import pytest
from arm_bench import BENCH, CELL, assert_stopped_for_good, recording_stand_in, top_speed
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from ros_tdbkt.action import HandOver, Speak
from runs import listen
from sensor_msgs.msg import JointState
from spot_camera import SpotCamera
from std_srvs.srv import Trigger

from ros_tdbkt import msg
from ros_tdbkt.devices.arm.errands import Ending
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.nodes.arm_interface import stand_in_address
from ros_tdbkt.nodes.base import LATCHED, QUEUED
from ros_tdbkt.sim.stand_in.server import StandIn
from ros_tdbkt.tutor.config import SIMULATED_BENCH
from ros_tdbkt.vision.images import write_image


class Lab:
    def __init__(self, start, probe, namespace, stand_in, camera):
        self.probe, self.stand_in, self.camera = probe, stand_in, camera
        arguments = f"robot_ip:={stand_in.address}", f"config:={SIMULATED_BENCH}", f"namespace:={namespace}"
        self.run = start("launch", "lab", "audio:=false", *arguments)
        self.states, self.joints = (
            listen(probe, msg.ArmState, "arm/state", LATCHED),
            listen(probe, JointState, "joint_states", QUEUED),
        )
        self._hand_over, self._speak = (
            ActionClient(probe, HandOver, "hand_over"),
            ActionClient(probe, Speak, "speak"),
        )
        self.carries_on()
        self.hears_joints()

    def hears_joints(self):
        self.joints.clear()
        self.until(lambda: len(self.joints) > 5)

    def until(self, condition):
        self.run.until(condition, self.probe.spin)

    def answer(self, future):
        self.until(future.done)
        return future.result()

    def call(self, name):
        client = self.probe.create_client(Trigger, f"arm/{name}")
        self.until(client.service_is_ready)
        answer = self.answer(client.call_async(Trigger.Request()))
        self.probe.destroy_client(client)
        return answer

    def enable(self):
        answer = self.call("enable")
        assert answer.success, answer.message

    def ask_for(self, part):
        self.until(self._hand_over.server_is_ready)
        return self.answer(self._hand_over.send_goal_async(HandOver.Goal(part=part)))

    def outcome(self, goal):
        return self.answer(goal.get_result_async()).result.outcome

    def carrying(self, part):
        """A goal whose part is on its way across to the spot, at real speed."""
        self.stand_in.pace, gripper = 8, self.stand_in.gripper
        self.until(lambda: not gripper.held)
        goal = self.ask_for(part)
        self.until(lambda: gripper.held)
        self.stand_in.pace = 1
        self.until(lambda: self.stand_in.controller.speeds[0] < -0.2)
        return goal

    def carries_on(self):
        """The tutor takes two more steps, and the robot speaks."""
        steps = len(self.run.events(Beliefs))
        self.until(lambda: len(self.run.events(Beliefs)) > steps + 1 and self._speak.server_is_ready())
        said = self._speak.send_goal_async(Speak.Goal(utterance=msg.Utterance(text="Still here.")))
        assert self.outcome(self.answer(said)) == Speak.Result.SPOKEN

    def mended(self):
        self.stand_in.mend()
        self.hears_joints()


@pytest.fixture
def lab(start, probe, namespace):
    with closing(SpotCamera(namespace)) as camera, closing(recording_stand_in()) as stand_in:
        yield Lab(start, probe, namespace, stand_in, camera)


def test_the_library_and_the_action_name_the_same_endings():
    assert all(getattr(HandOver.Result, ending.name) == ending for ending in Ending)


def test_an_operator_enables_the_arm_and_it_waits_for_a_hand(lab, tdbkt, namespace):
    record = lab.stand_in.controller.record
    assert lab.outcome(lab.ask_for("D1")) == HandOver.Result.UNAVAILABLE
    assert "no operator has enabled it" in tdbkt("arm", "status", "--namespace", namespace).stdout
    assert (record.moves, lab.joints[-1].name[0]) == ([], "shoulder_pan_joint")
    assert list(lab.joints[-1].position) == pytest.approx(CELL.home)
    assert "The arm is enabled" in tdbkt("arm", "enable", "--namespace", namespace).stdout

    goal = lab.carrying("D1")
    lab.camera.hand_at_spot.value, hand_time = True, lab.stand_in.controller.time
    lab.carries_on()
    assert_stopped_for_good(lab.stand_in, hand_time, within_sec=0.8)
    lab.camera.hand_at_spot.value, lab.stand_in.pace = False, 4
    assert lab.outcome(goal) == HandOver.Result.GIVEN
    lab.until(lambda: "D1" not in lab.states[-1].stock)
    assert lab.outcome(lab.ask_for("D1")) == HandOver.Result.OUT_OF_STOCK
    assert "D1" in lab.call("restock").message

    goal = lab.carrying("R1")
    goal.cancel_goal_async()
    assert lab.outcome(goal) == HandOver.Result.CANCELLED
    goal = lab.carrying("S1")
    assert "the operator stopped it" in lab.call("stop").message
    assert lab.outcome(goal) == HandOver.Result.STOPPED
    assert top_speed(record) <= 0.25


def test_the_session_goes_on_through_every_fault(lab):
    stand_in, controller = lab.stand_in, lab.stand_in.controller
    while_moving = (
        "link_down",
        "silent_port",
        "frozen_stream",
        "protective_stop",
        "emergency_stop",
        "nan_pose",
    )
    for fault in (*while_moving, "local_control", "killed driver"):
        lab.enable()
        goal = lab.carrying("D1")
        if fault == "killed driver":
            driver = next(p for p in lab.run.node("robot").children() if stand_in.address in p.cmdline())
            fault_time = controller.time
            driver.kill()
        else:
            fault_time = stand_in.inject(fault)
        assert lab.outcome(goal) == HandOver.Result.STOPPED, fault
        lab.carries_on()
        lab.mended()
        assert_stopped_for_good(stand_in, fault_time, within_sec=0.8)
        assert not lab.states[-1].enabled
        if fault == "emergency_stop":  # The part is dropped when the gripper activates.
            stand_in.restock()
            lab.call("restock")

    for fault, remedy in (("local_control", "Remote Control"), ("registers_in_use", "EtherNet/IP")):
        stand_in.inject(fault)
        answer = lab.call("enable")
        assert (answer.success, remedy in answer.message) == (False, True)
        lab.carries_on()
        lab.mended()
    assert_stopped_for_good(stand_in, fault_time, within_sec=0.8)

    lab.enable()
    stand_in.pace = 8
    lab.until(lambda: np.allclose(controller.joints, CELL.home, atol=1e-4))
    fault_time = stand_in.inject("link_down")
    lab.carries_on()
    lab.mended()
    assert_stopped_for_good(stand_in, fault_time, within_sec=0.1)
    assert not lab.states[-1].enabled


def test_a_killed_robot_node_leaves_the_arm_stopped_and_comes_back_disabled(lab):
    lab.enable()
    lab.carrying("D1")
    robot, fault_time = lab.run.node("robot"), lab.stand_in.controller.time
    robot.kill()
    lab.until(lambda: not lab.states[-1].enabled)
    lab.mended()
    assert_stopped_for_good(lab.stand_in, fault_time, within_sec=0.8)


def test_a_second_session_in_the_namespace_disables_the_arm(lab, start, namespace):
    lab.enable()
    start("launch", "play", "audio:=false", "out:=other", f"namespace:={namespace}")
    lab.until(lambda: any("two sessions" in state.trouble for state in lab.states))
    lab.until(lambda: lab.stand_in.controller.outputs()["runtime_state"] == 1)


def test_a_view_that_arrives_late_does_not_clear_the_spot(lab):
    reports = listen(lab.probe, DiagnosticArray, "/diagnostics", QUEUED)
    lab.enable()
    goal = lab.carrying("D1")
    lab.camera.lag_sec.value, late_from = BENCH.arm.stale_view_sec + 1, lab.stand_in.controller.time
    lab.until(lambda: any("frames are late" in report.status[0].message for report in reports))
    lab.carries_on()
    assert_stopped_for_good(lab.stand_in, late_from, within_sec=0.8)
    lab.camera.lag_sec.value, lab.stand_in.pace = 0, 4
    assert lab.outcome(goal) == HandOver.Result.GIVEN


def test_a_simulated_arm_enables_itself_last_and_a_hand_over_waits_for_it(start, probe, namespace, tmp_path):
    (tmp_path / "robot.xml").write_text(f"""<launch>
        <node pkg="ros_tdbkt" exec="robot" namespace="{namespace}">
        <param name="arm" value="simulated" type="str"/>
        <param name="bench" value="{SIMULATED_BENCH}" type="str"/>
        </node></launch>""")
    run, client = start("launch", "robot.xml"), ActionClient(probe, HandOver, "hand_over")
    run.until(client.server_is_ready, probe.spin)
    run.until((sent := client.send_goal_async(HandOver.Goal(part="W2"))).done, probe.spin)
    with closing(StandIn(stand_in_address(probe), CELL)):
        run.until((ended := sent.result().get_result_async()).done, probe.spin)
    assert ended.result().result.detail == "the tray has no W2"  # Which only an enabled arm says.
    assert "no operator" not in run.output.read_text()


def test_a_photo_on_another_machine_ends_when_an_arm_is_enabled(start, probe, namespace, tmp_path):
    write_image(tmp_path / "still.png", np.zeros((72, 128, 3), np.uint8))
    probe.create_publisher(msg.ArmState, "arm/state", LATCHED).publish(msg.ArmState(enabled=True))
    run = start("launch", "camera", "camera:=still.png", f"namespace:={namespace}")
    assert "use a live camera" in run.finish(status=2)


def test_a_photo_is_no_camera_for_a_real_arm(start, namespace, tmp_path):
    stand_in = recording_stand_in()
    write_image(tmp_path / "still.png", np.zeros((72, 128, 3), np.uint8))
    run = start(
        "launch", "lab", "camera:=still.png", f"robot_ip:={stand_in.address}", f"namespace:={namespace}"
    )
    assert "use a live camera" in run.finish(status=2)
    stand_in.close()
