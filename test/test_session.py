"""The tutor's behaviour towards a scripted learner."""

import itertools

import pytest
from boards import BACK, CHIP, LED, LED_BARE, LED_REVERSED, LED_SWITCH, MOTOR, MUSIC, SHORT, board

from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import BoardSeen, Finish, Help, Outcome, TaskEnded, Withdrawn
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tutor.session import Session

NO_LED = f"{BACK}; W3 A1 A2 A3; R1 A3 A5; W3 A5 B5 C5"
LADDER = ["question", "hint", "explanation", "hand_over"]


class Bench:
    def __init__(self, config, task="led", start="", kind=Session):
        self.session, self.time, self.log = kind(config), 0, []
        self.estimator = Estimator(config.skills, config.tutor.tracing)
        self.show(start)
        self.log += self.session.begin(0, task, 5) if task else []

    def show(self, text, **view):
        events = self.session.see(BoardSeen(time=self.time, parts=board(text).parts, **view))
        self.log += events
        return events

    def wait(self, seconds):
        first = len(self.log)
        for _ in range(seconds):
            self.time += 1
            if self.session.step_is_due(self.time):
                self.log += self.session.observe(self.time)
                self.log += self.session.believe(self.estimator.update(self.session.awaited))
        return self.log[first:]

    def press(self, then_wait=5):
        self.log += self.session.press(self.time)
        return self.wait(then_wait)

    def wait_for(self, kind):
        return next(help for _ in range(500) for help in of(Help, self.wait(1)) if help.kind == kind)

    def shown(self, skill):
        return of(Observations, self.wait(1))[-1].shown[skill]


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def kinds(events):
    return [help.kind for help in of(Help, events)]


def test_help_climbs_the_ladder_once_and_then_offers_a_way_out(config):
    bench = Bench(config)
    bench.show(NO_LED)
    said = of(Help, bench.wait(590))
    assert [(help.kind, help.skill) for help in said] == [
        *((rung, "led") for rung in LADDER),
        ("next_step", "led"),
        ("offer_skip", ""),
    ]
    assert said[3].part == "D1"
    assert all(later.time - earlier.time > 15 for earlier, later in itertools.pairwise(said))
    assert [ended.solved for ended in of(TaskEnded, bench.press())] == [False]


def test_with_no_arm_or_a_failed_one_the_part_is_described(config):
    bench = Bench(config.changed("flow", hand_over=False))
    bench.show(NO_LED)
    assert "marked D1" in bench.wait_for("name_part").text
    bench = Bench(config)
    bench.show(NO_LED)
    failure = Outcome(
        time=bench.time, help=bench.wait_for("hand_over").id, action="hand_over", outcome="failed"
    )
    assert kinds(bench.session.report(failure)) == ["name_part"]


def test_the_weakest_skill_is_helped_first(config):
    bench = Bench(config, "motor_switch")
    bench.estimator = Estimator(config.skills | {"switch": config.skills["or_gate"]}, config.tutor.tracing)
    assert bench.wait_for("question").skill == "motor"
    bench = Bench(config, "motor_switch")
    bench.estimator = Estimator(config.skills | {"motor": config.skills["or_gate"]}, config.tutor.tracing)
    assert bench.wait_for("question").skill == "switch"


def test_a_hint_is_dropped_when_the_learner_gets_there_first(config):
    bench = Bench(config)
    bench.show(LED_REVERSED)
    question = bench.wait_for("question")
    assert [event.help for event in of(Withdrawn, bench.show(LED))] == [question.id]
    assert [(help.kind, help.skill) for help in of(Help, bench.wait(1))] == [("praise", "led_direction")]


def test_a_part_that_is_only_being_moved_gets_no_hint(config):
    bench = Bench(config)
    bench.show(LED)
    bench.wait(100)
    bench.show("B1 A1 C1; R1 A1 A3")
    assert kinds(bench.wait(25)) == []
    assert "question" in kinds(bench.wait(10))


def test_a_busy_learner_is_left_alone_but_not_for_ever(config):
    bench = Bench(config)
    for turn in range(20):
        bench.show(f"{NO_LED}; W2 G1 G2" if turn % 2 else NO_LED)
        bench.wait(5)
    assert [(help.kind, help.time > 60) for help in of(Help, bench.log)[1:]] == [("question", True)]


def test_a_solved_board_gets_one_reminder(config):
    bench = Bench(config)
    bench.show(LED)
    assert kinds(bench.wait(300)) == ["reminder"]


