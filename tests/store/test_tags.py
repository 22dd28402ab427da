import pytest

import graph_engine
from graph_engine.store.database import Store
from graph_engine.store.runs import Subject, start_run
from tests.support.measuring import chat, write, write_conversations

GRAPH = "name: g\nversion: 1\njudges:\n  ok: {question: Is it ok?, column: ok}\nrates: {r: ok}\n"


@pytest.fixture
def tagged(project):
    write("g.yaml", GRAPH)
    return lambda tag=None: graph_engine.run("g.yaml", [chat("a", metadata={"ok": "yes"})], tag=tag).run.id


def test_a_tag_names_the_newest_run_that_has_it(cli, tagged):
    first, second, _, _ = tagged("production"), tagged("production"), tagged("v1.2"), tagged()
    assert graph_engine.load_run("production").run.id == second
    assert graph_engine.load_run("production~1").run.id == first
    assert [run["tag"] for run in cli("runs", "--json").data["runs"]] == [None, "v1.2", *["production"] * 2]
    assert cli("explain", "production", "a").status == 0
    assert cli("plan", "production", "g.yaml").status == 0


def test_every_kind_of_store_finds_a_tag(tagged, location):
    runs = [
        graph_engine.run("g.yaml", [chat("a", metadata={"ok": "no"})], tag=t, store=location)
        for t in ("x", None)
    ]
    assert graph_engine.load_run("x", store=location).run.id == runs[0].run.id


def test_deleting_by_a_tag_takes_the_run_that_show_gives_and_no_other(cli, tagged):
    wanted, other = tagged("production"), tagged()
    assert cli("runs", "delete", "production", "--json").data["deleted"] == wanted
    assert cli("runs", "delete", "production").status == 2
    assert [run["run"] for run in cli("runs", "--json").data["runs"]] == [other]


def test_an_older_run_does_not_stand_in_for_an_unfinished_one(cli, tagged):
    tagged("candidate")
    with Store(".graph-engine/store.db") as store:
        unfinished = start_run(store, Subject("graph", "g@1", "", {}), {"tag": "candidate", "models": {}})
    assert f"{unfinished} did not finish" in cli("runs", "show", "candidate").stderr
    assert cli("runs", "delete", "candidate", "--json").data["deleted"] == unfinished


@pytest.mark.parametrize(
    "tag", ["", "latest", "run-1", "1a2b3c4", "a b", "v~1", "g.yaml", "a/b", "support_outcomes"]
)
def test_a_tag_that_could_mean_something_else_is_refused_before_the_run(cli, project, tag):
    write("g.yaml", GRAPH)
    finished = cli("run", "g.yaml", write_conversations("c.jsonl", [chat("a")]), "--tag", tag)
    assert (finished.status, (project / ".graph-engine").exists()) == (2, False)
    assert f"`{tag}`" in finished.stderr
