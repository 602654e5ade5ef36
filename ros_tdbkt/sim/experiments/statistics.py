"""Intervals, and the tests that the paper reports."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from msgspec import Struct
from scipy import stats

from ros_tdbkt.tracing.tracer import Floats


class Mean(Struct):
    """A mean, and the half-width of its 95% interval."""

    mean: float
    margin: float
    sd: float

    def __str__(self) -> str:
        places = 3 if abs(self.mean) < 1 else 2 if abs(self.mean) < 30 else 0
        return f"{self.mean:.{places}f} ± {self.margin:.{places}f}"


class Pair(Struct):
    first: str
    second: str
    difference: float
    tukey_p: float
    cohens_d: float


class Comparison(Struct):
    groups: dict[str, Mean]
    anova_f: float
    anova_df: tuple[int, int]
    anova_p: float
    pairs: list[Pair]


def describe(groups: Mapping[str, Floats]) -> dict[str, Mean]:
    """NaN where there are too few values to say."""
    described = dict.fromkeys(groups, Mean(np.nan, np.nan, np.nan))
    for name, values in groups.items():
        if (size := len(values)) > 1:
            sd = float(values.std(ddof=1))
            described[name] = Mean(
                float(values.mean()), float(stats.t.ppf(0.975, size - 1) * sd / size**0.5), sd
            )
    return described


def compare(groups: Mapping[str, Floats]) -> Comparison:
    """A one-way ANOVA with Tukey's test, for groups of one size."""
    (size,) = {len(values) for values in groups.values()}
    described = describe(groups)
    mean = {name: group.mean for name, group in described.items()}
    variance = {name: group.sd**2 for name, group in described.items()}
    df = len(groups) - 1, len(groups) * (size - 1)
    standard_error = np.sqrt(np.mean(list(variance.values())) / size)
    f = _ratio(float(np.std(list(mean.values()), ddof=1)), standard_error) ** 2
    pairs = []
    for first, second in combinations(groups, 2):
        difference = mean[first] - mean[second]
        # The limit is accurate to three places past 1,000 degrees of freedom, and a hundred times quicker.
        p = stats.studentized_range.sf(
            abs(_ratio(difference, standard_error)), len(groups), df[1] if df[1] < 1000 else np.inf
        )
        d = _ratio(difference, np.sqrt((variance[first] + variance[second]) / 2))
        pairs.append(Pair(first, second, difference, float(p), d))
    return Comparison(described, f, df, float(stats.f.sf(f, *df)), pairs)


def _ratio(top: float, bottom: float) -> float:
    """NaN when the groups do not vary."""
    return float(top / bottom) if bottom > 1e-6 else np.nan
