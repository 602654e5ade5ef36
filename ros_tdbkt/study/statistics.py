"""The pre/post test, and effects by condition. A figure that the data cannot give is None."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy.special import stdtr, stdtrit

from ros_tdbkt.errors import InputError
from ros_tdbkt.tables import is_missing, name_key, number, read_rows


class Score(Struct, frozen=True):
    participant: str
    pre: float
    post: float
    condition: str = ""


class Estimate(Struct):
    """With its 95% interval, and the two-sided test that it is zero."""

    value: float
    low: float | None = None
    high: float | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None


class Paired(Struct):
    n: int
    pre_mean: float
    post_mean: float
    pre_sd: float | None
    post_sd: float | None
    paired_t: float | None
    p: float | None
    gain: Estimate
    cohens_dz: float | None


class Contrast(Struct):
    first: str
    second: str
    difference: Estimate  # In gain, by Welch's method.
    hedges_g: float | None


def paired(scores: Sequence[Score]) -> Paired:
    pre, post = np.array([(score.pre, score.post) for score in scores]).T
    n, gains = len(scores), post - pre
    pre_sd, post_sd, sd = (float(each.std(ddof=1)) if n > 1 else None for each in (pre, post, gains))
    gain = _estimate(float(gains.mean()), (sd or 0) / math.sqrt(n), n - 1)
    dz = gain.t / math.sqrt(n) if gain.t is not None else None
    return Paired(n, float(pre.mean()), float(post.mean()), pre_sd, post_sd, gain.t, gain.p, gain, dz)


def contrasts(groups: Mapping[str, Sequence[Score]]) -> list[Contrast]:
    gains = {name: np.array([score.post - score.pre for score in scores]) for name, scores in groups.items()}
    found = []
    for first, second in combinations([name for name in gains if len(gains[name]) > 1], 2):
        sizes = np.array([len(gains[first]), len(gains[second])])
        variances = np.array([gains[first].var(ddof=1), gains[second].var(ddof=1)])
        difference, errors = float(gains[first].mean() - gains[second].mean()), variances / sizes
        df = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum() if errors.any() else 0
        estimate = _estimate(difference, math.sqrt(errors.sum()), float(df))
        pooled = math.sqrt(np.average(variances, weights=sizes - 1))
        g = float(difference / pooled * (1 - 3 / (4 * sizes.sum() - 9))) if estimate.t is not None else None
        found.append(Contrast(first, second, estimate, g))
    return found


def _estimate(value: float, error: float, df: float) -> Estimate:
    if error < 1e-12 * max(1, abs(value)):
        return Estimate(value)
    margin, t = float(stdtrit(df, 0.975)) * error, value / error
    return Estimate(value, value - margin, value + margin, t, df, float(2 * stdtr(df, -abs(t))))


def read_scores(path: Path) -> tuple[list[Score], list[str]]:
    """Those with both scores, and the names of the rest."""
    scores, lacking, lines = [], [], dict[str, int]()
    for line, (participant, pre, post, condition) in read_rows(
        path, ("participant", "pre", "post"), ("condition",)
    ):
        try:
            if not (key := name_key(participant)):
                raise ValueError("participant is empty; give a name, or remove the row")
            if key in ("mean", "average", "total", "sum", "sd"):
                raise ValueError(
                    f"participant {participant!r} looks like a summary row; remove it, or give a name"
                )
            if lines.setdefault(key, line) != line:
                raise ValueError(f"{participant} is also on line {lines[key]}")
            if is_missing(pre) or is_missing(post):
                lacking.append(participant)
            else:
                scores.append(Score(participant, number(pre, "pre"), number(post, "post"), condition))
                if max(abs(scores[-1].pre), abs(scores[-1].post)) > 1e9:
                    raise ValueError("a score must be below a billion")
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if not scores:
        raise InputError(f"{path}: no row has both a pre and a post score")
    return scores, lacking


def by_condition(scores: Sequence[Score]) -> dict[str, list[Score]]:
    """Another way of typing a condition does not make another condition."""
    groups: dict[str, list[Score]] = {}
    for score in scores:
        groups.setdefault(name_key(score.condition), []).append(score)
    return {group[0].condition: group for _, group in sorted(groups.items())}
