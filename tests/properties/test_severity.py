"""Graphs with `counts`, against a naive evaluator that tries yes, a minor no and a major no."""

from dataclasses import replace
from itertools import combinations, product
from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import given, settings
from polars.testing import assert_frame_equal

import graph_engine
from graph_engine.definitions.loading.readers import assumption_problems
from graph_engine.logic.comparison import compare
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Outcome
from graph_engine.logic.explanation import explain
from graph_engine.logic.proofs import check
from graph_engine.results.deciding import decide_in_bulk, decide_one_by_one
from graph_engine.tables.columns import VERDICTS_OR_MINOR
from graph_engine.verdict import MINOR, Verdict, from_columns, to_columns
from tests.support import graphs as naive
from tests.support.graphs import agreed, naive_outcome, naive_state, randoms

ANSWERS = (Verdict.YES, MINOR, Verdict.NO)


def random_graph(rng, most_judges=4, covered=True):
    """Most judges get a severity, and some become a further name of an earlier one."""
    graph = naive.random_graph(rng, most_judges, covered)
    judges = {}
    for name, use in graph.judges.items():
        earlier = [one.judge for one in judges.values() if one.judge.severity]
        judge = rng.choice([use.judge, *[replace(use.judge, severity=True)] * 2, *earlier * 3])
        judges[name] = replace(use, judge=judge, counts=rng.choice(["any", "major"][: 1 + judge.severity]))
    return with_sound_assumptions(replace(graph, judges=judges))


def with_sound_assumptions(graph):
    if not any(assumption_problems(graph)):
        return graph
    first = {}
    shared = {
        n: replace(u, assume=first.setdefault(u.judge.question, u.assume)) for n, u in graph.judges.items()
    }
    return replace(graph, judges=shared)


def random_edit(rng, graph):
    """Other `counts` or assumptions for some judges."""
    judges = dict(graph.judges)
    for name in rng.choices(list(judges), k=2):
        counts = rng.choice(["any", "major"][: 1 + judges[name].judge.severity])
        judges[name] = replace(
            judges[name], **rng.choice([{"counts": counts}, {"assume": naive.random_assume(rng)}])
        )
    return with_sound_assumptions(replace(graph, judges=judges))


def first_names(graph):
    first = {}
    return {name: first.setdefault(use.judge.question, name) for name, use in graph.judges.items()}


def answers_of(graph, name):
    return ANSWERS if graph.judges[name].judge.severity else (Verdict.YES, Verdict.NO)


def random_verdicts(rng, graph):
    return {name: rng.choice([*Verdict, *answers_of(graph, name) * 2]) for name in graph.asked}


def values_of(graph, world):
    return {
        name: world[first] is Verdict.YES or (world[first] is MINOR and graph.judges[name].counts == "major")
        for name, first in first_names(graph).items()
    }


def worlds(graph, verdicts, for_bounds=False):
    """Every set of answers that fits the verdicts, and what each name assumes of them."""
    first = first_names(graph)
    asked = list(dict.fromkeys(first.values()))
    options = [[verdicts[n]] if verdicts.get(n) in ANSWERS else answers_of(graph, n) for n in asked]
    assumed = {
        name: use.assume[said]
        for name, use in graph.judges.items()
        if (said := verdicts.get(first[name])) in use.assume and not (for_bounds and said == "not_assessed")
    }
    every = (dict(zip(asked, answers, strict=True)) for answers in product(*options))
    return [world for world in every if assumed.items() <= values_of(graph, world).items()]


def completions(graph, verdicts, for_bounds=False):
    return [values_of(graph, world) for world in worlds(graph, verdicts, for_bounds)]


def naive_results(graph, verdicts):
    def outcomes(fulls):
        possible = {
            name: {naive_outcome(graph, r, full) for full in fulls} for name, r in graph.rates.items()
        }
        return {name: Outcome(sum(one.value for one in found)) for name, found in possible.items()}

    fulls = completions(graph, verdicts)
    state = agreed(naive_state(graph, full) for full in fulls)
    return state, outcomes(fulls), outcomes(completions(graph, verdicts, for_bounds=True))


def results(decision):
    return decision.state, decision.rates, decision.bounds


def fewest(choices, suffices):
    """The size of the smallest part of any of these sets of verdicts that suffices."""
    parts = (
        dict(part) for one in choices for n in range(len(one) + 1) for part in combinations(one.items(), n)
    )
    return min((len(part) for part in parts if suffices(part)), default=None)


