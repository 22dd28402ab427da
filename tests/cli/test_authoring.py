import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

import graph_engine
from tests.support.measuring import POLITE_AND_DONE, write

CASES = """
defaults: {polite: yes, done: yes}
cases:
  - {name: all well, expect: resolved}
  - {name: rudeness wins, given: {polite: no}, expect: rude}
"""


def codes(finished):
    return [problem["code"] for problem in finished.data["problems"]]


@pytest.mark.parametrize("graph", ["support@1", "support@2"])
def test_a_new_project_passes_its_check_and_tests_with_no_warning(cli, graph):
    cli("init")
    for command in ("check", "test"):
        finished = cli(command, graph, "--json")
        assert (finished.status, finished.data["problems"], finished.stderr) == (0, [], "")


def test_a_new_project_runs_and_diffs_with_no_key(cli):
    cli("init")
    plan = cli("plan", "support@1", "conversations.jsonl", "--json").data
    run = cli("run", "support@1", "conversations.jsonl", "--json").data
    diff = cli("diff", "support@1", "support@2", "--conversations", "conversations.jsonl", "--json").data
    reached = {state: count for state, count in run["states"].items() if count}
    assert reached == {"model_gap_only": 3, "full_resolution": 2, "partial_resolution": 1}
    assert (plan["exact"], plan["calls"]["needed"]) == (True, run["calls"]["made"])
    assert (diff["changed"], diff["calls"]["made"]) == (1, 0)


def test_every_definition_of_a_new_project_fits_the_schema_that_its_header_names(cli, project):
    cli("init", "new")
    files = list(project.glob("new/*/*/*.yaml"))
    assert len(files) == 5
    for file in files:
        schema = file.parent / re.match(r"# yaml-language-server: \$schema=(.*)", file.read_text())[1]
        jsonschema.validate(yaml.safe_load(file.read_text()), json.loads(schema.read_text()))


def test_init_overwrites_nothing(cli):
    write("conversations.jsonl", "mine")
    assert cli("init", "--json").data["kept"] == ["conversations.jsonl"]
    assert Path("conversations.jsonl").read_text() == "mine"
    assert cli("init", "--json").data["created"] == []


def test_init_in_a_file_is_refused(cli):
    finished = cli("init", write("notes", "mine"))
    assert (finished.status, Path("notes").read_text()) == (2, "mine")


def test_check_gives_a_smallest_counterexample_and_its_line(cli):
    graph = write("g.yaml", POLITE_AND_DONE + "invariants: {never_rude: not rude}\n")
    finished = cli("check", graph, "--json")
    [problem] = finished.data["problems"]
    assert (finished.status, finished.data["ok"]) == (1, False)
    assert (problem["code"], problem["line"], problem["witness"]) == ("invariant", 14, {"polite": "no"})


def test_check_lists_the_rules_that_overlap(cli):
    first = cli("check", write("g.yaml", POLITE_AND_DONE), "--json").data["overlaps"][0]
    witness = {"polite": "no", "done": "yes"}
    assert first == {"rules": [1, 2], "states": ["rude", "resolved"], "witness": witness}


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        (POLITE_AND_DONE.replace("when: done", "when: dnoe"), 1, "unknown-name"),
        (POLITE_AND_DONE.replace("measures: success", "rule: no_such_rule"), 1, "unknown-name"),
        (POLITE_AND_DONE.replace('"true"', "done and polite"), 1, "uncovered"),
        (POLITE_AND_DONE + "nodes: {a: b, b: a}", 1, "cycle"),
        (POLITE_AND_DONE.replace("judges:", "judges:\n  idle: {question: Idle}"), 0, "unused-judge"),
        ("name: [", 2, "invalid"),
        (None, 2, "invalid"),
    ],
)
def test_check_tells_a_faulty_graph_from_a_file_that_it_cannot_read(cli, text, status, code):
    finished = cli("check", write("g.yaml", text) if text else "g.yaml", "--json")
    assert (finished.status, finished.data["ok"], codes(finished)[0]) == (status, status == 0, code)


def test_check_loads_no_model_table_or_database_library(project):
    graph = "name: g\nversion: 1\nextends: support_outcomes@1\njudges: {last: {rule: agent_answered_last}}"
    command = [sys.executable, "-X", "importtime", "-m", "graph_engine", "check", write("g.yaml", graph)]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "oxidd" in loaded
    assert not loaded & {"polars", "sqlalchemy", "numpy", "scipy", "openai", "onnxruntime", "tokenizers"}


def test_passing_cases_name_the_rule_that_none_exercises(cli):
    write("g.tests.yaml", CASES)
    finished = cli("test", write("g.yaml", POLITE_AND_DONE))
    assert finished.status == 0
    assert "no case exercises rule 3 (`dropped`)" in finished.stdout


def test_a_failing_case_fails_the_test_and_stops_a_release(cli, project):
    write("g.tests.yaml", CASES.replace("expect: rude", "expect: dropped"))
    tested = cli("test", write("g.yaml", POLITE_AND_DONE), "--json")
    assert (tested.status, tested.data["passed"], tested.data["failed"]) == (1, 1, 1)
    assert (cli("release", "g.yaml").status, list(project.glob("*.lock"))) == (1, [])


def test_a_graph_with_no_cases_does_not_pass(cli):
    finished = cli("test", write("g.yaml", POLITE_AND_DONE))
    assert (finished.status, "g.tests.yaml" in finished.stderr) == (2, True)


def test_a_model_without_judges_is_refused(cli):
    write("g.tests.yaml", CASES)
    assert "--judges" in cli("test", write("g.yaml", POLITE_AND_DONE), "--model", "any").stderr


def test_an_unsound_graph_is_not_released(cli, project):
    finished = cli("release", write("g.yaml", POLITE_AND_DONE + "invariants: {x: not rude}"), "--json")
    assert (finished.status, codes(finished), list(project.glob("*.lock"))) == (1, ["invariant"], [])


def test_after_a_release_an_edited_judge_fails_the_check(cli):
    cli("init")
    assert Path(cli("release", "support@1", "--json").data["lock"]).is_file()
    assert cli("check", "support@1").status == 0
    judge = Path("judges/courteous/v1.yaml")
    judge.write_text(judge.read_text().replace("mocked", "teased"))
    for command in ("check", "release"):
        finished = cli(command, "support@1", "--json")
        assert (finished.status, codes(finished)) == (1, ["released"])


def test_check_warns_of_a_levelled_judge_whose_yes_is_the_bad_answer(cli):
    graph = "name: g\nversion: 1\njudges: {rude: {question: Rude, level: L3}}\nrates: {success: not rude}\n"
    done = cli("check", write("g.yaml", graph), "--json")
    assert (done.status, codes(done)) == (0, ["never-a-cause"])


def test_a_file_of_tests_can_be_named_to_test(cli):
    write("g.yaml", POLITE_AND_DONE)
    assert cli("test", write("g.tests.yaml", CASES), "--json").data["passed"] == 2


@pytest.mark.parametrize(
    ("text", "kind"),
    [("question: Polite?", "a judge"), ("criteria: {}", "a rubric"), (CASES, "a file of tests")],
)
def test_another_kind_of_file_is_named_for_what_it_is(cli, text, kind):
    done = cli("check", write("other.yaml", text))
    assert (done.status, f"this is {kind}, not a graph" in done.stderr) == (2, True)


def test_check_gives_the_same_in_python_as_on_the_command_line(cli):
    graph = write("g.yaml", POLITE_AND_DONE.replace('when: "true"', "when: done"))
    assert graph_engine.check(graph).to_dict() == cli("check", graph, "--json").data
