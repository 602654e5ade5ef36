"""The operator's commands, the help policies, and the tests around the tutoring."""

import msgspec
import pytest
from boards import LED, LED_BARE, LED_REVERSED, MUSIC, SHORT, board
from test_session import NO_LED, Bench, kinds, of

from ros_tdbkt.circuit.board import Board, half_turned
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import Asked, BoardSeen, Choice, End, Finish, Help, Marked, Override, TaskEnded
from ros_tdbkt.study.design import load_study
from ros_tdbkt.tutor.config import EXAMPLE_STUDY
from ros_tdbkt.tutor.visit import Visit


@pytest.fixture(scope="module")
def with_tests(config):
    return load_study(EXAMPLE_STUDY, config)[1].changed("flow", tasks=1)


@pytest.fixture
def visit():
    benches = []
    yield lambda *arguments: benches.append(Operated(*arguments)) or benches[-1]
    for bench in benches:
        assert Visit(bench.session.config).replay(bench.log) == []


class Operated(Bench):
    def __init__(self, config, task="led"):
        super().__init__(config, task, kind=Visit)

    def order(self, command, text=""):
        return self.logged(self.session.override(Override(time=self.time, command=command, text=text)))

    def logged(self, events):
        self.log += events
        return events

    def wait(self, seconds):
        first = len(self.log)
        for _ in range(seconds):
            super().wait(1)
            self.log += self.session.tick(self.time)
        return self.log[first:]

    def lay(self, parts):
        self.log += self.session.see(BoardSeen(time=self.time, parts=tuple(parts)))

    def shown_in_test(self, events):
        return [{skill for skill, shown in mark.shown.items() if shown} for mark in of(Marked, events)]


def test_a_pause_stops_the_clock_and_presses_but_not_a_warning(config, visit):
    bench = visit(config)
    before = of(Observations, bench.wait(10))[-1]
    bench.order("pause")
    assert bench.wait(700) == []
    assert not of(Finish, bench.logged(bench.session.press(bench.time)))[0].accepted
    assert kinds(bench.show(SHORT)) == ["warning"]
    assert kinds(bench.order("start")) == ["prompt"]
    assert of(Observations, bench.wait(1))[0].task_time == before.task_time + 1
    with pytest.raises(InputError, match="nothing to start"):
        bench.order("start")


def test_no_help_comes_from_a_step_that_is_answered_during_a_pause(config, visit):
    bench = visit(config)
    bench.show(NO_LED)
    bench.logged(bench.session.request(0) + bench.session.observe(1))
    bench.order("pause")
    assert kinds(bench.logged(bench.session.believe(bench.estimator.update(bench.session.awaited)))) == []


def test_a_skip_is_no_evidence_even_while_a_step_is_unanswered(config, visit):
    bench = visit(config)
    bench.show(NO_LED)
    bench.wait(3)
    bench.logged(bench.session.observe(4))
    assert [ended.solved for ended in of(TaskEnded, bench.order("skip"))] == [False]
    assert not bench.session.wants_task
    bench.logged(bench.session.believe(bench.estimator.update(bench.session.awaited)))
    assert (bench.session.wants_task, bench.session.priors["led"]) == (True, 0.5)
    assert of(End, bench.order("end"))[0].complete


def test_a_part_from_the_operator_earns_no_credit(config, visit):
    bench = visit(config)
    bench.show(NO_LED)
    assert [(help.part, help.skill) for help in of(Help, bench.order("hand_over", "D1"))] == [("D1", "led")]
    bench.show(LED)
    assert bench.shown("led") is None
    for command, text in (("hand_over", "LED"), ("say", " "), ("note", "x" * 1001), ("correct", "[")):
        with pytest.raises(InputError):
            bench.order(command, text)


