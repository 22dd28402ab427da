"""How well one labeller's yes and no match a reference, and whether one labeller beats another."""

from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graph_engine.stats.clusters import Term, cluster_effect, cluster_sums, clustered_size
from graph_engine.stats.proportions import Interval, Proportion, Z

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Confusion:
    """The four counts are of conversations. Every share is weighted, and None where it has no data."""

    tp: int
    fn: int
    fp: int
    tn: int
    tpr: Proportion | None
    fpr: Proportion | None
    precision: Proportion | None
    accuracy: Proportion | None

    @property
    def size(self) -> int:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def recall(self) -> Proportion | None:
        return self.tpr

    @property
    def f1(self) -> float | None:
        if not self.tp:
            return 0.0 if self.fn or self.fp else None
        return 2 / sum(1 / share.value for share in (self.precision, self.tpr) if share)

    @property
    def ndr(self) -> float | None:
        """The net detection rate, TPR - FPR: the share of a true change that the labeller shows."""
        return self.tpr.value - self.fpr.value if self.tpr and self.fpr else None

    @property
    def ndr_interval(self) -> Interval | None:
        return difference_interval(self.tpr, self.fpr) if self.tpr and self.fpr else None

    @property
    def backwards(self) -> bool:
        """Whether NDR is plainly below zero, as it is when the reference's yes and no are reversed."""
        return bool((interval := self.ndr_interval) and interval[1] < 0)

    def to_dict(self) -> dict[str, Any]:
        shares = {name: getattr(self, name) for name in ("tpr", "fpr", "precision", "recall", "accuracy")}
        return {
            **{name: getattr(self, name) for name in ("tp", "fn", "fp", "tn", "ndr")},
            "ndr_interval": self.ndr_interval and list(self.ndr_interval),
            **{name: share and share.value for name, share in shares.items()},
            "f1": self.f1,
        }


def confusion(
    said: ArrayLike, truth: ArrayLike, weights: ArrayLike | None = None, clusters: ArrayLike | None = None
) -> Confusion:
    """`said` and `truth` are true for the positive class. A weight of 0 leaves a conversation out."""
    found, real = np.asarray(said, bool), np.asarray(truth, bool)
    weight = _weights(weights, len(real))

    def share(hits: Flags, among: Flags) -> Proportion | None:
        return weighted_share(hits, weight * among, clusters)

    cells = (found & real, ~found & real, found & ~real, ~found & ~real)
    tp, fn, fp, tn = (int(np.count_nonzero(cell & (weight > 0))) for cell in cells)
    right = share(found == real, np.ones_like(real))
    tpr, fpr = (_allow_for_unseen(share(found, among), found, among, weight) for among in (real, ~real))
    return Confusion(tp, fn, fp, tn, tpr, fpr, share(real, found), right)


def _allow_for_unseen(
    share: Proportion | None, said: Flags, among: Flags, weights: Numbers
) -> Proportion | None:
    """Where a class has one verdict throughout, an exception would weigh what the other verdict's rows do.

    In a sample that favours rare verdicts, one miss can outweigh all the defects that were found.
    """
    if share is None or len(seen := np.unique(said[among & (weights > 0)])) > 1:
        return share
    relative = weights / weights.max()
    other = relative[said != seen[0]]
    if not other @ other:
        return share
    size = float(relative[among].sum() * other.sum() / (other @ other))
    return Proportion(share.value, size) if 0 < size < share.size else share


def weighted_share(hits: Flags, weights: Numbers, clusters: ArrayLike | None = None) -> Proportion | None:
    """Its size is the smaller of what the weights allow (Kish) and what the scatter shows."""
    total = float(weights.sum())
    if not total:
        return None
    share = float((weights * hits).sum()) / total
    parts = weights / total  # The square of a weight itself may overflow or vanish.
    residuals = parts * (hits - share)
    size = 1 / float(parts @ parts)
    if 0 < share < 1 and (scatter := float(residuals @ residuals)):
        size = min(size, share * (1 - share) / scatter)
    if clusters is not None:
        size = clustered_size(cluster_sums(weights * hits, clusters), cluster_sums(weights, clusters), size)
    return Proportion(share, size)


