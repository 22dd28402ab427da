import json
import re
import sqlite3
from itertools import groupby
from pathlib import Path

import pytest

import graph_engine
from graph_engine.batches import request_files, result_files
from graph_engine.store import schema
from graph_engine.store.database import Store
from tests.support.batches import requests_in, result, results_for, save_results
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import (
    POLITE_AND_DONE,
    as_marked,
    chat,
    on,
    question_of,
    verdict,
    wants_asks,
    write,
    write_conversations,
)
from tests.support.server import prompt_text

CHATS = [chat("a"), chat("b", "not-polite"), chat("c", "not-done")]
STATES = {"rude": 1, "resolved": 1, "dropped": 1}
BATCH = ["--model", "any", "--batch-dir", "batch", "--json"]


@pytest.fixture
def run(cli):
    write("graph.yaml", POLITE_AND_DONE)
    write_conversations("c.jsonl", CHATS)
    return lambda *flags: cli("run", "graph.yaml", "c.jsonl", *BATCH, *flags)


def waiting(finished):
    assert finished.status == 4, finished.stderr
    requests = list(requests_in(finished.data["requests"]))
    assert len(requests) == len(set(ids(requests))) == finished.data["pending"]
    assert sorted(map(str, Path("batch").glob("*requests*"))) == finished.data["requests"]
    return requests


def ids(requests):
    return [request["custom_id"] for request in requests]


def answered(requests):
    return [result(request, as_marked(request["body"])) for request in requests]


def to_the_end(command, script=as_marked):
    """How many requests each round had, and how the command ended."""
    rounds = []
    while (finished := command()).status == 4 and len(rounds) < 6:
        rounds.append(len(waiting(finished)))
        save_results("batch", results_for(finished.data["requests"], script))
    return rounds, finished


def states(finished):
    assert finished.status == 0, finished.stderr
    return {name: count for name, count in finished.data["states"].items() if count}


def rows(table):
    with Store(".graph-engine/store.db") as store:
        return store.rows(table.select())


def http_error(request, status, message):
    response = {"status_code": status, "body": {"error": {"message": message}}}
    return {"custom_id": request["custom_id"], "response": response, "error": None}


def expired(request):
    return {"custom_id": request["custom_id"], "response": None, "error": {"code": "batch_expired"}}


def test_requests_are_written_with_no_key_and_their_results_end_the_run(run):
    first = waiting(run())
    assert {(one["method"], one["url"]) for one in first} == {("POST", "/v1/chat/completions")}
    assert waiting(run()) == first and len(first) == 6
    save_results("batch", reversed(answered(first)))
    assert states(run()) == STATES
    assert not list(Path("batch").glob("*requests*"))
    again = run()
    assert again.data["calls"] == {"made": 0, "reused": 6, "failed": 0} and not again.stderr


def test_a_batch_asks_what_a_live_run_asks_and_each_reuses_the_answers_of_the_other(run, cli, server):
    requests = waiting(run(*on(server)))
    save_results("batch", answered(requests[:4]))
    assert waiting(run(*on(server))) == requests[4:] and not server.requests
    assert states(cli("run", "graph.yaml", "c.jsonl", *on(server), "--json")) == STATES
    assert server.requests == [request["body"] for request in requests[4:]]
    assert states(run(*on(server))) == STATES


def test_per_ask_judges_take_two_rounds_and_no_round_leaves_a_run(run):
    write("graph.yaml", POLITE_AND_DONE.replace("measures: success", "per: ask"))
    write_conversations("c.jsonl", [chat("a", "ask:one ask:two"), chat("b", "not-done")])
    first = waiting(run())
    assert [wants_asks(one["body"]) for one in first] == [True, False] * 2
    assert not rows(schema.transcripts)
    save_results("batch", answered(first))
    assert len(waiting(run())) == 3 and len(rows(schema.answers)) == 4
    assert not rows(schema.runs) and not rows(schema.judged)
    assert states(to_the_end(run)[1]) == {"resolved": 1, "dropped": 1}
    assert len(rows(schema.runs)) == 1


def test_answers_of_a_waiting_round_outlive_the_files_and_can_be_forgotten(run, cli):
    requests = waiting(run())
    path = save_results("batch", answered(requests[:4]))
    run()
    path.unlink()
    assert waiting(run()) == requests[4:]
    assert cli("forget", "a").status == 0
    assert waiting(run()) == requests[:2] + requests[4:]


