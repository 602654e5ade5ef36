"""Whole sessions, with each node a process on the real ROS graph."""

import os
import signal
import time
from array import array

import cv2
import numpy as np
import psutil
import pytest
from boards import LED_BARE, LED_REVERSED, board
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from runs import listen, of
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Bool, Empty, Header

from ros_tdbkt import msg
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import (
    BoardSeen,
    End,
    Fault,
    Finish,
    Help,
    Outcome,
    Resumed,
    TaskEnded,
    TaskGiven,
    Withdrawn,
)
from ros_tdbkt.files import SHARE
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, QUEUED, RECENT
from ros_tdbkt.nodes.convert import board_to_ros
from ros_tdbkt.nodes.images import image_to_ros
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.vision.camera import VirtualCamera

HAND_OVER_SEED = 8
PHOTO_CORNERS = "corners:=55,50 1090,55 1086,745 52,743"
FAST = ("audio:=false", "speed:=1000", "detect:=false")


def decisions(events):
    """A session, less what depends on how fast the robot's devices are."""
    return [event for event in events if not isinstance(event, Outcome | Withdrawn | Fault)]


def traced_again(events, config):
    estimator = Estimator(config.skills, config.tutor.tracing)
    return [estimator.update(step).beliefs for step in of(Observations, events)]


def test_the_demo_tutors_through_camera_images(start, config):
    run = start("demo", "--headless", "--seed", 1, "--tasks", 3, "--speed", 1000)
    account, events = run.finish(), run.events()
    assert isinstance(events[-1], End)
    assert [ended.solved for ended in of(TaskEnded, events)] == [True] * 3
    assert any(seen.hand for seen in of(BoardSeen, events))
    assert {"question", "praise"} <= {help.kind for help in of(Help, events)}
    assert all(help.text in account and help.reason in account for help in of(Help, events))
    assert {
        (outcome.outcome, outcome.detail) for outcome in of(Outcome, events) if outcome.action == "speak"
    } <= {
        ("done", ""),
        ("cancelled", ""),
    }
    assert [step.beliefs for step in of(Beliefs, events)] == traced_again(events, config)


def test_the_graph_gives_the_same_session_as_the_library(start, config, namespace):
    config = config.changed("flow", tasks=3)
    expected = list(simulate(config, seeded_learner(config, HAND_OVER_SEED), HAND_OVER_SEED))
    run = start("launch", "sim", *FAST, f"seed:={HAND_OVER_SEED}", "tasks:=3", f"namespace:={namespace}")
    run.finish()
    assert decisions(run.events()) == decisions(expected)
    assert ("hand_over", "done") in {(outcome.action, outcome.outcome) for outcome in run.events(Outcome)}


def test_captions_that_come_late_leave_the_session_the_same(start, probe, config, namespace, tmp_path):
    sim = (SHARE / "launch" / "sim.launch.xml").read_text().replace("$(dirname)", str(SHARE / "launch"))
    (tmp_path / "late.launch.xml").write_text(
        sim.replace("<remap", '<remap from="captions" to="late"/><remap')
    )
    late = probe.create_publisher(msg.Utterance, "late", RECENT)

    def pass_on(said):
        time.sleep(0.5)  # As a subscription does that discovery has yet to connect.
        late.publish(said)

    probe.create_subscription(msg.Utterance, "captions", pass_on, RECENT)
    run = start("launch", "late.launch.xml", *FAST, "seed:=8", "tasks:=1", f"namespace:={namespace}")
    run.until(lambda: run.process.poll() is not None, probe.spin)
    run.finish()
    config = config.changed("flow", tasks=1)
    assert "warning" in {help.kind for help in run.events(Help)}
    assert decisions(run.events()) == decisions(simulate(config, seeded_learner(config, 8), 8))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_a_closed_log(number, start):
    run = start("demo", "--headless", "--speed", 5)
    run.until(lambda: run.events(Beliefs))
    assert len({run.node(name).pid for name in ("tutor", "robot", "board_detector", "simulated_user")}) == 4
    os.killpg(run.process.pid, number)
    if number == signal.SIGKILL:
        assert psutil.wait_procs(run.processes(), 30)[1] == [] or run.processes() == []
    run.finish(-number if number == signal.SIGKILL else 0)
    assert isinstance(run.events()[-1], End)


def test_killed_nodes_come_back_with_the_same_beliefs(start, config, namespace):
    run = start("launch", "sim", *FAST, "speed:=60", "tasks:=2", "tracer:=filter", f"namespace:={namespace}")
    run.until(lambda: len(run.events(Beliefs)) > 30)
    for name in ("skill_estimator", "task_selector", "robot"):
        run.node(name).kill()
    assert run.finish().count("restarting it") == 3
    assert len(run.events(TaskEnded)) == 2
    config = config.changed("tracing", tracer="filter")
    assert [step.beliefs for step in run.events(Beliefs)] == traced_again(run.events(), config)


def test_a_hand_over_fails_soon_when_the_robot_is_restarted(start, probe, namespace):
    arm_out = listen(probe, Bool, "arm_out", LATCHED)
    run = start("launch", "sim", *FAST, f"seed:={HAND_OVER_SEED}", "tasks:=3", f"namespace:={namespace}")
    run.until(lambda: any(out.data for out in arm_out), probe.spin)
    run.node("robot").kill()
    run.until(lambda: any(outcome.action == "hand_over" for outcome in run.events(Outcome)))
    lost = next(outcome for outcome in run.events(Outcome) if outcome.action == "hand_over")
    assert lost.outcome == "failed"
    assert lost.detail in ("the robot was restarted", "the robot is not running")  # While it is half known.


