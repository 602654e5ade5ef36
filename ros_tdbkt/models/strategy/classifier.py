"""A trained classifier as plain numbers in JSON, which numpy alone runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.files import read_json, write_file
from ros_tdbkt.models.strategy.telemetry import Play
from ros_tdbkt.models.strategy.windows import Window, features, nth_window
from ros_tdbkt.tracing.tracer import Floats

FORMAT = 1
SHORTEST_TAU, LONGEST_TAU = 2, 600

Matrix = list[list[float]]


class Tree(Struct, frozen=True):
    """By node, from the root. A leaf has no children, which is written -1."""

    feature: list[int]
    threshold: list[float]
    left: list[int]
    right: list[int]
    votes: Matrix

    def __post_init__(self) -> None:
        size = len(self.votes)
        if {len(self.feature), len(self.threshold), len(self.left), len(self.right)} != {size}:
            raise ValueError("a tree's lists must have one length")
        for node, children in enumerate(zip(self.left, self.right, strict=True)):
            if children != (-1, -1) and not node < min(children) <= max(children) < size:
                raise ValueError(f"the children of node {node} must come after it in the tree")

    def vote(self, row: list[float]) -> list[float]:
        node = 0
        while self.left[node] >= 0:
            node = self.left[node] if row[self.feature[node]] <= self.threshold[node] else self.right[node]
        return self.votes[node]


class Trees(Struct, frozen=True, tag="trees"):
    """Their summed votes are chances, or if `boosted` logits."""

    trees: Annotated[list[Tree], Meta(min_length=1)]
    boosted: bool = False

    def chances(self, x: Floats) -> Floats:
        rows = x.astype(np.float32).tolist()  # The precision in which the thresholds were chosen.
        votes: Floats = np.sum([[tree.vote(row) for row in rows] for tree in self.trees], axis=0)
        return _softmax(votes) if self.boosted else votes / votes.sum(axis=1, keepdims=True)


class Gaussians(Struct, frozen=True, tag="gaussians"):
    log_priors: list[float]
    means: Matrix  # By strategy and feature.
    variances: Matrix

    def chances(self, x: Floats) -> Floats:
        surprise = (x[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)
        return _softmax(self.log_priors - surprise.sum(axis=2) / 2)


class Bins(Struct, frozen=True, tag="bins"):
    log_priors: list[float]
    edges: Matrix  # By feature.
    log_likelihoods: list[Matrix]  # By feature, bin and strategy.

    def chances(self, x: Floats) -> Floats:
        evidence = [
            np.array(table)[np.searchsorted(edges, column, side="right")]
            for column, edges, table in zip(x.T, self.edges, self.log_likelihoods, strict=True)
        ]
        return _softmax(self.log_priors + np.sum(evidence, axis=0))


class Layers(Struct, frozen=True, tag="layers"):
    """With rectifiers between them."""

    weights: Annotated[list[Matrix], Meta(min_length=1)]
    biases: Matrix

    def chances(self, x: Floats) -> Floats:
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = (np.maximum(x, 0) if depth else x) @ np.array(weights) + biases
        return _softmax(x)


Model = Trees | Gaussians | Bins | Layers


class Classifier(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    family: str
    trained_on: str
    tau: Annotated[float, Meta(ge=SHORTEST_TAU, le=LONGEST_TAU)]
    actions: tuple[str, ...]
    strategies: Annotated[tuple[Strategy, ...], Meta(min_length=2)]
    model: Model

    def classify(self, some: Sequence[Window]) -> list[tuple[Strategy, float]]:
        """Each window's likeliest strategy, and its chance."""
        chances = self.model.chances(features(some, self.actions))
        return [(self.strategies[row.argmax()], float(row.max())) for row in chances]


class _Version(Struct):
    format: int


def load_classifier(path: Path) -> Classifier:
    if (version := read_json(path, _Version).format) != FORMAT:
        raise InputError(f"{path}: this release reads classifiers of format {FORMAT}, not {version}")
    classifier = read_json(path, Classifier)
    if not _runs(classifier):
        raise InputError(f"{path}: model: does not fit `actions` and `strategies`; train it again")
    return classifier


def save_classifier(path: Path, classifier: Classifier) -> None:
    write_file(path, msgspec.json.encode(classifier) + b"\n")


def _runs(classifier: Classifier) -> bool:
    """So that a damaged file is refused at the start, and not in the middle of a session."""
    x = features([nth_window(Play("", ""), classifier.tau, 0)], classifier.actions)
    model, size = classifier.model, len(classifier.strategies)
    if isinstance(model, Trees) and not all(
        0 <= feature < x.size and len(votes) == size
        for tree in model.trees
        for feature, votes in zip(tree.feature, tree.votes, strict=True)
    ):
        return False
    try:
        with np.errstate(all="ignore"):
            chances = model.chances(np.concatenate([x, x + LONGEST_TAU**2]))
    except (ValueError, IndexError):
        return False
    return chances.shape == (2, size) and bool(np.isfinite(chances).all())


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
