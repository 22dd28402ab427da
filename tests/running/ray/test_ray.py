"""Runs on one real Ray cluster, which listens on loopback alone."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
import ray
import sqlalchemy as sa

import graph_engine
from graph_engine.judging import rules
from graph_engine.resources import SHIPPED
from graph_engine.running.ray.connection import cluster
from graph_engine.store.database import Store
from graph_engine.store.erasure import delete_run, forget
from graph_engine.store.runs import list_runs
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.postgres import database, execute
from tests.support.providers import ProviderServer
from tests.support.server import Reply, ScriptedServer, error_reply, prompt_text

KEY = "a-key-that-ray-must-not-keep"
ON_RAY = ("--executor", "ray", "--api-key-env", "RAY_TEST_KEY")
WITH_A_RULE = POLITE_AND_DONE.replace("judges:", "judges:\n  even: {question: Is it even, rule: even}")


@pytest.fixture(scope="module", autouse=True)
def logs():
    """Ray's folder. Its name is short, since it holds sockets."""
    with (
        tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_TEST_KEY", KEY)
        with cluster(None, 2):
            yield Path(folder)


@pytest.fixture
def postgres():
    with database() as url:
        yield url


@pytest.fixture
def workers(project, monkeypatch):
    """Registers the rule `even`, and gives the folder where it notes each process that runs it."""
    folder = project / "workers"
    folder.mkdir()

    def even(conversation):
        (folder / str(os.getpid())).touch()
        return int(conversation.id[1:]) % 2 == 0

    monkeypatch.setitem(rules._registered, "even", even)
    return folder


def files(size, graph=POLITE_AND_DONE):
    """The last ten conversations repeat the first ten."""
    texts = [f"Case {n % (size - 10)}" for n in range(size)]
    marks = ["", " not-polite", " not-done", ""]
    records = [chat(f"c{n}", text + marks[int(text[5:]) % 4]) for n, text in enumerate(texts)]
    return write("g.yaml", graph), write_conversations("c.jsonl", records)


def judge_that(*, at, does, delay=0.05):
    calls = count(1)

    def script(body):
        return (next(calls) == at and does()) or as_marked(body)

    return ScriptedServer(script, delay=delay)


def pick(data, *keys):
    return {key: data[key] for key in keys}


def test_ray_gives_what_a_local_run_gives_within_the_same_limits(cli, workers):
    shipped = (SHIPPED / "judges/prompts/instructions.j2").read_text()
    write("judges/prompts/instructions.j2", f"House style.\n{shipped}")

    def script(body):
        refused = "Case 7" in prompt_text(body) and "Is it done?" in prompt_text(body)
        return error_reply(400, code="content_filter") if refused else as_marked(body)

    with ScriptedServer(script, delay=0.05) as server:
        run = ("run", *files(50, WITH_A_RULE), *on(server), "--json", "--concurrency", 5)
        on_ray = cli(*run, *ON_RAY, "--out", "ray.csv")
        assert len(list(workers.iterdir())) == 2
        assert 2 <= server.most_in_flight <= 5
        assert all("House style." in prompt_text(body) for body in server.requests)
        assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
        assert on_ray.data["usage"]["requests"] == len(server.requests)
        local = cli(*run, "--store", "other.db", "--out", "local.csv")
    assert on_ray.status == local.status == 3
    assert on_ray.data | {"run": None} == local.data | {"run": None}
    assert Path("ray.csv").read_bytes() == Path("local.csv").read_bytes()


def test_workers_decide_assertions_on_facts_and_rules_from_a_file(cli, monkeypatch):
    monkeypatch.setattr(rules, "_registered", {})
    write("context/shop/info/limits.yaml", "most: 2")
    write(
        "rules.py", "_EVEN = 0\ndef even(conversation):\n    return conversation.metadata['n'] % 2 == _EVEN"
    )
    judges = "judges: {small: {assert: meta.n <= facts.limits.most}, even: {rule: even}}"
    graph = write("g.yaml", f"name: g\nversion: 1\n{judges}\nrates: {{small: small, even: even}}")
    chats = write_conversations("c.jsonl", [chat(f"c{n}", n=n, business="shop") for n in range(4)])
    rates = cli("run", graph, chats, "--context", "context", "--rules", "rules.py", *ON_RAY, "--json").data[
        "rates"
    ]
    assert (rates["small"]["value"], rates["even"]["value"]) == (0.75, 0.5)


def test_a_killed_workers_conversations_are_judged_by_others(cli, workers, postgres):
    def kill_one():
        os.kill(int(next(workers.iterdir()).name), signal.SIGKILL)

    # Each worker's part is over 100 calls, so neither has finished, however late the other starts.
    with judge_that(at=100, does=kill_one) as server:
        run = ("run", *files(130, WITH_A_RULE), *on(server), "--json", "--concurrency", 4)
        on_ray = cli(*run, *ON_RAY, "--store", postgres, "--out", "ray.csv")
        paid_twice = len(server.requests) - 240
        assert cli(*run, "--store", postgres).data["calls"]["made"] == 0
        local = cli(*run, "--concurrency", 32, "--out", "local.csv")
    assert (on_ray.status, "workers that were lost" in on_ray.stderr) == (0, True)
    assert pick(on_ray.data, "states", "rates") == pick(local.data, "states", "rates")
    assert Path("ray.csv").read_bytes() == Path("local.csv").read_bytes()
    assert 0 <= paid_twice < 25
    assert abs(on_ray.data["calls"]["made"] - 240) < 25


def test_the_whole_budget_is_spent_and_no_more_and_the_run_goes_on_from_there(cli, project):
    seen = []
    with ScriptedServer(as_marked) as server:
        graph, conversations = files(40)
        stopped = cli("run", graph, conversations, *on(server), *ON_RAY, "--max-calls", 21, "--json")
        assert (stopped.data["resumable"], len(server.requests)) == (True, 21)
        assert "the budget of 21 calls is spent" in stopped.stderr
        options = {"model": "scripted", "base_url": server.url, "executor": "ray", "max_calls": 39}
        result = graph_engine.run(graph, conversations, progress=lambda *at: seen.append(at), **options)
    assert (result.run.calls.made, result.run.calls.reused, len(server.requests)) == (39, 41, 60)
    assert (seen[0], seen[-1]) == ((0, 40), (40, 40))


def test_workers_keep_to_one_budget_in_dollars_and_their_bills_add_up(cli):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}  # A cent.
    write("graph-engine.yaml", "price: {input: 10, output: 0}")
    with ScriptedServer(lambda body: Reply(content=as_marked(body), usage=usage), delay=0.01) as server:
        run = ("run", *files(40), *on(server), *ON_RAY, "--json", "--max-cost")
        stopped, asked = cli(*run, 0.3), len(server.requests)
        by_judge = cli(*run, 1).data["usage_by_judge"]
    assert 26 <= asked <= 30
    assert "the budget of $0.30" in stopped.stderr
    assert stopped.data["usage"]["cost"] == pytest.approx(asked / 100)
    assert sum(one["cost"] for one in by_judge.values()) == pytest.approx(
        (len(server.requests) - asked) / 100
    )


