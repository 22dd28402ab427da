import asyncio
import random
import socket
from collections import Counter

import pytest

from graph_engine.errors import RunStopped
from graph_engine.models import retries
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.settings import EndpointSettings
from tests.support.endpoint import (
    YES,
    Answer,
    ask,
    ask_all,
    in_turn,
    number_in,
    numbered,
    prompt,
    settings_for,
)
from tests.support.server import Reply, ScriptedServer, error_reply


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACKOFF", 0.001)


def test_a_flaky_server_gives_the_same_answers_as_a_clean_one(serve):
    tries = Counter()
    garbled = [Reply(content="{"), Reply(content="{", finish_reason="length"), Reply(body="<html>")]

    def clean(body):
        return {"reason": str(number_in(body)), "verdict": "yes" if number_in(body) % 3 else "no"}

    def flaky(body):
        tries[number_in(body)] += 1
        dice = random.Random(f"{number_in(body)} {tries[number_in(body)]}")
        replies = [error_reply(429), error_reply(500), dice.choice(garbled), clean(body)]
        return dice.choices(replies, [10, 10, 5, 75])[0]

    with serve(clean) as good, serve(flaky) as bad:
        expected, _ = ask_all(good.url, numbered(100))
        answers, usage = ask_all(bad.url, numbered(100))
    assert answers == expected
    assert [answer.reason for answer in answers] == [str(number) for number in range(100)]
    assert usage.requests == len(bad.requests) > 120


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (error_reply(500, retry_after_ms=None), "server_error", 7),
        (Reply(502, body="<html>Bad gateway</html>"), "server_error", 7),
        (Reply(hang_up=True), "connection_lost", 7),
        (Reply(503, {"Retry-After": "3600"}, "Down"), "server_error", 1),
        (error_reply(400, code="content_filter", param="prompt"), "content_filter", 1),
        (error_reply(400, "Invalid content", param="messages[1].content"), "rejected", 1),
        (error_reply(400, "Could not read that"), "rejected", 1),
        (error_reply(400, code="context_length_exceeded", param="messages"), "too_long", 1),
        (error_reply(400, code=400, type="exceed_context_size_error"), "too_long", 1),
        (error_reply(500, code=500, type="exceed_context_size_error"), "too_long", 1),
        (Reply(400, body={"message": "This model's maximum context length is 4096 tokens."}), "too_long", 1),
        (Reply(400, body={"error": "the input length exceeds the context length"}), "too_long", 1),
        (error_reply(429, "Request too large for gpt on tokens per min (TPM)"), "too_long", 1),
        (error_reply(403, "Your input was flagged for moderation"), "content_filter", 1),
        (error_reply(403, "Request blocked: prompt injection patterns detected"), "content_filter", 1),
        (error_reply(400, "The output was not JSON.", code="json_validate_failed"), "not_json", 5),
        (Reply(413, body="<html>Too large</html>"), "too_long", 1),
    ],
)
def test_a_prompt_that_always_fails_spoils_only_its_own_call(reply, cause, requests):
    with ScriptedServer(lambda body: YES if number_in(body) else reply) as server:
        (failure, *others), _ = ask_all(server.url, numbered(10), concurrency=2)
    assert failure.cause == cause
    assert others == [Answer(**YES)] * 9
    assert len(server.requests) == 9 + requests


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error_reply(401, "Incorrect API key"), ["Incorrect API key", "OPENAI_API_KEY"]),
        (error_reply(403, "No access"), ["No access", "`model`"]),
        (error_reply(404, "No such model"), ["No such model", "--base-url"]),
        (Reply(307, {"Location": "/v2/chat/completions"}, ""), ["307", "--base-url"]),
        (error_reply(402), ["quota", "credit"]),
        (error_reply(200, code=402), ["quota", "credit"]),
        (error_reply(400, "Your credit balance is too low"), ["quota", "too low"]),
        (error_reply(429, "Exhausted", details=[{"quotaId": "RequestsPerDay"}]), ["quota"]),
        (error_reply(400, "Over the context length", param="max_tokens"), ["--param"]),
        (error_reply(429, type="insufficient_quota"), ["quota", "credit"]),
        (error_reply(429, code="project_spend_limit_exceeded"), ["quota"]),
        (error_reply(429, type="billing_not_active"), ["quota"]),
        (error_reply(400, "You have reached your specified API usage limits."), ["quota"]),
        (error_reply(400, "You have reached your specified workspace API usage limits."), ["quota"]),
        (error_reply(400, code="blocked_api_access"), ["quota"]),
        (error_reply(429, details={"error_code": "enforced_spend_limit_reached"}), ["quota"]),
        (error_reply(429, code="organization_usage_limit_exceeded"), ["quota"]),
        (error_reply(402, metadata={"limit_source": "openrouter_credits"}), ["quota"]),
        (error_reply(403, metadata={"limit_source": "openrouter_key_limit"}), ["quota"]),
        (Reply(429, {"Retry-After": "86400"}, "Daily limit"), ["86,400 s", "Daily limit"]),
        (error_reply(400, param="temperature", code="unsupported_value"), ["`temperature`", "--param"]),
        (Reply(400, body=[{"error": {"message": 'Unknown name "temperature"'}}]), ["`temperature`"]),
        (error_reply(400, "response_format is unavailable"), ["--mode prompted"]),
    ],
)
def test_what_spoils_every_call_stops_the_run_at_once_with_cause_and_fix(reply, words):
    with ScriptedServer(lambda body: reply) as server:
        results, _ = ask_all(server.url, numbered(20), concurrency=1, parameters={"temperature": 0})
    assert len(server.requests) == 1
    assert all(isinstance(result, RunStopped) for result in results)
    assert all(word in str(result) for word in words for result in results)


