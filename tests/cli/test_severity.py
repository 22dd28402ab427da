"""A judge with a severity, read both ways by one graph, through every command."""

import json
import re
from pathlib import Path

import polars as pl
import pytest
from fastapi.testclient import TestClient

import graph_engine
from graph_engine.errors import InputError
from graph_engine.web.app import make_app
from graph_engine.worklists.defects import rank_defects
from tests.support.measuring import chat, on, question_of, verdict, write, write_conversations
from tests.support.reviewing import hire
from tests.support.server import ScriptedServer, prompt_text

CAREFUL = """
name: careful
version: 1
question: Is it careful?
severity: true
examples:
  - {verdict: no, severity: minor, turns: [{customer: a minor-defect}]}
  - {verdict: no, severity: minor, turns: [{customer: a major-defect}]}
"""
BOTH_WAYS = """
name: both
version: 1
judges:
  careful: {use: careful@1, counts: major, level: L3}
  spotless: {use: careful@1}
end_states:
  - {state: harmed, when: not careful}
  - {state: clean, when: spotless}
  - {state: slipped, when: careful and not spotless}
rates: {success: careful, flawless: spotless}
invariants: {a_major_defect_is_a_defect: careful or not spotless}
"""
STATES = {"fine": "clean", "major-defect": "harmed", "minor-defect": "slipped", "none-defect": "harmed"}


def by_defect(body):
    found = re.search(r"(\w+)-defect", prompt_text(body))
    return verdict(not found) | {"severity": found[1].title() if found else "minor"}


@pytest.fixture
def server(project):
    write("judges/careful/v1.yaml", CAREFUL)
    write("graphs/both/v1.yaml", BOTH_WAYS)
    write_conversations("chats.jsonl", map(chat, STATES))
    with ScriptedServer(by_defect) as scripted:
        yield scripted


@pytest.fixture
def run(cli, server):
    return lambda *more, graph="both@1": cli("run", graph, "chats.jsonl", *on(server), "--json", *more)


def edited(judges):
    return write("graphs/both/v2.yaml", f"name: both\nversion: 2\nextends: both@1\njudges: {judges}")


def states_of(table):
    return dict(pl.read_csv(table).select("id", "state").rows())


@pytest.mark.parametrize("flags", [[], ["--lazy"]])
def test_two_readings_are_one_call_and_one_column(cli, run, server, flags):
    planned = cli("plan", "both@1", "chats.jsonl", *on(server), "--json", *flags).data
    found = run("--out", "out.csv", *flags).data
    assert planned["calls"]["needed"] == found["calls"]["made"] == len(server.requests) == 4
    assert (found["rates"]["success"]["value"], found["rates"]["flawless"]["value"]) == (0.5, 0.25)
    assert found["warnings"] == ["a `no` with no severity is counted as major: `careful` (1)"]
    table = pl.read_csv("out.csv")
    assert table.columns == ["id", "state", "scope", "careful", "careful.severity"]
    assert table["careful.severity"].to_list() == [None, "major", "minor", None]
    cli("aggregate", "both@1", "out.csv", "--out", "again.csv")
    assert states_of("out.csv") == states_of("again.csv") == STATES


def test_only_a_judge_with_a_severity_is_asked_for_one_and_after_the_reason(run, server):
    run()
    run(graph=edited("{careful: {severity: false}}"))
    asked, plain = server.requests[0], server.requests[-1]
    schemas = [body["response_format"]["json_schema"]["schema"] for body in (asked, plain)]
    assert [schema["required"] for schema in schemas] == [
        ["reason", "turns", "verdict", "severity"],
        ["reason", "turns", "verdict"],
    ]
    assert ('"severity"' in prompt_text(asked), "severity" in prompt_text(plain)) == (True, False)


def test_editing_counts_costs_no_call_and_is_named_as_the_cause(cli, run, server):
    run()
    found = cli("diff", "latest", edited("{careful: {counts: any}}"), *on(server), "--json").data
    assert (len(server.requests), found["edited_judges"], found["causes"]) == (4, [], {"logic": 1})
    assert found["examples"][0]["id"] == "minor-defect"
    assert found["examples"][0]["reasons"] == ["`counts` of `careful` edited"]
    assert found["witness"] == {"careful": "no", "careful.severity": "minor"}


