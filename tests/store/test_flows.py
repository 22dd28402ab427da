"""Whole commands, on each kind of store."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import graph_engine
from graph_engine.api.reviewing import Review
from graph_engine.results.judged import read_judged
from graph_engine.store import runs
from graph_engine.store.database import Store
from graph_engine.store.erasure import delete_run
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations
from tests.support.reviewing import chats, hire, judge_run, saying, work
from tests.support.server import ScriptedServer, prompt_text

pytestmark = pytest.mark.usefixtures("location")


@pytest.fixture
def run(cli, server):
    def run_records(records, *flags, graph=POLITE_AND_DONE):
        files = write("g.yaml", graph), write_conversations("c.jsonl", records)
        return cli("run", *files, *on(server), "--json", *flags).data

    return run_records


def test_a_run_is_stored_with_its_facts_and_not_paid_for_twice(cli, run, server):
    write("facts/shop/hours.md", "Open from nine, 退款 at any time.")
    graph = POLITE_AND_DONE.replace("level: L3", "evidence: true")
    records = [chat("a", "not-polite", business="shop"), chat("b", business="shop")]
    first, second = run(records, "--context", "facts", graph=graph), run(records, graph=graph)
    assert first["states"] == second["states"] == {"rude": 1, "resolved": 1, "dropped": 0}
    assert (first["calls"]["made"], second["calls"]["made"]) == (4, 0)
    assert sum("退款 at any time" in prompt_text(body) for body in server.requests) == 2
    assert cli("runs", "show", first["run"], "--json").data["rates"] == first["rates"]


def test_two_runs_are_compared_and_the_project_file_can_gate_the_change(cli, run):
    for rude in (0, 20):
        run([chat(f"c{n}", "not-polite" if n < rude else "Hello") for n in range(40)])
    moved = cli("diff", "latest~1", "latest", "--json")
    assert (moved.status, moved.data["transitions"]) == (0, [{"from": "resolved", "to": "rude", "count": 20}])
    write("graph-engine.yaml", "max_drop: {politeness: 5%}\npairing: paired")
    assert cli("diff", "latest~1", "latest").status == 1


def test_pages_hold_each_conversation_once_in_the_order_of_its_id(run, location, monkeypatch):
    monkeypatch.setattr(runs, "_PAGE", 2)
    ids = ["a", "B", "_c", "a-b", "ab", "A", "é", "z", "10", "9", "退", "😀", "%", "a b"]
    made = run([chat(id, "Hello") for id in ids])["run"]
    with Store(location) as store:
        for wanted in (None, ids):
            assert [one.conversation.id for one in read_judged(store, made, wanted)] == sorted(ids)


def test_nul_and_lone_surrogates_are_stored_wherever_they_come_from(cli, project):
    odd = "x\x00y\ud800"
    with ScriptedServer(lambda body: {"reason": "x\x00y", "turns": [1], "verdict": "yes"}) as server:
        files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat(odd, **{odd: odd})])
        made = [cli("run", *files, *on(server), "--json").data for _ in range(2)]
    assert [(one["states"]["resolved"], one["calls"]["made"]) for one in made] == [(1, 2), (1, 0)]


def test_weights_come_back_to_the_last_digit(run):
    run([chat(f"c{n}", "Hello") for n in range(10)], "--sample", 3, "--out", "t.parquet")
    floats = pl.read_parquet("t.parquet").select(pl.selectors.float())
    assert floats.to_series().to_list() == [10 / 3] * 3


def test_runs_that_start_at_once_on_the_same_conversations_all_finish(server):
    graph, records = write("g.yaml", POLITE_AND_DONE), [chat(f"c{n}") for n in range(60)]

    def resolved(step):
        result = graph_engine.run(graph, records[::step], model="scripted", base_url=server.url)
        return len(result.table)

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(resolved, [1, -1, -1])) == [60] * 3


def test_an_audit_is_kept_and_goes_with_its_run(cli, run):
    run([chat(f"c{n}", "not-polite" if n < 10 else "Hello") for n in range(24)])
    write("labels.csv", "id,polite\n" + "".join(f"c{n},{n >= 12}\n" for n in range(24)))
    audited = cli("fidelity", "g.yaml", "--run", "latest", "--labels", "labels.csv", "--json").data
    assert audited["rates"]["politeness"]["corrected"] == pytest.approx(0.5)
    assert cli("runs", "delete", "latest").status == 0


def test_people_review_a_run_and_their_labels_guard_it(cli, location):
    judge_run(chats(12))
    with Review() as review:
        hire(review)
        review.sample()
    assert len(work("ann", saying(lambda n: False))) == 12
    escalated = work("bob", saying(lambda n: n % 4 == 0))
    assert sorted(job.conversation for job in escalated) == ["c000", "c004", "c008"]
    assert cli("forget", "c001").status == 0
    assert cli("runs", "delete", "latest").status == 2
    with Store(location) as store:
        assert delete_run(store, runs.find_run(store, "latest").id, with_labels=True) > 0


def test_scores_are_not_paid_for_twice(cli):
    records = [talk("a", "Where is my parcel?", "It is late, worth 2")]
    files = write("manners.yaml", MANNERS), write_conversations("c.jsonl", records)
    with ScriptedServer(by_last_mark) as server:
        first = cli("score", *files, *on(server), "--json").data
        paid = len(server.requests)
        assert cli("score", *files, *on(server), "--json").data["results"] == first["results"]
    assert len(server.requests) == paid > 0
