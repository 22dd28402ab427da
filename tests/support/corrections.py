"""Simulated judges and labels, put through the product's estimators."""

from dataclasses import dataclass, replace

import numpy as np

from graph_engine.stats.confusion import confusion
from graph_engine.stats.corrections import Strata, rogan_gladen, stratified
from graph_engine.stats.proportions import Proportion

CONVERSATIONS, LABELS = 10_000, 300


@dataclass
class Draw:
    truth: np.ndarray
    """Of the labelled conversations, as is `said`."""
    said: np.ndarray
    flagged: int
    """By the judge, among all the conversations."""


def random_sample(rng, prevalence, tpr, fpr):
    truth = rng.random(LABELS) < prevalence
    said = rng.random(LABELS) < np.where(truth, tpr, fpr)
    others = rng.binomial(CONVERSATIONS - LABELS, fpr + (tpr - fpr) * prevalence)
    return Draw(truth, said, int(said.sum() + others))


def golden_set(rng, prevalence, tpr, fpr):
    """Half of it is positive, and it is no part of the conversations."""
    truth = np.arange(LABELS) < LABELS // 2
    said = rng.random(LABELS) < np.where(truth, tpr, fpr)
    return Draw(truth, said, rng.binomial(CONVERSATIONS, fpr + (tpr - fpr) * prevalence))


def by_strata(draw):
    if draw.said.any():
        return _stratified(draw, draw.said, draw.truth)
    # As in an audit, a stratum with no label keeps its verdict, and the interval lets it fall either way.
    low, high = (
        _stratified(draw, [*draw.said, True], [*draw.truth, placeholder]) for placeholder in (False, True)
    )
    return replace(high, interval=(low.interval[0], high.interval[1]))


def _stratified(draw, said, truth):
    shares = np.array([CONVERSATIONS - draw.flagged, draw.flagged]) / CONVERSATIONS
    strata = Strata(shares, CONVERSATIONS, LABELS / CONVERSATIONS, np.array(said, int), np.ones(len(said)))
    return stratified(strata, np.array(truth), np.ones(len(said), bool))


def by_error_rates(draw):
    counts = confusion(draw.said, draw.truth)
    raw = Proportion(draw.flagged / CONVERSATIONS, CONVERSATIONS)
    return rogan_gladen(raw, counts.tpr, counts.fpr) if counts.ndr_interval[0] > 0 else None


def coverage(estimates, truth):
    """A refusal counts as a miss."""
    return np.mean([bool(one) and one.interval[0] <= truth <= one.interval[1] for one in estimates])


def rmse(values, truth):
    return float(np.sqrt(np.mean((np.asarray(values) - truth) ** 2)))
