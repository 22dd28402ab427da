import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from graph_engine.definitions.loading.cases import load_cases
from graph_engine.definitions.loading.load import load_graph
from graph_engine.definitions.loading.locks import lock_problems
from graph_engine.definitions.loading.schema import json_schema
from graph_engine.logic.cases import run_cases
from graph_engine.logic.decider import Decider
from graph_engine.logic.proofs import check
from graph_engine.resources import SHIPPED
from graph_engine.verdict import Verdict
from tests.support.definitions import write

FILES = {"graph": "graphs/*/v[0-9].yaml", "tests": "graphs/*/*.tests.yaml", "judge": "judges/*/v[0-9].yaml"}


@pytest.fixture(params=[1, 2])
def graph(request):
    return load_graph(f"support_outcomes@{request.param}")


def test_the_shipped_graph_is_sound_and_described(graph):
    assert (len(graph.judges), len(graph.states)) == (17, 7)
    assert check(graph) + lock_problems(graph) == []
    assert all(part.description for part in (*graph.nodes.values(), *graph.rules, *graph.rates.values()))


def test_its_cases_pass_and_exercise_every_rule(graph):
    decider, cases = Decider(graph), load_cases(graph)
    for case in cases:
        decision = decider.decide(case.verdicts)
        assert decision.state == case.state, case.name
        assert case.rule in (None, decision.rule), case.name
        assert case.nodes.items() <= decision.nodes.items(), case.name
    assert {case.rule for case in cases} >= set(range(7))


def test_the_gates_and_closure_are_never_assumed_when_not_assessed(graph):
    unknown = {name for name, use in graph.judges.items() if Verdict.NOT_ASSESSED not in use.assume}
    false = {name for name, use in graph.judges.items() if not use.assume[Verdict.NOT_APPLICABLE]}
    assert unknown == {"task_closed", "conversation_valid", "intent_clear"}
    assert false == {"task_closed", "good_handoff", "alternative_guidance", "data_gap_exempt"}


def test_version_3_is_sound_passes_its_cases_and_asks_each_judge_once():
    graph = load_graph("support_outcomes@3")
    results = run_cases(Decider(graph), load_cases(graph))
    assert (check(graph), results.failures, results.unexercised) == ([], (), ())
    assert (len(graph.judges), len(graph.asked), len(graph.counting_major)) == (27, 18, 9)
    assert set(graph.states) == set(load_graph("support_outcomes@1").states)


def test_version_2_differs_in_one_rule():
    old, new = load_graph("support_outcomes@1"), load_graph("support_outcomes@2")
    assert (old.judges, old.nodes, old.rates) == (new.judges, new.nodes, new.rates)
    assert [a.state for a, b in zip(old.rules, new.rules, strict=True) if a != b] == ["knowledge_gap_only"]


class Yaml12(yaml.CSafeLoader):
    """As most editors read it: `yes` and `no` are text."""


Yaml12.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value, node.value)
)


@pytest.mark.parametrize("loader", [yaml.CSafeLoader, Yaml12])
@pytest.mark.parametrize("kind", FILES)
def test_an_editor_accepts_every_shipped_file(kind, loader):
    schema, paths = json_schema(kind), list(SHIPPED.glob(FILES[kind]))
    Draft202012Validator.check_schema(schema)
    assert paths
    for path in paths:
        Draft202012Validator(schema).validate(yaml.load(path.read_text(encoding="utf-8"), loader))


@pytest.mark.parametrize("entry", [{"levle": "L3"}, {"level": "L9"}, {"assume": {"error": True}}, ["x"]])
def test_an_editor_flags_a_wrong_key_or_word(entry):
    validator = Draft202012Validator(json_schema("graph"))
    assert validator.is_valid({"name": "g", "version": 1, "judges": {"a": "x@1", "b": {"level": "L3"}}})
    assert not validator.is_valid({"name": "g", "version": 1, "judges": {"a": entry}})


def test_the_files_in_the_manual_load_and_are_sound():
    page = (SHIPPED / "docs" / "graphs.md").read_text(encoding="utf-8")
    paths = [write(name, text) for name, text in re.findall(r"```yaml\n# (\S+)\n(.*?)```", page, re.DOTALL)]
    graphs = [load_graph(path) for path in paths if path.match("graphs/*/v?.yaml")]
    assert [check(graph) for graph in graphs] == [[], []]
    (refunds, _), (case, unknown) = graphs, load_cases(graphs[0])
    assert [Decider(refunds).decide(c.verdicts).state for c in (case, unknown)] == [case.state, None]


def test_an_editor_is_told_what_a_key_means():
    assert json_schema("judge")["properties"]["question"]["description"]
