from graph_engine.definitions.loading.cases import load_cases
from graph_engine.logic.cases import run_cases
from graph_engine.logic.decider import Decider
from tests.support.graphs import end_states, written_graph


def run(folder, *cases):
    rules = end_states("failed: fault", "left: not b", "passed: true")
    graph = written_graph(folder, "a b", nodes={"fault": "not a"}, end_states=rules)
    (folder / "v1.tests.yaml").write_text("cases:\n" + "".join(f"  - {case}\n" for case in cases))
    return run_cases(Decider(graph), load_cases(graph))


def test_passing_cases_are_counted_and_rules_that_never_win_are_named(tmp_path):
    results = run(
        tmp_path,
        "{name: slip, given: {a: no}, expect: {state: failed, rule: 1, nodes: {fault: true}}}",
        "{name: lost, given: {a: error}, expect: {state: undecided, nodes: {fault: unknown}}}",
        "{name: fine, given: {a: yes, b: yes}, expect: passed}",
    )
    assert (results.passed, results.failures) == (3, ())
    assert [problem.message for problem in results.unexercised] == ["no case exercises rule 2 (`left`)"]


def test_a_failure_is_located_and_says_all_that_differs_and_why(tmp_path):
    (failure,) = run(
        tmp_path,
        "{name: fine, given: {a: yes, b: yes}, expect: passed}",
        "{name: slip, given: {a: no, b: no}, expect: {state: left, rule: 2, nodes: {fault: false}}}",
    ).failures
    assert failure.location.line == 3
    assert failure.message == (
        "the case `slip` fails: expected `left`, got `failed`; "
        "expected rule 2 (`left`) to win, but rule 1 (`failed`) does; expected `fault` to be false, got true"
    )
    assert failure.fix.endswith("it gives `failed` when `a` is no")


def test_undecided_and_decided_are_not_mistaken_for_each_other(tmp_path):
    waiting, settled = run(
        tmp_path,
        "{name: waiting, given: {a: yes}, expect: passed}",
        "{name: settled, given: {a: no}, expect: undecided}",
    ).failures
    assert waiting.fix.endswith("the state waits on `b`")
    assert settled.message.endswith("expected `undecided`, got `failed`")
