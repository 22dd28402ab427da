"""Whether a conversation was good or bad for a rate, and which case it is a repeat of."""

from collections.abc import Collection

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.logic.decision import Outcome
from graph_engine.results.deciding import private
from graph_engine.tables.columns import SAMPLE_CLUSTER


def good_and_bad(graph: Graph, rate: str) -> tuple[int, int]:
    """The two outcomes, as the working columns spell them."""
    hit, miss = Outcome.HIT.value, Outcome.MISS.value
    return (hit, miss) if graph.rates[rate].better == "higher" else (miss, hit)


def outcome(rate: str, kind: str = "rate") -> pl.Expr:
    """With the graph's assumptions or, for the kind `bounds`, with all that is possible."""
    return pl.col(private(kind, rate))


def case_of(columns: Collection[str]) -> pl.Expr:
    """Repeats are one case. Any other conversation is a case by itself."""
    names = [name for name in (SAMPLE_CLUSTER, "id") if name in columns]
    return pl.coalesce(pl.col(name).cast(pl.String) for name in names).alias("case")
