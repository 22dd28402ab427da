from pathlib import Path

import pytest

from graph_engine.definitions.expression import Name, Not
from graph_engine.definitions.graph import Node, RateDefinition
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge, Requirement
from graph_engine.definitions.loading.load import load_graph, load_judge
from graph_engine.verdict import Verdict
from tests.support.definitions import HEAD, graph_of, only_problem, problems_of, write


def judge_file(folder, name, version=1, question="Polite?"):
    text = f"name: {name}\nversion: {version}\nquestion: {question}\n"
    return write(f"{folder}/judges/{name}/v{version}.yaml", text)


def test_short_forms_stand_for_the_long_ones():
    judge_file(".", "polite")
    graph = graph_of(HEAD + "  c: polite@1\nnodes: {n: not a}\nrates: {n: n}\ninvariants:\n")
    assert graph.judges["c"].judge == Judge("polite", 1, "Polite?")
    assert graph.nodes == {"n": Node(Not(Name("a")))}
    assert graph.rates == {"n": RateDefinition(Name("n"))}


def test_every_key_of_a_judge_is_read():
    text = """\
        name: refunded
        version: 3
        question: Refunded?
        guideline: |
          One.
          Two.
        measures: success
        evidence: yes
        per: ask
        requires: [tool_call]
        embedded: {method: classifier, threshold: 0.4, options: {turns: 2}}
        column: refunded
        examples:
          - verdict: no
            facts: F
            procedures: P
            ask: A
            turns: [{customer: no}, {call: 'refund {"id": 1}'}, {result: 404}, {attachment: image}]
        """
    turns = (("customer", "no"), ("call", 'refund {"id": 1}'), ("result", "404"), ("attachment", "image"))
    assert load_judge(write("j.yaml", text)) == Judge(
        "refunded", 3, "Refunded?", "One.\nTwo.", "success", True, True, frozenset({Requirement.TOOL_CALL}),
        (Example(False, turns, "F", "P", "A"),), EmbeddedMethod("classifier", 0.4, {"turns": "2"}),
        column="refunded",
    )  # fmt: skip


def test_the_letter_case_of_keywords_does_not_matter():
    entry = "  c: {Question: Q, LEVEL: l3, per: Ask, requires: Agent Reply, assume: {Not-Applicable: TRUE}}\n"
    use = graph_of(HEAD + entry).judges["c"]
    assert (use.level, use.assume) == ("L3", {Verdict.NOT_APPLICABLE: True})
    assert (use.judge.per_ask, use.judge.requires) == (True, {Requirement.AGENT_REPLY})


@pytest.mark.parametrize(
    ("more", "code", "words"),
    [
        ("  c: {question: Q, level: agregate}", "invalid", "did you mean `aggregate`?"),
        ("  c: {question: Q, requires: [toolcall]}", "invalid", "did you mean `tool_call`?"),
        ("  c: {question: Q, assume: {not_aplicable: true}}", "invalid", "did you mean `not_applicable`?"),
        ("  c: {question: Q, assume: {error: true}}", "invalid", "use one of: not_applicable"),
        ("  c: {question: Q, assume: {not_assessed: yes, Not Assessed: no}}", "invalid", "assumed twice"),
        ("  c: {question: Q, Question: R}", "invalid", "duplicate key"),
        ("  c: {question: Q, guidline: G}", "invalid", "did you mean `guideline`?"),
        ("  c: {question: Was it quick, and polite}", "invalid", "a comma ends the text"),
        ("  c: {question: Q, rule: r, column: c}", "invalid", "both `rule` and `column`"),
        ("  c: {question: Q, embedded: {method: m, threshold: nan}}", "invalid", "finite"),
        (
            "  c: {question: Q, examples: [{verdict: maybe, turns: [agent: x]}]}",
            "invalid",
            "use one of: yes, no",
        ),
        (
            "  c: {question: Q, examples: [{verdict: no, turns: [agnet: x]}]}",
            "invalid",
            "did you mean `agent`?",
        ),
        (
            "  c: {question: Q, examples: [{verdict: no, turns: [{agent: Hi, Jo}]}]}",
            "invalid",
            "a comma ends",
        ),
        ("  c: {question: Q, examples: [{verdict: no, turns: []}]}", "invalid", "no turns"),
        ("  c: {question: ' '}", "invalid", "empty"),
        ("  c: {level: L3}", "invalid", "has no `question`"),
        ("  c: task_closd@1", "unknown-name", "did you mean `task_closed`?"),
        ("  c: task_closed@99", "unknown-name", "task_closed@1"),
        ("  State: {question: Q}", "invalid", "reserved"),
        ("  or: {question: Q}", "invalid", "reserved"),
        ("  two words: {question: Q}", "invalid", "cannot be a name"),
        ("nodes: {A: b}", "invalid", "already a judge"),
        ("nodes: {n: {level: L3}}", "invalid", "has no `when`"),
        ("nodes: {n: n or a}", "cycle", "n -> n"),
        ("nodes: {n: m, m: o, o: a and n}", "cycle", "m -> o -> n -> m"),
        ("end_states: [{state: a, when: b}]", "invalid", "already a judge"),
        ("end_states: [{state: undecided, when: b}]", "invalid", "reserved"),
        ("end_states: [{state: s, when: not s}]", "cycle", "reads `s`"),
        (
            "end_states: [{state: s, when: a}, {state: t, when: s}, {state: s, when: b}]",
            "cycle",
            "`t` reads `s`",
        ),
        ("end_states: [{state: s, when: n}, {state: t, when: b}]\nnodes: {n: t}", "cycle", "through `n`"),
        ("rates: {r: {of: a, among: c}}", "unknown-name", "`r` reads `c`"),
        ("rates: {r: a, q: r}", "unknown-name", "cannot read a rate"),
        ("invariants: {i: c}", "unknown-name", "`i` reads `c`"),
        ("remove: {judges: [a]}", "invalid", "needs `extends`"),
    ],
)
def test_a_mistake_is_one_problem_on_its_line(more, code, words):
    problem = only_problem(graph_of, HEAD + more)
    assert (problem.code, problem.location.line) == (code, 6)
    assert words in str(problem)


