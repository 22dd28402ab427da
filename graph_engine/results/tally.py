"""From decided verdicts to counts and rates, for the whole table or for each slice of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.logic.causes import cause_parents
from graph_engine.logic.decision import Outcome
from graph_engine.results.deciding import private
from graph_engine.results.summary import Rate, Summary
from graph_engine.stats.proportions import Proportion, linearised
from graph_engine.tables.columns import COMPLETE
from graph_engine.verdict import Scope, Verdict

if TYPE_CHECKING:  # It loads NumPy, which a table without clusters does not need.
    from graph_engine.stats.clusters import Dominance, Numbers

COUNT, WEIGHT, SQUARES, CLUSTER = (private(name) for name in ("count", "weight", "squares", "cluster"))
"""A cell's SQUARES are of shares of its weight, since the square of a weight may overflow or vanish."""

_ABSTENTIONS = [verdict for verdict in Verdict if verdict not in (Verdict.YES, Verdict.NO)]
_SIDES = ("value", "low", "high")
_WEIGHTS = ("hit weight", "counted weight")
_DIGITS = 12  # Sums of weights differ in their last bits with the order of the rows.


@dataclass(frozen=True)
class Side:
    """Which conversations a share counts, and which of those are hits."""

    hit: pl.Expr
    counted: pl.Expr


def rate_side(rate: str, side: str = "value") -> Side:
    """A rate's value, or its `low` or `high` bound, where each unknown falls the one way or the other."""
    outcome = pl.col(private("rate" if side == "value" else "bounds", rate))
    hit, miss = Outcome.HIT.value, Outcome.MISS.value
    hits = COMPLETE & ((outcome & hit > 0) if side == "high" else (outcome == hit))
    misses = COMPLETE & ((outcome & miss > 0) if side == "low" else (outcome == miss))
    return Side(hits, hits | misses)


def tally(
    graph: Graph, cells: pl.DataFrame, keys: Sequence[str], *, plain: bool
) -> dict[tuple[Any, ...], Summary]:
    """Summarise `cells`, which are decided patterns with their counts and weights, for each value of `keys`.

    `plain` says that the conversations are neither weighted nor clustered.
    """
    sides = {private(side, rate): rate_side(rate, side) for rate in graph.rates for side in _SIDES}
    sums = _aggregate(cells, keys, [*_counts(graph), *_sums(sides), *_squares(sides)])
    if CLUSTER in cells.columns:
        clusters = cells.group_by([*keys, CLUSTER]).agg(_sums(sides))
        parts = clusters.partition_by(keys, as_dict=True) if keys else {(): clusters}
        sums = {key: row | {CLUSTER: parts[key]} for key, row in sums.items()}
    return {key: _summary(graph, row, plain) for key, row in sums.items()}


def _aggregate(
    frame: pl.DataFrame, keys: Sequence[str], values: Sequence[pl.Expr]
) -> dict[tuple[Any, ...], dict[str, Any]]:
    table = frame.group_by(keys).agg(values) if keys else frame.select(*values, pl.len())
    return {tuple(row[key] for key in keys): row for row in table.iter_rows(named=True)}


def _total(column: str, where: pl.Expr, kind: str, name: object = "") -> pl.Expr:
    return (pl.col(column) * where.fill_null(False)).sum().alias(private(kind, name))


def _counts(graph: Graph) -> Iterator[pl.Expr]:
    yield from (_total(COUNT, pl.col("scope") == scope.value, "scope", scope) for scope in Scope)
    yield _total(WEIGHT, COMPLETE, "complete weight")
    for state in graph.states:
        holds = pl.col("state") == state
        yield _total(COUNT, COMPLETE & holds, "state", state)
        yield _total(WEIGHT, COMPLETE & holds, "state weight", state)
        yield _total(COUNT, (pl.col("scope") == Scope.IN_PROGRESS.value) & holds, "provisional", state)
    for judge in graph.asked:
        yield _total(COUNT, COMPLETE & pl.col(private("blocking", judge)), "blocked", judge)
        yield from (_total(COUNT, COMPLETE & (pl.col(judge) == v.value), v, judge) for v in _ABSTENTIONS)
    for cause in cause_parents(graph):
        yield _total(COUNT, COMPLETE & pl.col(private("cause", cause)), "caused", cause)
    for rate in graph.rates:
        unknown = pl.col(private("rate", rate)).bitwise_count_ones() > 1
        yield _total(COUNT, COMPLETE & unknown, "unknown", rate)