def test_a_refused_key_stops_every_worker_and_keeps_what_they_were_answered(cli, logs):
    with judge_that(at=20, does=lambda: error_reply(401, f"{KEY} is wrong")) as server:
        run = ("run", *files(200), *on(server), "--json", "--concurrency", 4)
        stopped = cli(*run, *ON_RAY)
        asked = len(server.requests)
        assert (stopped.data["resumable"], asked < 100) == (True, True)
        assert cli(*run, "--concurrency", 64).data["calls"]["made"] == 380 - (asked - 1)
    assert KEY not in stopped.stderr
    assert not files_holding(KEY, logs, Path(".graph-engine"))


def files_holding(text, *folders):
    found = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert found
    return [path for path in found if text.encode() in path.read_bytes()]


def test_ctrl_c_on_a_joined_cluster_stops_every_worker_and_leaves_no_secret(cli, postgres, logs):
    url = sa.make_url(postgres)
    password = url.password or "a-password-that-ray-must-not-keep"
    store = url.set(password=password).render_as_string(hide_password=False)
    joined = (*ON_RAY, "--ray-address", ray.get_runtime_context().gcs_address)
    under_way = threading.Event()
    with judge_that(at=40, does=under_way.set) as server:
        run = ("run", *files(200), *on(server), "--store", store, "--json")
        program = [sys.executable, "-c", "from graph_engine.cli.main import main; main()"]
        with subprocess.Popen(
            [*program, *run, *joined, "--concurrency", "4"], stdout=subprocess.PIPE
        ) as child:
            try:
                assert under_way.wait(120)
            finally:
                child.send_signal(signal.SIGINT)
            assert child.communicate()[0].startswith(b"{")
        asked = len(server.requests)
        assert (child.returncode, asked < 200) == (130, True)
        made = cli(*run, "--concurrency", 64).data["calls"]["made"]
    assert len(server.requests) == asked + made <= 380 + 4
    assert files_holding(password, logs) == files_holding(KEY, logs) == []
    assert KEY not in str(execute(postgres, "select runs::text from runs"))


