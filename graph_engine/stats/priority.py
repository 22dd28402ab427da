"""Priority sampling (Duffield, Lund and Thorup, 2007): an order of which every start is a weighted sample."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from graph_engine.stats.confusion import Numbers

_EVEN_PART = 0.25
"""The part of the draw that ignores the verdicts, so that no weight is much over four times an even one."""


def favouring_rare(columns: Iterable[ArrayLike]) -> Numbers:
    """Each row's share of the draw. Every column that varies gives each of its values an equal part."""
    kinds = [np.unique(column, return_inverse=True, return_counts=True)[1:] for column in columns]
    varied = [1 / (len(counts) * counts[rows]) for rows, counts in kinds if len(counts) > 1]
    size = len(kinds[0][0])
    even = np.full(size, 1 / size)
    return np.asarray(_EVEN_PART * even + (1 - _EVEN_PART) * np.mean(varied or [even], axis=0))


def priorities(shares: Numbers, seed: int) -> Numbers:
    """Rows are taken from the highest priority down."""
    return np.asarray(shares / (1 - np.random.default_rng(seed).random(len(shares))))


def priority_weight(share: float, next_priority: float) -> float:
    """1 over the chance of a row that was taken, given the priority of the first row that was not."""
    return max(1.0, next_priority / share)