def _sums(sides: Mapping[str, Side]) -> Iterator[pl.Expr]:
    for name, side in sides.items():
        yield _total(COUNT, side.hit, "hits", name)
        yield _total(COUNT, side.counted, "counted", name)
        yield _total(WEIGHT, side.hit, "hit weight", name)
        yield _total(WEIGHT, side.counted, "counted weight", name)


def _squares(sides: Mapping[str, Side]) -> Iterator[pl.Expr]:
    """The sums of conversations' squared shares of the weight that a side counts."""
    for name, side in sides.items():
        weight = pl.col(WEIGHT) * side.counted.fill_null(False)
        squares = (weight / weight.sum()).pow(2) * pl.col(SQUARES)
        yield squares.sum().alias(private("counted squares", name))
        yield (squares * side.hit.fill_null(False)).sum().alias(private("hit squares", name))


def _summary(graph: Graph, row: Mapping[str, Any], plain: bool) -> Summary:
    def found(kind: str, names: Any) -> dict[str, int]:
        return {name: row[private(kind, name)] for name in sorted(names) if row[private(kind, name)]}

    scopes = {scope: row[private("scope", scope)] for scope in Scope}
    states = {state: row[private("state", state)] for state in graph.states}
    weight = row[private("complete weight")]
    abstained = {
        judge: {v.value: count for v in _ABSTENTIONS if (count := row[private(v, judge)])}
        for judge in sorted(graph.asked)
    }
    assumed = {j: sum(counts.get(v, 0) for v in graph.judges[j].assume) for j, counts in abstained.items()}
    return Summary(
        conversations=sum(scopes.values()),
        states=states,
        undecided=scopes[Scope.COMPLETE] - sum(states.values()),
        opening=scopes[Scope.OPENING],
        in_progress=scopes[Scope.IN_PROGRESS],
        rates={rate: _rate(rate, row, plain) for rate in graph.rates},
        shares={
            s: round(row[private("state weight", s)] / weight, _DIGITS) if weight else None for s in states
        },
        provisional=found("provisional", graph.states),
        assumed={judge: count for judge, count in assumed.items() if count},
        abstained={judge: counts for judge, counts in abstained.items() if counts},
        blocking=found("blocked", graph.asked),
        causes=found("caused", cause_parents(graph)),
        weight=weight,
    )


def _rate(rate: str, row: Mapping[str, Any], plain: bool) -> Rate:
    value, low, high = (_proportion(private(side, rate), row, plain) for side in _SIDES)
    # A side is empty where its every conversation may fall outside `among`; the other side then holds.
    low, high = low or high, high or low
    return Rate(
        value=value.value if value else None,
        bounds=(low.value, high.value) if low and high else None,
        interval=(low.interval[0], high.interval[1]) if low and high else None,
        hits=row[private("hits", private("value", rate))],
        known=row[private("counted", private("value", rate))],
        unknown=row[private("unknown", rate)],
        effective_size=value.size if value else 0.0,
        dominance=_dominance(private("value", rate), row) if CLUSTER in row else None,
    )


def _dominance(name: str, row: Mapping[str, Any]) -> "Dominance | None":
    from graph_engine.stats.clusters import dominance

    return dominance(_by_cluster(name, row)[1])


def _by_cluster(name: str, row: Mapping[str, Any]) -> "tuple[Numbers, Numbers]":
    hits, counted = (row[CLUSTER][private(kind, name)].to_numpy() for kind in _WEIGHTS)
    return hits, counted


def _proportion(name: str, row: Mapping[str, Any], plain: bool) -> Proportion | None:
    hits, total = (row[private(kind, name)] for kind in _WEIGHTS)
    if not total:
        return None
    share = hits / total
    if plain:
        return Proportion(share, total)
    return Proportion(round(share, _DIGITS), round(_size(name, row, share), 6))


def _size(name: str, row: Mapping[str, Any], share: float) -> float:
    squares = row[private("counted squares", name)]
    most = 1 / squares
    if CLUSTER in row:
        from graph_engine.stats.clusters import clustered_size

        return clustered_size(*_by_cluster(name, row), most)
    residuals = (1 - 2 * share) * row[private("hit squares", name)] + share * share * squares
    return linearised(residuals, row[private("counted", name)]).size(share, most, most)
