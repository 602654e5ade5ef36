"""The paper's seven families of classifier, as scikit-learn has them, turned into plain numbers."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.models.strategy.classifier import Bins, Classifier, Gaussians, Layers, Model, Tree, Trees
from ros_tdbkt.models.strategy.windows import Window, commonest_actions, features
from ros_tdbkt.tracing.tracer import Floats

PRUNING = {"max_leaf_nodes": 48, "min_samples_leaf": 2}  # It also keeps a forest's file under the size limit.
BINS, HIDDEN_UNITS, ITERATIONS = 5, 16, 60

Labels = Sequence[int]  # Places among the strategies, each of which occurs.


def tree(x: Floats, y: Labels, seed: int) -> Model:
    """For WEKA's J48."""
    return Trees([_tree(DecisionTreeClassifier(criterion="entropy", random_state=seed, **PRUNING).fit(x, y))])


def forest(x: Floats, y: Labels, seed: int) -> Model:
    fitted = RandomForestClassifier(50, random_state=seed, **PRUNING).fit(x, y)
    return Trees(list(map(_tree, fitted.estimators_)))


def bagging(x: Floats, y: Labels, seed: int) -> Model:
    fitted = BaggingClassifier(DecisionTreeClassifier(**PRUNING), random_state=seed).fit(x, y)
    return Trees(list(map(_tree, fitted.estimators_)))


def adaboost(x: Floats, y: Labels, seed: int) -> Model:
    booster = AdaBoostClassifier(random_state=seed)
    if getattr(booster, "algorithm", "") == "SAMME.R":  # The default before scikit-learn 1.6.
        booster.algorithm = "SAMME"
    weights, rivals = booster.fit(x, y).estimator_weights_, max(y)
    ballots = (np.eye(rivals + 1) * (1 + 1 / rivals) - 1 / rivals) / (rivals * weights.sum())
    return Trees(
        [
            _tree(stump, weight * ballots[stump.tree_.value[:, 0].argmax(axis=1)])
            for stump, weight in zip(booster.estimators_, weights, strict=False)
        ],
        boosted=True,
    )


def naive_bayes(x: Floats, y: Labels, _: int) -> Model:
    fitted = GaussianNB().fit(x, y)
    # Counts are whole numbers, so one that never varies for a strategy is known only to within a half.
    variances = np.maximum(fitted.var_, 1 / 12)
    return Gaussians(np.log(fitted.class_prior_).tolist(), fitted.theta_.tolist(), variances.tolist())


def bayes_net(x: Floats, y: Labels, _: int) -> Model:
    """WEKA's default network: binned features, each with the class as its only parent."""
    cuts = np.quantile(x, np.arange(1, BINS) / BINS, axis=0, method="lower").T
    edges = [np.nextafter(np.unique(each), np.inf) for each in cuts]
    binned = np.transpose(
        [np.searchsorted(e, column, side="right") for e, column in zip(edges, x.T, strict=True)]
    )
    fitted = CategoricalNB(min_categories=[len(each) + 1 for each in edges]).fit(binned, y)
    tables = [table.T.tolist() for table in fitted.feature_log_prob_]
    return Bins(fitted.class_log_prior_.tolist(), [each.tolist() for each in edges], tables)


def perceptron(x: Floats, y: Labels, seed: int) -> Model:
    scaler = StandardScaler().fit(x)
    network = MLPClassifier((HIDDEN_UNITS,), solver="lbfgs", alpha=10, max_iter=ITERATIONS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # It is stopped early.
        network.fit(scaler.transform(x), y)
    (first, last), (first_bias, last_bias) = network.coefs_, network.intercepts_
    first = first / scaler.scale_[:, None]
    if last_bias.size == 1:  # Of two classes, only the second is given a logit.
        last, last_bias = last * [0, 1], last_bias * [0, 1]
    return Layers(
        [first.tolist(), last.tolist()], [(first_bias - scaler.mean_ @ first).tolist(), last_bias.tolist()]
    )


FAMILIES: dict[str, Callable[[Floats, Labels, int], Model]] = {
    family.__name__.replace("_", "-"): family
    for family in (adaboost, bagging, bayes_net, tree, perceptron, naive_bayes, forest)
}


def fit(x: Floats, labels: Sequence[Strategy | None], family: str, seed: int) -> tuple[list[Strategy], Model]:
    """On the rows that are labelled. The model's chances are those of these strategies."""
    strategies = sorted(set(filter(None, labels)))
    if len(strategies) < 2:
        raise InputError(
            "training needs stretches labelled with at least two strategies, each over half a window long;"
            f" found {', '.join(strategies) or 'none'}"
        )
    y = [strategies.index(label) for label in labels if label]
    try:
        return strategies, FAMILIES[family](x[list(map(bool, labels))], y, seed)
    except ValueError as error:
        raise InputError(f"{family} cannot be trained on these {len(y)} windows: {error}") from None


def train(some: Sequence[Window], family: str, seed: int = 0, who: str = "learners") -> Classifier:
    examples = [window for window in some if window.label]
    actions = commonest_actions(examples)
    strategies, model = fit(features(examples, actions), [window.label for window in examples], family, seed)
    return Classifier(
        family=family,
        trained_on=f"{len(examples)} windows of {len({window.play.learner for window in examples})} {who}",
        tau=examples[0].end - examples[0].start,
        actions=actions,
        strategies=tuple(strategies),
        model=model,
    )


def _tree(fitted: Any, votes: Floats | None = None) -> Tree:
    nodes = fitted.tree_
    if votes is None:
        votes = nodes.value[:, 0] / nodes.value[:, 0].sum(axis=1, keepdims=True)
    votes = np.where(nodes.children_left[:, None] < 0, votes.round(8), 0)  # Only leaves vote.
    lists = np.maximum(nodes.feature, 0), nodes.threshold, nodes.children_left, nodes.children_right, votes
    return Tree(*(each.tolist() for each in lists))
