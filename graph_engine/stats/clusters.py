"""How far chance moves an estimate when conversations come in clusters, which may differ greatly in size."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graph_engine.stats.proportions import Variance

Numbers = NDArray[np.float64]

_ROUNDING = 1e-12
_FEW = 10


@dataclass(frozen=True)
class Term:
    """A weighted mean that an estimate adds up, as sums over each cluster."""

    residuals: Numbers
    """How far each cluster pulls the estimate. They sum to zero."""
    weights: Numbers


@dataclass(frozen=True)
class Dominance:
    clusters: int
    effective: float
    largest: float
    """The largest cluster's share of the weight."""


def cluster_sums(values: Numbers, clusters: ArrayLike | None) -> Numbers:
    if clusters is None:
        return values
    return np.bincount(np.unique(np.asarray(clusters), return_inverse=True)[1], values).astype(np.float64)


def effective_clusters(weights: Numbers) -> float:
    """How many clusters of one size would spread the weight as evenly (Kish)."""
    shares = weights / weights.sum()
    return 1 / float(shares @ shares)


def dominance(weights: Numbers) -> Dominance | None:
    """None unless unequal sizes leave few effective clusters, and under half the degrees of freedom."""
    if (clusters := int(np.count_nonzero(weights))) < 2:
        return None
    effective = effective_clusters(weights)
    if effective >= min(_FEW, (clusters + 1) / 2):
        return None
    return Dominance(clusters, round(effective, 6), round(float(weights.max() / weights.sum()), 6))


def jackknife(*terms: Term) -> Variance:
    """The scatter of a sum of terms, from how far it moves when each cluster is left out.

    A large cluster draws the estimate to itself, so its residual alone understates it. And the scatter
    then rests on the few large ones, so the degrees of freedom count effective clusters.
    """
    moves = np.zeros(len(terms[0].weights))
    for term in terms:
        if (clusters := np.count_nonzero(term.weights)) < 2:
            return Variance(inf, 1.0)
        rest = np.maximum(1 - term.weights / term.weights.sum(), _ROUNDING)
        moves += term.residuals / rest * sqrt(1 - 1 / clusters)
    fewest = min(effective_clusters(term.weights) for term in terms)
    return Variance(float(moves @ moves), max(fewest - 1, 1.0))


def share_term(hits: Numbers, weights: Numbers) -> Term:
    """`hits` is the part of each cluster's weight that counts for the share."""
    total = weights.sum()
    return Term((hits - weights * (hits.sum() / total)) / total, weights)


def clustered_size(hits: Numbers, weights: Numbers, most: float) -> float:
    """The effective size of a share. `most` is what it would be if conversations were independent."""
    least = effective_clusters(weights)
    size = jackknife(share_term(hits, weights)).size(float(hits.sum() / weights.sum()), least, most)
    # At worst each cluster's conversations are copies of one, and one cluster says nothing of others.
    return size and min(max(size, least), most)


def cluster_effect(independent: float, *terms: Term) -> float:
    """How many times larger a variance is than `independent`, the conversations' own squared residuals."""
    return max(1.0, jackknife(*terms).widened / independent) if independent else 1.0