def test_a_rule_may_read_a_state_whose_rules_all_precede_it():
    rules = "end_states: [{state: s, when: a}, {state: s, when: b}, {state: t, when: not n}]\nnodes: {n: s}"
    assert graph_of(HEAD + rules).states == ("s", "t")


def test_an_unknown_name_is_pointed_at_inside_a_folded_expression():
    problem = only_problem(graph_of, HEAD + "nodes:\n  closed: a\n  done: >-\n    a and\n    not closd\n")
    assert str(problem) == (
        "g.yaml:10:9: `done` reads `closd`, which this graph does not declare\n  did you mean `closed`?"
    )


def test_all_problems_come_at_once_and_none_is_the_echo_of_another():
    text = """\
  a: {question: Again}
  c: absent@1
  d: [1]
  e: {question: Q, levle: L3}
nodes:
  broken: a &&
  loop: loop
  sound: c and d and e and broken and s and typo
end_states:
  - {state: s, when: [a]}
  - {state: t, when: other_typo}
"""
    problems = problems_of(graph_of, HEAD + text)
    assert [problem.location.line for problem in problems] == [6, 7, 8, 9, 11, 12, 13, 15, 16]


def test_a_misspelt_section_does_not_make_its_names_unknown():
    assert "did you mean `nodes`?" in only_problem(graph_of, HEAD + "ndoes: {n: a}\nrates: {r: n}").fix


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name: g\nversion: 1\n", "no `judges`"),
        (HEAD.replace("1", "1.10"), "whole number"),
        (HEAD[8:], "no `name`"),
    ],
)
def test_a_graph_needs_a_name_a_whole_version_and_judges(text, words):
    assert words in only_problem(graph_of, text).message


def test_a_fault_in_a_judge_file_is_reported_in_that_file():
    write("judges/polite/v1.yaml", "name: polite\nversion: 1\nquestion: Q\nper: turn\n")
    assert (
        str(only_problem(graph_of, HEAD + "  c: polite\n  d: polite").location) == "judges/polite/v1.yaml:4:6"
    )


def test_a_judge_file_cannot_take_a_reserved_name():
    assert "reserved" in only_problem(load_judge, judge_file(".", "scope")).message


def test_a_bare_name_is_the_newest_version_by_number():
    for version in (2, 10, 9):
        judge_file(".", "polite", version)
    assert [load_judge(name).version for name in ("polite", "polite@9", "judges/polite")] == [10, 9, 10]


def test_a_graph_given_by_path_finds_the_judges_of_its_own_project_first():
    judge_file(".", "polite", question="Here?")
    judge_file("other", "polite", question="There?")
    path = write("other/graphs/g/v1.yaml", HEAD + "  c: polite@1\n  d: judges/polite/v1.yaml")
    graph = load_graph(str(path))
    assert [graph.judges[name].judge.question for name in "cd"] == ["There?", "There?"]


def test_a_project_means_the_same_from_inside_and_from_outside(monkeypatch):
    judge_file("other", "task_closed")
    outside = load_graph(write("other/graphs/g/v1.yaml", "name: g\nversion: 1\nextends: support_outcomes@1"))
    monkeypatch.chdir("other")
    assert load_graph("g").fingerprint == outside.fingerprint


def test_a_local_file_that_hides_a_shipped_one_draws_a_warning():
    assert load_graph("support_outcomes@2").warnings == ()
    judge_file(".", "task_closed")
    graph = load_graph("support_outcomes@2")
    (warning,) = graph.warnings
    assert graph.judges["task_closed"].judge.question == "Polite?"
    assert warning.warning
    assert str(warning).startswith("judges/task_closed/v1.yaml: this file hides the shipped `task_closed@1`")


def test_a_file_must_agree_with_the_name_and_version_it_is_found_by():
    write("graphs/g/v2.yaml", HEAD)
    problem = only_problem(load_graph, "g@2")
    assert (problem.location.line, "calls itself `g@1`" in problem.message) == (2, True)


@pytest.mark.parametrize(
    "reference", ["absent.yaml", Path("absent"), "g@latest", "", "x" * 300, "a/" + "x" * 300]
)
def test_a_reference_to_nothing_is_a_plain_error(reference):
    assert only_problem(load_graph, reference).location is None


def test_a_chain_of_a_thousand_nodes_loads():
    nodes = "".join(f"  n{index + 1}: n{index}\n" for index in range(1000))
    assert len(graph_of(f"{HEAD}nodes:\n  n0: a\n{nodes}").nodes) == 1001
