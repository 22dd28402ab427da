"""Counts and bounds of whole tables, against the naive evaluator."""

from itertools import product

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import graph_engine
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Outcome
from graph_engine.results.deciding import decide_in_bulk, decide_one_by_one
from graph_engine.tables.columns import VERDICTS
from graph_engine.verdict import Verdict
from tests.support.graphs import graphs, naive_outcome, naive_state, random_verdicts, randoms

SHIPPED = graph_engine.load_graph("support_outcomes@2")


def completions(graph, verdicts, *, for_bounds):
    def values(name):
        verdict = verdicts.get(name)
        assumed = {} if for_bounds and verdict is Verdict.NOT_ASSESSED else graph.judges[name].assume
        known = {Verdict.YES: True, Verdict.NO: False, **assumed}
        return [known[verdict]] if verdict in known else [True, False]

    return [dict(zip(graph.judges, full, strict=True)) for full in product(*map(values, graph.judges))]


def table_of(graph, rows, scopes):
    verdicts = {name: pl.Series([row.get(name) for row in rows], dtype=pl.String) for name in graph.judges}
    return pl.DataFrame({"id": range(len(rows)), "scope": scopes, **verdicts})


@settings(max_examples=60)
@given(graphs(), randoms())
def test_counts_sum_to_the_total_and_match_the_naive_states(graph, rng):
    rows = [random_verdicts(rng, graph.judges) for _ in range(12)]
    scopes = rng.choices(["complete", "in_progress", "opening"], [6, 1, 1], k=12)
    summary = graph_engine.aggregate(graph, table_of(graph, rows, scopes)).summary
    assert sum(summary.states.values()) + summary.undecided + summary.opening + summary.in_progress == 12
    complete = [row for row, scope in zip(rows, scopes, strict=True) if scope == "complete"]
    possible = [
        {naive_state(graph, full) for full in completions(graph, row, for_bounds=False)} for row in complete
    ]
    assert summary.states == {state: possible.count({state}) for state in graph.states}


@settings(max_examples=60)
@given(graphs(), randoms())
def test_bounds_are_the_lowest_and_highest_rate_over_all_completions(graph, rng):
    rows = [random_verdicts(rng, graph.judges) for _ in range(5)]
    rates = graph_engine.aggregate(graph, table_of(graph, rows, ["complete"] * 5)).rates
    for name, rate in graph.rates.items():
        options = [
            {naive_outcome(graph, rate, full) for full in completions(graph, row, for_bounds=True)}
            for row in rows
        ]
        counts = [(world.count(Outcome.HIT), world.count(Outcome.MISS)) for world in product(*options)]
        shares = [hits / (hits + misses) for hits, misses in counts if hits + misses]
        assert rates[name].bounds == (pytest.approx((min(shares), max(shares))) if shares else None)
        if rates[name].value is not None:
            assert (
                rates[name].interval[0]
                <= min(shares)
                <= rates[name].value
                <= max(shares)
                <= rates[name].interval[1]
            )


@given(st.one_of(graphs(), st.builds(lambda: SHIPPED)), randoms())
def test_deciding_in_bulk_gives_what_deciding_one_by_one_gives(graph, rng):
    rows = [random_verdicts(rng, graph.judges) for _ in range(rng.randint(1, 40))]
    patterns = pl.DataFrame(
        {name: pl.Series([row[name].value for row in rows], dtype=VERDICTS) for name in graph.judges}
    )
    decider = Decider(graph)
    assert_frame_equal(
        decide_in_bulk(decider, patterns), decide_one_by_one(decider, patterns), check_column_order=False
    )