def test_a_conversations_requests_are_adjacent_and_files_keep_within_the_limits(run, monkeypatch):
    write_conversations(
        "c.jsonl", [chat(f"n{number}") for number in range(20)] + [chat("x", "I need help with n1.")]
    )
    monkeypatch.setattr(request_files, "MAX_REQUESTS", 50)
    finished = run("--trials", 3)
    about = [re.search(r"help with (\w+)", prompt_text(one["body"]))[1] for one in waiting(finished)]
    assert [len(list(same)) for _, same in groupby(about)] == [6] * 20
    assert [len(list(requests_in([path]))) for path in finished.data["requests"]] == [50, 50, 20]
    monkeypatch.setattr(request_files, "MAX_BYTES", 30_000)
    assert len(waiting(run())) == 40
    assert 20_000 < max(path.stat().st_size for path in Path("batch").glob("requests*")) <= 30_000


def test_each_trial_has_its_own_answer(run):
    write_conversations("c.jsonl", [chat("a")])
    requests = waiting(run("--trials", 3))
    save_results("batch", [result(one, verdict(number % 3 == 0)) for number, one in enumerate(requests)])
    finished = run("--trials", 3)
    assert states(finished) == {"rude": 1} and finished.data["disagreement"] == {"polite": 1, "done": 1}


def test_each_model_has_its_own_file(run, cli):
    write(
        "graph-engine.yaml",
        "batch_dir: batch\nmodel: big\nmodels: {s: {model: org/small}}\njudges: {done: s}",
    )
    first = cli("run", "graph.yaml", "c.jsonl", "--json")
    models = [{one["body"]["model"] for one in requests_in([path])} for path in first.data["requests"]]
    assert models == [{"org/small"}, {"big"}]
    assert states(to_the_end(lambda: cli("run", "graph.yaml", "c.jsonl", "--json"))[1]) == STATES


def test_a_lazy_run_asks_no_more_than_it_would_live(run, cli, server):
    rounds, finished = to_the_end(lambda: run("--lazy"))
    cli("run", "graph.yaml", "c.jsonl", *on(server), "--lazy")
    assert states(finished) == STATES and not finished.stderr
    assert sum(rounds) == len(server.requests) == 5


def test_a_sample_asks_only_about_its_conversations(run):
    rounds, finished = to_the_end(lambda: run("--sample", 2))
    assert rounds == [4] and finished.data["left_out"] == {"not_sampled": 1}


def test_severity_comes_through_a_batch(run):
    write("graph.yaml", POLITE_AND_DONE.replace("level: L3", "severity: true, counts: major"))
    _, finished = to_the_end(run, lambda body: as_marked(body) | {"severity": "minor"})
    assert states(finished) == {"resolved": 2, "dropped": 1}


def test_a_budget_limits_each_round(run):
    assert (
        "left for a later round by --max-calls, --max-tokens or --max-cost: 2" in run("--max-calls", 4).stderr
    )
    rounds, finished = to_the_end(lambda: run("--max-calls", 4))
    assert rounds == [4, 2] and states(finished) == STATES


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (expired, "batch_expired"),
        (lambda one: http_error(one, 500, "down"), "server_error"),
        (lambda one: http_error(one, 400, "response_format is unknown"), "--mode prompted"),
        (lambda one: expired(one) | {"error": "This is over the context length"}, "context length"),
        (lambda one: result(one, "Yes."), "not_json"),
        (lambda one: result(one, {"verdict": "perhaps"}), "wrong_schema"),
        (lambda one: result(one, verdict(True, "long " * 2000)), "reply_too_large"),
        (lambda one: one | {"body": {}}, "not_a_completion"),
        (lambda one: json.dumps(result(one, verdict(True)))[:-9], "not a JSON object"),
        (lambda one: result({"custom_id": "other"}, verdict(True)), "no request for"),
    ],
)
def test_a_bad_result_is_named_and_only_its_request_is_asked_again(run, monkeypatch, spoil, named):
    monkeypatch.setattr(result_files, "MAX_REPLY_BYTES", 4000)
    first, bad, *rest = waiting(run())
    save_results("batch", [*answered([first]), spoil(bad), "", *answered(rest)])
    finished = run()
    assert waiting(finished) == [bad]
    [warning] = finished.data["warnings"]
    assert named in warning and "results-01.jsonl:2" in warning
    save_results("batch", answered([bad]))
    finished = run()
    assert states(finished) == STATES and "again, and differently" not in finished.stderr


def test_a_doubled_result_counts_once_and_a_later_one_never_changes_a_verdict(run):
    requests = waiting(run())
    save_results("batch", answered([*requests, requests[0]]))
    finished = run()
    assert states(finished) == STATES and finished.data["usage"]["requests"] == 6
    assert "repeat an earlier one: 1, first at batch/results-01.jsonl:7" in finished.stderr
    write("batch/results-00.jsonl", json.dumps(result(requests[0], verdict(False))))
    finished = run()
    assert states(finished) == STATES
    assert "differently: 1, first at batch/results-00.jsonl:1" in finished.stderr


