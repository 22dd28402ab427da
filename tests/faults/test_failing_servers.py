"""A failed call never becomes a verdict, and never costs more than itself."""

import json
import random

import pytest

from graph_engine.api.storage import open_store
from graph_engine.results.judged import one_judged
from tests.support.measuring import (
    as_marked,
    chat,
    on,
    question_of,
    verdict,
    wants_asks,
    write,
    write_conversations,
)
from tests.support.server import Reply, ScriptedServer, error_reply, prompt_text


def failing(when, reply):
    return lambda body: reply if when(body) else as_marked(body)


def on_case(number):
    return lambda body: f"Case {number}." in prompt_text(body)


def test_a_server_that_often_fails_gives_the_same_states_as_a_clean_one(cli, inputs, project):
    rng = random.Random(4)
    faults = [error_reply(429), error_reply(500), Reply(content='{"reason": "cut'), None]

    def flaky(body):
        return rng.choices(faults, [10, 10, 5, 75])[0] or as_marked(body)

    for name, script in {"clean": as_marked, "flaky": flaky}.items():
        with ScriptedServer(script) as server:
            finished = cli(*inputs(90), *on(server), "--out", f"{name}.csv")
        assert (finished.status, finished.data["states"]["rude"]) == (0, 30)
    assert len(server.requests) > 1.2 * finished.data["calls"]["made"]
    assert (project / "flaky.csv").read_bytes() == (project / "clean.csv").read_bytes()


def test_one_bad_conversation_of_two_gives_bounds_and_status_3_and_is_tried_again_alone(cli, inputs):
    broken = [True]
    with ScriptedServer(failing(lambda body: broken and on_case(0)(body), error_reply(500))) as server:
        first = cli(*inputs(2), *on(server))
        shown = cli("runs", "show")
        broken.clear()
        second = cli(*inputs(2), *on(server))
    assert (first.status, first.data["undecided"], first.data["rates"]["politeness"]["bounds"]) == (
        3,
        1,
        [0.5, 1],
    )
    assert "allowing for 1 unknown" in shown.stdout
    assert "server_error: HTTP 500: scripted failure" in shown.stdout
    assert (second.status, second.data["calls"]) == (0, {"made": 2, "reused": 2, "failed": 0})


def test_a_failed_judge_in_the_first_rule_does_not_fall_through_to_the_next(cli, inputs):
    with ScriptedServer(failing(lambda body: "polite" in question_of(body), error_reply(500))) as server:
        data = cli(*inputs(2), *on(server)).data
    assert (data["undecided"], sum(data["states"].values()), data["rates"]["politeness"]["value"]) == (
        2,
        0,
        None,
    )


@pytest.mark.parametrize("fails", [wants_asks, lambda body: not wants_asks(body)])
def test_asks_with_no_reply_are_an_error_not_an_empty_and(cli, fails):
    graph = write("g.yaml", "name: g\nversion: 1\njudges:\n  done: {question: Done, per: ask}\n")
    records = write_conversations("c.jsonl", [chat("a", "ask:one ask:two ask:three")])
    with ScriptedServer(failing(fails, error_reply(500))) as server:
        finished = cli("run", graph, records, *on(server), "--json")
    assert (finished.status, finished.data["abstained"]) == (3, {"done": {"error": 1}})


@pytest.mark.parametrize(
    "reply",
    [
        Reply(content={"reason": "Hard to say.", "turns": [], "verdict": "maybe"}),
        Reply(content='{"reason": "It is pol', finish_reason="length"),
        Reply(refusal="I cannot help with that."),
        Reply(body="<html>Sign in</html>"),
        Reply(body={"choices": None}),
    ],
)
def test_an_unusable_reply_is_an_error_with_its_cause_and_the_raw_reply(cli, inputs, reply):
    with ScriptedServer(failing(on_case(1), reply)) as server:
        finished = cli(*inputs(2), *on(server))
    with open_store() as store:
        judgment = one_judged(store, finished.data["run"], "c1").judge_results["polite"].judgment
    assert (finished.status, judgment.verdict, finished.data["failures"]) == (3, "error", {judgment.cause: 2})
    assert judgment.raw