def test_a_wrong_part_is_pointed_out_once_and_leftovers_get_time(config):
    bench = Bench(config, start="M1 G1 G3")
    bench.show(f"M1 G1 G3; {NO_LED}")
    wrong = [help for help in of(Help, bench.wait(300)) if help.kind == "wrong_part"]
    assert [help.part for help in wrong] == ["M1"]
    assert wrong[0].time >= 45


@pytest.mark.parametrize("text", [SHORT, LED_BARE])
def test_a_hazard_is_warned_of_at_once_and_then_less_and_less_often(text, config):
    bench = Bench(config)
    assert kinds(bench.show(text, hand=True)) == ["warning"]
    bench.show(text)
    said = of(Help, bench.wait(200))
    assert [help.time for help in said if help.kind == "warning"] == [20, 60, 140]
    assert "praise" not in kinds(said)
    bench.show("")
    assert kinds(bench.show(text)) == ["warning"]


def test_a_new_hazard_is_warned_of_at_once_though_an_unknown_part_is_in_view(config):
    bench = Bench(config)
    for text, expected in ((SHORT, ["warning"]), (LED, []), (SHORT, ["warning"])):
        for help in of(Help, bench.log):
            bench.session.report(Outcome(time=bench.time, help=help.id, action="speak", outcome="done"))
        assert kinds(bench.show(text, unknown=("G10",))) == expected
        bench.wait(3)


def test_a_hazard_holds_back_new_credit_and_the_solved_task(config):
    bench = Bench(config)
    bench.show("R1 A3 A5")
    bench.wait(1)
    bench.show(f"{LED}; S2 A1 C1")
    assert (bench.shown("resistor"), bench.shown("led")) == (True, None)
    assert not of(TaskEnded, bench.press())
    bench.show(LED)
    assert bench.shown("led")


def test_what_was_there_at_the_start_counts_only_once_redone(config):
    bench = Bench(config, start="D1 A1 A3")
    assert bench.shown("led") is None
    bench.show("D1 A1 A3", hand=True)
    bench.wait(1)
    bench.show("D1 B1 B3")
    assert bench.shown("led") is None
    bench.show("W2 A1 A2")
    assert bench.shown("led") is None
    bench.show("D1 A1 A3")
    assert bench.shown("led") is True


def test_a_cleared_board_is_a_fresh_start(config):
    bench = Bench(config, "led_switch", start=LED)
    bench.show("")
    bench.wait(1)
    bench.show(LED_REVERSED)
    assert (bench.shown("led"), bench.shown("led_direction")) == (True, False)


def test_taking_the_battery_off_as_told_is_not_blamed(config):
    bench = Bench(config, "motor_switch")
    bench.show(MOTOR)
    bench.wait(1)
    for text in (f"{MOTOR}; S1 A1 C1", f"{MOTOR}; S1 A1 C1".replace("B1 A1 C1; ", "")):
        bench.show(text)
        assert bench.shown("closed_circuit") is None
    assert "only wires and switches" in bench.wait_for("feedback").text
    assert not {"question", "warning"} & set(kinds(bench.wait(200)))
    bench.show(f"{BACK}; S1 A1 A3; W3 A3 A4 A5; M1 A5 C5".replace("B1 A1 C1; ", ""))
    assert "battery back" in bench.wait_for("reminder").text
    assert not of(TaskEnded, bench.press())


def test_warnings_do_not_pile_up_or_outlast_the_hazard(config):
    bench = Bench(config)
    for _ in range(8):
        bench.show(SHORT)
        bench.show("B1 A1 C1", hand=True)
        bench.wait(1)
    (warning,) = [help for help in of(Help, bench.log) if help.kind == "warning"]
    assert [event.help for event in of(Withdrawn, bench.show(LED))] == [warning.id]


def test_an_unknown_part_is_mentioned_instead_of_judged(config):
    bench = Bench(config)
    bench.show(LED, unknown=("E5",))
    assert bench.shown("led") is None
    assert ["don't know" in help.text for help in of(Help, bench.wait(10) + bench.press())] == [True, True]
    assert not of(TaskEnded, bench.log)


def test_the_task_clock_stands_still_with_the_camera(config):
    bench = Bench(config)
    bench.wait(10)
    bench.show("", stale=True)
    assert not of(TaskEnded, bench.wait(700))
    bench.show("")
    assert of(Observations, bench.wait(1))[0].task_time == 10


