"""Boosted trees: grown by scikit-learn, then kept and run as plain arrays."""

from typing import Self

import numpy as np
from msgspec import Struct

from ros_tdbkt.models.logistic import Features
from ros_tdbkt.models.model import compiled
from ros_tdbkt.tracing.tracer import Bools, Floats

LEAF = -1


class Forest(Struct, frozen=True, eq=False):
    baseline: float
    roots: np.ndarray
    nodes: np.ndarray  # The feature that each node tests, or LEAF; then its left and right children.
    values: np.ndarray  # Its threshold, or for a leaf, what it adds to the logit.

    def __post_init__(self) -> None:
        size = len(self.values)
        if self.nodes.shape != (3, size) or self.values.ndim != 1 or self.roots.ndim != 1:
            raise ValueError("its trees are damaged")
        inner = np.flatnonzero(self.nodes[0] != LEAF)
        reached = np.concatenate([self.roots, *self.nodes[1:, inner]])
        if (self.nodes[1:, inner] < inner + 1).any() or ((reached < 0) | (reached >= size)).any():
            raise ValueError("its trees are damaged")

    @classmethod
    def grow(cls, features: Features, correct: Bools, seed: int) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits

        if correct.all() or not correct.any():
            odds = (correct.sum() + 1) / ((~correct).sum() + 1)
            return cls(float(np.log(odds)), np.zeros(0, int), np.zeros((3, 0), int), np.zeros(0))
        booster = HistGradientBoostingClassifier(
            learning_rate=0.08,
            max_iter=min(10 + len(correct) // 100, 150),
            max_leaf_nodes=4 + int(len(correct) ** 0.5 / 20),
            min_samples_leaf=60,
            l2_regularization=10,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        with threadpool_limits(1):  # On a busy machine, its threads spend their time waiting for each other.
            booster.fit(features, correct)
        # scikit-learn has no public way to the trees, and stores a model only as a pickle.
        trees = [tree.nodes for (tree,) in booster._predictors]
        sizes, nodes = [len(tree) for tree in trees], np.concatenate(trees)
        roots, leaf = np.cumsum([0, *sizes[:-1]]), nodes["is_leaf"] == 1
        children = [nodes[side] + roots.repeat(sizes) for side in ("left", "right")]
        return cls(
            booster._baseline_prediction.item(),
            roots,
            np.array([np.where(leaf, LEAF, nodes["feature_idx"].astype(int)), *children]),
            np.where(leaf, nodes["value"], nodes["num_threshold"]),
        )

    @property
    def features_tested(self) -> int:
        return int(np.abs(self.nodes[0]).max(initial=0)) + 1

    def logits(self, features: Features) -> Floats:
        return self.baseline + _leaves(features, self.roots.astype(int), self.nodes.astype(int), self.values)


@compiled
def _leaves(features: Features, roots: np.ndarray, nodes: np.ndarray, values: Floats) -> Floats:
    sums = np.zeros(len(features))
    for row, own in enumerate(features):
        for node in roots:
            while nodes[0, node] != LEAF:
                node = nodes[1 + (own[nodes[0, node]] > values[node]), node]
            sums[row] += values[node]
    return sums
