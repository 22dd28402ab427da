"""What one person's labels show so far, and how many more would give a useful interval."""

from bisect import bisect_left
from typing import Any

import polars as pl

from graph_engine.audits.fidelity.audit import Fidelity, FidelityOptions
from graph_engine.audits.fidelity.rates import AuditedRate
from graph_engine.audits.fidelity.scores import Score
from graph_engine.results.result import Result
from graph_engine.review.own_sample import Questions
from graph_engine.stats.confusion import Confusion, difference_interval
from graph_engine.stats.proportions import Proportion
from graph_engine.tables.labels import read_labels

NDR_PRECISION = 0.15
"""Half the width of a useful interval for NDR: it tells a judge of 0.8 from one of 0.5."""
RATE_PRECISION = 0.05


def measure(result: Result, questions: Questions, table: pl.DataFrame) -> dict[str, Any]:
    """The NDR of what is labelled, and the rates that the labels correct. Nothing is stored."""
    labelled = table.drop_nulls(list(questions.choices))
    found: dict[str, Any] = {"nodes": {}, "rates": {}}
    if labelled.height:
        labels = read_labels(labelled, result.graph)
        audit = Fidelity(result, labels, FidelityOptions(precision=RATE_PRECISION))
        names = [*questions.judges, *(result.graph.states if questions.state else ())]
        found["nodes"] = {name: _node(audit.nodes.get(name), audit.labelled) for name in names}
        found["rates"] = {name: _rate(rate) for name, rate in audit.rates.items() if rate.labels_needed}
    return found | {"ndr_precision": NDR_PRECISION, "rate_precision": RATE_PRECISION}


def more_for_ndr(counts: Confusion, labels: int) -> int | None:
    """If the next labels are like these. None until they have both a yes and a no."""
    tpr, fpr = counts.tpr, counts.fpr
    if not (tpr and fpr):
        return None

    def is_enough(more: int) -> bool:
        grown = (Proportion(share.value, share.size * (1 + more / labels)) for share in (tpr, fpr))
        low, high = difference_interval(*grown)
        return high - low <= 2 * NDR_PRECISION

    return bisect_left(range(1000 * labels), True, key=is_enough)


def _node(score: Score | None, labels: int) -> dict[str, Any]:
    if score is None or not score.reliable or score.counts.ndr_interval is None:
        return {"ndr": None, "interval": None, "more": None}
    counts = score.counts
    return {
        "ndr": counts.ndr,
        "interval": list(score.counts.ndr_interval),
        "more": more_for_ndr(counts, labels),
    }


def _rate(rate: AuditedRate) -> dict[str, Any]:
    return {
        "corrected": rate.correction.value,
        "interval": list(rate.correction.interval or ()),
        "more": max((rate.labels_needed or 0) - rate.labels, 0),
    }