def test_a_correction_holds_until_the_board_moves_on(config, visit):
    bench = visit(config)
    bench.show(LED_REVERSED)
    bench.order("correct", msgspec.json.encode(board(LED)).decode())
    bench.show(f"{LED_REVERSED}; W2 G9 G10")
    assert bench.session.view.board == board(f"{LED}; W2 G9 G10").canonical()
    assert [ended.solved for ended in of(TaskEnded, bench.press())] == [True]
    bench.show("")
    assert bench.session.view.parts == ()
    bench.order("correct", msgspec.json.encode(board("S1 G1 G3")).decode())
    for text in (LED, "", LED_REVERSED):
        bench.show(text)
    assert bench.session.view.board == board(LED_REVERSED).canonical()


@pytest.mark.parametrize(
    ("policy", "answers"), [("on_request", ["question", "hint"]), ("none", ["feedback"] * 2)]
)
def test_help_can_be_left_to_requests_or_switched_off(policy, answers, config, visit):
    bench = visit(config.changed("flow", help=policy))
    bench.show(NO_LED)
    assert kinds(bench.wait(300)) == []
    for answer in answers:
        bench.logged(bench.session.request(bench.time) + bench.session.request(bench.time))
        assert kinds(bench.wait(5)) == [answer]
    assert ("LED" in of(Help, bench.press())[0].text) == (policy == "on_request")


def test_the_tutoring_ends_at_its_limit(config, visit):
    bench = visit(config.changed("flow", tutoring_limit_sec=100, task_limit_sec=70))
    assert of(TaskEnded, bench.wait(75))
    bench.logged(bench.session.begin(bench.time, "motor", 1))
    assert not of(End, bench.wait(25))
    assert of(End, bench.wait(10))


def test_the_questions_cover_every_skill_and_can_all_be_answered(with_tests, visit):
    bench = visit(with_tests, None)
    bench.wait(1)
    for name, question in with_tests.questions.items():
        bench.lay(question.parts)
        bench.wait(5)
        if question.goal:
            bench.lay(build(plan(question.goal).values(), with_tests.kit))
            marks = bench.press(1)
        else:
            bench.logged(bench.session.choose(Choice(time=bench.time, id=name, option=question.answer)))
            marks = bench.wait(1)
        assert bench.shown_in_test(marks) == [set(question.skills)], name
    assert set().union(*bench.shown_in_test(bench.log)) == set(with_tests.skills)
    assert (of(Help, bench.log), of(Observations, bench.log), bench.session.wants_task) == ([], [], True)


def test_a_test_gives_no_credit_for_leftovers_or_for_the_given_circuit(with_tests, visit):
    bench = visit(with_tests, None)
    bench.wait(1)
    bench.order("end_phase")
    bench.logged(bench.session.begin(bench.time, "led", 1))
    bench.show(LED)
    assert of(Asked, bench.press(400)) == []
    bench.show("")
    assert [asked.test for asked in of(Asked, bench.wait(5))] == ["post"]
    bench.show(LED)
    assert bench.shown_in_test(bench.press(5)) == [set(with_tests.questions["light"].skills)]
    assert bench.shown_in_test(bench.press(1)) == [set()]
    given = with_tests.questions["complete_and"].parts
    assert bench.session.exam.question.parts_in("post") == tuple(map(half_turned, given))
    bench.lay(Board(given).parts)
    bench.wait(5)
    assert bench.shown_in_test(bench.press(1)) == [set()]


def test_a_test_keeps_its_time_limits_and_its_silence(with_tests, visit):
    bench = visit(with_tests, None)
    bench.wait(1)
    assert not of(Finish, bench.logged(bench.session.press(bench.time)))[0].accepted
    assert (kinds(bench.show(LED_BARE)), kinds(bench.show(SHORT))) == ([], ["warning"])
    bench.show(MUSIC)
    bench.order("pause")
    bench.wait(100)
    bench.order("start")
    bench.show(MUSIC, stale=True)
    bench.wait(400)
    bench.show(MUSIC)
    assert bench.wait(299) == []
    assert [mark.reason for mark in of(Marked, bench.wait(1))] == ["out of time", "not reached in time"]
    with pytest.raises(InputError, match="is over"):
        bench.session.choose(Choice(time=bench.time, id="picture_or", option=3))
