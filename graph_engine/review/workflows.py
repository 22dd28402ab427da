"""The judge alone, a person alone and the two combined, each against the audits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from graph_engine.logic.assumptions import readings
from graph_engine.logic.decider import Decider
from graph_engine.results.stored import load_result
from graph_engine.results.tally import CLUSTER, WEIGHT
from graph_engine.review.items import ReviewItem, answers
from graph_engine.review.progress import audited
from graph_engine.review.samples import Sample
from graph_engine.stats.clusters import cluster_sums
from graph_engine.stats.confusion import (
    Confusion,
    Difference,
    Flags,
    Numbers,
    compare_accuracy,
    compare_ndr,
    confusion,
)
from graph_engine.stats.proportions import Z
from graph_engine.store.database import Store
from graph_engine.store.reviews.samples import Stage
from graph_engine.verdict import Verdicts

WORKFLOWS = ("judge", "human", "combined")
PAIRS = (("combined", "judge"), ("combined", "human"), ("judge", "human"))
MEASURES = ("precision", "recall", "accuracy", "ndr")


@dataclass(frozen=True)
class Comparison:
    """One judge, node or end state, on the audited conversations where every side has a value."""

    workflows: Mapping[str, Confusion]
    differences: Mapping[tuple[str, str], Mapping[str, Difference | None]]
    left_out: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "conversations": self.workflows["judge"].size,
            "left_out": self.left_out,
            "workflows": {name: _figures(counts) for name, counts in self.workflows.items()},
            "differences": {
                " - ".join(pair): {name: found and vars(found) for name, found in measures.items()}
                for pair, measures in self.differences.items()
            },
        }


def compare_sample(store: Store, sample: Sample, items: Sequence[ReviewItem]) -> dict[str, Comparison]:
    """With the weights and the clusters that the run's own rates have."""
    chosen = {item.conversation: item for item in audited(sample, items)}
    rows = load_result(store, sample.run).decided().filter(pl.col("id").is_in(list(chosen))).collect()
    counted = [
        replace(chosen[row["id"]], run_weight=row[WEIGHT], cluster=row.get(CLUSTER))
        for row in rows.iter_rows(named=True)
    ]
    return compare_workflows(sample, counted)


def compare_workflows(sample: Sample, items: Sequence[ReviewItem]) -> dict[str, Comparison]:
    """Nodes and end states are included where people answered for every judge that they could."""
    decider, chosen = Decider(sample.graph), audited(sample, items)
    rows = [[_positives(decider, sample, side) for side in _sides(item)] for item in chosen]
    found = {}
    for name in rows[0][0]:
        values = [[side[name] for side in row] for row in rows]
        known = [n for n, row in enumerate(values) if None not in row]
        if known:
            *said, truth = np.array([values[n] for n in known], bool).T
            sides = dict(zip(WORKFLOWS, said, strict=True))
            found[name] = _compare(sides, truth, [chosen[n] for n in known], len(rows) - len(known))
    return found


def _sides(item: ReviewItem) -> Iterator[Verdicts]:
    """The workflows in order, then the reference. Overrides are no part of the combined workflow."""
    yield item.verdicts
    for labels in (item.at(Stage.FIRST), item.combined, item.reference):
        yield {**item.verdicts, **answers(labels)}


def _positives(decider: Decider, sample: Sample, verdicts: Verdicts) -> dict[str, bool | None]:
    graph = sample.graph
    found: dict[str, bool | None] = {}
    for name, judge in sample.judges.items():
        for reader in graph.readers[name]:
            value = readings(graph.judges[reader], for_bounds=True).get(verdicts[name])
            found[reader] = None if value is None else value == (judge.measures == "success")
    if any(name not in found and not use.judge.column for name, use in graph.judges.items()):
        return found
    decision = decider.decide(verdicts)
    states = {
        s: decision.state == s if decision.state or s not in decision.possible_states else None
        for s in graph.states
    }
    return {**decision.nodes, **states, **found}


def _compare(
    said: Mapping[str, Flags], truth: Flags, items: Sequence[ReviewItem], left_out: int
) -> Comparison:
    weights = np.array([item.run_weight * item.reference_weight for item in items])
    clusters = None if items[0].cluster is None else np.array([item.cluster for item in items])
    return Comparison(
        {name: confusion(flags, truth, weights, clusters) for name, flags in said.items()},
        {(a, b): _differences(said[a], said[b], truth, weights, clusters) for a, b in PAIRS},
        left_out,
    )


def _differences(
    first: Flags, second: Flags, truth: Flags, weights: Numbers, clusters: ArrayLike | None
) -> dict[str, Difference | None]:
    return {
        "precision": compare_precision(first, second, truth, weights, clusters),
        "recall": compare_accuracy(first, second, truth, weights * truth, clusters),
        "accuracy": compare_accuracy(first, second, truth, weights, clusters),
        "ndr": compare_ndr(first, second, truth, weights, clusters),
    }


def compare_precision(
    first: Flags, second: Flags, truth: Flags, weights: Numbers, clusters: ArrayLike | None = None
) -> Difference | None:
    """Newcombe's interval for two correlated shares. McNemar's test needs a shared denominator."""
    one, other = (confusion(said, truth, weights, clusters).precision for said in (first, second))
    if one is None or other is None:
        return None
    weights = weights / weights.sum()
    a = cluster_sums(weights * first * (truth - one.value), clusters)
    b = cluster_sums(weights * second * (truth - other.value), clusters)
    # Correlation is overestimated in a few conversations, so one that is independent is counted in.
    size = min(one.size, other.size)
    correlation = float(a @ b) / sqrt((a @ a) * (b @ b)) * size / (size + 1) if a.any() and b.any() else 0.0

    def reach(x: float, y: float) -> float:
        return sqrt(x * x + y * y - 2 * correlation * x * y)

    below = reach(one.value - one.interval[0], other.interval[1] - other.value)
    above = reach(one.interval[1] - one.value, other.value - other.interval[0])
    delta = one.value - other.value
    distance = Z * abs(delta) / (below if delta > 0 else above) if delta else 0.0
    return Difference(delta, (delta - below, delta + above), 2 * NormalDist().cdf(-distance))


def _figures(counts: Confusion) -> dict[str, Any]:
    shares = {"precision": counts.precision, "recall": counts.recall, "accuracy": counts.accuracy}
    return counts.to_dict() | {
        f"{name}_interval": share and list(share.interval) for name, share in shares.items()
    }
