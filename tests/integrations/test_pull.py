import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from aiohttp import web

import graph_engine
from graph_engine.integrations.spool import spooling
from tests.support.tracing import KEYS, Step, at, exchange

DAY = ("--since", "2026-03-02", "--until", "2026-03-02")


def said(record):
    return [message["content"] for message in record["messages"] if message["role"] == "user"]


def ago(minutes):
    return datetime.now(UTC) - timedelta(minutes=minutes)


def test_every_page_is_pulled_and_each_conversation_keeps_its_ids_and_link(service, pull, pulled, project):
    service.add(*(exchange(f"s/{n}", f"t{n}", at(n), f"Question {n}") for n in range(10)))
    service.add(exchange(None, "lone", at(3)))
    assert pull().data["pulled"] == 11
    metadata = pulled()["s/4"]["metadata"]
    assert said(pulled()["s/4"]) == ["Question 4"]
    assert [metadata[f"source.{key}"] for key in ("session_id", "trace_ids", "span_ids")] == [
        "s/4",
        ["t4"],
        ["t4-root"],
    ]
    place = {"langfuse": "project/project-1", "phoenix": "redirects"}[service.name]
    assert metadata["source.url"] == f"{service.url}/{place}/sessions/s%2F4"
    assert pulled()["lone"]["metadata"]["source.url"] == f"{service.url}/{place}/traces/lone"
    assert {path.name for path in project.iterdir()} == {"c.jsonl", ".c.jsonl.pulled"}


def test_a_session_that_crosses_an_edge_of_the_range_is_pulled_whole(service, pull, pulled):
    second = timedelta(seconds=1)
    service.add(exchange("long", "a", at(-200), "one"), exchange("long", "b", at(5), "two"))
    service.add(exchange("long", "c", at(300), "three"))
    service.add(exchange("root-before", "d", at(0) - second), exchange("root-before", "e", at(-9), "Earlier"))
    service.add(exchange("call-after", "f", at(24) - second))
    service.add(exchange("before", "g", at(-1)), exchange("after", "h", at(24)))
    data = pull(*DAY).data
    assert {name: said(record) for name, record in pulled().items()} == {
        "long": ["one", "two", "three"],
        "root-before": ["Earlier", "Hello"],
        "call-after": ["Hello"],
    }
    assert (data["spans"], data["warnings"]) == (12, [])


def test_more_sessions_than_fit_in_one_url_are_all_completed(service, pull, pulled):
    names = [f"{'é' * 60}{n}" for n in range(40)]
    service.page = 1000
    service.add(*(exchange(name, f"{name}{hour}", at(hour), str(hour)) for name in names for hour in (-5, 5)))
    pull(*DAY)
    assert [said(record) for record in pulled().values()] == [["-5", "5"]] * 40


def test_traces_that_the_server_does_not_group_are_marked_near_an_edge(service, pull, pulled):
    for ticket, hour in {"early": 0.1, "middle": 12, "late": 23.9}.items():
        service.add(exchange(None, f"t-{ticket}", at(hour), ticket=ticket))
    data = pull(*DAY, "--map", "id=ticket").data
    marks = {name: (one.get("status"), one["metadata"].get("source.cut")) for name, one in pulled().items()}
    assert marks == {
        "early": ("in_progress", "start"),
        "middle": (None, None),
        "late": ("in_progress", "end"),
    }
    assert data["cut"] == {"start": 1, "end": 1, "both": 0}
    assert "whose start may be missing" in data["warnings"][0]


def test_an_update_adds_new_sessions_and_replaces_those_that_grew_or_ended(service, pull, pulled):
    service.add(exchange("old", "a", at(1)), exchange("grows", "b", at(2), "one"))
    service.add(exchange("live", "c", ago(100)))
    pull("--update", "--since", "2026-03-02", "--idle", 120)
    assert pulled()["live"]["status"] == "in_progress"
    service.add(exchange("grows", "d", ago(50), "two"), exchange("new", "e", ago(40)))
    data = pull("--update", "--since", "2026-03-02").data
    assert (data["pulled"], data["conversations"]) == (3, 4)
    assert said(pulled()["grows"]) == ["one", "two"]
    assert not any("status" in record for record in pulled().values())


def test_a_trace_whose_root_arrives_later_joins_its_session_and_leaves_no_copy(service, pull, pulled):
    root, call = exchange("s", "t", ago(1))
    service.add([call])
    pull("--update")
    assert pulled()["t"]["status"] == "in_progress"
    service.add([root])
    pull("--update")
    assert list(pulled()) == ["s"]


def test_a_conversation_that_lost_its_earlier_traces_is_marked(service, pull, pulled):
    service.add(exchange(None, "a", at(5), ticket="x"), exchange(None, "b", at(40), ticket="x"))
    pull(*DAY, "--map", "id=ticket")
    pull("--update", "--map", "id=ticket")
    assert pulled()["x"]["metadata"]["source.cut"] == "start"


