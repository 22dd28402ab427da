"""What only a server can do to a store."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Timer

import pytest
import sqlalchemy as sa

from graph_engine import InputError, plan, score, simulate_agent
from graph_engine.store import postgres as driver
from graph_engine.store import schema
from graph_engine.store.database import Store, insert_new
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.postgres import database, execute, on_server
from tests.support.server import ScriptedServer
from tests.support.simulating import CANCEL, scenarios


@pytest.fixture
def run(cli, postgres):
    def run_on(server, records, *flags):
        files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", records)
        return cli("run", *files, *on(server), "--json", *flags)

    return run_on


def hang_up(url):
    name = sa.make_url(url).database
    on_server(f"select pg_terminate_backend(pid) from pg_stat_activity where datname = '{name}'")


def let_in(url, allowed):
    on_server(f"alter database {sa.make_url(url).database} allow_connections {allowed}")


def judge_that(*, at, does):
    calls = count(1)

    def script(body):
        if next(calls) == at:
            does()
        return as_marked(body)

    return ScriptedServer(script, delay=0.02)


def test_a_run_outlasts_a_server_that_goes_away_for_a_moment(run, postgres):
    def restart():
        let_in(postgres, False)
        hang_up(postgres)
        Timer(0.6, let_in, (postgres, True)).start()

    with judge_that(at=20, does=restart) as server:
        finished = run(server, [chat(f"c{n}") for n in range(40)], "--concurrency", 4)
    assert (finished.status, finished.data["states"]["resolved"], len(server.requests)) == (0, 40, 80)


def test_a_server_that_stays_away_stops_the_run_and_it_can_go_on_later(run, postgres, monkeypatch):
    monkeypatch.setattr(driver, "PATIENCE_SECONDS", 0)
    records = [chat(f"c{n}") for n in range(60)]
    with judge_that(at=30, does=lambda: (let_in(postgres, False), hang_up(postgres))) as server:
        stopped = run(server, records, "--concurrency", 2)
        assert (stopped.status, "cannot use the store" in stopped.stderr) == (2, True)
        assert len(server.requests) < 120
        let_in(postgres, True)
        resumed = run(server, records).data
    assert (resumed["states"]["resolved"], resumed["calls"]["reused"] > 0) == (60, True)


def test_a_write_that_is_cut_off_half_way_is_made_again(postgres):
    tries = count()

    def store_an_answer():
        with store.writing() as connection:
            insert_new(connection, schema.answers, [{"transcript": "t", "key": "k", "body": 1}])
            if next(tries) == 0:
                hang_up(postgres)

    with Store(postgres) as store:
        store.retrying(store_an_answer)
    assert (execute(postgres, "select key from answers"), next(tries)) == ([("k",)], 2)


def test_writers_of_the_same_rows_in_opposite_orders_do_not_deadlock(postgres):
    rows = [{"transcript": "t", "key": str(n), "body": n} for n in range(3000)]

    def store_all(step):
        with store.writing() as connection:
            insert_new(connection, schema.answers, rows[::step])

    with Store(postgres) as store, ThreadPoolExecutor(2) as threads:
        list(threads.map(store_all, [1, -1]))
    assert execute(postgres, "select count(*) from answers") == [(3000,)]


def test_a_writer_waits_for_one_that_must_be_alone(postgres):
    def store_an_answer():
        with store.writing() as connection:
            insert_new(connection, schema.answers, [{"transcript": "t", "key": "k", "body": 1}])

    with Store(postgres) as store, ThreadPoolExecutor(1) as thread:
        with store.writing(alone=True):
            waiting = thread.submit(store_an_answer)
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
        waiting.result()


def test_an_id_too_long_to_index_is_refused_before_any_call(run):
    with ScriptedServer(as_marked) as server:
        refused = run(server, [chat("a"), chat("退" * 700, "Hello")])
        assert (refused.status, "shorter ids" in refused.stderr, server.requests) == (2, True, [])
        varied = "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(666))
        assert run(server, [chat(varied, "Hello")]).status == 0


def test_a_plan_refuses_an_id_that_the_run_would_refuse(run):
    with ScriptedServer(as_marked) as server:
        run(server, [chat("a")])
    with pytest.raises(InputError, match="shorter ids"):
        plan(write("p.yaml", POLITE_AND_DONE), [chat("退" * 700, "Hello")], model="scripted")


def test_a_score_run_refuses_an_id_too_long_to_index_before_any_call(project, postgres):
    records = [talk("退" * 700, "Hello", "Hi, worth 2")]
    with ScriptedServer(by_last_mark) as server, pytest.raises(InputError, match="shorter ids"):
        score(write("manners.yaml", MANNERS), records, model="scripted", base_url=server.url)
    assert (server.requests, execute(postgres, "select id from runs")) == ([], [])


def test_a_simulation_refuses_an_id_too_long_to_index_before_the_agent_acts(project, postgres):
    requests = []
    with pytest.raises(InputError, match="shorter ids"):
        simulate_agent(scenarios(CANCEL | {"id": "退" * 700}), requests.append)
    assert (requests, execute(postgres, "select id from runs")) == ([], [])


def test_text_that_the_server_cannot_hold_is_no_crash(cli, postgres):
    finished = cli("forget", "a\x00\udcff")
    assert (finished.status, "holds no conversation" in finished.stderr) == (2, True)


def test_libpqs_variables_fill_in_what_the_url_leaves_out(run, postgres, monkeypatch):
    url = sa.make_url(postgres)
    parts = {"host": url.host, "port": url.port, "user": url.username, "password": url.password, **url.query}
    for name, value in (parts | {"database": url.database}).items():
        if value:
            monkeypatch.setenv(f"PG{name.upper()}", str(value))
    with ScriptedServer(as_marked) as server:
        made = run(server, [chat("a")], "--store", "postgresql://").data["run"]
    assert execute(postgres, "select id from runs") == [(made,)]


def test_the_password_is_neither_printed_nor_stored(cli, run, postgres):
    url = sa.make_url(postgres)
    password = url.password or "hunter2"
    given = ("--store", url.set(password=password).render_as_string(hide_password=False))
    with ScriptedServer(as_marked) as server:
        outputs = [run(server, [chat("a")], *given), cli("runs", *given), cli("forget", "b", *given)]
    assert [one.status for one in outputs] == [0, 0, 2]
    assert password not in str([outputs, execute(postgres, "select runs::text from runs")])


def test_a_database_that_cannot_hold_every_language_is_refused():
    with database("ENCODING 'LATIN1' LOCALE 'C'") as url, pytest.raises(InputError, match="LATIN1"):
        Store(url)


def test_a_database_from_a_newer_release_is_refused(postgres):
    with Store(postgres):
        execute(postgres, "update store_version set version_num = '9999'")
    with pytest.raises(InputError, match="newer release"):
        Store(postgres)
