from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import graph_engine
from graph_engine.integrations import langfuse
from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations
from tests.support.server import Reply
from tests.support.tracing import KEYS, at, exchange


@pytest.fixture
def judge(cli, server, pull):
    def run(*flags, graph=POLITE_AND_DONE, files=("c.jsonl",)):
        pull()
        cli("run", write("g.yaml", graph), *files, *on(server), *flags)

    return run


@pytest.fixture
def push(cli, service):
    return lambda *flags: cli("push", "latest", service.name, "--url", service.url, *flags)


@pytest.fixture
def next_day(monkeypatch):
    class Tomorrow(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    return lambda: monkeypatch.setattr(langfuse, "datetime", Tomorrow)


def values(service):
    return {(target, name.removeprefix("small@1.")): value for target, name, value, _ in service.shown}


def test_a_session_gets_its_end_state_and_rates_and_a_lone_trace_its_own(service, judge, push):
    service.add(exchange("s", "a", at(1)), exchange(None, "b", at(2), "not-polite"))
    judge()
    finished = push()
    lone = {"langfuse": "b", "phoenix": "b-root"}[service.name]
    assert values(service) == {
        ("s", "state"): "resolved",
        ("s", "rate.politeness"): "yes",
        ("s", "rate.resolution"): "yes",
        (lone, "state"): "rude",
        (lone, "rate.politeness"): "no",
        (lone, "rate.resolution"): "not_counted",
    }
    assert finished.status == 0 and "Pushed 6 scores for 2 conversations" in finished.stdout


def test_verdicts_go_with_their_reasons_and_to_every_trace_if_asked(service, judge, push):
    service.add(exchange("s", "a", at(1)), exchange("s", "b", at(2), "not-done"))
    judge()
    push("--verdicts", "--on-traces")
    done = [(target[0], *rest) for target, name, *rest in service.shown if name == "small@1.judge.done"]
    assert done == [("a", "no", "As scripted."), ("b", "no", "As scripted.")]


def test_pushing_again_on_any_day_makes_no_duplicate(service, judge, push, next_day):
    service.add(exchange("s", "a", at(23.999)))
    judge()
    push("--verdicts")
    first = service.shown
    push("--verdicts")
    next_day()
    push("--verdicts")
    assert service.shown == first and len(first) == 5


def test_a_pass_that_becomes_unknown_is_replaced_and_has_no_number(service, judge, push, server, next_day):
    service.add(exchange("s", "a", at(1)))
    judge()
    push("--verdicts")
    service.add(exchange("s", "b", at(30), "One more thing"))
    server._script = lambda body: Reply(refusal="I will not.")
    judge()
    next_day()
    push("--verdicts")
    assert [value for _, _, value, _ in service.shown] == [
        "error",
        "error",
        "unknown",
        "unknown",
        "undecided",
    ]
    assert all(stored.get("score") is None for stored in service.stored.values())


def test_a_rate_that_rests_on_an_assumption_is_not_a_plain_pass(service, judge, push):
    service.add(exchange("s", "a", at(1)))
    judge(
        graph="""
        name: small
        version: 1
        judges:
          right: {question: "Is it right?", reference: expected, assume: {not_assessed: true}}
        end_states: [{state: good, when: right}, {state: bad, when: "true"}]
        rates: {rightness: right}
        """
    )
    push("--verdicts")
    assert [value for _, _, value, _ in service.shown] == ["not_assessed", "assumed_yes", "good"]
    assert service.shown[-1][-1] == "The graph assumes: right = yes."
    assert all(stored.get("score") is None for stored in service.stored.values())


def test_a_session_that_has_not_ended_is_left_out(service, judge, push):
    service.add(exchange("live", "a", datetime.now(UTC) - timedelta(minutes=1)))
    judge()
    assert push("--json").data["left_out"] == {"in_progress": 1} and service.shown == []


def test_a_dry_run_counts_the_same_and_needs_no_key(service, judge, push, monkeypatch):
    service.add(exchange("s", "a", at(1)))
    judge()
    real = push("--json").data
    service.paths.clear()
    for name in KEYS:
        monkeypatch.delenv(name)
    assert graph_engine.push("latest", service.name, url=service.url, dry_run=True) == real | {
        "dry_run": True
    }
    assert service.paths == []


def test_what_is_refused_is_named_and_the_rest_is_pushed(service, judge, push):
    service.page = 1000
    service.add(*(exchange(f"s{n}", f"t{n}", at(n)) for n in range(80)))
    write_conversations("chats.jsonl", [chat("typed")])
    judge(files=["c.jsonl", "chats.jsonl"])
    service.rejected = ["s1", "s77"]
    del service.sessions["s1"], service.sessions["s77"]
    finished = push("--json")
    assert sorted(one["id"] for one in finished.data["refused"]) == ["s1", "s77", "typed"]
    assert (finished.status, finished.data["conversations"], finished.data["scores"]) == (1, 78, 234)
    assert len(service.shown) == 234
    assert "typed: it names no session or trace" in push().stdout


@pytest.mark.parametrize("service", ["langfuse"], indirect=True)
def test_langfuse_is_sent_nothing_with_the_keys_of_another_project(service, judge, push):
    service.add(exchange("s", "a", at(1)))
    judge()
    service.project = "project-2"
    assert "the keys are for `project-2`" in push().stdout and service.shown == []


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)), st.integers(-9, 9999)
)
def test_a_langfuse_score_keeps_its_conversations_date_whenever_it_is_pushed(start, days):
    assert langfuse.score_time(start, start + timedelta(days=days)).date() == start.date()


