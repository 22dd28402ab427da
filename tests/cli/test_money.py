import json
from pathlib import Path
from random import Random

import pytest

from tests.support.batches import requests_in
from tests.support.measuring import as_marked, chat, on, question_of, verdict, write, write_conversations
from tests.support.prefixes import Biller, BillingServer
from tests.support.server import Reply, ScriptedServer, error_reply, prompt_text

PRICE = "price: {input: 2, output: 10, cached_input: 0.2, cache_write: 2.5}\n"
CACHE_POINTS = "parameters: {prompt_cache_options: {mode: explicit}}\n"
JUDGES = ["kind", "clear", "right", "brief", "safe", "done"]


def dollars(usages):
    def one(usage):
        cache = usage["prompt_tokens_details"]
        plain = usage["prompt_tokens"] - sum(cache.values())
        read, written = cache["cached_tokens"], cache["cache_write_tokens"]
        return 2 * plain + 0.2 * read + 2.5 * written + 10 * usage["completion_tokens"]

    return sum(map(one, usages)) / 1e6


def files(count=10, words=4000):
    """Three of the six judges have the other reply schema."""
    judges = {name: {"question": f"Is it {name}?", "severity": n < 3} for n, name in enumerate(JUDGES)}
    states = [{"state": "good", "when": " and ".join(JUDGES)}, {"state": "bad", "when": "true"}]
    graph = {"name": "six", "version": 1, "judges": judges, "end_states": states, "rates": {"ok": "good"}}
    write("graph-engine.yaml", PRICE + CACHE_POINTS)
    chats = [chat(f"c{number}", f"{number} " + "word " * words) for number in range(count)]
    return write("g.yaml", json.dumps(graph)), write_conversations("c.jsonl", chats)


@pytest.fixture
def provider():
    with BillingServer(as_marked) as server:
        yield server


@pytest.mark.parametrize(("caches", "figure"), [(True, "cached"), (False, "missed")])
def test_a_plan_foretells_the_bill_and_a_run_warns_if_the_cache_misses(cli, caches, figure):
    with BillingServer(as_marked, caches=caches) as server:
        words = [*files(), *on(server), "--json"]
        plan, run = cli("plan", *words).data, cli("run", *words)
    assert plan["costs"]["live"][figure] == pytest.approx(dollars(server.billed), rel=0.03)
    assert run.data["usage"]["cost"] == pytest.approx(dollars(server.billed))
    assert plan["costs"]["live"]["uncached"] == pytest.approx(plan["cost"])
    assert ("should cache prompts" in run.stderr) != caches


def test_prompts_too_short_to_cache_get_no_discount_and_no_warning(cli, provider):
    words = [*files(words=10), *on(provider), "--json"]
    live = cli("plan", *words).data["costs"]["live"]
    assert live["cached"] == live["uncached"] == live["missed"]
    assert "should cache" not in cli("run", *words).stderr


def test_each_reply_schema_writes_a_transcript_to_the_cache_once(cli, provider):
    cli("run", *files(), *on(provider))
    assert sum(bool(one["prompt_tokens_details"]["cache_write_tokens"]) for one in provider.billed) == 20


def test_a_lazy_plan_is_near_the_bill_when_judges_answer_as_it_assumes(cli):
    with BillingServer(lambda body: verdict(Random(prompt_text(body)).random() >= 0.1), delay=0) as server:
        words = [*files(120, 1500), *on(server), "--json"]
        costs = cli("plan", *words).data["costs"]
        cli("run", *words, "--lazy")
    assert costs["lazy"]["cached"] == pytest.approx(dollars(server.billed), rel=0.08)
    assert costs["lazy"]["uncached"] < 0.9 * costs["live"]["uncached"]


def test_the_plan_of_a_batch_is_the_list_price_of_its_request_files(cli):
    words = [*files(), "--model", "gpt-6-sol", "--json"]  # It lists at PRICE.
    Path("graph-engine.yaml").unlink()
    plan, biller, billed = cli("plan", *words).data, Biller(), []
    for request in requests_in(cli("run", *words, "--batch-dir", "batch").data["requests"]):
        billed.append(biller.usage(request["body"]))
        biller.hold(request["body"])
    assert plan["costs"]["batch"]["cached"] == pytest.approx(dollars(billed) / 2, rel=0.03)