@given(randoms())
def test_states_rates_bounds_and_causes_are_what_every_fitting_set_of_answers_agrees_on(rng):
    graph = random_graph(rng)
    decider = Decider(graph)
    for verdicts in (random_verdicts(rng, graph) for _ in range(5)):
        decision = decider.decide(verdicts)
        assert results(decision) == naive_results(graph, verdicts)
        causes = [naive.naive_causes(graph, full) for full in completions(graph, verdicts)]
        assert set(decision.causes) == set.intersection(*causes)


@given(randoms())
def test_a_judge_blocks_exactly_when_its_verdict_or_severity_could_change_a_result(rng):
    graph = random_graph(rng)
    verdicts = random_verdicts(rng, graph)
    ends = [(world, naive_results(graph, world)) for world in worlds(graph, verdicts)]
    pairs = [(one, other) for (one, a), (other, b) in combinations(ends, 2) if a != b]
    differing = [[name for name in one if one[name] != other[name]] for one, other in pairs]
    assert set(Decider(graph).decide(verdicts).blocking) == {names[0] for names in differing if not names[1:]}


@given(randoms())
def test_a_gap_in_the_rules_is_found_exactly_when_answers_can_reach_it_with_a_smallest_witness(rng):
    graph = random_graph(rng, covered=False)

    def falls_through(verdicts):
        return all(naive_state(graph, full) is None for full in completions(graph, verdicts))

    witnesses = [from_columns(problem.witness) for problem in check(graph) if problem.code == "uncovered"]
    smallest = fewest(worlds(graph, {}), falls_through)
    assert list(map(len, witnesses)) == ([] if smallest is None else [smallest])
    assert all(map(falls_through, witnesses))


@given(randoms())
def test_an_explanation_gives_the_fewest_verdicts_that_force_the_state(rng):
    graph = random_graph(rng)
    verdicts = random_verdicts(rng, graph)
    explanation = explain(Decider(graph), verdicts)
    if state := explanation.decision.state:
        assert naive_results(graph, explanation.forcing)[0] == state
        assert len(explanation.forcing) == fewest(
            [verdicts], lambda part: naive_results(graph, part)[0] == state
        )


@pytest.mark.parametrize("ranked_exactly", [99, 0], ids=["exact", "estimated"])
@given(randoms())
def test_lazy_judging_asks_each_judge_once_and_only_while_it_could_change_a_result(ranked_exactly, rng):
    graph = random_graph(rng)
    with patch("graph_engine.logic.lazy.MOST_JUDGES_RANKED_EXACTLY", ranked_exactly):
        decider = Decider(graph)
    verdicts, asked = random_verdicts(rng, graph), {}
    while True:
        ends = [naive_results(graph, world | asked) for world in worlds(graph, {})]
        batch = decider.next_judges(asked, {})
        assert bool(batch) == any(end != ends[0] for end in ends)
        if not batch:
            break
        assert not asked.keys() & batch
        asked |= {name: verdicts[name] for name in batch}
    assert results(decider.decide(asked)) == naive_results(graph, verdicts)


@settings(max_examples=60)
@given(randoms())
def test_two_graphs_are_equivalent_unless_some_verdicts_part_them_and_then_the_edit_is_blamed(rng):
    old = random_graph(rng, most_judges=3)
    new = random_edit(rng, old)
    comparison = compare(old, new)
    edited = {(change.kind, change.name) for change in comparison.changes if change.how != "inherited"}
    words = [dict.fromkeys([*answers_of(old, name), *naive.ASSUMABLE, Verdict.ERROR]) for name in old.asked]
    patterns = [dict(zip(old.asked, said, strict=True)) for said in product(*words)]
    parting = [one for one in patterns if naive_results(old, one) != naive_results(new, one)]
    assert from_columns(comparison.witness) in parting if parting else comparison.equivalent
    for verdicts in rng.sample(parting, min(len(parting), 10)):
        blamed = {(change.kind, change.name) for change in comparison.responsible(verdicts)}
        assert blamed
        assert blamed <= edited


@settings(max_examples=40)
@given(randoms())
def test_a_table_is_decided_as_its_rows_are_in_bulk_or_one_by_one(rng):
    graph = random_graph(rng)
    decider, rows = Decider(graph), [random_verdicts(rng, graph) for _ in range(20)]
    table = pl.DataFrame([{"id": f"{n:02}", **to_columns(row)} for n, row in enumerate(rows)])
    states = graph_engine.aggregate(graph, table).frame["state"].to_list()
    assert states == [naive_results(graph, row)[0] for row in rows]
    patterns = pl.DataFrame(
        {j: pl.Series([row[j].value for row in rows], dtype=VERDICTS_OR_MINOR) for j in graph.asked}
    )
    assert_frame_equal(
        decide_in_bulk(decider, patterns), decide_one_by_one(decider, patterns), check_column_order=False
    )