def test_an_update_that_cannot_tell_where_to_go_on_leaves_the_file(service, pull, pulled, cli):
    service.add(exchange("s", "t", at(1)))
    pull()
    other = cli("pull", service.name, "--url", f"{service.url}/other", "--out", "c.jsonl", "--update")
    assert f"this file was pulled from {service.url}" in other.stderr
    Path(".c.jsonl.pulled").unlink()
    assert "say where to go on from with --since" in pull("--update").stderr
    assert pull("--update", "--since", "2026-04-01").data["conversations"] == 1 == len(pulled())


def test_a_pull_that_is_stopped_at_any_request_resumes_to_the_same_file(service, pull, pulled):
    service.add(*(exchange(f"s{n % 3}", f"t{n}", at(n * 8 - 8), str(n)) for n in range(6)))
    pull(*DAY)
    expected, requests = pulled(), len(service.paths)
    for stop in range(1, requests + 1):
        Path("c.jsonl").unlink()
        service.paths.clear()
        service.fault = lambda number, stop=stop: web.Response(status=403) if number == stop else None
        assert pull(*DAY).data["resumable"] and not Path("c.jsonl").exists()
        pull(*DAY)
        assert pulled() == expected
        assert service.paths.count(service.paths[0]) == 1 or stop <= 2


def test_another_range_does_not_resume_from_an_unfinished_pull(service, pull, pulled):
    service.add(*(exchange(f"s{n}", f"t{n}", at(n * 10)) for n in range(8)))
    service.fault = lambda number: web.Response(status=403) if number == 4 else None
    assert pull().status == 2
    assert not pull(*DAY).data["resumed"]
    assert sorted(pulled()) == ["s0", "s1", "s2"]


def test_a_rate_limit_is_waited_for_and_a_passing_fault_tried_again(service, pull):
    service.add(exchange("s", "t", at(1)))
    times = []

    def fault(number):
        times.append(time.monotonic())
        limited = web.Response(status=429, headers={"Retry-After": "0.2"})
        return {1: limited, 2: web.Response(status=503)}.get(number)

    service.fault = fault
    assert pull().data["pulled"] == 1
    assert times[1] - times[0] >= 0.19


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({"status": 429, "headers": {"Retry-After": "9000"}}, "give the same command again later"),
        ({"status": 500}, "HTTP 500"),
        ({"status": 404}, "check --url"),
        ({"status": 302, "headers": {"Location": "/elsewhere"}}, "HTTP 302"),
        ({"text": "<html>Sign in</html>"}, "did not answer with a list of records"),
        ({"text": '{"data": [], "next_cursor": "a"}'}, "gives the same page again"),
        ({"text": '{"data": [{"id": "a"}]}'}, "sent a span that cannot be read"),
    ],
)
def test_a_server_that_cannot_be_used_is_named_and_the_old_file_kept(service, pull, response, words):
    Path("c.jsonl").write_text("kept")
    service.fault = lambda number: web.Response(**response)
    finished = pull()
    assert (finished.status, Path("c.jsonl").read_text()) == (2, "kept")
    assert words in finished.stderr and "/elsewhere" not in service.paths


def test_a_key_that_the_server_quotes_is_neither_printed_nor_stored(service, pull, monkeypatch, project):
    service.add(exchange("s", "t", at(1)))
    pull()
    right, service.authorization = service.authorization, "another"
    finished = pull("--update")
    assert "Invalid credentials: [hidden]" in finished.stderr
    written = b"".join(path.read_bytes() for path in project.iterdir()).decode("latin-1")
    for secret in (*KEYS.values(), right.split()[1]):
        assert secret not in finished.stdout + finished.stderr + written


def test_a_period_with_no_conversation_gives_an_empty_file(service, pull, pulled):
    service.add([Step("t", "cron", at(1))])
    assert pull().status == 0 and pulled() == {}


def test_two_pulls_cannot_write_one_file_at_once(service, pull, project):
    with spooling(project / ".c.jsonl.unfinished", {}):
        assert "wait for any other pull" in pull().stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--out", "c.csv"], "end the name in .jsonl"),
        (["--since", "2026-03-05", "--until", "2026-03-01"], "there is no time from"),
        (["--since", "soon"], "is not a time"),
        (["--idle", "-1"], "number of minutes"),
        (["--labels", "c.jsonl"], "name the same file"),
        (["--url", "ftp://127.0.0.1"], "not an http:// or https:// address"),
    ],
)
def test_bad_flags_are_refused_before_any_request(service, pull, flags, words):
    assert words in pull(*flags).stderr and service.paths == []


def test_python_pulls_from_the_address_in_the_services_own_variable(service, pulled, monkeypatch):
    monkeypatch.setenv("LANGFUSE_BASE_URL", f"{service.url}/")
    monkeypatch.setenv("PHOENIX_COLLECTOR_ENDPOINT", f"{service.url}/v1/traces")
    service.add(exchange("s", "t", at(1)))
    seen = []
    graph_engine.pull(service.name, "c.jsonl", business="shop", progress=lambda *counts: seen.append(counts))
    assert pulled()["s"]["business"] == "shop"
    assert (2, 0) in seen and seen[-1] == (2, 2)