def test_the_verdict_comes_from_its_field_whatever_the_reason_says(cli, inputs):
    with ScriptedServer(lambda body: verdict(False, "Yes, yes: the verdict is yes.")) as server:
        assert cli(*inputs(2), *on(server)).data["states"]["rude"] == 2


def test_a_content_filter_spoils_only_its_own_conversation(cli, inputs):
    with ScriptedServer(failing(on_case(4), error_reply(400, code="content_filter"))) as server:
        finished = cli(*inputs(10), *on(server))
    assert (finished.status, finished.data["undecided"], finished.data["failures"]) == (
        3,
        1,
        {"content_filter": 2},
    )


def test_a_transcript_longer_than_the_window_is_an_error_and_is_not_sent(cli, inputs):
    words = inputs(1)
    write_conversations("c.jsonl", [chat("long", "word " * 5000), chat("short")])
    with ScriptedServer(as_marked) as server:
        finished = cli(*words, *on(server), "--context-window", 2000)
    assert (finished.status, finished.data["undecided"], len(server.requests)) == (3, 1, 2)
    assert list(finished.data["failures"]) == ["too_long"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error_reply(401, "bad key"), "key"),
        (error_reply(429, "no credit", type="insufficient_quota"), "quota"),
        (
            error_reply(400, "Unsupported: temperature", param="temperature", code="unsupported_parameter"),
            "temperature",
        ),
    ],
)
def test_a_fault_that_spoils_every_call_stops_at_once_and_can_be_resumed(cli, inputs, reply, cause):
    broken = [True]
    with ScriptedServer(failing(lambda body: broken and len(server.requests) > 10, reply)) as server:
        stopped = cli(*inputs(50), *on(server), "--concurrency", 2)
        sent = len(server.requests)
        broken.clear()
        resumed = cli(*inputs(50), *on(server))
    assert (stopped.status, stopped.data["resumable"], sent <= 12) == (2, True, True)
    assert cause in stopped.stderr
    assert "same command again" in stopped.stderr
    assert resumed.data["calls"] == {"made": 90, "reused": 10, "failed": 0}


@pytest.mark.parametrize("limit", [("--max-calls", 15), ("--max-tokens", 6000)])
def test_a_budget_stops_a_run_resumably_and_nothing_is_paid_twice(cli, inputs, limit):
    with ScriptedServer(as_marked) as server:
        statuses = [cli(*inputs(20), *on(server), *limit).status]
        sent_first = len(server.requests)
        while statuses[-1] and len(statuses) < 10:
            statuses.append(cli(*inputs(20), *on(server), *limit).status)
    assert (statuses[0], statuses[-1], len(server.requests)) == (2, 0, 40)
    assert 0 < sent_first <= 15


def test_the_order_of_nodes_rows_and_replies_changes_no_byte(cli, project):
    judges = ["polite: {question: 'Is it polite?'}", "done: {question: 'Is it done?'}"]
    nodes = ["top: left or right", "left: base and done", "right: base and not done", "base: polite"]
    rates = ["a: top", "b: {of: done, among: base}"]
    records = [
        chat(f"c{n}", f"{n} not-{('polite', 'done', 'x')[n % 3]}", w=n / 7, **{f"k{n % 2}": n})
        for n in range(30)
    ]
    outputs = []
    rng = random.Random(0)
    with ScriptedServer(lambda body: Reply(content=as_marked(body), delay=rng.random() / 100)) as server:
        for attempt in range(3):
            parts = {"judges": judges, "nodes": nodes, "rates": rates}
            text = "".join(
                f"{key}:\n" + "".join(f"  {line}\n" for line in rng.sample(lines, len(lines)))
                for key, lines in parts.items()
            )
            rules = "end_states: [{state: s, when: top}, {state: t, when: 'true'}]"
            graph = write("g.yaml", f"name: g\nversion: 1\n{text}{rules}")
            rows = write_conversations("c.jsonl", rng.sample(records, len(records)))
            flags = ["--json", "--out", "out.csv", "--store", f"{attempt}.db", "--weight", "w", "--by", "k0"]
            data = cli("run", graph, rows, *on(server), *flags).data
            outputs.append((json.dumps(data | {"run": None}), (project / "out.csv").read_bytes()))
    assert outputs[0] == outputs[1] == outputs[2]
