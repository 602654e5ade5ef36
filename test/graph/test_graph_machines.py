"""Two benches on one machine, and one bench on two."""

import subprocess
import uuid

import cv2
import numpy as np
import pytest
from boards import LED_REVERSED, board
from runs import of

from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import BoardSeen, Finish, TaskGiven
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.vision.camera import VirtualCamera

ADDRESSES = "198.51.100.1", "198.51.100.2"  # Of the two ends of a cable that leads nowhere else.
# Or Fast DDS would see one machine, and pass messages through memory instead of the cable.
OWN_MACHINE = 'mount -t tmpfs none /dev/shm && mount --bind "$0" /etc/machine-id 2>/dev/null; exec "$@"'


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


@pytest.fixture
def hosts(tmp_path):
    """The names of two network namespaces, and how to run a command in each."""
    names, made = [f"tdbkt_{uuid.uuid4().hex[:8]}" for _ in ADDRESSES], []
    try:
        for name in names:
            try:
                ip("netns", "add", name)
            except (OSError, subprocess.CalledProcessError):
                pytest.skip("making a network namespace takes root and iproute2")
            made.append(name)
            (tmp_path / name).write_text(uuid.uuid4().hex)
        ip("-n", names[0], "link", "add", "cable", "type", "veth", "peer", "name", "cable", "netns", names[1])
        for name, address in zip(names, ADDRESSES, strict=True):
            ip("-n", name, "address", "add", f"{address}/30", "dev", "cable")
            for link in ("lo", "cable"):
                ip("-n", name, "link", "set", link, "up")
        own = ["env", "-u", "FASTDDS_DEFAULT_PROFILES_FILE", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"]
        yield {
            name: ["ip", "netns", "exec", name, "sh", "-c", OWN_MACHINE, tmp_path / name, *own]
            for name in names
        }
    finally:
        for name in made:
            ip("netns", "delete", name)


def test_cutting_the_link_to_the_camera_pauses_the_task_and_restoring_it_resumes(hosts, start, tmp_path):
    (camera_host, on_camera_host), (_, on_tutor_host) = hosts.items()
    built = board(LED_REVERSED)
    cv2.imwrite(str(tmp_path / "bench.png"), VirtualCamera(np.random.default_rng(0)).capture(built))
    start("launch", "camera", "camera:=bench.png", "local:=false", host=on_camera_host)
    run = start("launch", "lab", "detect:=false", "local:=false", "audio:=false", host=on_tutor_host)

    def steps_since_the_view_changed(stale):
        events = run.events()
        views = of(BoardSeen, events)
        current = views and views[-1].stale == stale
        return of(Observations, events[events.index(views[-1]) :]) if current else []

    run.until(lambda: len(steps_since_the_view_changed(stale=False)) >= 2)
    assert run.events(BoardSeen)[-1].board == built.canonical()

    ip("-n", camera_host, "link", "set", "cable", "down")
    run.until(lambda: len(steps_since_the_view_changed(stale=True)) >= 4)
    blind = steps_since_the_view_changed(stale=True)
    assert {step.task_time for step in blind} == {blind[0].task_time}
    assert {shown for step in blind for shown in step.shown.values()} == {None}

    ip("-n", camera_host, "link", "set", "cable", "up")
    run.until(lambda: len(steps_since_the_view_changed(stale=False)) >= 2)
    resumed = [step.task_time for step in steps_since_the_view_changed(stale=False)[:2]]
    assert resumed == [blind[0].task_time, blind[0].task_time + 1]
    assert len(run.events(TaskGiven)) == 1


def test_two_benches_under_namespaces_each_give_the_session_that_they_would_alone(start, namespace, tmp_path):
    # When a part arrives depends on how busy the machine is.
    (tmp_path / "tutor.yaml").write_text("flow: {tasks: 1, hand_over: false}")
    options = "audio:=false", "speed:=1000", "detect:=false", f"config:={tmp_path}"
    runs = {
        seed: start(
            "launch", "sim", f"namespace:={namespace}_{seed}", f"seed:={seed}", f"out:={seed}", *options
        )
        for seed in (1, 2)
    }
    short, kinds = load_config(tmp_path), Observations | BoardSeen | Finish
    for seed, run in runs.items():
        run.finish()
        logged = read_log(run.directory / str(seed) / "p001" / "events.jsonl")[1]
        assert of(kinds, logged) == of(kinds, simulate(short, seeded_learner(short, seed), seed))
