"""`forget` and `runs delete` while a run writes, or another program reads."""

import shutil
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import func, select

import graph_engine
from graph_engine.store import database, schema
from graph_engine.store.database import Store
from graph_engine.store.erasure import delete_run, forget
from graph_engine.store.runs import list_runs
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations
from tests.support.removing import quoting, stored_bytes
from tests.support.server import ScriptedServer, prompt_text

RECORDS = [chat("a"), chat("jo-1", "hunter2")]


def sizes(location):
    with Store(location) as store:
        tables = (schema.runs, schema.judged, schema.transcripts, schema.answers, schema.forgotten)
        return {table.name: store.rows(select(func.count()).select_from(table))[0][0] for table in tables}


def interrupting(location, action, script=quoting):
    """A server that does `action` on the store while the first call about the secret is in flight."""
    waiting = [action]

    def reply(body):
        if waiting and "hunter2" in prompt_text(body):
            with Store(location) as store:
                filed = select(schema.transcripts).where(schema.transcripts.c.id == "jo-1")
                deadline = time.monotonic() + 10
                while not store.rows(filed) and time.monotonic() < deadline:
                    time.sleep(0.02)
                waiting.pop()(store)
        return script(body)

    return ScriptedServer(reply)


def forgetting(store):
    forget(store, "jo-1")


def deleting(place):
    return lambda store: delete_run(store, list_runs(store)[place].id)


def judge(cli, server, command="run"):
    if command == "score":
        talks = [talk("a", "Hello", "Hi, worth 2"), talk("jo-1", "hunter2", "Noted, worth 2")]
        files = write("manners.yaml", MANNERS), write_conversations("c.jsonl", talks)
    else:
        files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", RECORDS)
    return cli(command, *files, *on(server), "--json")


def is_erased(location):
    return not any(secret in stored_bytes(location) for secret in (b"hunter2", b"jo-1"))


def test_a_run_neither_counts_nor_stores_what_is_forgotten_in_flight(cli, location):
    with interrupting(location, forgetting) as server:
        assert judge(cli, server).data["conversations"] == 1
        assert is_erased(location)
        assert sizes(location) == {"runs": 1, "judged": 1, "transcripts": 1, "answers": 2, "forgotten": 0}
        assert judge(cli, server).data["conversations"] == 2


def test_a_score_leaves_out_what_is_forgotten_in_flight(cli, location):
    with interrupting(location, forgetting, by_last_mark) as server:
        assert [one["id"] for one in judge(cli, server, "score").data["results"]] == ["a"]
    assert is_erased(location)


def test_the_second_run_of_a_diff_does_not_bring_back_what_was_forgotten_in_the_first(location):
    graphs = write("g.yaml", POLITE_AND_DONE), write("h.yaml", POLITE_AND_DONE.replace("Is it", "Was it"))
    with interrupting(location, forgetting) as server:
        graph_engine.diff(*graphs, conversations=RECORDS, model="scripted", base_url=server.url)
    assert (sizes(location)["judged"], is_erased(location)) == (2, True)


@pytest.mark.parametrize(("command", "script"), [("run", quoting), ("score", by_last_mark)])
def test_a_run_that_is_deleted_in_flight_stops_and_leaves_nothing(cli, location, command, script):
    with interrupting(location, deleting(0), script) as server:
        stopped = judge(cli, server, command)
    assert (stopped.status, "was deleted while" in stopped.stdout + stopped.stderr) == (2, True)
    assert not any(sizes(location).values())


def test_deleting_a_run_leaves_whole_another_that_is_judging_the_same_conversations(cli, run, location):
    run(RECORDS, graph=POLITE_AND_DONE.replace("Is it", "Was it"))
    with interrupting(location, deleting(1)) as server:
        assert judge(cli, server).data["conversations"] == 2
    assert [cli("explain", "latest", id).status for id in ("a", "jo-1")] == [0, 0]
    assert (cli("forget", "jo-1").status, is_erased(location)) == (0, True)


def test_curating_stores_nothing_of_what_is_forgotten_in_flight(run, location):
    run(RECORDS[1:])
    reply = {"intents": [], "facts": [], "persona": "Says hunter2."}
    with interrupting(location, forgetting, lambda body: reply) as server:
        assert graph_engine.curate("latest", "s.yaml", model="scripted", base_url=server.url).scenarios
    assert (sizes(location)["answers"], is_erased(location)) == (0, True)