def test_declaring_the_two_names_in_the_other_order_changes_nothing(cli, run, server):
    first, second = re.findall(r"  \w+: \{use.*\n", BOTH_WAYS)
    other = write("other.yaml", BOTH_WAYS.replace(first + second, second + first))
    run()
    found = cli("diff", "latest", other, *on(server), "--json").data
    assert (found["equivalent"], found["changed"], found["edits"], len(server.requests)) == (True, 0, [], 4)


def test_an_edit_to_an_inherited_judge_reaches_its_other_name(run, server):
    run(graph=edited("{careful: {question: Is it truly careful}}"))
    assert [question_of(body) for body in server.requests] == ["Is it truly careful"] * 4


def test_a_name_that_is_removed_and_declared_again_becomes_a_judge_of_its_own(cli, run, server):
    run()
    parted = edited("{spotless: {question: Is it neat}}\nremove: {judges: [spotless]}")
    assert cli("diff", "latest", parted, *on(server), "--json").data["edited_judges"] == ["spotless"]
    assert [question_of(body) for body in server.requests[4:]] == ["Is it neat"] * 4


def test_a_lock_notices_counts(cli, server):
    assert cli("release", "both@1").status == 0
    write("graphs/both/v1.yaml", BOTH_WAYS.replace("{use: careful@1}", "{use: careful@1, counts: major}"))
    assert "judge `spotless` changed" in cli("check", "both@1").stdout


@pytest.mark.parametrize(
    ("judges", "message"),
    [
        ("{other: {question: Is it so, counts: major}}", "its judge gives no severity"),
        ("{spotless: {assume: {not_assessed: true}}}", "`careful` reads the same verdict but does not"),
        ("{careful: {add_examples: [{verdict: yes, severity: major, turns: [{agent: a}]}]}}", "only a `no`"),
    ],
)
def test_a_definition_that_cannot_mean_what_it_says_is_refused(server, judges, message):
    with pytest.raises(InputError, match=message):
        graph_engine.load_graph(edited(judges))


@pytest.mark.parametrize(
    ("given", "status", "message"),
    [
        ("{spotless: no, careful.severity: Minor}", 0, "1 case passed"),
        ("{careful: no}", 1, "got `harmed`"),
        ("{careful: minor}", 2, "give it as `careful.severity`"),
        ("{careful: no, careful.severity: yes}", 2, "`yes` is not a severity"),
        ("{careful: yes, spotless: no}", 2, "are one verdict"),
    ],
)
def test_a_case_gives_a_verdict_once_with_its_severity_beside_it(cli, server, given, status, message):
    write("graphs/both/v1.tests.yaml", f"cases: [{{name: slip, given: {given}, expect: slipped}}]")
    finished = cli("test", "both@1")
    assert finished.status == status
    assert message in finished.stdout + finished.stderr


def test_examples_are_tried_once_and_fail_on_the_wrong_severity(cli, server):
    found = cli("test", "both@1", "--judges", *on(server), "--json").data["judges"]
    assert {name: (one["passed"], one["failed"]) for name, one in found.items()} == {"careful": (1, 1)}


def test_a_table_may_use_either_name_but_not_disagree_with_itself(cli, server):
    write("one.csv", "id,Spotless,Careful Severity\na,No, MINOR\nb,yes,none\nc,no,\n")
    cli("aggregate", "both@1", "one.csv", "--out", "out.csv")
    assert states_of("out.csv") == {"a": "slipped", "b": "clean", "c": "harmed"}
    write("two.csv", "id,careful,spotless\na,yes,yes\nb,yes,no\n")
    assert "two.csv:3" in cli("aggregate", "both@1", "two.csv").stderr
    write("bad.csv", "id,careful,careful.severity\na,no,huge\n")
    assert "is not a severity" in cli("aggregate", "both@1", "bad.csv").stderr


def test_a_column_judge_reads_its_severity_from_the_field_beside_it(run):
    given = {"fine": "minor", "bad": "major", "typo": "mnor"}
    records = [chat(id, metadata={"qa": "no", "qa.severity": word}) for id, word in given.items()]
    write_conversations("chats.jsonl", records)
    run("--out", "out.csv", graph=edited("{careful: {column: qa}}"))
    assert states_of("out.csv") == {"bad": "harmed", "fine": "slipped", "typo": None}


def test_a_model_is_chosen_under_the_name_that_is_asked(server):
    with pytest.raises(InputError, match="choose it for `careful`"):
        graph_engine.run("both@1", "chats.jsonl", judges={"spotless": {"trials": 3}})


