import pytest

from graph_engine.definitions.loading.cases import GraphCase, load_cases
from graph_engine.verdict import Verdict
from tests.support.definitions import HEAD, graph_of, only_problem, write

GRAPH = HEAD + "nodes: {both: a and b}\nend_states: [{state: good, when: both}, {state: bad, when: true}]"


def cases_of(text):
    write("g.tests.yaml", text)
    return load_cases(graph_of(GRAPH))


def test_a_graph_without_a_tests_file_has_no_cases():
    assert load_cases(graph_of(GRAPH)) == ()


def test_given_overrides_the_defaults_and_the_rest_is_unknown():
    first, second = cases_of("""\
        defaults: {a: Y}
        cases:
          - {name: One, given: {a: no, b: Not Applicable}, expect: {state: bad, rule: 2, nodes: {both: no}}}
          - {name: Two, expect: {state: undecided, nodes: {both: unknown}}}
        """)
    assert first == GraphCase(
        "One", {"a": Verdict.NO, "b": Verdict.NOT_APPLICABLE}, "bad", False, 1, {"both": False}
    )
    assert second == GraphCase(
        "Two", {"a": Verdict.YES, "b": Verdict.SKIPPED}, None, True, None, {"both": None}
    )
    assert str(second.location) == "g.tests.yaml:4:5"


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("given: {c: yes}, expect: good", "no judge `c`"),
        ("given: {a: yse}, expect: good", "did you mean `yes`?"),
        ("expect: godo", "did you mean `good`?"),
        ("expect: {nodes: {boht: true}}", "did you mean `both`?"),
        ("expect: {rule: 3}", "no rule 3"),
        ("expect: {rule: 0}", "greater than or equal to 1"),
        ("expect: {}", "expects nothing"),
        ("given: {a: yes}", "has no `expect`"),
    ],
)
def test_a_case_that_could_not_be_checked_is_refused(case, words):
    problem = only_problem(cases_of, f"cases:\n  - {{name: One, {case}}}")
    assert (problem.location.line, words in str(problem)) == (2, True)
