from unittest.mock import patch

import pytest
from hypothesis import given

from graph_engine.definitions.expression import Name
from graph_engine.logic.decider import Decider
from graph_engine.logic.explanation import explain
from graph_engine.logic.proofs import check, overlaps
from graph_engine.verdict import Verdict
from tests.support import graphs as naive
from tests.support.graphs import agreed, completions, graphs, graphs_with_verdicts, known_values, randoms


def results(decision):
    return decision.state, decision.rates, decision.bounds


def pivotal(graph, known, result):
    fulls = completions(graph, known)
    unknown = sorted(graph.judges.keys() - known.keys())
    return tuple(j for j in unknown if any(result(full) != result(full | {j: not full[j]}) for full in fulls))


@given(graphs())
def test_every_combination_of_yes_and_no_reaches_exactly_one_end_state(graph):
    decider = Decider(graph)
    for full in completions(graph, {}):
        decision = decider.decide({name: Verdict.of(value) for name, value in full.items()})
        holding = [state for state in graph.states if naive.naive_value(graph, Name(state), full)]
        assert [decision.state] == list(decision.possible_states) == holding


@given(graphs_with_verdicts())
def test_a_state_rule_or_node_has_a_value_exactly_when_all_completions_agree(case):
    graph, verdicts = case
    decision, fulls = Decider(graph).decide(verdicts), completions(graph, known_values(graph, verdicts))
    states = {naive.naive_state(graph, full) for full in fulls}
    assert (decision.state, set(decision.possible_states)) == (agreed(states), states)
    assert decision.rule == agreed(naive.naive_rule(graph, full) for full in fulls)
    for name, node in graph.nodes.items():
        assert decision.nodes[name] == agreed(naive.naive_value(graph, node.when, full) for full in fulls)


@given(graphs_with_verdicts())
def test_rates_and_bounds_allow_exactly_the_outcomes_that_some_completion_gives(case):
    graph, verdicts = case
    assert results(Decider(graph).decide(verdicts)) == naive.naive_results(graph, verdicts)


@given(graphs_with_verdicts())
def test_a_judge_blocks_exactly_when_its_verdict_could_change_a_result(case):
    graph, verdicts = case

    def result(full):
        return naive.naive_state(graph, full), [
            naive.naive_outcome(graph, r, full) for r in graph.rates.values()
        ]

    assert Decider(graph).decide(verdicts).blocking == pivotal(graph, known_values(graph, verdicts), result)


@given(graphs_with_verdicts())
def test_a_cause_is_at_fault_however_the_unknowns_are_filled_in(case):
    graph, verdicts = case
    each = [naive.naive_causes(graph, full) for full in completions(graph, known_values(graph, verdicts))]
    assert set(Decider(graph).decide(verdicts).causes) == set.intersection(*each)


@given(graphs_with_verdicts())
def test_more_verdicts_never_change_a_decided_state(case):
    graph, verdicts = case
    decider, pairs = Decider(graph), list(verdicts.items())
    states = [decider.decide(dict(pairs[:count])).state for count in range(len(pairs) + 1)]
    decided = [state for state in states if state]
    assert len(set(decided)) <= 1
    assert states[len(states) - len(decided) :] == decided


@given(graphs(covered=False), randoms())
def test_the_order_of_declaration_is_irrelevant(graph, rng):
    verdicts, other = naive.random_verdicts(rng, graph.judges), naive.shuffled(graph, rng)
    assert explain(Decider(graph), verdicts) == explain(Decider(other), verdicts)
    assert Decider(graph).next_judges({}, {}) == Decider(other).next_judges({}, {})
    assert (check(graph), overlaps(graph)) == (check(other), overlaps(other))


@given(graphs_with_verdicts())
def test_an_explanation_gives_the_fewest_verdicts_that_force_the_state_or_the_judges_that_settle_it(case):
    graph, verdicts = case
    explanation, known = explain(Decider(graph), verdicts), known_values(graph, verdicts)
    assert explanation.settling == pivotal(graph, known, lambda full: naive.naive_state(graph, full))
    if state := explanation.decision.state:
        assert explanation.forcing.items() <= verdicts.items()
        assert naive.naive_results(graph, explanation.forcing)[0] == state
        fewest = naive.fewest_forcing(graph, lambda full: naive.naive_state(graph, full) == state, known)
        assert len(explanation.forcing) == fewest


@pytest.mark.parametrize("ranked_exactly", [99, 0], ids=["exact", "estimated"])
@given(graphs(most_judges=6), randoms())
def test_lazy_judging_ends_with_the_state_rates_and_bounds_of_a_full_run(ranked_exactly, graph, rng):
    with patch("graph_engine.logic.lazy.MOST_JUDGES_RANKED_EXACTLY", ranked_exactly):
        decider = Decider(graph)
    for _ in range(10):
        verdicts, asked = naive.random_verdicts(rng, graph.judges), {}
        prices = {name: rng.choice([0, 1, 1, 2, 9]) for name in graph.judges}
        while batch := decider.next_judges(asked, prices):
            assert not asked.keys() & batch
            asked |= {name: verdicts[name] for name in batch}
        skipped = dict.fromkeys(graph.judges, Verdict.SKIPPED)
        assert results(decider.decide(skipped | asked)) == naive.naive_results(graph, verdicts)


@given(graphs_with_verdicts(most_judges=4), randoms())
def test_lazy_judging_asks_only_while_an_answer_could_change_a_result(case, rng):
    graph, verdicts = case
    asked = {name: verdict for name, verdict in verdicts.items() if rng.random() < 0.6}
    fulls = completions(graph, dict.fromkeys(asked, True))
    ends = [naive.naive_results(graph, {j: Verdict.of(v) for j, v in full.items()} | asked) for full in fulls]
    assert bool(Decider(graph).next_judges(asked, {})) == any(end != ends[0] for end in ends)
