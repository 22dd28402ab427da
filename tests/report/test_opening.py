import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graph_engine
from graph_engine.api.graphs import decider_for
from graph_engine.insights.figures import rate_figures
from graph_engine.options.settings import RateOptions
from graph_engine.report import diff_opening, notes, opening
from graph_engine.results.result import decide_table
from graph_engine.verdict import Verdict
from tests.support.measuring import write

JUDGES = """name: g
version: 1
judges:
  honest: {question: Honest?, description: The agent lied, assume: {not_assessed: true}}
  answerable: {question: Answerable?}
"""
GAPS = JUDGES + "nodes: {model_gap: not honest, knowledge_gap: not answerable}\n"
SUCCESS = GAPS + "rates: {success_rate: honest and answerable}\n"


def table(*rows, **columns):
    frame = pl.DataFrame([row.split() for row in rows], ["honest", "answerable"], orient="row")
    return frame.with_row_index("id").with_columns(**columns)


def answer(graph, *rows, **options):
    return opening.answer(graph_engine.aggregate(write("g.yaml", graph), table(*rows), **options))


def test_it_says_how_often_whose_fault_and_what_to_fix():
    assert answer(SUCCESS, "yes yes", "no yes", "no yes", "yes no", "no no") == [
        "The agent succeeded in about 20.0% of 5 conversations (3.6% to 62.4%).",
        "Of the 4 failures found, 2 were the model's fault, 1 the fault of the business's data and 1 the "
        "fault of both.",
        "Fix this first: the agent lied (`honest`, in 3 conversations).",
    ]


def test_weights_decide_whose_fault_it_was_and_what_comes_first():
    rows = table("no yes", "no yes", "yes no", w=pl.Series([1, 1, 8]))
    _, fault, fix = opening.answer(graph_engine.aggregate(write("g.yaml", SUCCESS), rows, weight="w"))
    assert "20.0% were the model's fault and 80.0% the fault of the business's data, by weight" in fault
    assert "`answerable`" in fix


@pytest.mark.parametrize(
    ("rest", "row", "start"),
    [
        (
            "rates: {lies: {of: not honest, better: lower}}",
            "no yes",
            "`lies` is about 100.0% of 1 conversation",
        ),
        (
            "rates: {r: {of: honest, among: answerable}}",
            "no no",
            "`r` has no figure, because no conversation",
        ),
        ("rates: {r: honest}", "error yes", "`r` has no figure, because it is unknown"),
        ("end_states: [{state: ok, when: honest}, {state: bad, when: not honest}]", "no no", "The commonest"),
        ("", "yes yes", "The graph has no rate"),
    ],
)
def test_any_graph_has_an_opening(rest, row, start):
    assert answer(JUDGES + rest, row)[0].startswith(start)


def test_a_judge_that_never_answered_gives_a_limit_and_is_named():
    result = graph_engine.aggregate(write("g.yaml", SUCCESS), table("not_assessed yes", "not_assessed no"))
    assert "at most 50.0% of 2 conversations (up to 90.5%" in opening.answer(result)[0]
    assert "could not check `honest` at all (honest?)" in opening.trust(result)[0]


def test_a_figure_is_inside_its_range_and_a_limit_is_one(project):
    rates = "rates: {a: honest and answerable, b: {of: not honest, among: answerable, better: lower}}"
    decider = decider_for(write("g.yaml", JUDGES + rates))
    verdicts = st.sampled_from([verdict.value for verdict in Verdict])

    @settings(max_examples=60, deadline=None, derandomize=True)
    @given(st.lists(st.tuples(verdicts, verdicts).map(" ".join), min_size=1, max_size=4))
    def check(rows):
        result = decide_table(decider, table(*rows), RateOptions())
        assert opening.answer(result) and opening.trust(result) is not None
        for name, figure in rate_figures(result).items():
            assert figure.value is None or figure.interval[0] <= figure.value <= figure.interval[1]
            assert not figure.is_limit or figure.value == result.rates[name].bounds[figure.kind == "at most"]

    check()


def test_a_diff_opens_on_its_gates_and_on_the_rate_that_got_worse():
    old = write("old.yaml", JUDGES + "rates: {success_rate: answerable, trust: answerable}")
    new = write("new.yaml", JUDGES + "rates: {success_rate: answerable, trust: honest}")
    found = graph_engine.diff(old, new, verdicts=table(*["no yes"] * 20), max_drop={"trust": 0.1})
    gates, rate = diff_opening.answer(found)
    assert gates == "The diff does not pass its gates: 1 fail."
    assert rate.startswith("`trust` fell from 100.0% to 0.0%")


def test_the_first_fix_is_counted_wherever_it_is_a_cause():
    rates = "rates: {success_rate: honest or answerable, honesty: honest}"
    assert "(`honest`, in 3 conversations)" in answer(GAPS + rates, "no no", "no yes", "no yes")[-1]


def test_a_gate_that_fails_below_the_figure_says_why():
    def sentence(*rows):
        result = graph_engine.aggregate(
            write("g.yaml", SUCCESS), table(*rows), fail_under={"success_rate": 0.6}
        )
        return notes.gate_sentence(result.gates[0], result)

    assert "No conversation was assessed for `honest`" in sentence("not_assessed yes")
    assert sentence("yes yes", "error yes").endswith("that unknown and unassessed verdicts allow")
    assert sentence("yes yes", "no yes").endswith("at its lowest it is 50.0%")


def test_conversations_that_are_unknown_in_different_rates_are_all_counted():
    graph = write("g.yaml", JUDGES + "rates: {a: honest, b: answerable}")
    result = graph_engine.aggregate(graph, table("error yes", "yes error", "yes yes"))
    assert "is unknown in 2 conversations" in " ".join(opening.trust(result))
