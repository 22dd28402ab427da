"""pass^k: the chance that k repeats of a case all go well (Yao and others, tau-bench)."""

from dataclasses import dataclass
from math import comb
from typing import Any

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.logic.decision import Outcome
from graph_engine.results.outcomes import case_of, good_and_bad, outcome
from graph_engine.results.tally import WEIGHT
from graph_engine.stats.proportions import Interval
from graph_engine.tables.columns import COMPLETE


@dataclass(frozen=True)
class PassK:
    k: int
    cases: int
    bounds: Interval
    """The lowest and highest that unknown verdicts and missing repeats allow."""

    def to_dict(self) -> dict[str, Any]:
        low, high = self.bounds
        value = low if low == high else None
        return {"k": self.k, "cases": self.cases, "value": value, "bounds": [low, high]}


def pass_k(graph: Graph, decided: pl.DataFrame) -> dict[str, PassK]:
    """k is the commonest number of repeats. Without repeats there is nothing to give."""
    rows = decided.filter(COMPLETE)
    k = max(rows.select(case_of(rows.columns))["case"].unique_counts().mode(), default=1)
    found = {rate: _of_rate(graph, rate, rows, k) for rate in graph.rates} if k > 1 else {}
    return {rate: one for rate, one in found.items() if one}


def _of_rate(graph: Graph, rate: str, rows: pl.DataFrame, k: int) -> PassK | None:
    possible, (_, bad) = outcome(rate, "bounds"), good_and_bad(graph, rate)
    cases = (
        rows.group_by(case_of(rows.columns))
        .agg(
            repeats=pl.len(),
            fewest=(possible & bad == 0).sum(),
            most=(possible != bad).sum(),
            counted=(possible != Outcome.OUTSIDE.value).any(),
            weight=pl.col(WEIGHT).mean(),
        )
        .filter("counted")
    )
    if not (total := cases["weight"].sum()):
        return None
    low = high = 0.0
    alike = cases.group_by("repeats", "fewest", "most").agg(pl.col("weight").sum())
    for repeats, fewest, most, weight in alike.iter_rows():
        missing = max(k - repeats, 0)
        low += weight * comb(fewest, k) / comb(repeats + missing, k)
        high += weight * comb(most + missing, k) / comb(repeats + missing, k)
    return PassK(k, cases.height, (round(low / float(total), 12), round(high / float(total), 12)))
