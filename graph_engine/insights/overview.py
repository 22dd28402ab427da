"""A result seen whole: counts on its graph, its tree of causes, its trend and its slices."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from graph_engine.definitions.graph import CAUSE_LEVELS
from graph_engine.logic.causes import cause_parents, levels
from graph_engine.logic.decision import Outcome
from graph_engine.results.deciding import private
from graph_engine.results.result import Result
from graph_engine.results.slices import Slice
from graph_engine.tables.columns import COMPLETE, META, PERIODS, counted_no, metadata_column, taken_names
from graph_engine.tables.fields import slice_values

MOST_SLICES = 40
_MOST_DAYS = 62
_FEW_DAYS = 14


@dataclass(frozen=True)
class Branch:
    name: str
    level: str
    count: int
    children: tuple["Branch", ...] = ()


@dataclass(frozen=True)
class Trend:
    period: str
    points: list[tuple[date, Slice]]
    undated: int


@dataclass(frozen=True)
class Slicing:
    fields: tuple[str, ...]
    shown: list[Slice]
    total: int


def graph_counts(result: Result) -> dict[str, int]:
    """Of complete conversations: where each judge said no, each node holds and each state wins."""
    graph = result.graph
    holds = [*(counted_no(graph, name) for name in graph.judges), *map(pl.col, graph.nodes)]
    counts = result.decided().filter(COMPLETE).select(one.sum() for one in holds).collect()
    return counts.row(0, named=True) | dict(result.states)


def failing_states(result: Result) -> list[str]:
    """The end states in which a rate over all conversations always goes the worse way."""
    circuit = result.decider.circuit
    worse = [
        circuit.rates[name][Outcome.MISS if rate.better == "higher" else Outcome.HIT]
        for name, rate in result.graph.rates.items()
        if rate.among is None
    ]
    return [state for state, wins in circuit.states.items() if any((~wins | bad).valid() for bad in worse)]


def cause_tree(result: Result, counts: dict[str, int]) -> tuple[Branch, ...]:
    """Levelled judges and nodes, with each end state as L2 under the L1 node that it implies."""
    graph, circuit = result.graph, result.decider.circuit
    level: dict[str, str] = dict(levels(graph))
    parents = dict(cause_parents(graph))
    causes = {name for name in level if level[name] in CAUSE_LEVELS}
    tops = [name for name in level if level[name] == "L1" and name in graph.nodes]
    for state, wins in circuit.states.items():
        if top := next((name for name in tops if (~wins | circuit.named[name]).valid()), None):
            level[state], parents[state] = "L2", top

    def under(parent: str | None) -> tuple[Branch, ...]:
        found = [
            Branch(n, level[n], result.summary.causes.get(n, 0) if n in causes else counts[n], under(n))
            for n in parents
            if parents[n] == parent
        ]
        return tuple(
            sorted(found, key=lambda b: (b.level != "L2", b.level == "L1" and not _has_causes(b), -b.count))
        )

    return under(None)


def _has_causes(branch: Branch) -> bool:
    return any(child.level != "L2" for child in branch.children)


def own_column(result: Result, field: str) -> str | None:
    """Where the table has `business` or `started_at`, if it does."""
    column = metadata_column(field, taken_names(result.graph))
    return column if column in result.table.columns else None


def trend(result: Result) -> Trend | None:
    """By the period that was asked for; else by day, unless the days are too many or too thin."""
    column = own_column(result, "started_at")
    if not column or not result.graph.rates:
        return None
    times = result.table.select(started_at=column)
    period = _period(result, slice_values(times, "day").drop_nulls().n_unique())
    field = period
    if {period, META + period} & set(result.table.columns):  # The user's own `day` need not be a date.
        field = private("period")
        table = result.table.with_columns(slice_values(times, period).alias(field))
        result = Result(result.decider, table, result.options)
    slices = result.by(field)
    points = [(date.fromisoformat(part.values[field]), part) for part in slices if part.values[field]]
    undated = sum(part.summary.complete for part in slices if not part.values[field])
    return Trend(period, points, undated) if len(points) > 1 else None


def _period(result: Result, days: int) -> str:
    thin = days > _FEW_DAYS and result.summary.complete < days * result.options.min_slice
    asked = [field for field in result.options.by if field in PERIODS]
    return asked[0] if asked else "week" if thin or days > _MOST_DAYS else "day"


def slicing(result: Result) -> Slicing | None:
    """By the fields that were asked for, or else by business. Past `MOST_SLICES`, the largest."""
    business = own_column(result, "business")
    several = business and result.table[business].n_unique() > 1
    fields = result.options.by or (("business",) if several else ())
    if not fields:
        return None
    slices = result.by(*fields)
    largest = sorted(range(len(slices)), key=lambda n: -slices[n].summary.complete)[:MOST_SLICES]
    return Slicing(fields, [slices[n] for n in sorted(largest)], len(slices))
