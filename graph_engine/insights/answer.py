"""What a result's opening says: its main rate, whose fault the failures were, and what to fix first."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from graph_engine.definitions.graph import CAUSE_LEVELS, Graph
from graph_engine.logic.causes import cause_parents, levels
from graph_engine.results.deciding import private
from graph_engine.results.outcomes import good_and_bad, outcome
from graph_engine.results.result import Result
from graph_engine.results.tally import WEIGHT
from graph_engine.tables.columns import COMPLETE, counted_no

SUCCESS = "success_rate"
_MODEL, _DATA, _FAILURE = "model_gap", "knowledge_gap", "failure"


@dataclass(frozen=True)
class Part:
    name: str
    conversations: int
    weight: float


def main_rate(names: Collection[str]) -> str | None:
    return SUCCESS if SUCCESS in names else next(iter(names), None)


def failures_by_fault(result: Result) -> list[Part]:
    """`model`, `data`, `both` and `other`. Empty unless the graph has nodes for both kinds of gap."""
    if not {_MODEL, _DATA} <= result.graph.nodes.keys():
        return []
    model, data = pl.col(_MODEL), pl.col(_DATA)
    failed = pl.col(_FAILURE) if _FAILURE in result.graph.nodes else model | data
    sides = {"model": model & ~data, "data": data & ~model, "both": model & data}
    other = ~pl.any_horizontal(side.fill_null(False) for side in sides.values())
    return _parts(result, failed, sides | {"other": other})


def first_fix(result: Result, rate: str) -> Part | None:
    """The finest cause that most often counts against the rate alone, so that fixing it gains most."""
    if not (found := finest_causes(result.graph)):
        return None
    against = outcome(rate) == good_and_bad(result.graph, rate)[1]
    only_one = pl.sum_horizontal(found.values()) == 1
    alone = {part.name: part.weight for part in _parts(result, against & only_one, found)}
    with_others = {part.name: part.weight for part in _parts(result, against, found)}
    # Its count is of every conversation that has the cause, as in the list of root causes.
    parts = [part for part in _parts(result, pl.lit(True), found) if with_others[part.name]]
    return max(parts, key=lambda part: (alone[part.name], with_others[part.name]), default=None)


def count_blocked(result: Result) -> int:
    """The conversations in which an end state or any rate waits on a verdict."""
    blocked = pl.any_horizontal(private("blocking", name) for name in result.summary.blocking)
    return _parts(result, blocked, {"blocked": blocked})[0].conversations


def finest_causes(graph: Graph) -> dict[str, pl.Expr]:
    """Where each root cause with none beneath it is at fault; in a graph with none, each judge of defects."""
    parents = set(cause_parents(graph).values())
    causes = [name for name, level in levels(graph).items() if level in CAUSE_LEVELS and name not in parents]
    return {name: pl.col(private("cause", name)) for name in causes} or {
        name: counted_no(graph, name) for name, judge in graph.asked.items() if judge.measures == "defect"
    }


def _parts(result: Result, among: pl.Expr, kinds: dict[str, pl.Expr]) -> list[Part]:
    sums = [
        total
        for name, holds in kinds.items()
        for total in (holds.sum().alias(name), (holds * pl.col(WEIGHT)).sum().alias(private("weight", name)))
    ]
    row = result.decided().filter(COMPLETE, among).select(sums).collect().row(0, named=True)
    return [Part(name, row[name], row[private("weight", name)]) for name in kinds]
