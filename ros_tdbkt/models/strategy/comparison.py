"""The paper's experiments: accuracy and skill error, always on a learner who was left out of training."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.models.strategy.rules import Rules
from ros_tdbkt.models.strategy.tables import Mastery
from ros_tdbkt.models.strategy.telemetry import CORRECT, STRATEGIES, Play
from ros_tdbkt.models.strategy.tracer import NO_EVIDENCE, trace
from ros_tdbkt.models.strategy.training import fit
from ros_tdbkt.models.strategy.windows import Window, commonest_actions, features

ByLearner = Mapping[str, Sequence[Window]]
Guesses = Mapping[str, Sequence[Strategy]]  # By learner, one for each of their windows.


class Score(Struct):
    family: str
    tau: float
    windows: int  # That were labelled.
    accuracy: float
    majority: float  # The accuracy of always naming the commonest strategy.
    confusion: dict[Strategy, dict[Strategy, int]]  # By label, then by what was predicted.
    skill_mse: dict[str, float]


def left_out(learners: ByLearner, family: str, seed: int) -> Iterator[tuple[str, list[Strategy]]]:
    everyone = [window for own in learners.values() for window in own]
    x, labels = features(everyone, commonest_actions(everyone)), [window.label for window in everyone]
    for learner in learners:
        own = [window.play.learner == learner for window in everyone]
        others = [None if hidden else label for label, hidden in zip(labels, own, strict=True)]
        try:
            strategies, model = fit(x, others, family, seed)
        except InputError as error:
            raise InputError(f"with {learner} left out, {error}") from None
        yield learner, [strategies[place] for place in model.chances(x[own]).argmax(axis=1)]


def score(family: str, learners: ByLearner, guesses: Guesses, rules: Rules, mastery: Mastery) -> Score:
    pairs = Counter(
        (window.label, guess)
        for learner, own in learners.items()
        for window, guess in zip(own, guesses[learner], strict=True)
    )
    confusion = {label: {guess: pairs[label, guess] for guess in STRATEGIES} for label in STRATEGIES}
    totals = [sum(row.values()) for row in confusion.values()]
    if not ((count := sum(totals)) or mastery):
        raise InputError("no window is labelled with a strategy, and no mastery is given to score against")
    errors = {}
    for method, strategies, evidence in (
        ("classifier", guesses, {}),
        ("rules", {}, rules),
        ("both", guesses, rules),
    ):
        if mastery and (rules or method == "classifier"):
            tracers = {who: trace(own, strategies.get(who, ()), evidence) for who, own in learners.items()}
            errors[method] = _mse({key: tracers[key[0]].belief(key[1]) for key in mastery}, mastery)
    first = next(iter(learners.values()))[0]
    right, labelled = sum(pairs[label, label] for label in STRATEGIES), count or np.nan
    return Score(
        family, first.end - first.start, count, right / labelled, max(totals) / labelled, confusion, errors
    )


def baselines(plays: Sequence[Play], mastery: Mastery) -> dict[str, float]:
    """The skill error of methods that know nothing of strategies."""
    beliefs = {"always 1": dict.fromkeys(mastery, 1.0), "always 0.5": dict.fromkeys(mastery, NO_EVIDENCE)}
    if pfa := _pfa(plays, mastery):
        beliefs["pfa"] = pfa
    return {method: _mse(beliefs[method], mastery) for method in beliefs}


def _pfa(plays: Sequence[Play], mastery: Mastery) -> dict[tuple[str, str], float]:
    """The chance that one more answer would be right, fitted to the other learners. Empty with no answers."""
    import pandas as pd

    from ros_tdbkt.models.log import Log
    from ros_tdbkt.models.logistic import PFA

    def log_of(rows: list[tuple[str, str, int]]) -> Log:
        return Log.from_table(pd.DataFrame(rows, columns=["user_id", "skill_name", "correct"]))

    answers = [
        (play.learner, action.object, int(action.name == CORRECT))
        for play in plays
        for action in play.actions
        if not action.is_move
    ]
    if len({learner for learner, _, _ in answers}) < 2:
        return {}
    beliefs: dict[tuple[str, str], float] = {}
    for learner in dict.fromkeys(learner for learner, _ in mastery):
        model = PFA.fit(log_of([row for row in answers if row[0] != learner]))
        # PFA counts each skill by itself, so these extra rows do not disturb each other.
        asked = [key for key in mastery if key[0] == learner]
        own = [row for row in answers if row[0] == learner] + [(*key, 0) for key in asked]
        beliefs |= dict(zip(asked, model.predict(log_of(own))[-len(asked) :].tolist(), strict=True))
    return beliefs


def _mse(beliefs: Mastery, mastery: Mastery) -> float:
    return float(np.mean([(beliefs[key] - truth) ** 2 for key, truth in mastery.items()]))