def test_a_request_that_keeps_failing_becomes_a_failed_call_until_it_is_answered(run):
    bad, *rest = waiting(run())
    save_results("batch", answered(rest))
    for line in [expired(bad)] * 3 + [http_error(bad, 400, "over the maximum context length")] * 3:
        assert waiting(run()) == [bad]
        save_results("batch", [line])
    finished = run()
    assert finished.status == 3 and finished.data["failures"] == {"too_long": 1}
    save_results("batch", answered([bad]))
    assert states(run()) == STATES


def test_results_under_another_name_are_pointed_out_and_kept(run):
    path = save_results("batch", answered(waiting(run()))).rename("batch/requests-001-any.out.jsonl")
    assert f"were not read: 1, first at {path}" in run().stderr
    Path("batch/Results (1).jsonl").write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert states(run()) == STATES and path.exists()


def test_a_diff_waits_for_both_graphs_and_finishes_neither_before(run, cli):
    to_the_end(run)
    write(
        "new.yaml",
        POLITE_AND_DONE.replace("Is it done", "Is it all done").replace("version: 1", "version: 2"),
    )
    assert len(waiting(cli("diff", "graph.yaml", "new.yaml", "--conversations", "c.jsonl", *BATCH))) == 3
    requests = waiting(cli("diff", "latest", "new.yaml", *BATCH))
    assert {question_of(one["body"]) for one in requests} == {"Is it all done?"}
    assert len(rows(schema.runs)) == 1
    save_results("batch", answered(requests))
    assert cli("diff", "latest", "new.yaml", *BATCH).status == 0


def test_a_diff_says_which_run_an_earlier_batchs_warning_is_about(run, cli):
    save_results("batch", [*answered(waiting(run())), "cut short"])
    ran = run().data["run"]
    warnings = cli("diff", "latest", "graph.yaml", *BATCH).data["warnings"]
    assert any(one.startswith(f"{ran}: lines that are not a JSON object") for one in warnings)


def test_grades_come_through_a_batch_as_they_do_live(cli):
    write("manners.yaml", MANNERS)
    write_conversations("c.jsonl", [talk("a", "Where is it?", "Late, worth 2")])
    rounds, finished = to_the_end(
        lambda: cli("score", "manners.yaml", "c.jsonl", *BATCH, "--audit"), by_last_mark
    )
    assert finished.status == 0 and len(rounds) == 2 and rounds[0] == rounds[1]
    assert finished.data["calls"] == {"made": rounds[1], "reused": rounds[0], "failed": 0}


def test_python_raises_while_it_waits_and_prices_a_batch_at_half(run):
    arguments, model = ("graph.yaml", "c.jsonl"), {"model": "gpt-4o"}
    live, batched = (graph_engine.plan(*arguments, **model, batch_dir=to) for to in (None, "batch"))
    assert batched.total.cost == pytest.approx(live.total.cost / 2) and not Path("batch").exists()
    with pytest.raises(graph_engine.BatchPending) as raised:
        graph_engine.run(*arguments, **model, batch_dir="batch")
    assert raised.value.pending == 6
    save_results("batch", results_for(raised.value.requests))
    assert graph_engine.run(*arguments, **model, batch_dir="batch").run.calls.made == 6


@pytest.mark.parametrize(
    ("flags", "said"), [(["--executor", "ray"], "--executor local"), (["--batch-dir", "c.jsonl"], "a folder")]
)
def test_what_cannot_use_a_batch_is_refused(run, flags, said):
    finished = run(*flags)
    assert finished.status == 2 and said in finished.stderr and not rows(schema.runs)


def test_a_model_that_takes_no_requests_is_refused(run):
    class Own:
        name, version = "own", "1"

        def complete(self, prompt, schema):
            return verdict(True)

    with pytest.raises(graph_engine.InputError, match="--batch-dir is for an endpoint's model"):
        graph_engine.run("graph.yaml", "c.jsonl", model=Own(), batch_dir="batch")


def test_two_commands_cannot_share_a_folder(run):
    run()
    other = sqlite3.connect("batch/.ledger.db")
    other.execute("BEGIN EXCLUSIVE")
    assert "another command is using this folder" in run().stderr
    other.close()


def test_what_a_killed_round_left_is_removed(run):
    left = Path(write("batch/.0a1b2c3d.requests-001-any.jsonl", '{"custom_id": '))
    assert len(waiting(run())) == 6 and not left.exists()


def test_an_interrupted_round_leaves_the_last_request_files_whole(run):
    before = waiting(run())

    def interrupt(done, total):
        if done == 2:
            raise graph_engine.RunStopped("enough")

    with pytest.raises(graph_engine.RunStopped):
        graph_engine.run("graph.yaml", "c.jsonl", model="any", batch_dir="batch", progress=interrupt)
    assert list(requests_in(Path("batch").glob("*requests*"))) == before
