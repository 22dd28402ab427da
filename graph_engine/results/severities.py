"""Defects that came with no severity, and so count as major."""

from collections.abc import Collection, Iterator

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.tables.columns import COMPLETE
from graph_engine.verdict import Verdict, severity_column

NO_SEVERITY = "the embedded model gives no severity, so each defect that it finds is counted as major"


def severity_warnings(graph: Graph, table: pl.DataFrame, screened: Collection[str]) -> Iterator[str]:
    """Code that decides a judge is taken at its word. A model or a table could have said more."""
    lacking = [
        (COMPLETE & (pl.col(name) == Verdict.NO.value) & pl.col(severity_column(name)).is_null())
        .sum()
        .alias(name)
        for name in sorted(graph.counting_major)
        if graph.asked[name].decided_by not in ("rule", "assert")
    ]
    counts = table.select(lacking).row(0, named=True) if lacking else {}
    if sum(counts.pop(name, 0) for name in screened):
        yield NO_SEVERITY
    if listed := ", ".join(f"`{name}` ({count:,})" for name, count in counts.items() if count):
        yield f"a `no` with no severity is counted as major: {listed}"