def test_the_cluster_is_on_loopback_and_has_no_server_that_could_probe_a_cloud(logs):
    assert Counter(node["NodeManagerAddress"] for node in ray.nodes()) == {"127.0.0.1": 1}
    names = {path.name for path in logs.glob("ray/session_latest/logs/*")}
    assert ("raylet.out" in names, "dashboard.log" in names) == (True, False)


def test_a_projects_pattern_for_failed_calls_reaches_the_workers(project):
    write("graph-engine.yaml", "tool_error_pattern: ^NOK\n")
    graph = write(
        "g.yaml", "name: g\nversion: 1\njudges:\n  ok: {rule: tool_succeeded(pay)}\nrates:\n  r: ok\n"
    )
    records = [chat("a"), chat("b")]
    for record, result in zip(records, ["NOK 17", "paid"], strict=True):
        call = {"role": "assistant", "tool_calls": [{"name": "pay", "arguments": "{}"}]}
        record["messages"][1:1] = [call, {"role": "tool", "content": result}]
    assert graph_engine.run(graph, records, executor="ray").frame["ok"].to_list() == ["no", "yes"]


def test_workers_store_nothing_of_a_forgotten_conversation_or_a_deleted_run(cli, postgres):
    def forget_one_in_flight():
        begun = sa.text("select id from transcripts order by id in (select id from judged)")
        deadline = time.monotonic() + 60
        while not (rows := store.rows(begun)) and time.monotonic() < deadline:
            time.sleep(0.02)  # Workers store what they have begun a moment after they ask about it.
        forget(store, rows[0].id)

    def delete_the_newest():
        delete_run(store, list_runs(store)[0].id)

    words = (*ON_RAY, "--store", postgres, "--json", "--concurrency", 2)
    with Store(postgres) as store:
        with judge_that(at=20, does=delete_the_newest) as server:
            stopped = cli("run", *files(30), *on(server), *words)
        assert (stopped.status, "was deleted while" in stopped.stdout + stopped.stderr) == (2, True)
        for table in ("judged", "transcripts", "answers"):
            assert not store.rows(sa.text(f"select * from {table}"))
        with judge_that(at=20, does=forget_one_in_flight) as server:
            assert cli("run", *files(30), *on(server), *words).data["conversations"] == 29


def test_a_run_that_is_deleted_before_a_worker_starts_is_said_to_be_deleted(project, server):
    def delete_at_the_start(*_):
        with Store("store.db") as store:
            for run in list_runs(store):
                delete_run(store, run.id)

    options = {"model": "scripted", "base_url": server.url, "executor": "ray", "workers": 1}
    with pytest.raises(graph_engine.InputError, match="was deleted while"):
        graph_engine.run(*files(12), store="store.db", progress=delete_at_the_start, **options)
    assert server.requests == []


def test_workers_reach_a_provider_at_the_address_in_the_commands_environment(cli, monkeypatch):
    with ProviderServer("anthropic", as_marked) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        finished = cli("run", *files(14), *server.flags[:4], *ON_RAY, "--json", "--param", "top_k=1")
    assert finished.stderr.count("`top_k` is not sent") == 1
    assert finished.status == 0 and finished.data["usage"]["requests"] == len(server.requests) == 8
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