def test_a_bench_warns_goes_stale_and_resumes_after_a_crash(start, probe, namespace, config):
    arguments = (
        "launch",
        "lab",
        "detect:=false",
        "audio:=false",
        "participant:=kim",
        f"namespace:={namespace}",
    )
    run = start(*arguments, PHOTO_CORNERS)
    boards, shown = probe.create_publisher(msg.Board, "board", QUEUED), [board("")]
    camera = probe.create_timer(0.1, lambda: boards.publish(board_to_ros(shown[-1], False, Header())))
    finish = probe.create_publisher(Empty, "tablet/finish", QUEUED)
    captions, tasks = (
        listen(probe, msg.Utterance, "captions", RECENT),
        listen(probe, msg.Task, "task", LATCHED),
    )
    reports = listen(probe, DiagnosticArray, "/diagnostics", QUEUED)

    run.until(lambda: tasks and finish.get_subscription_count(), probe.spin)
    shown.append(board(LED_BARE))
    run.until(lambda: any(said.urgent and "too much current" in said.text for said in captions), probe.spin)
    shown.append(board(LED_REVERSED))
    run.until(lambda: run.events(BoardSeen)[-1].board == shown[-1].canonical(), probe.spin)
    finish.publish(Empty())
    run.until(lambda: any(said.kind == "feedback" for said in captions), probe.spin)
    camera.cancel()
    run.until(lambda: any(report.status[0].message == "the board is stale" for report in reports), probe.spin)
    assert run.events(BoardSeen)[-1].stale

    run.kill()
    steps = len(run.events(Observations))
    run = start(*arguments, PHOTO_CORNERS)
    camera.reset()
    run.until(lambda: len(run.events(Beliefs)) > steps + 1, probe.spin)
    assert (len(run.events(Resumed)), len(run.events(TaskGiven))) == (1, 1)
    beliefs = run.events(Beliefs)
    assert beliefs[-1].priors["led_direction"] == pytest.approx(1 / 7)
    assert [step.beliefs for step in beliefs] == traced_again(run.events(), config)[: len(beliefs)]


def test_a_real_photo_is_traced(start, tdbkt, namespace, reference_data):
    photo = reference_data / "boards" / "black_base.jpg"
    run = start("launch", "lab", f"camera:={photo}", "audio:=false", f"namespace:={namespace}")
    run.until(lambda: run.events(Beliefs))
    tdbkt("finish", "--namespace", namespace)
    run.until(lambda: any(help.kind == "feedback" for help in run.events(Help)))
    assert run.events(Finish)[0].accepted
    assert len(run.events(BoardSeen)[-1].parts) == 12
    # The photo has loose parts and no resistor. Its LED was there before the task, so it is no evidence.
    priors = run.events(Beliefs)[-1].priors
    assert [priors[skill] for skill in ("connect_pieces", "resistor", "led")] == pytest.approx(
        [0.125, 0.125, 0.5]
    )


def test_a_part_placed_during_a_real_video_earns_credit(start, namespace, reference_data, tmp_path):
    photo = cv2.imread(str(reference_data / "boards" / "black_base.jpg"))[:, :1142]
    before = photo.copy()
    before[335:455, 690:1030] = photo[335:455, 345:460].take(range(340), axis=1, mode="wrap")
    video = cv2.VideoWriter(str(tmp_path / "build.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 2, (1142, 800))
    for frame in [before] * 6 + [photo]:
        video.write(frame)
    video.release()
    run = start(
        "launch", "lab", "camera:=build.avi", PHOTO_CORNERS, "audio:=false", f"namespace:={namespace}"
    )
    run.until(lambda: any(step.beliefs["led"] > 0.55 for step in run.events(Beliefs)))
    assert run.events(Observations)[0].shown["led"] is False


@pytest.mark.parametrize("compressed", [False, True])
def test_a_drivers_images_are_read_and_a_frozen_driver_stops_the_clock(
    compressed, start, probe, namespace, tmp_path
):
    (tmp_path / "bench.yaml").write_text(f"camera: {{compressed: {compressed}}}")
    run = start("launch", "lab", "config:=.", "audio:=false", f"namespace:={namespace}")
    frame = VirtualCamera(np.random.default_rng(0)).capture(board(LED_REVERSED))
    if compressed:
        image = CompressedImage(format="jpeg", data=array("B", cv2.imencode(".jpg", frame)[1].tobytes()))
    else:
        image = image_to_ros(np.ascontiguousarray(frame[..., ::-1]), Time())
        image.encoding = "rgb8"
    publisher = probe.create_publisher(
        type(image), "camera/image_raw" + "/compressed" * compressed, NEWEST_FRAME
    )
    stamping = probe.create_timer(
        0.1, lambda: setattr(image.header, "stamp", probe.get_clock().now().to_msg())
    )
    probe.create_timer(0.1, lambda: publisher.publish(image))
    boards = listen(probe, msg.Board, "board", QUEUED)
    run.until(lambda: run.events(Beliefs) and boards, probe.spin)
    assert run.events(BoardSeen)[-1].board == board(LED_REVERSED).canonical()
    assert all(0.5 < part.confidence <= 1 for part in boards[-1].parts)
    stamping.cancel()
    run.until(
        lambda: (
            len({step.task_time for step in run.events(Observations)}) + 2 < len(run.events(Observations))
        ),
        probe.spin,
    )
    assert run.events(BoardSeen)[-1].stale
    stamping.reset()
    run.until(lambda: not run.events(BoardSeen)[-1].stale, probe.spin)


def test_a_mistyped_camera_leaves_the_participant_free(start, namespace):
    run = start("launch", "lab", "camera:=kinnect", "participant:=kim", f"namespace:={namespace}")
    assert "a camera is kinect, webcam" in run.finish(status=2)
    assert run.events() == []