def difference_interval(first: Proportion, second: Proportion) -> Interval:
    """Newcombe's 95% interval for the difference of two independent shares."""
    (first_low, first_high), (second_low, second_high) = first.interval, second.interval
    difference = first.value - second.value
    return (
        difference - hypot(first.value - first_low, second_high - second.value),
        difference + hypot(first_high - first.value, second.value - second_low),
    )


@dataclass(frozen=True)
class Difference:
    """The first labeller's figure less the second's, on the same conversations."""

    delta: float
    interval: Interval
    p_value: float
    """Two-sided, for there being no difference."""


def compare_ndr(
    first: ArrayLike,
    second: ArrayLike,
    truth: ArrayLike,
    weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> Difference | None:
    """None unless the reference has both classes."""
    real = np.asarray(truth, bool)
    gains, weight = _gains(first, second, real), _weights(weights, len(real))
    return _paired(gains, [weight * real, weight * ~real], clusters)


def compare_accuracy(
    first: ArrayLike,
    second: ArrayLike,
    truth: ArrayLike,
    weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> Difference | None:
    """Given only the reference's positives, this compares recall."""
    real = np.asarray(truth, bool)
    return _paired(_gains(first, second, real), [_weights(weights, len(real))], clusters)


def _gains(first: ArrayLike, second: ArrayLike, truth: Flags) -> Numbers:
    """1 where only the first is right, and -1 where only the second is."""
    right = [(np.asarray(said, bool) == truth).astype(np.float64) for said in (first, second)]
    return np.asarray(right[0] - right[1], np.float64)


def _paired(gains: Numbers, classes: list[Numbers], clusters: ArrayLike | None) -> Difference | None:
    """The sum of each class's mean gain. The test is McNemar's, weighted and corrected for continuity."""
    if not all(weight.any() for weight in classes):
        return None
    shares = [weight / weight.sum() for weight in classes]
    steps = np.sum(shares, axis=0) * gains
    effect = 1.0 if clusters is None else _paired_effect(gains, shares, clusters)
    delta, spread = float(steps.sum()), sqrt(effect * (steps @ steps))
    everyone = np.sum(classes, axis=0)
    typical = float(everyone @ (everyone / everyone.sum()))
    variances = (_paired_variance(gains, weight, typical) for weight in classes)
    half = Z * sqrt(effect * sum(variances))
    excess = max(0.0, abs(delta) - float(np.abs(steps[steps != 0]).min())) / spread if spread else 0.0
    limit = float(len(classes))
    interval = max(delta - half, -limit), min(delta + half, limit)
    return Difference(delta, interval, 2 * NormalDist().cdf(-excess))


def _paired_effect(gains: Numbers, classes: list[Numbers], clusters: ArrayLike) -> float:
    parts = [(shares * (gains - shares @ gains), shares) for shares in classes]
    terms = [Term(cluster_sums(part, clusters), cluster_sums(shares, clusters)) for part, shares in parts]
    return cluster_effect(sum(float(part @ part) for part, _ in parts), *terms)


def _paired_variance(gains: Numbers, weights: Numbers, typical: float) -> float:
    """With one more disagreement each way, after Bonett and Price, so that none at all is not certainty.

    Each has at least the `typical` weight of all the labels: a rare class's heavy members are seldom drawn.
    """
    shares = weights / weights.sum()
    squares = shares * shares
    added = max(squares.sum(), typical / weights.sum())
    return float(squares @ (gains - shares @ gains) ** 2 + 2 * (added / (1 + added)) ** 2)


def _weights(weights: ArrayLike | None, count: int) -> Numbers:
    return np.ones(count) if weights is None else np.asarray(weights, np.float64)
