from types import SimpleNamespace

import pytest
from hypothesis import given

from graph_engine.definitions.loading.cases import load_cases
from graph_engine.definitions.loading.load import load_graph
from graph_engine.logic.cases import run_cases
from graph_engine.logic.causes import cause_parents
from graph_engine.logic.comparison import compare
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Outcome
from graph_engine.logic.proofs import check
from graph_engine.verdict import Verdict
from tests.support.graphs import randoms

HALLUCINATIONS = ("no_factual_hallucination", "procedure_followed", "action_accurate")
DEFECTS = (*HALLUCINATIONS, "no_modality_limitation", "no_tool_failure", "state_consistent")
OUTCOMES = ("task_closed", "good_handoff", "alternative_guidance")


@pytest.fixture(scope="module", params=[1, 2])
def decider(request):
    return Decider(load_graph(f"support_outcomes@{request.param}"))


@pytest.fixture(scope="module")
def first():
    return Decider(load_graph("support_outcomes@1"))


def samples(decider, rng):
    """Defects are made rare, or nearly every sample would be a model gap."""
    for _ in range(5):
        yield {name: rng.random() < (0.93 if name in DEFECTS else 0.65) for name in decider.graph.judges}


def decide(decider, values):
    return decider.decide({name: Verdict.of(value) for name, value in values.items()})


def faults(values):
    """What is wrong with the model, and what with the data, written out by hand."""
    v = SimpleNamespace(**values)
    assessable = v.conversation_valid and v.intent_clear
    data = {
        "no_data_conflict": assessable and not v.no_data_conflict,
        "no_missing_data": assessable and not v.no_missing_data and not v.data_gap_exempt,
    }
    no_way_forward = not any(values[name] for name in OUTCOMES) and not any(data.values())
    model = {
        **{name: v.conversation_valid and not values[name] for name in DEFECTS},
        "hallucination": v.conversation_valid and not all(values[name] for name in HALLUCINATIONS),
        "spam_handled": not v.conversation_valid and not v.spam_handled,
        "intent_understood": assessable and not v.intent_understood,
        "dropped_task": assessable and v.conversation_finished and no_way_forward,
    }
    return [{name for name, wrong in side.items() if wrong} for side in (model, data)]


@given(rng=randoms())
def test_the_toplines_and_root_causes_equal_the_formulas(decider, rng):
    for values in samples(decider, rng):
        decision, (model, data) = decide(decider, values), faults(values)
        assert decision.rates["model_success"] == (Outcome.MISS if model else Outcome.HIT)
        assert decision.rates["knowledge_coverage"] == (Outcome.MISS if data else Outcome.HIT)
        assert set(decision.causes) == model | data


@given(rng=randoms())
def test_in_the_first_version_a_topline_misses_exactly_in_its_own_state_and_both_gaps(first, rng):
    for values in samples(first, rng):
        decision = decide(first, values)
        for rate, state in (
            ("model_success", "model_gap_only"),
            ("knowledge_coverage", "knowledge_gap_only"),
        ):
            assert (decision.rates[rate] == Outcome.MISS) == (decision.state in (state, "both_gaps"))


@given(rng=randoms())
def test_a_better_agent_never_creates_a_model_gap(decider, rng):
    for values in samples(decider, rng):
        if not decide(decider, values).nodes["model_gap"]:
            for name in (*DEFECTS, *OUTCOMES, "intent_understood", "spam_handled"):
                assert decide(decider, values | {name: True}).nodes["model_gap"] is False


def test_the_graph_is_sound_and_its_cases_pass_and_exercise_every_rule(decider):
    results = run_cases(decider, load_cases(decider.graph))
    assert (check(decider.graph), results.failures, results.unexercised) == ([], (), ())


def test_the_second_version_differs_in_one_rule_and_moves_neither_topline(first):
    changes = compare(first.graph, load_graph("support_outcomes@2")).changes
    assert [(c.kind, c.name) for c in changes if c.how != "inherited"] == [("rule", "knowledge_gap_only")]
    assert [change.name for change in changes if change.kind == "rate"] == ["success_rate"]


def test_root_causes_hang_under_the_gap_that_they_are_part_of(first):
    parents = cause_parents(first.graph)
    assert parents["procedure_followed"] == "hallucination"
    assert parents["hallucination"] == parents["no_tool_failure"] == parents["dropped_task"] == "model_gap"
    assert parents["no_missing_data"] == "knowledge_gap"
    assert parents["model_gap"] == parents["knowledge_gap"] == "failure"
    assert parents["failure"] is None