def test_credit_that_calls_in_flight_hold_is_waited_for():
    held = error_reply(402, "Insufficient credits", metadata={"limit_source": "openrouter_in_flight_budget"})
    with ScriptedServer(in_turn(held, YES)) as server:
        assert ask(server.url) == Answer(**YES)


def test_a_stop_reaches_waiting_calls_before_those_in_flight_finish(serve):
    replies = [Reply(content=YES, delay=0.4), error_reply(500, retry_after_ms=60_000)]
    replies.append(Reply(401, body="Bad key", delay=0.05))
    ended = []

    async def call(endpoint, asked):
        try:
            ended.append(await endpoint.complete(asked, Answer))
        except RunStopped:
            ended.append("stopped")

    async def run(url):
        async with Endpoint(settings_for(url, concurrency=3)) as endpoint:
            await asyncio.gather(*(call(endpoint, asked) for asked in numbered(50)))

    with serve(lambda body: replies[number_in(body)]) as server:
        asyncio.run(run(server.url))
    assert ended == ["stopped"] * 49 + [Answer(**YES)]


def test_a_server_that_is_never_reached_stops_the_run():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        results, usage = ask_all(f"http://127.0.0.1:{held.getsockname()[1]}/v1", numbered(5), concurrency=1)
    assert all(isinstance(result, RunStopped) and "cannot be reached" in str(result) for result in results)
    assert usage.requests == 3


def test_a_server_that_goes_away_stops_the_run(serve):
    async def run():
        with serve(lambda body: YES) as server:
            endpoint = Endpoint(settings_for(server.url))
            await endpoint.complete(prompt(), Answer)
        async with endpoint:
            await endpoint.complete(prompt(), Answer)

    with pytest.raises(RunStopped, match="cannot be reached"):
        asyncio.run(run())


def test_a_server_that_only_fails_for_minutes_stops_the_run(serve, monkeypatch):
    monkeypatch.setattr(retries, "PATIENCE", 0)
    with serve(lambda body: error_reply(400, "Broken")) as broken:
        results, _ = ask_all(broken.url, numbered(30), concurrency=1)
    with serve(lambda body: error_reply(400) if number_in(body) % 5 else YES) as patchy:
        others, _ = ask_all(patchy.url, numbered(30), concurrency=1)
    assert len(broken.requests) == 10
    assert isinstance(results[-1], RunStopped)
    assert not any(isinstance(result, RunStopped) for result in others)


def test_a_server_that_turns_every_request_away_stops_the_run(serve, monkeypatch):
    monkeypatch.setattr("graph_engine.models.rate_limit._LONGEST_PAUSE", 0.002)
    with serve(lambda body: error_reply(429)) as server:
        results, _ = ask_all(server.url, numbered(20), concurrency=1)
    assert all(isinstance(result, RunStopped) and "--rpm" in str(result) for result in results)
    assert len(server.requests) == 12


def test_a_dripping_reply_meets_the_deadline(serve):
    with serve(lambda body: Reply(content=YES, drip=0.02)) as server:
        assert ask(server.url, timeout=1).cause == "timeout"


def test_the_deadline_covers_all_of_a_calls_tries_but_not_its_time_in_the_queue():
    with ScriptedServer(lambda body: Reply(content="maybe", delay=0.6)) as server:
        assert ask(server.url, timeout=1.5).cause == "timeout"
    with ScriptedServer(lambda body: YES, delay=0.05) as server:
        assert ask_all(server.url, numbered(32), timeout=1.5, concurrency=1)[0] == [Answer(**YES)] * 32


def test_cancelled_calls_leave_no_task_and_free_their_places(serve):
    async def run(server):
        async with Endpoint(settings_for(server.url, concurrency=2)) as endpoint:
            calls = [asyncio.create_task(endpoint.complete(asked, Answer)) for asked in numbered(6)]
            while len(server.requests) < 2:
                await asyncio.sleep(0.01)
            for call in calls:
                call.cancel()
            await asyncio.wait(calls)
            assert all(call.cancelled() for call in calls)
            assert await endpoint.complete(prompt(), Answer) == Answer(**YES)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    with serve(in_turn(Reply(delay=60), Reply(delay=60), YES)) as server:
        asyncio.run(run(server))
    assert len(server.requests) == 3


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_key_that_the_server_quotes_is_kept_nowhere(monkeypatch, status):
    monkeypatch.setenv("OPENAI_API_KEY", "a-private-key\n")
    with ScriptedServer(lambda body: error_reply(status, "Got a-private-key and url-secret")) as server:
        failure = ask(f"{server.url}?key=url-secret")
    kept = f"{failure} {failure!r} {getattr(failure, 'raw', '')}"
    assert server.headers[0]["Authorization"] == "Bearer a-private-key"
    assert "Got [hidden] and [hidden]" in kept
    assert "a-private-key" not in kept and "url-secret" not in kept


def test_a_key_in_a_valid_answer_or_a_nested_parameter_is_hidden(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-long-and-private-key")
    with ScriptedServer(lambda body: YES | {"reason": "Got a-long-and-private-key"}) as server:
        assert ask(server.url).reason == "Got [hidden]"
    settings = EndpointSettings(
        "model", server.url, parameters={"headers": {"api-key": "private", "tier": "low"}}
    )
    assert settings.describe()["parameters"] == {"headers": {"api-key": "[hidden]", "tier": "low"}}
