"""Sessions in which nodes are killed, or the disk fills."""

import os
import resource
import signal
import time

import numpy as np
import psutil
from ros_tdbkt.srv import Command
from runs import listen, of

from ros_tdbkt import msg
from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import Fault, Marked, Override, Resumed, TaskGiven
from ros_tdbkt.nodes.base import LATCHED, QUEUED
from ros_tdbkt.study.replay import replay

NODES = (
    "tutor",
    "skill_estimator",
    "task_selector",
    "robot",
    "board_detector",
    "web",
    "simulated_user",
    "stand_in",
)
STUDY = """
name: Crashes
seed: 3
tests: {tests}
keep_images: {images}
tasks: {tasks}
task_limit_sec: 40
conditions:
  a: {{tracer: filter, task_policy: random}}
  b: {{tracer: e-bkt, task_policy: random}}
"""
QUESTIONS = """
questions:
  spin: {prompt: Spin it., goal: {output: M1}, skills: [motor], limit_sec: 30}
  pick: {prompt: "Which?", options: [this, that], answer: 2, skills: [led], limit_sec: 60}
"""


def launch_study(start, namespace, directory, *arguments, tests=False, images=False, tasks=30):
    (directory / "tests.yaml").write_text(QUESTIONS)
    (directory / "study.yaml").write_text(STUDY.format(tests=tests, images=images, tasks=tasks))
    return start(
        "launch", "sim", "config:=.", "audio:=false", "web_port:=0", f"namespace:={namespace}", *arguments
    )


def command(run, probe, client, name, text=""):
    run.until(client.service_is_ready, probe.spin)
    answer = client.call_async(Command.Request(command=name, text=text))
    run.until(answer.done, probe.spin)
    return answer.result()


def test_fifty_kills_lose_nothing_that_was_acknowledged(start, probe, namespace, tmp_path):
    rng, notes, acknowledged = np.random.default_rng(0), iter(range(10**6)), []
    client = probe.create_client(Command, "command")
    steps, tasks = (
        listen(probe, msg.Observations, "observations", QUEUED),
        listen(probe, msg.Task, "task", LATCHED),
    )

    def take_a_note():
        text = f"note {next(notes)}"
        client.call_async(Command.Request(command="note", text=text)).add_done_callback(
            lambda answer: answer.result().accepted and acknowledged.append(text)
        )

    def carries_on():
        since = max((event.time for event in run.events()), default=0)
        run.until(lambda: any(event.time > since + 2 for event in run.events()[-1:]), probe.spin)

    probe.create_timer(0.1, take_a_note)
    run = launch_study(start, namespace, tmp_path, "speed:=15", tests=True)
    for victims in [*([name] for name in NODES), NODES, "the whole launch"] * 5:
        carries_on()
        moment = time.monotonic() + rng.uniform(0, 0.4)
        run.until(lambda: time.monotonic() > moment, probe.spin)  # noqa: B023
        if victims == "the whole launch":
            run.kill()
            with (tmp_path / "sessions" / "p001" / "events.jsonl").open("a") as log:
                log.write('{"type":"beli')
            run = launch_study(start, namespace, tmp_path, "speed:=15", "participant:=p001", tests=True)
        else:
            run.until(lambda: all(map(run.has_node, victims)), probe.spin)  # noqa: B023
            for process in [run.node(name) for name in victims]:
                process.kill()
    carries_on()
    run.until(lambda: len(run.events(Beliefs)) > 100, probe.spin)
    notes_taken = len(acknowledged)
    run.until(lambda: len(acknowledged) > notes_taken, probe.spin)
    run.until(lambda: tasks and tasks[-1].number == run.events(TaskGiven)[-1].task, probe.spin)
    os.killpg(run.process.pid, signal.SIGINT)
    run.finish()

    (path,) = tmp_path.glob("sessions/*/events.jsonl")
    header, events = read_log(path)
    assert len(acknowledged) > 100
    assert set(acknowledged) <= {order.text for order in of(Override, events)}
    logged = of(Observations, events)
    assert all(
        list(step.skills) == list(logged[step.step].shown) and step.time == logged[step.step].time
        for step in steps
    )
    assert {(task.number, task.id) for task in tasks} == {
        (given.task, given.id) for given in of(TaskGiven, events)
    }
    assert of(Resumed, events)[0].time < of(Marked, events)[-1].time < of(Resumed, events)[-1].time
    assert len(of(Resumed, events)) == 15
    assert {fault.source for fault in of(Fault, events) if fault.text == "was restarted"} >= {
        "skill_estimator",
        "robot",
    }
    again = replay(path)
    assert (again.tracer, again.largest_difference) == (
        {"a": "filter", "b": "e-bkt"}[header.study.condition],
        0,
    )
    assert len(again.steps) == len(of(Beliefs, events)) > 100


def test_a_full_disk_pauses_the_session_until_the_operator_starts_it(start, probe, namespace, tmp_path):
    run = launch_study(start, namespace, tmp_path, "speed:=20", "detect:=false")
    client, states = (
        probe.create_client(Command, "command"),
        listen(probe, msg.SessionState, "session", LATCHED),
    )
    run.until(lambda: len(run.events(Beliefs)) > 5, probe.spin)
    tutor, (path,) = run.node("tutor"), tmp_path.glob("sessions/*/events.jsonl")
    tutor.rlimit(psutil.RLIMIT_FSIZE, (path.stat().st_size + 500, resource.RLIM_INFINITY))
    run.until(lambda: states and states[-1].paused, probe.spin)
    run.until(lambda: "free some space" in run.output.read_text(), probe.spin)
    assert not command(run, probe, client, "start").accepted
    tutor.rlimit(psutil.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    run.until(lambda: run.events(Override), probe.spin)
    steps = len(run.events(Observations))
    assert (run.events(Override)[0].text, states[-1].paused) == ("the disk is full", True)
    assert command(run, probe, client, "start").accepted
    run.until(lambda: len(run.events(Beliefs)) > steps + 3, probe.spin)
    assert replay(path).largest_difference == 0
    assert not list(tmp_path.rglob("*.jpg"))


def test_a_study_session_runs_its_tests_and_keeps_images_when_asked(start, namespace, tmp_path):
    run = launch_study(start, namespace, tmp_path, "speed:=1000", tests=True, images=True, tasks=1)
    run.finish()
    assert [(mark.test, mark.id) for mark in run.events(Marked)] == [
        (test, name) for test in ("pre", "post") for name in ("spin", "pick")
    ]
    assert run.events(Marked)[1].reason == "answered"
    assert len(list(tmp_path.glob("sessions/p001/images/*.jpg"))) > 5
