import time
from email.utils import formatdate

import pytest

from graph_engine.errors import RunStopped
from graph_engine.models.budget import Budget
from graph_engine.models.prices import Pricer
from graph_engine.models.settings import EndpointSettings, Price
from graph_engine.models.usage import Usage
from tests.support.endpoint import YES, Answer, ask, ask_all, in_turn, number_in, numbered, prompt
from tests.support.server import Reply, ScriptedServer, error_reply

USAGE = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 600}}


def test_no_more_calls_are_in_flight_than_the_concurrency(serve):
    with serve(lambda body: YES, delay=0.1) as server:
        ask_all(server.url, numbered(9), concurrency=3)
    assert server.most_in_flight == 3


def test_calls_are_served_in_the_order_in_which_they_came():
    with ScriptedServer(lambda body: YES) as server:
        ask_all(server.url, numbered(20), concurrency=1)
    assert [number_in(body) for body in server.requests] == list(range(20))


def test_one_429_pauses_every_call_for_as_long_as_the_server_asks():
    replies = in_turn(Reply(429, {"Retry-After": "1.5"}, "Slow down"), Reply(content=YES, delay=0.5), YES)
    with ScriptedServer(replies) as server:
        answers, _ = ask_all(server.url, numbered(3), concurrency=2, timeout=1.49)
    assert answers == [Answer(**YES)] * 3
    assert min(server.times[2:]) - server.times[0] >= 1.5


def test_a_wait_given_as_a_date_is_understood(serve):
    headers = {"Retry-After": formatdate(time.time() + 7200, usegmt=True)}
    with serve(lambda body: Reply(429, headers, "")) as server:
        assert "a wait of 7," in str(ask(server.url))


def test_a_server_with_a_low_rate_limit_gets_every_call_and_is_not_hammered():
    accepted = []

    def two_at_a_time(body):
        if sum(time.monotonic() - at < 0.05 for at in accepted) >= 2:
            return error_reply(429, retry_after_ms=50)
        accepted.append(time.monotonic())
        return YES

    with ScriptedServer(two_at_a_time) as server:
        answers, usage = ask_all(server.url, numbered(40))
    assert answers == [Answer(**YES)] * 40
    assert usage.requests < 80


@pytest.mark.parametrize("cap", [{"requests_per_minute": 1200}, {"tokens_per_minute": 1200 * 1000}])
def test_a_cap_for_each_minute_spaces_the_requests(cap):
    with ScriptedServer(lambda body: YES) as server:
        ask(server.url)
        started = time.monotonic()
        ask_all(server.url, [prompt("word " * 800)] * 6, **cap)
    assert server.times[-1] - started >= 5 * 0.05


def test_the_token_cap_counts_what_the_server_reports():
    with ScriptedServer(lambda body: Reply(content=YES, usage=USAGE)) as server:
        ask_all(server.url, numbered(2), concurrency=1, tokens_per_minute=300 * 1000)
    assert server.times[1] - server.times[0] >= 0.2


def test_a_budget_of_calls_is_never_overrun_and_is_shared(serve):
    budget = Budget(max_calls=7)
    with serve(in_turn(error_reply(500), YES)) as server:
        first, _ = ask_all(server.url, numbered(2), budget)
        second, _ = ask_all(server.url, numbered(30), budget)
    assert len(server.requests) == 7
    assert first + second[:4] == [Answer(**YES)] * 6
    assert all(isinstance(result, RunStopped) and "--max-calls" in str(result) for result in second[4:])


def test_a_budget_that_is_just_enough_stops_nothing():
    with ScriptedServer(lambda body: YES) as server:
        assert ask_all(server.url, numbered(3), Budget(max_calls=3))[0] == [Answer(**YES)] * 3