def test_the_sample_that_a_budget_buys_fits_it_and_a_larger_one_does_not(cli, provider):
    words = [*files(20), *on(provider), "--max-cost", "$0.40"]
    sample = cli("plan", *words, "--json").data["budget"]["sample"]
    assert f"--sample {sample}" in cli("plan", *words).stdout
    assert cli("run", *words, "--sample", sample).status == 0
    with BillingServer(as_marked) as with_empty_cache:
        assert cli("run", *words, *on(with_empty_cache), "--sample", sample + 3).status == 2


def test_a_budget_holds_with_calls_in_flight_and_resuming_pays_for_nothing_twice(cli):
    with BillingServer(as_marked, delay=0.1) as provider:
        words = ["run", *files(), *on(provider), "--max-cost", 0.25, "--json"]
        stopped = cli(*words)
        assert stopped.data["resumable"]
        assert 0.22 < dollars(provider.billed) <= 0.25
        assert provider.most_in_flight > 4
        assert stopped.data["usage"]["cost"] == pytest.approx(dollars(provider.billed))
        assert f"it spent ${dollars(provider.billed):.2f}" in stopped.stderr
        assert (cli(*words).status, len(provider.requests)) == (0, 60)


def test_a_model_that_reasons_at_length_does_not_overrun_the_budget(cli):
    usage = {"prompt_tokens": 500, "completion_tokens": 9900}
    with ScriptedServer(lambda body: Reply(content=verdict(True), usage=usage), delay=0.01) as server:
        assert cli("run", *files(words=10), *on(server), "--max-cost", 1).status == 2
    assert 8 <= len(server.requests) <= 10  # Each costs $0.10.


def test_replies_with_no_usage_still_use_up_the_budget(cli):
    with ScriptedServer(lambda body: Reply(content=verdict(True), usage={})) as server:
        stopped = cli("run", *files(), *on(server), "--max-cost", 0.1)
    assert 0 < sum(len(prompt_text(body)) / 4 * 2.5e-6 for body in server.requests) < 0.1
    assert "reported no usage" in stopped.stderr


def test_requests_that_are_turned_away_cost_nothing(cli):
    replies = iter([error_reply(500)] * 5)
    with ScriptedServer(lambda body: next(replies, verdict(True))) as server:
        assert cli("run", *files(1, words=10), *on(server), "--max-cost", 0.025).status == 0


def test_a_budget_under_one_call_says_so_and_sends_nothing(cli, provider):
    assert "too small" in cli("run", *files(), *on(provider), "--max-cost", 0.001).stderr
    assert not provider.requests


@pytest.mark.parametrize(
    "command",
    [
        "run g.yaml c.jsonl",
        "run g.yaml c.jsonl --batch-dir batch",
        "diff g.yaml g.yaml --conversations c.jsonl",
        "score conversation_quality c.jsonl",
        "test support_outcomes@3 --judges",
    ],
)
def test_a_budget_needs_a_price_and_stops_every_command(cli, provider, command):
    files(2)
    words = [*command.split(), *on(provider), "--max-cost", 0.03]
    assert "--max-cost" in cli(*words, "--max-cost", 0).stderr
    Path("graph-engine.yaml").unlink()
    assert "no price is known for `scripted`" in cli(*words).stderr
    assert not provider.requests


@pytest.mark.parametrize("amount", ["-1", "nan", "inf", "1,5"])
def test_a_budget_that_is_no_amount_is_refused(cli, amount):
    assert "not an amount of dollars" in cli("run", *files(1), f"--max-cost={amount}").stderr


def test_a_round_of_a_batch_fits_the_budget_even_if_the_cache_misses(cli, provider):
    waiting = cli("run", *files(), *on(provider), "--batch-dir", "batch", "--max-cost", 0.3, "--json").data
    assert 0.1 < dollars(Biller().usage(one["body"]) for one in requests_in(waiting["requests"])) <= 0.3


def test_a_run_says_what_each_judge_cost(cli, provider):
    printed = cli("run", *files(), *on(provider)).stdout
    by_judge = cli("runs", "show", "latest", "--json").data["usage_by_judge"]
    for name in JUDGES:
        pairs = zip(provider.requests, provider.billed, strict=True)
        own = [usage for body, usage in pairs if name in question_of(body)]
        assert by_judge[name]["cost"] == pytest.approx(dollars(own))
    assert "Cost by judge: " in printed