def test_a_simulation_stores_no_repeat_of_what_is_forgotten_in_flight(run, location):
    run(RECORDS[1:])
    write("s.yaml", "name: s\nversion: 1\nscenarios:\n- id: jo-1\n  intents: [hunter2]\n")
    waiting = [forgetting]

    def agent(*_):
        if waiting:
            with Store(location) as store:
                waiting.pop()(store)
        return "Done."

    graph_engine.simulate_agent("s.yaml", agent, user="rules", repeats=2, concurrency=1)
    assert (waiting, is_erased(location)) == ([], True)


@contextmanager
def being_read(location):
    with closing(sqlite3.connect(location)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM transcripts").fetchall()
        yield reader


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
@pytest.mark.parametrize("command", ["forget", "delete"])
def test_text_that_a_reader_keeps_in_the_file_is_reported_and_goes_on_a_second_try(
    cli, run, location, monkeypatch, command
):
    monkeypatch.setattr(database, "_SCRUB_SECONDS", 0.1)
    made = run(RECORDS)["run"]
    words = ["forget", "jo-1"] if command == "forget" else ["runs", "delete", made]
    with being_read(location) as reader:
        for refused in (cli(*words), cli(*words)):
            assert (refused.status, "still in the files" in " ".join(refused.stderr.split())) == (2, True)
        reader.rollback()  # Left open: the last connection to close would empty the log itself.
        assert cli(*words).status == 0
        assert is_erased(location)
    assert cli(*words).status == 2


def test_a_name_that_means_several_runs_deletes_none(cli, run):
    first, second = (run(RECORDS)["run"] for _ in range(2))
    with ScriptedServer(by_last_mark) as server:
        score = judge(cli, server, "score").data["run"]
    for name, meant in {"latest": (second, score), "latest~1": (first, second)}.items():
        refused = cli("runs", "delete", name)
        assert (refused.status, [id in refused.stderr for id in meant]) == (2, [True, True])
    assert cli("runs", "delete", score).status == 0
    assert cli("runs", "delete", "latest~1", "--json").data["deleted"] == first
    assert cli("runs", "delete", "").status == 2
    assert cli("runs", "show", "--json").data["run"] == second


def test_a_name_deletes_the_run_that_it_shows_though_an_older_score_is_stored(cli, run):
    with ScriptedServer(by_last_mark) as server:
        score = judge(cli, server, "score").data["run"]
    newest = run(RECORDS)["run"]
    assert [cli("runs", "delete", "latest", "--json").data["deleted"] for _ in range(2)] == [newest, score]


def test_a_run_that_loses_a_conversation_in_the_upgrade_says_so(project):
    path = shutil.copy(Path(__file__).parents[1] / "formats/0003/store.db", project / "old.db")
    with closing(sqlite3.connect(path)) as old, old:
        rows = "SELECT run, judged.id FROM judged JOIN runs ON runs.id = run WHERE kind = 'graph'"
        run, conversation = old.execute(rows).fetchone()
        old.execute("DELETE FROM transcripts WHERE id = ?", [conversation])
    result = graph_engine.load_run(run, store=path)
    assert conversation not in result.frame["id"]
    assert "upgrading the store took 1 of this run's conversations" in " ".join(result.warnings)


def test_the_upgrade_clears_orphans_and_nothing_else(project):
    path = shutil.copy(Path(__file__).parents[1] / "formats/0003/store.db", project / "old.db")
    tables = ("judged", "transcripts", "answers")

    def rows():
        with closing(sqlite3.connect(path)) as old:
            return [sorted(old.execute(f"SELECT {released[table]} FROM {table}")) for table in tables]

    with closing(sqlite3.connect(path)) as old, old:
        listing = "SELECT group_concat(name) FROM pragma_table_info(?)"
        released = {table: old.execute(listing, [table]).fetchone()[0] for table in tables}
        old.execute("INSERT INTO answers VALUES ('of an example', 'k', '1')")
    whole = rows()
    with closing(sqlite3.connect(path)) as old, old:
        kept, shared = old.execute("SELECT run, transcript FROM judged").fetchone()
        orphans = [(kept, "jo-1", "t1"), ("run-gone", "jo-2", "t2"), (kept, "jo-3", shared)]
        columns = "run, id, transcript, scope, verdicts, metadata, findings"
        old.executemany(
            f"INSERT INTO judged ({columns}) VALUES (?, ?, ?, '', '{{}}', '{{}}', '{{}}')", orphans
        )
        old.executemany(
            "INSERT INTO transcripts VALUES (?, ?, 'run-gone', '{}')", [("jo-2", "t2"), ("jo-4", "t4")]
        )
        old.executemany("INSERT INTO answers VALUES (?, 'k', '\"hunter2\"')", [("t1",), ("t2",), ("t4",)])
    with Store(path):
        assert rows() == whole
    assert b"hunter2" not in Path(path).read_bytes()