@pytest.mark.parametrize(
    ("transcript", "usage", "concurrency"),
    [("Hi", USAGE, 1), ("word " * 800, USAGE, 16), ("word " * 800, {}, 1)],
)
def test_a_budget_of_tokens_counts_calls_in_flight_and_unreported_tokens(transcript, usage, concurrency):
    with ScriptedServer(lambda body: Reply(content=YES, usage=usage)) as server:
        results, _ = ask_all(
            server.url, [prompt(transcript)] * 9, Budget(max_tokens=2500), concurrency=concurrency
        )
    assert len(server.requests) == 3
    assert "--max-tokens" in str(results[3])


@pytest.mark.parametrize(
    ("price", "cost"), [(None, None), (Price(2, 10, 0.5), 0.0032), (Price(2, 10), 0.005)]
)
def test_every_paid_reply_is_counted_at_the_users_price(serve, price, cost):
    replies = in_turn(error_reply(500), Reply(content="maybe", usage=USAGE), Reply(content=YES, usage=USAGE))
    with serve(replies) as server:
        _, usage = ask_all(server.url, [prompt()], price=price)
    assert usage == Usage(3, 2000, 1200, 100, pytest.approx(cost))


@pytest.mark.parametrize(
    ("model", "url", "cost"),
    [
        ("gpt-4o-mini", None, (400 * 0.15 + 600 * 0.075 + 50 * 0.6) / 1e6),
        ("gpt-4o-mini", "https://llm.example.com/v1", None),
        ("gpt-4o-mini", "https://eu.api.openai.com/v1", 1.1 * (400 * 0.15 + 600 * 0.075 + 50 * 0.6) / 1e6),
        ("our-own-model", None, None),
    ],
)
def test_a_list_price_applies_only_to_that_providers_own_model(model, url, cost):
    assert Pricer(EndpointSettings(model, url)).read({"usage": USAGE}).cost == pytest.approx(cost)


@pytest.mark.parametrize(("tier", "ratio"), [("flex", 0.5), ("priority", 2), ("default", 1)])
def test_the_price_is_that_of_the_tier_that_served_the_reply(tier, ratio):
    usual = Pricer(EndpointSettings("gpt-5")).read({"usage": USAGE}).cost
    pricer = Pricer(EndpointSettings("gpt-5", parameters={"service_tier": "flex"}))
    assert pricer.read({"usage": USAGE, "service_tier": tier}).cost == pytest.approx(ratio * usual, rel=0.01)


@pytest.mark.parametrize("completion_tokens", [20, 500])
def test_reasoning_is_counted_once_whether_or_not_the_completion_includes_it(completion_tokens):
    usage = {"prompt_tokens": 1000, "completion_tokens": completion_tokens, "total_tokens": 1500}
    usage["completion_tokens_details"] = {"reasoning_tokens": 480}
    assert Pricer(EndpointSettings("any", "http://localhost")).read({"usage": usage}).output_tokens == 500


@pytest.mark.parametrize(("write_price", "cost"), [(None, 0.0016), (2.5, 0.00175)])
def test_writing_to_the_cache_can_have_a_price_of_its_own(write_price, cost):
    usage = USAGE | {"prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}}
    pricer = Pricer(EndpointSettings("any", price=Price(2, 10, 0.5, write_price)))
    assert pricer.read({"usage": usage}).cost == pytest.approx(cost)


@pytest.mark.parametrize("reply", [Reply(content=YES, usage={}), Reply(content=YES, delay=30)])
def test_a_request_whose_tokens_are_unknown_is_counted_apart(reply):
    with ScriptedServer(lambda body: reply) as server:
        _, usage = ask_all(server.url, [prompt()], timeout=2)
    assert usage == Usage(requests=1, unmetered=1)


def test_a_total_has_no_cost_if_some_of_its_tokens_have_none():
    priced = Usage(1, 10, 0, 5, 0.5)
    assert Usage() + priced + priced == Usage(2, 20, 0, 10, 1.0)
    assert (priced + Usage(1, 10, 0, 5) + priced).cost is None
