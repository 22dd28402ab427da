import pytest

from graph_engine.definitions.expression import spell
from graph_engine.definitions.loading.load import load_graph, load_judge
from graph_engine.verdict import Verdict
from tests.support.definitions import graph_of, only_problem, write

CHILD = "name: g\nversion: 2\nextends: base@1\n"


@pytest.fixture(autouse=True)
def _base(_empty_working_folder):
    write(
        "judges/polite/v1.yaml",
        """\
        name: polite
        version: 1
        question: Polite?
        guideline: No insults.
        rule: swearing
        examples: [{verdict: yes, turns: [agent: Hello]}]
        """,
    )
    write(
        "graphs/base/v1.yaml",
        """\
        name: base
        version: 1
        judges:
          a: {use: polite@1, level: L3, assume: {not_applicable: true, not_assessed: true}}
          b: {question: B}
        nodes:
          n: {when: a or b, level: L4, description: Either.}
        end_states:
          - {state: good, when: a and b}
          - {state: poor, when: a}
          - {state: bad, when: not b}
          - {state: poor, when: true}
        rates:
          r: {of: good, among: n, better: lower}
        invariants:
          i: not good or a
        """,
    )


def rules_of(more):
    return [f"{rule.state}: {spell(rule.when)}" for rule in graph_of(CHILD + more).rules]


def test_a_graph_that_changes_nothing_means_what_it_extends():
    assert graph_of(CHILD).fingerprint == load_graph("base").fingerprint


def test_super_is_the_inherited_expression_and_other_keys_are_kept():
    graph = graph_of(CHILD + "nodes: {n: super and not b}\nrates: {r: {of: super or poor, among: not super}}")
    node, rate = graph.nodes["n"], graph.rates["r"]
    assert (spell(node.when), node.level, node.description) == ("(a or b) and not b", "L4", "Either.")
    assert (spell(rate.of), spell(rate.among), rate.better) == ("good or poor", "not n", "lower")


def test_among_true_counts_every_conversation_again():
    assert graph_of(CHILD + "rates: {r: {among: true}}").rates["r"].among is None


def test_a_rule_with_no_place_replaces_its_states_rule_where_it_stands():
    rules = rules_of("end_states: [{state: good, when: super or b}, {state: poor, nth: 2, when: b}]")
    assert rules == ["good: (a and b) or b", "poor: a", "bad: not b", "poor: b"]


def test_added_rules_go_to_their_places_in_the_order_written():
    places = {"w": "after: good", "x": "after: good", "y": "before: poor", "z": "after: poor"}
    entries = ", ".join(f"{{state: {state}, when: a, {place}}}" for state, place in places.items())
    states = [rule.partition(":")[0] for rule in rules_of(f"end_states: [{entries}]")]
    assert states == ["good", "w", "x", "y", "poor", "bad", "poor", "z"]


def test_parts_can_be_removed():
    graph = graph_of(
        CHILD + "remove: {judges: b, nodes: n, end_states: [good, bad], rates: r, invariants: i}"
    )
    assert (list(graph.judges), graph.states, graph.nodes, graph.rates) == (["a"], ("poor",), {}, {})


def test_removing_what_is_still_read_is_an_error_where_it_is_read():
    problem = only_problem(graph_of, CHILD + "remove: {nodes: [n]}")
    assert (problem.code, str(problem.location)) == ("unknown-name", "graphs/base/v1.yaml:14:24")


def test_an_inherited_judge_keeps_what_is_not_restated():
    use = graph_of(
        CHILD + "judges: {a: {add_guideline: No sarcasm., assume: {not_assessed: unknown}}}"
    ).judges["a"]
    assert (use.level, use.assume) == ("L3", {Verdict.NOT_APPLICABLE: True})
    assert (use.judge.guideline, use.judge.edited) == ("No insults.\n\nNo sarcasm.", {"guideline"})


def test_use_replaces_a_judge_and_takes_overrides():
    judge = graph_of(CHILD + "judges: {b: {use: polite@1, column: was_polite}}").judges["b"].judge
    assert (judge.question, judge.rule, judge.column, judge.edited) == ("Polite?", None, "was_polite", set())


def test_a_judge_file_extends_another():
    text = "name: kind\nversion: 4\nextends: polite\nadd_examples: [{verdict: no, turns: [agent: Go away]}]"
    judge = load_judge(write("kind.yaml", text))
    assert (judge.name, judge.version, judge.question) == ("kind", 4, "Polite?")
    assert [example.verdict for example in judge.examples] == [True, False]


def test_a_local_file_may_extend_the_shipped_one_that_it_hides():
    shipped = load_judge("task_closed@1")
    write(
        "judges/task_closed/v1.yaml",
        "name: task_closed\nversion: 1\nextends: task_closed@1\nadd_guideline: X",
    )
    assert load_judge("task_closed@1").guideline == shipped.guideline + "\n\nX"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("nodes: {new: super or a}", "`super` stands for nothing"),
        ("end_states: [{state: new, when: a}]", "say where it goes"),
        ("end_states: [{state: poor, when: a}]", "`nth` from 1 to 2"),
        ("end_states: [{state: poor, when: a, nth: 3}]", "`nth` from 1 to 2"),
        ("end_states: [{state: new, when: a, before: godo}]", "did you mean `good`?"),
        ("end_states: [{state: new, when: a, before: good, after: bad}]", "only one of"),
        ("end_states: [{state: bad, when: a}, {state: bad, when: b}]", "already replaced"),
        ("remove: {rates: [q]}", "no `q` among its rates"),
        (f"nodes: {{n: {'not ' * 50}super}}", "nested more than 50"),
    ],
)
def test_an_edit_that_fits_nothing_inherited_is_refused(more, words):
    problem = only_problem(graph_of, CHILD + more)
    assert (problem.location.file, problem.location.line) == ("g.yaml", 4)
    assert words in str(problem)


@pytest.mark.parametrize(("folder", "load"), [("graphs", load_graph), ("judges", load_judge)])
def test_files_that_extend_one_another_are_a_cycle(folder, load):
    for name, other in ("xy", "yx", "zz"):
        write(f"{folder}/{name}/v1.yaml", f"name: {name}\nversion: 1\nextends: {other}@1")
    assert "x/v1.yaml -> y/v1.yaml -> x/v1.yaml" in only_problem(load, "x").message
    assert only_problem(load, "z").code == "cycle"
