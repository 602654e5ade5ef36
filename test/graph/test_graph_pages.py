"""The pages, in Chromium, on the real nodes."""

import os
import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from boards import board
from playwright.sync_api import expect, sync_playwright

from ros_tdbkt.circuit.board import POSITIONS
from ros_tdbkt.events.types import BoardSeen, Choice, End, Finish, Help, Override, Request, TaskEnded
from ros_tdbkt.study.replay import replay
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.plays import read_plays
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.grid import parse_corners

TABLET, LAPTOP = {"width": 1024, "height": 768}, {"width": 1440, "height": 860}
LED = "B1 C7 E7; W2 B7 C7; W3 B5 B6 B7; R1 B3 B5; W2 B3 C3; W5 E3 E4 E5 E6 E7; D1 C3 E3"
HOSTILE = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    errors, contexts = [], []

    def open_at(run, role, viewport=LAPTOP, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.heard = []
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else errors.append(dialog)
        )
        page.on("websocket", lambda socket: socket.on("framereceived", page.heard.append))
        page.goto(run.address(role))
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert errors == []


def photograph(page, name):
    """For looking at: set TDBKT_SCREENSHOTS to a directory."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("TDBKT_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def pixel_of(page, row, column):
    script = """([x, y]) => new DOMPoint(x, y)
        .matrixTransform(document.querySelector('.editor .board').getScreenCTM()).toJSON()"""
    point = page.evaluate(script, [60 * column, 60 * row])
    return point["x"], point["y"]


def put(page, part):
    """Takes it from the tray, turns it, and clicks where its middle goes."""
    first, *_, last = (np.array(POSITIONS[peg]) for peg in part.pegs)
    page.click(f".tray > [data-part={part.part}]")
    for _ in range([(0, 1), (1, 0), (0, -1), (-1, 0)].index(tuple(np.sign(last - first)))):
        page.click("text=↻ Turn")
    page.mouse.click(*pixel_of(page, *((first + last) / 2).tolist()))


def test_a_person_plays_a_task_loses_the_link_and_is_steered_from_the_console(start, open_page, tmp_path):
    (tmp_path / "tutor.yaml").write_text("flow: {task_policy: fixed}")
    run = start("demo", "--play", "--headless", "--tasks", 2, "--config", ".")
    page, console = open_page(run, "tablet"), open_page(run, "console")
    expect(page.locator("h1")).to_contain_text("lights the LED all the time")
    *most, last = board(LED).parts
    for part in most:
        put(page, part)
    page.click("#help")
    expect(page.locator("#captions .question")).to_be_visible()
    expect(console.locator("#timeline")).to_contain_text("and help was asked for")

    run.node("web").kill()
    expect(page.locator("#offline")).to_be_visible()
    put(page, last)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#effect")).to_have_text("The LED lights")
    run.until(lambda: run.events(BoardSeen)[-1].board == board(LED).canonical())
    expect(console.locator("#reading .part")).to_have_count(len(most) + 1)
    expect(console.locator("#chart polyline")).to_have_count(5)
    expect(page.locator("#finish")).not_to_have_class(re.compile("tapped"))
    expect(page.locator("#help")).not_to_have_class(re.compile("tapped"))
    expect(page.locator("#captions .praise")).not_to_have_count(0)
    photograph(page, "play")
    page.dblclick("#finish")
    expect(page.locator("#progress")).to_have_text("Task 2 of 2")
    assert (
        [end.solved for end in run.events(TaskEnded)],
        len(run.events(Finish)),
        len(run.events(Request)),
    ) == ([True], 1, 1)

    page.click("text=Clear board")
    page.locator(".tray > [data-part=S1]").press("Enter")
    for key in ("ArrowLeft",) * 9 + ("ArrowUp",) * 6 + ("r", "Enter"):
        page.keyboard.press(key)
    page.mouse.move(*pixel_of(page, 1, 0))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, 3, 4), steps=4)
    page.mouse.up()
    run.until(lambda: run.events(BoardSeen)[-1].board == board("S1 C5 E5"))

    for label, text in (("Words for the robot", HOSTILE), ("Note", f"note {HOSTILE}")):
        console.get_by_label(label).fill(text)
        console.get_by_label(label).press("Enter")
    expect(page.locator("#captions")).to_contain_text(HOSTILE)
    expect(console.locator("#timeline")).to_contain_text(f"note {HOSTILE}")
    console.select_option("#stock", "D1")
    console.click("text=Hand over")
    expect(page.locator(".offered")).to_have_attribute("data-part", "D1")
    console.click("#correct")
    put(console, board("R1 A1 A3").parts[0])
    console.click("text=Apply")
    expect(console.locator("#reading .part")).to_have_count(2)
    console.click("text=Stop arm")
    expect(console.locator("#arm")).to_contain_text("the operator stopped it")
    console.click("text=Enable")
    expect(console.locator("#toast")).to_contain_text("The arm is enabled")
    console.click("#pause")
    expect(page.locator("h1")).to_contain_text("short break")
    console.click("#start")
    expect(page.locator("#finish")).to_be_visible()
    console.click("text=Skip")
    expect(page.locator("h1")).to_contain_text("Thank you")
    run.finish()
    commands = [order.command for order in run.events(Override)]
    assert commands == ["say", "note", "hand_over", "correct", "arm", "arm", "pause", "start", "skip"]


def test_trial_and_error_is_shown_labelled_and_answered_and_help_ends_in_a_step(start, open_page, tmp_path):
    (tmp_path / "tutor.yaml").write_text(
        "flow: {task_policy: fixed, strategy: respond}\npacing: {remark_gap_sec: 1, guessing_above: 0.5}"
    )
    run = start("demo", "--play", "--headless", "--tasks", 1, "--config", ".")
    page, console = open_page(run, "tablet"), open_page(run, "console")
    expect(console.locator("#noticed")).to_have_text("too early to say")
    console.click("#labels >> text=Sequential")
    *most, last = board(LED).parts
    for part in (*most, last.reversed()):
        put(page, part)
    while not page.locator("#captions .predict").count():
        put(page, board("M1 G1 G3").parts[0])
        page.wait_for_timeout(1000)
        page.mouse.click(*pixel_of(page, 6, 1))
        page.keyboard.press("Delete")
        page.wait_for_timeout(1000)
        assert run.events(BoardSeen)[-1].time < 60
    expect(console.locator("#noticed")).to_contain_text("trial and error")
    expect(console.locator("[data-row=classifier] [data-label=trial_and_error]")).not_to_have_count(0)
    console.select_option("#since", "10")
    console.click("#labels >> text=Trial and error")
    expect(console.locator("#labels [aria-pressed=true]")).to_have_text("Trial and error")
    expect(console.locator("#timeline")).to_contain_text("label: trial and error, from 10 s ago")
    for kind in ("question", "hint", "explanation", "next_step"):
        page.click("#help")
        run.until(lambda: kind in [help.kind for help in run.events(Help)])  # noqa: B023
        expect(page.locator("#help")).not_to_have_class(re.compile("tapped"))
    expect(page.locator("#captions .next_step")).to_contain_text("around")
    photograph(console, "strategy")
    console.click("text=End session")
    run.finish()
    (log,) = tmp_path.glob("sessions/*/events.jsonl")
    assert replay(log).largest_difference == 0
    assert any(step.guessing for step, _, _ in replay(log).steps)
    assert [label.strategy for label in read_plays([log])[0].labels] == ["sequential", "trial_and_error"]


def test_a_study_is_calibrated_started_and_answered_by_touch_and_keyboard(
    start, open_page, namespace, tmp_path
):
    cv2.imwrite(str(tmp_path / "view.png"), VirtualCamera(np.random.default_rng(0)).capture(board(LED)))
    (tmp_path / "study.yaml").write_text(
        "name: Secret study\nseed: 1\nconditions: {placebo: {embodiment: screen}}"
    )
    run = start(
        "launch",
        "lab",
        "config:=.",
        "camera:=view.png",
        "audio:=false",
        "web_port:=0",
        f"namespace:={namespace}",
    )
    page, console = open_page(run, "tablet", TABLET, has_touch=True), open_page(run, "console")
    expect(console.locator("#who")).to_have_text("p001 · Secret study · placebo")
    expect(console.locator("#where")).to_contain_text("paused")
    expect(page.locator("h1")).to_contain_text("Welcome")

    console.click("#calibrate")
    for x, y in CORNERS:
        box = console.locator("#camera").bounding_box()
        console.locator("#camera").click(position={"x": x / 960 * box["width"], "y": y / 720 * box["height"]})
    expect(console.locator("#toast")).to_contain_text("saved in bench.yaml")
    assert np.array(parse_corners(load_config(tmp_path).bench.view.corners)) == pytest.approx(
        np.array(CORNERS), abs=2
    )

    console.click("#start")
    expect(page.locator("h1")).to_contain_text("take every part off")
    console.click("text=Skip")
    for number in range(1, 5):
        expect(page.locator("#progress")).to_have_text(f"Question {number} of 6")
        expect(page.locator("#help")).to_be_hidden()
        console.click("text=Skip")
    expect(page.locator("#options button")).to_have_count(5)
    photograph(page, "question")
    third = page.locator("#options button").nth(2).bounding_box()
    for _ in range(2):
        page.touchscreen.tap(500, third["y"] + 10)
    expect(page.locator("#progress")).to_have_text("Question 6 of 6")
    while not page.locator("#help").is_visible():  # Until the guard against double taps has passed.
        page.locator("#options button, #help:visible").first.focus()
        page.evaluate("document.activeElement.id == 'help' && document.activeElement.blur()")
        page.keyboard.press("Enter")
    assert [(choice.id, choice.option) for choice in run.events(Choice)] == [
        ("picture_or", 3),
        ("picture_music", 1),
    ]

    while not run.events(Finish):
        page.tap("#finish")
    expect(page.locator("#captions p")).not_to_have_count(0)
    expect(console.locator("#health .good")).to_have_count(7)
    console.click("summary")
    photograph(page, "tablet")
    photograph(console, "console")
    code = cv2.imdecode(np.frombuffer(console.locator("#pair").screenshot(), np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetector().detectAndDecode(cv2.resize(code, None, fx=3, fy=3))[0] == run.address(
        "tablet"
    )
    console.click("text=End session")
    run.finish()
    assert (run.events(End)[0].complete, bool(run.events(Help))) == (True, True)
    assert not re.search('placebo|Secret|picture_or|belief|reason|tdbkt|answer":\\s*\\d', "".join(page.heard))