def test_solving_the_task_withdraws_the_offer_to_skip(config):
    bench = Bench(config, "led_switch")
    bench.show(f"{LED_SWITCH}; W3 A1 A2 A3")
    bench.wait_for("offer_skip")
    bench.show(LED_SWITCH)
    bench.wait(1)
    bench.show(LED_SWITCH, hand=True)
    assert not of(TaskEnded, bench.press(then_wait=8))


def test_a_skill_whose_needs_are_not_shown_is_missing_either_way(config):
    bench = Bench(config, "music")
    for text in (CHIP, MUSIC.replace("B1 A1 C1", "B1 C1 A1")):
        bench.show(text)
        assert (bench.shown("music_power"), bench.shown("music_output")) == (False, None)
    bench.show(MUSIC)
    assert bench.shown("music_output")


def test_a_part_from_the_robot_earns_no_credit(config):
    bench = Bench(config)
    bench.show(NO_LED)
    bench.wait_for("hand_over")
    bench.show(LED)
    assert (bench.shown("led"), bench.shown("led_direction")) == (None, True)
    assert of(TaskEnded, bench.press())[0].solved
    assert bench.session.priors["led"] == 0.5


@pytest.mark.parametrize("view", [{"hand": True}, {"hidden": ("A1",)}, {"stale": True}])
def test_an_unclear_view_is_missing_and_is_mentioned_once(view, config):
    bench = Bench(config)
    bench.show(LED_REVERSED, **view)
    events = bench.wait(200)
    assert {shown for step in of(Observations, events) for shown in step.shown.values()} == {None}
    assert kinds(events) == ["reminder"]


def test_finish_waits_for_the_hand_to_leave(config):
    bench = Bench(config)
    bench.show(LED, hand=True)
    assert not of(TaskEnded, bench.press(then_wait=3))
    bench.show(LED)
    assert of(TaskEnded, bench.wait(1))[0].solved
    assert bench.session.priors["led"] == pytest.approx(0.75)
    assert bench.session.priors["motor"] == 0.5


@pytest.mark.parametrize(
    ("task", "text", "words"),
    [
        ("led", LED_REVERSED, "the way it sits"),
        ("led", NO_LED, "no LED"),
        ("led_switch", f"{LED_SWITCH}; W3 A1 A2 A3", "on when it should be off"),
        ("led", SHORT, "short circuit"),
    ],
)
def test_finish_says_what_is_missing(task, text, words, config):
    bench = Bench(config, task)
    bench.show(text)
    assert words in of(Help, bench.press())[0].text


def test_repeated_presses_count_the_same_evidence_once(config):
    bench = Bench(config.changed("flow", presses_before_skip=9))
    bench.show(NO_LED)
    for _ in range(3):
        bench.press()
        bench.show(NO_LED, hand=True)
        bench.wait(1)
        bench.show(NO_LED)
    assert bench.session.priors["led"] == pytest.approx(0.125)
    assert bench.session.priors["resistor"] == pytest.approx(0.75)
    bench.show(LED)
    finished = [step.finished for step in of(Observations, bench.press()) if step.finished]
    assert finished == [("led", "led_direction")]


def test_a_double_tap_does_not_reach_the_next_task(config):
    bench = Bench(config)
    bench.show(LED)
    bench.press(then_wait=1)
    bench.session.begin(bench.time, "motor", 5)
    presses = [bench.session.press(bench.time + delay) for delay in (0.2, 4, 60)]
    assert [of(Finish, events)[0].accepted for events in presses] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "view"), [("", {}), (SHORT, {}), (LED, {"hand": True}), (LED, {"stale": True})]
)
def test_a_stuck_learner_always_gets_out(text, view, config):
    bench = Bench(config)
    bench.show(text, **view)
    assert [len(of(TaskEnded, bench.press(then_wait=10))) for _ in range(3)] == [0, 0, 1]


def test_the_tutor_moves_on_at_the_time_limit(config):
    bench = Bench(config)
    assert "limit" in of(TaskEnded, bench.wait(610))[0].reason


def test_a_learner_who_makes_progress_is_not_moved_on(config):
    bench = Bench(config)
    bench.press()
    assert "move on" in of(Help, bench.press())[0].text
    bench.show(LED_REVERSED)
    assert not of(TaskEnded, bench.press())
