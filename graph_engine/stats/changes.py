"""The change in a share between two sides, which may have all, some or none of their units in common."""

from dataclasses import dataclass, replace
from math import frexp, hypot, inf, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from graph_engine.stats.clusters import effective_clusters, jackknife, share_term
from graph_engine.stats.proportions import Interval, Variance

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

HIT, MISS, OUTSIDE = range(3)
_HITS, _COUNTED = np.array([1.0, 0.0, 0.0]), np.array([1.0, 1.0, 0.0])
_SMALLEST_P = 1e-9
_TIE = 1e-12
_ORDINARY = 1e6


@dataclass(frozen=True)
class Observations:
    """A row for each conversation. One that a side lacks is outside on that side."""

    possible: NDArray[np.bool_]
    """For each row, a 3 by 3 table: whether it may fall this way on the old side and that way on the new."""
    old_weights: Floats
    new_weights: Floats
    units: Integers
    """Numbers the independent units: clusters, or else conversations."""

    @property
    def old_possible(self) -> NDArray[np.bool_]:
        return np.asarray(self.possible.any(axis=2))

    @property
    def new_possible(self) -> NDArray[np.bool_]:
        return np.asarray(self.possible.any(axis=1))


@dataclass(frozen=True)
class Noise:
    """How far chance may move a change."""

    variance: Variance
    size: float
    """The effective number of units on the thinner side."""

    def margin(self, alpha: float = 0.05) -> float:
        # The scatter seen says nothing of moves too rare to have been seen: Wilson's limit for none does.
        square = float(ndtri(alpha / 2)) ** 2
        return hypot(self.variance.margin(alpha), square / (self.size + square))

    def p_value(self, distance: float) -> float:
        """The level at which the margin is this distance, so that the test and the interval agree."""
        low, high = _SMALLEST_P, 1.0
        for _ in range(32):
            middle = sqrt(low * high)
            low, high = (middle, high) if self.margin(middle) >= distance else (low, middle)
        return float(f"{high:.6g}")


@dataclass(frozen=True)
class Estimate:
    bounds: Interval
    interval: Interval
    p_value: float


def estimate_change(seen: Observations) -> Estimate | None:
    """New less old. None if a side can have nothing to count."""
    seen = replace(seen, old_weights=_near_one(seen.old_weights), new_weights=_near_one(seen.new_weights))
    old = _share_bounds(seen.old_possible, seen.old_weights)
    new = _share_bounds(seen.new_possible, seen.new_weights)
    if old is None or new is None:
        return None
    (low, below), (high, above) = (_extreme(seen, old, sign) for sign in (-1, 1))
    # Each side's own bounds hold too, and are exact where the sides share nothing.
    low, high = round(max(low, new[0] - old[1]), 12), round(min(high, new[1] - old[0]), 12)
    p_value = below.p_value(low) if low > 0 else above.p_value(-high) if high < 0 else 1.0
    interval = max(low - below.margin(), -1.0), min(high + above.margin(), 1.0)
    return Estimate((low + 0.0, high + 0.0), interval, p_value)


def _near_one(weights: Floats) -> Floats:
    """One side's pushes are taken from the other's, so neither may be lost in the other's rounding.

    Ordinary weights are left as they are, so that a conversation with one weight on both sides cancels.
    """
    largest = weights.max(initial=0.0)
    return weights if 1 / _ORDINARY < largest < _ORDINARY else np.ldexp(weights, -frexp(largest)[1])


def _share_bounds(possible: NDArray[np.bool_], weights: Floats) -> Interval | None:
    may_hit, may_miss = (weights @ possible[:, outcome] for outcome in (HIT, MISS))
    alone = possible.sum(axis=1) == 1
    hits, misses = (weights @ (possible[:, outcome] & alone) for outcome in (HIT, MISS))
    if not may_hit + may_miss:
        return None
    low = hits / (hits + may_miss) if hits + may_miss else 1.0
    high = may_hit / (may_hit + misses) if may_hit + misses else 0.0
    return float(low), float(high)


def _extreme(seen: Observations, old_shares: Interval, sign: int) -> tuple[float, Noise]:
    """A limit on how far the unknowns can push the change one way, and the noise when they do.

    With p the old share, the change is the sum over rows of (new hit - p new counted) less (old hit -
    p old counted), over the new total. For a given p each row can be pushed by itself, and the furthest
    sum is at one of p's own bounds.
    """
    push, cells = max((_pushed(seen, share, sign) for share in set(old_shares)), key=lambda one: one[0])
    may_be = seen.new_possible
    counted = ~may_be[:, OUTSIDE] if push > 0 else may_be[:, :OUTSIDE].any(axis=1)
    total = float(seen.new_weights @ counted)
    return sign * (push / total if total else 1.0), _noise(seen, cells // 3, cells % 3)


def _pushed(seen: Observations, share: float, sign: int) -> tuple[float, Integers]:
    excess = sign * (_HITS - share * _COUNTED)
    old, new = np.outer(seen.old_weights, excess), np.outer(seen.new_weights, excess)
    pushes = np.where(seen.possible, new[:, None, :] - old[:, :, None], -np.inf).reshape(-1, 9)
    furthest = pushes.max(axis=1)
    # Of equal pushes take the last, which is outside: fewer counted rows give the wider margin.
    cells = 8 - (pushes >= furthest[:, None] - _TIE)[:, ::-1].argmax(axis=1)
    return float(furthest.sum()), cells


def _noise(seen: Observations, old: Integers, new: Integers) -> Noise:
    terms = []
    for sign, outcomes, weights in ((-1, old, seen.old_weights), (1, new, seen.new_weights)):
        hits, counted = (np.bincount(seen.units, weights * kind[outcomes]) for kind in (_HITS, _COUNTED))
        if not counted.any():
            return Noise(Variance(inf, 1.0), 0.0)
        terms.append(share_term(sign * hits.astype(np.float64), counted.astype(np.float64)))
    return Noise(jackknife(*terms), min(effective_clusters(term.weights) for term in terms))