def test_explain_links_back_but_only_to_a_web_address(service, judge, cli):
    service.add(exchange("s", "a", at(1)))
    write_conversations("chats.jsonl", [chat("odd", metadata={"source.url": "javascript:alert(1)"})])
    judge(files=["c.jsonl", "chats.jsonl"])
    link = cli("explain", "latest", "s", "--json").data["link"]
    assert link.startswith(service.url) and link in cli("explain", "latest", "s").stdout
    assert cli("explain", "latest", "odd", "--json").data["link"] is None
    cli("report", "latest", "--out", "r.html")
    page = Path("r.html").read_text(encoding="utf-8").replace('": "', '":"')
    assert f'"link":"{link}"' in page and '"link":"javascript' not in page


def test_peoples_annotations_become_labels_that_fidelity_reads(service, judge, pull, cli):
    service.add(
        *(exchange(f"s{n}", f"t{n}{part}", at(n + part / 2), f"Q{part}") for n in range(4) for part in (0, 1))
    )
    service.annotate("session", "s0", "polite", "no", note="=Curt")
    service.annotate("trace", "t00", "polite", "yes")
    service.annotate("session", "s0", "polite", "no", rater="u2")
    service.annotate("span", "t10-root", "small@1.judge.done", True)
    service.annotate("span", "t11-inner", "polite", "no")
    service.annotate("trace", "t11", "state", "resolved")
    service.annotate("trace", "t20", "polite", "yes")
    service.annotate("trace", "t21", "polite", "no")
    service.annotate("session", "s3", "polite", "no", human=False)
    judge()
    data = pull("--update", "--labels", "labels.csv").data
    assert Path("labels.csv").read_text().replace(",1,", ",yes,").splitlines() == [
        "id,rater,done,polite,polite.note,state",
        "s0,u1,,no,'=Curt,",
        "s0,u2,,no,,",
        "s1,u1,yes,,,resolved",
        "s2,u1,,,,",
    ]
    assert "`polite` of `s2`" in data["warnings"][0]
    assert "on inner spans" in data["warnings"][1]
    found = cli(
        "fidelity", "g.yaml", "--run", "latest", "--labels", "labels.csv", "--disagreements", "--json"
    ).data["disagreements"]
    assert ("s0", "polite", "no", "yes") in [
        (one["id"], one["name"], one["label"], one["verdict"]) for one in found
    ]
