"""For the model's owners: what fixing each defect, and nothing else, would be worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from graph_engine.definitions.expression import Constant
from graph_engine.definitions.graph import CAUSE_LEVELS, Graph
from graph_engine.logic.causes import cause_parents, levels
from graph_engine.logic.decider import Decider
from graph_engine.results.result import Result
from graph_engine.results.summary import Rate
from graph_engine.tables.columns import COMPLETE, VERDICTS, counted_no
from graph_engine.verdict import Verdict
from graph_engine.worklists.gaps import gap_judges


@dataclass(frozen=True)
class Defect:
    name: str
    conversations: int
    rate: str
    fixed: Rate
    """The rate, were this defect alone fixed."""
    gain: float | None
    """How far the rate's value would move the better way."""


def rank_defects(result: Result) -> list[Defect]:
    """Ranked on the first of the graph's rates that any fix improves."""
    graph = result.graph
    counts = {name: count for name in defect_names(graph) if (count := _count(result, name))}
    fixed = {name: _fixed(result, name).rates for name in counts}
    lists = [
        [Defect(n, counts[n], rate, fixed[n][rate], _gain(result, rate, fixed[n][rate])) for n in counts]
        for rate in graph.rates
    ]
    moved = (defects for defects in lists if any((defect.gain or 0) > 0 for defect in defects))
    chosen = next(moved, lists[0] if lists else [])
    return sorted(chosen, key=lambda defect: (-(defect.gain or 0), -defect.conversations, defect.name))


def defect_names(graph: Graph) -> list[str]:
    """The finest root causes that are not the data's; in a graph with none, the judges of defects."""
    parents = set(cause_parents(graph).values())
    causes = [name for name, level in levels(graph).items() if level in CAUSE_LEVELS]
    names = causes or [name for name, judge in graph.asked.items() if judge.measures == "defect"]
    return [
        name for name in names if name not in parents and graph.asked_as.get(name) not in gap_judges(graph)
    ]


def _count(result: Result, name: str) -> int:
    if levels(result.graph).get(name) in CAUSE_LEVELS:
        return result.summary.causes.get(name, 0)
    return result.table.filter(COMPLETE, counted_no(result.graph, name)).height


def _fixed(result: Result, name: str) -> Result:
    graph = result.graph
    if name in graph.nodes:
        nodes = {**graph.nodes, name: replace(graph.nodes[name], when=Constant(False))}
        return Result(Decider(replace(graph, nodes=nodes)), result.table, result.options)
    yes = pl.lit(Verdict.YES.value, VERDICTS)
    asked = graph.asked_as[name]
    mended = pl.when(counted_no(graph, name)).then(yes).otherwise(asked).alias(asked)
    return Result(result.decider, result.table.with_columns(mended), result.options)


def _gain(result: Result, rate: str, fixed: Rate) -> float | None:
    before = result.rates[rate].value
    if before is None or fixed.value is None:
        return None
    higher = result.graph.rates[rate].better == "higher"
    return round(fixed.value - before if higher else before - fixed.value, 12)


def defect_table(defects: Sequence[Defect]) -> pl.DataFrame:
    shares = dict.fromkeys(("gain", "value_if_fixed", "low_if_fixed", "high_if_fixed"), pl.Float64())
    schema = pl.Schema({"defect": pl.String(), "conversations": pl.Int64(), "rate": pl.String()} | shares)
    rows = [
        (d.name, d.conversations, d.rate, d.gain, d.fixed.value, *(d.fixed.bounds or (None, None)))
        for d in defects
    ]
    return pl.DataFrame(rows, schema, orient="row")
