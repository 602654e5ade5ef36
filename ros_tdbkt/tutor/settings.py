"""How the tutor traces, paces itself and speaks. config/tutor.yaml holds the defaults and explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from ros_tdbkt.files import Positive, Section, Text, require_slots
from ros_tdbkt.tracing.estimator import Tracing
from ros_tdbkt.tutor.steps.wording import StepPhrases

Probability = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1)]
TaskPolicy = Literal["difficulty", "random", "fixed", "information"]
HelpPolicy = Literal["full", "on_request", "none"]
StrategyPolicy = Literal["ignore", "watch", "respond"]


class Flow(Section, frozen=True, kw_only=True):
    tasks: Count
    task_policy: TaskPolicy
    ideal_rating: Positive
    task_limit_sec: Positive
    clear_view_wait_sec: Positive
    double_press_sec: Positive
    presses_before_skip: Count
    stale_sec: Positive
    hand_over: bool
    voice: bool
    help: HelpPolicy
    next_step: bool
    strategy: StrategyPolicy
    tutoring_limit_sec: Positive | None


class Pacing(Section, frozen=True, kw_only=True):
    help_below: Probability
    praise_below: Probability
    patience: Positive
    help_gap_sec: Positive
    remark_gap_sec: Positive
    still_sec: Positive
    building_sec: Positive
    rework_sec: Positive
    wrong_part_sec: Positive
    tidy_sec: Positive
    warning_gap_sec: Positive
    unseen_sec: Positive
    guessing_above: Probability
    predict_gap_sec: Positive


class Voice(Section, frozen=True, kw_only=True):
    name: Text
    words_per_minute: Annotated[int, Meta(ge=80, le=450)]


class Phrases(Section, frozen=True, kw_only=True):
    welcome: Text
    goodbye: Text
    solved: Text
    skipped: Text
    out_of_time: Text
    not_yet: Text
    offer_skip: Text
    no_help: Text
    press_finish: Text
    cannot_see: Text
    unknown_part: Text
    find_short: Text
    protect_led: Text
    battery_back: Text
    predict: Text
    hand_over: Text
    here_is: Text
    name_part: Text
    wrong_part: Text
    missing_part: Text
    short_circuit: Text
    led_unprotected: Text
    never_works: Text
    stays_on: Text
    goes_off: Text
    ignores_light: Text
    resistor_bypassed: Text

    def __post_init__(self) -> None:
        for key in self.__struct_fields__:
            allowed = {"name", "look"} if key in _ABOUT_A_PART else set()
            require_slots(key, getattr(self, key), allowed, "only $name and $look")


_ABOUT_A_PART = {
    *("hand_over", "here_is", "name_part", "wrong_part", "missing_part"),
    *("never_works", "stays_on", "goes_off", "ignores_light", "resistor_bypassed"),
}


class Settings(Section, frozen=True, kw_only=True):
    tracing: Tracing
    flow: Flow
    pacing: Pacing
    voice: Voice
    phrases: Phrases
    step_phrases: StepPhrases = StepPhrases()
