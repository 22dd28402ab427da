"""A share corrected for the errors of the judges that measured it."""

from dataclasses import dataclass
from math import ceil, hypot, inf, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from graph_engine.stats.clusters import Term, cluster_effect, cluster_sums, clustered_size
from graph_engine.stats.confusion import Flags, Numbers
from graph_engine.stats.proportions import Interval, Proportion, Z, wilson

_Z_POWER = NormalDist().inv_cdf(0.8)
_PRIOR = 0.75
"""Hits, and as many misses, that a stratum's variance counts beside its labels: unanimity is not proof."""


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval
    label_variance: float
    """The part of the variance that more labels would shrink."""
    traffic_variance: float
    """The part that only more conversations would."""

    def labels_needed(self, labels: int, precision: float, conversations: int | None = None) -> int | None:
        """For an interval of ± `precision`, where this one took `labels`. None if no number is enough.

        Labels that are a sample of `conversations` can outgrow them: then each brings its own conversation.
        """
        wanted, scatter = (precision / Z) ** 2, labels * self.label_variance
        needed = scatter / (wanted - self.traffic_variance) if wanted > self.traffic_variance else inf
        if conversations and needed > conversations:
            needed = (scatter + conversations * self.traffic_variance) / wanted
        # However alike labels are, fewer than this cannot show that the judges seldom err.
        return None if needed == inf else ceil(max(needed, Z * Z / (2 * precision)))


@dataclass(frozen=True)
class Clusters:
    """Which conversations resemble one another, both in what the judges say and in how they err."""

    of_sample: NDArray[np.intp]
    of_all: NDArray[np.intp]
    strata: NDArray[np.intp]
    """The stratum of each of all the conversations."""
    weights: Numbers

    def effect(self, residuals: Numbers, stands_for: Numbers, means: Numbers, counted: Numbers) -> float:
        """A cluster's verdicts and its labels' residuals move together, so they are left out as one.

        `residuals` and `stands_for` are of each label. `means` and `counted` are of each stratum.
        """
        shares = self.weights / self.weights.sum()
        traffic = shares * means[self.strata]
        names, places = np.unique(np.append(self.of_sample, self.of_all), return_inverse=True)
        labelled, judged = np.split(places, [len(self.of_sample)])

        def term(rows: NDArray[np.intp], *values: Numbers) -> Term:
            return Term(*(np.bincount(rows, one, len(names)).astype(np.float64) for one in values))

        terms = term(labelled, residuals, stands_for), term(judged, traffic, shares * counted[self.strata])
        return cluster_effect(float(residuals @ residuals + traffic @ traffic), *terms)

    def unanimous_size(self, counted: Numbers, most: float) -> float:
        weights = cluster_sums(self.weights * counted[self.strata], self.of_all)
        return clustered_size(weights, weights, most)


@dataclass(frozen=True)
class Strata:
    """Conversations grouped by what the judges said, and a sample that has some of every group."""

    shares: Numbers
    """Each stratum's share of all the conversations."""
    size: float
    """How many conversations there are, as the effective size that their weights give."""
    labelled: float
    """The fraction of them that is in the sample."""
    members: NDArray[np.intp]
    """Each sampled conversation's stratum."""
    weights: Numbers
    clusters: Clusters | None = None


def stratified(strata: Strata, hits: Flags, counted: Flags) -> Estimate | None:
    """The post-stratified ratio of hits to counted conversations. None if the labels count none.

    With two strata it is the prediction-powered estimate at its best tuning. The interval is Wilson's,
    at the effective size that the linearised variance gives.
    """
    members, shares = strata.members, strata.shares
    within = strata.weights / np.bincount(members, strata.weights)[members]
    hit, miss = (np.bincount(members, within * part).astype(float) for part in (hits, counted & ~hits))
    if not (total := float(shares @ (hit + miss))):
        return None
    value = round(float(shares @ hit) / total, 12)
    sizes = 1 / np.bincount(members, within * within)
    prior = _PRIOR * (1 - strata.labelled) * (hit + miss > 0)
    hit, miss = ((part * sizes + prior) / (sizes + 2 * prior) for part in (hit, miss))
    centre = float(shares @ hit) / float(shares @ (hit + miss))
    means = hit * (1 - centre) - miss * centre
    scatter = hit * (1 - centre) ** 2 + miss * centre**2 - means**2
    residuals = shares[members] * within * (hits - centre * counted - means[members])
    of_labels = float(shares**2 @ (scatter / sizes)) / total**2
    variance, clusters = of_labels + float(shares @ means**2) / strata.size / total**2, strata.clusters
    if variance > 1e-15:
        if clusters:
            variance *= clusters.effect(residuals, shares[members] * within * counted, means, hit + miss)
        size = centre * (1 - centre) / variance
    else:
        size = clusters.unanimous_size(hit + miss, strata.size * total) if clusters else strata.size * total
    return Estimate(value, wilson(value, size), of_labels, variance - of_labels)


def rogan_gladen(raw: Proportion, tpr: Proportion, fpr: Proportion) -> Estimate | None:
    """(raw - FPR) / NDR, for an NDR above zero. None if no true share could give this raw one.

    The interval holds each true share p for which raw - p·TPR - (1-p)·FPR could be zero, by the three
    Wilson intervals combined (Fieller's method, with Zou and Donner's recovered variances).
    """
    ndr = tpr.value - fpr.value
    value = min(max((raw.value - fpr.value) / ndr, 0.0), 1.0)
    low, high = _limit(raw, tpr, fpr, value, 0), _limit(raw, tpr, fpr, value, 1)
    if low is None or high is None:
        return None
    of_labels = value**2 * _variance(tpr) + (1 - value) ** 2 * _variance(fpr)
    return Estimate(value, (low, high), of_labels / ndr**2, _variance(raw) / ndr**2)


def detectable_change(raw: Proportion, ndr: float) -> float:
    """The least true change that two such runs show 80% of the time, at the 5% level."""
    return (Z + _Z_POWER) * sqrt(2 * _variance(raw)) / ndr


def _limit(raw: Proportion, tpr: Proportion, fpr: Proportion, start: float, side: int) -> float | None:
    """Going from `start` towards 0 or 1, the last true share that fits."""
    from scipy.optimize import brentq

    sign = 1 if side else -1
    reach = [
        abs(share.interval[end] - share.value)
        for share, end in ((raw, side), (tpr, 1 - side), (fpr, 1 - side))
    ]

    def slack(share: float) -> float:
        gap = raw.value - share * tpr.value - (1 - share) * fpr.value
        return sign * gap + hypot(reach[0], share * reach[1], (1 - share) * reach[2])

    if slack(side) >= 0:
        return float(side)
    return float(brentq(slack, start, side)) if slack(start) >= 0 else None


def _variance(share: Proportion) -> float:
    low, high = share.interval
    return ((high - low) / (2 * Z)) ** 2