def test_an_explanation_shows_the_verdict_once_with_its_severity(cli, run, server):
    run()
    found = cli("explain", "latest", "minor-defect", "--json").data
    assert {name: one["severity"] for name, one in found["verdicts"].items()} == {"careful": "minor"}
    assert (
        "careful: no (minor, so only spotless counts it)" in cli("explain", "latest", "minor-defect").stdout
    )
    [sent] = cli("explain", "latest", "minor-defect", "--prompt", "spotless", "--json").data["requests"]
    assert sent["body"]["messages"] in [body["messages"] for body in server.requests]


def test_a_work_list_counts_only_the_defects_that_the_graph_does(run):
    run()
    [defect] = rank_defects(graph_engine.load_run("latest"))
    assert (defect.name, defect.conversations, defect.gain) == ("careful", 2, 0.5)


def test_labels_score_each_reading_and_raters_settle_the_severity(cli, run):
    run()
    rows = [
        *("fine,a,yes,", "major-defect,a,no,major", "none-defect,a,no,minor"),
        *("minor-defect,a,yes,", "minor-defect,b,no,minor", "minor-defect,c,no,major"),
    ]
    write("labels.csv", "\n".join(["id,rater,careful,careful.severity", *rows]))
    found = cli("fidelity", "both@1", "--run", "latest", "--labels", "labels.csv", "--json").data["nodes"]
    assert (found["careful"]["ndr"], found["spotless"]["ndr"]) == (pytest.approx(2 / 3), 1)


def test_reviewers_are_asked_once_and_a_different_severity_is_a_disagreement(cli, run):
    run()
    cli("review", "add", "ann")
    cli("review", "sample", "latest")
    cli("review", "export", "blank.csv", "--labels", "to-review")
    assert pl.read_csv("blank.csv").columns == ["id", "rater", "careful", "careful.severity"]
    rows = ["fine,yes,", "major-defect,no,minor", "minor-defect,no,minor", "none-defect,no,major"]
    write("labels.csv", "\n".join(["id,careful,careful.severity", *rows]))
    assert cli("review", "import", "labels.csv", "--stage", "first", "--rater", "ann").status == 0
    assert '"disagreements": 1' in json.dumps(cli("review", "status", "--json").data)
    cli("review", "export", "first.csv", "--labels", "first")
    assert Path("first.csv").read_text().replace(",1.0", "").splitlines()[1:] == rows


def test_the_review_app_asks_for_a_severity_in_the_words_that_a_model_gets(run, server):
    write_conversations("chats.jsonl", [chat("major-defect")])
    run()
    with graph_engine.Review() as review, TestClient(make_app(), base_url="http://localhost") as client:
        tokens = hire(review)
        review.sample()
        page = client.post("/sign-in", data={"token": tokens["ann"]}).text
        choices = re.findall(r'name="answer\.(\w+)" value="(\w+)"', page)
        assert choices == [("careful", word) for word in ("yes", "no", "minor", "not_applicable")]
        assert prompt_text(server.requests[0]).splitlines()[-2] in page
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', page))
        client.post("/job", data=hidden | {"answer.careful": "minor"})
        escalation = client.post("/sign-in", data={"token": tokens["eve"]}).text
        assert re.findall(r'class="said \w+">([^<]+)', escalation) == ["no", "no, minor"]


def test_a_diff_of_two_runs_names_a_change_of_severity(cli, run, server):
    run()
    write_conversations("chats.jsonl", [chat(id, id.replace("major", "minor")) for id in STATES])
    run()
    [flip] = cli("diff", "latest~1", "latest", "--json").data["examples"]
    assert flip["reasons"] == ["`careful` went from no to a minor no: the conversation differs"]


def test_a_model_of_ones_own_can_give_a_severity(server):
    class Lenient:
        name, version = "lenient", "1"

        def answer(self, question):
            return False, "A slip.", "minor" if question.severity else "none"

    assert graph_engine.run("both@1", "chats.jsonl", model=Lenient()).states["slipped"] == 4


def test_a_name_with_no_version_says_which_shipped_version_it_means():
    [warning] = graph_engine.load_graph("support_outcomes").warnings
    assert "it means the newest, `support_outcomes@3`" in warning.message
    assert not graph_engine.load_graph("support_outcomes@3").warnings
