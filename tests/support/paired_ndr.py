"""Two versions of a judge on the same labelled conversations, where the true change in NDR is known."""

import numpy as np

from graph_engine.stats.confusion import compare_ndr

DESIGNS = ("random", "weighted", "clustered")
EDITS = {
    "mixed": (0.3, 0.1),
    "better": (0.5, 0.02),
    "worse": (0.05, 0.2),
    "none": (0.15, 0.05),
    "cured": (0.95, 0),
}
"""The shares of the old judge's errors that the new one fixes, and of its right verdicts that it breaks."""
DEFECTS, TPR, TNR, CLUSTER = 0.25, 0.6, 0.9, 10


def coverage(design, labels, edit, trials):
    """The shares of intervals that hold the true change, and that lie wholly above it."""
    rng, (fixes, breaks) = np.random.default_rng(0), EDITS[edit]
    change = sum((1 - right) * fixes - right * breaks for right in (TPR, TNR))
    found = filter(None, (_compared(rng, design, labels, fixes, breaks) for _ in range(trials)))
    low, high = np.transpose([one.interval for one in found])
    return np.mean((low <= change) & (change <= high)), np.mean(low > change)


def _compared(rng, design, labels, fixes, breaks):
    size = labels * 10 if design == "weighted" else labels
    clusters = np.arange(size) // CLUSTER if design == "clustered" else None

    def draw():
        own = rng.random(size)
        return own if clusters is None else np.where(rng.random(size) < 0.7, rng.random(size)[clusters], own)

    truth = draw() < DEFECTS
    was_right = draw() < np.where(truth, TPR, TNR)
    old, new = was_right == truth, np.where(was_right, draw() >= breaks, draw() < fixes) == truth
    if design != "weighted":
        return compare_ndr(new, old, truth, clusters=clusters)
    chance = labels / 2 / np.where(old, old.sum(), (~old).sum())
    taken = rng.random(size) < chance
    return compare_ndr(new[taken], old[taken], truth[taken], 1 / chance[taken])
