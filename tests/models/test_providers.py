"""What is particular to each provider. The faults that all share are tested through the `serve` fixture."""

import asyncio
import json
import socket

import pytest

from graph_engine.errors import GraphEngineWarning, InputError, RunStopped
from graph_engine.models import retries
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.prices import Pricer
from graph_engine.models.providers import known
from graph_engine.models.settings import EndpointSettings, Price, Prompt
from graph_engine.models.usage import MAX_REPLY_BYTES, Usage
from tests.support.endpoint import YES, Answer, ask, ask_all, in_turn, numbered, prompt, settings_for
from tests.support.providers import MODELS, ProviderServer
from tests.support.server import Reply, error_reply, prompt_text

PROMPT = Prompt("Judge.", ("The transcript.", "The evidence."), "Well?")
CACHE = {"cached_tokens": 600, "cache_write_tokens": 300}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": CACHE}

each_provider = pytest.mark.parametrize("provider", MODELS)


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACKOFF", 0.001)


def sent_to(provider, asked=PROMPT, **settings):
    with ProviderServer(provider, lambda body: YES) as server:
        assert ask(server.url, asked, **settings) == Answer(**YES)
    assert asked.question in prompt_text(server.requests[0])
    return server.requests[0]["sent"]


def test_anthropic_gets_the_schema_a_limit_and_a_cache_point_after_each_shared_part():
    sent = sent_to("anthropic", parameters={"stop_sequences": ["END"]})
    schema = sent["output_config"]["format"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["reason", "verdict"], False)
    assert ["cache_control" in part for part in sent["messages"][0]["content"]] == [True, True, False]
    assert (sent["max_tokens"], sent["stop_sequences"], bool(sent.get("stream"))) == (8192, ["END"], False)


@each_provider
def test_a_high_limit_on_output_does_not_start_a_stream(provider):
    assert not sent_to(provider, parameters={"max_tokens": 60_000}).get("stream")


@pytest.mark.parametrize(
    ("provider", "model", "others"),
    [
        ("anthropic", "claude-opus-4-7", {}),
        ("bedrock", MODELS["bedrock"], {"thinking": "low"}),
        ("bedrock", "us.anthropic.claude-opus-4-7", {}),
        ("google", MODELS["google"], {}),
    ],
)
def test_a_parameter_that_is_not_sent_gets_one_warning_of_ours(monkeypatch, provider, model, others):
    monkeypatch.setitem(MODELS, provider, model)
    with ProviderServer(provider, lambda body: YES) as server, pytest.warns(GraphEngineWarning) as caught:
        ask_all(server.url, numbered(2), parameters={"temperature": 0, **others}, mode="prompted")
    [warning] = [str(one.message) for one in caught if issubclass(one.category, UserWarning)]
    assert f"`temperature` is not sent: the API of `{model}`" in warning
    assert len(server.requests) == 2 and "temperature" not in json.dumps(server.requests)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_parameter_that_the_model_takes_is_sent_with_no_warning():
    assert sent_to("bedrock", parameters={"temperature": 0})["inferenceConfig"]["temperature"] == 0


def test_google_gets_the_schema_and_a_limit():
    config = sent_to("google", parameters={"max_tokens": 99})["generationConfig"]
    assert list(config["responseJsonSchema"]["properties"]) == ["reason", "verdict"]
    assert (config["responseMimeType"], config["maxOutputTokens"]) == ("application/json", 99)


def test_bedrock_gets_the_schema_a_limit_and_a_cache_point_after_each_shared_part():
    sent = sent_to("bedrock")
    schema = json.loads(sent["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"])
    assert schema["required"] == ["reason", "verdict"]
    assert [next(iter(part)) for part in sent["messages"][0]["content"]] == ["text", "cachePoint"] * 2 + [
        "text"
    ]
    assert sent["inferenceConfig"]["maxTokens"] == 8192


@each_provider
def test_prompted_mode_puts_the_schema_in_the_prompt(provider):
    sent = json.dumps(sent_to(provider, mode="prompted"))
    assert "verdict" in sent
    assert not any(field in sent for field in ("output_config", "outputConfig", "responseJsonSchema"))


def test_a_model_that_cannot_enforce_a_schema_stops_the_run_before_any_request(monkeypatch):
    monkeypatch.setitem(MODELS, "bedrock", "meta.llama3-8b-instruct-v1:0")
    with ProviderServer("bedrock", lambda body: YES) as server:
        assert "--mode prompted" in str(ask(server.url))
    assert server.requests == []


@pytest.mark.parametrize(("provider", "cost"), [("anthropic", 1750), ("bedrock", 1750), ("google", 1600)])
def test_cached_tokens_count_as_input_and_thinking_as_output(provider, cost):
    with ProviderServer(provider, lambda body: Reply(content=YES, usage=USAGE)) as server:
        _, usage = ask_all(server.url, [prompt()], price=Price(2, 10, 0.5, 2.5))
    assert usage == Usage(1, 1000, 600, 50, pytest.approx(cost / 1e6))


@pytest.mark.parametrize(("provider", "dollars"), [("anthropic", 1), ("google", 1.5), ("bedrock", 1.1)])
def test_a_providers_own_address_has_its_list_price(provider, dollars):
    settings = EndpointSettings(MODELS[provider], provider=provider)
    assert Pricer(settings).read({"usage": {"prompt_tokens": 1000}}).cost == pytest.approx(dollars / 1000)


@each_provider
@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (error_reply(529, "Overloaded"), "server_error", 7),
        (Reply(502, body="<html>Bad gateway</html>"), "server_error", 7),
        (Reply(body="", hang_up=True), "connection_lost", 7),
        (Reply(body="<html>Sign in</html>"), "not_a_completion", 5),
        (Reply(content="maybe"), "not_json", 5),
        (Reply(content={"reason": "", "verdict": "maybe"}), "wrong_schema", 5),
        (Reply(content='{"reason": "", "verdict": "no", "verdict": "yes"}'), "repeated_key", 5),
        (Reply(content=YES, finish_reason="length"), "length", 5),
        (Reply(content=YES, finish_reason="content_filter"), "content_filter", 1),
        (Reply(content=""), "empty_answer", 5),
        (Reply(body=b" " * (MAX_REPLY_BYTES + 1)), "reply_too_large", 1),
        (error_reply(400, "Could not read that"), "rejected", 1),
    ],
)
def test_a_fault_has_the_cause_and_the_tries_that_it_has_at_any_endpoint(provider, reply, cause, requests):
    with ProviderServer(provider, lambda body: reply) as server:
        (failure,), usage = ask_all(server.url, [prompt()])
    assert (failure.cause, len(server.requests), usage.requests) == (cause, requests, requests)


@pytest.mark.parametrize(
    ("provider", "reply", "words"),
    [
        ("anthropic", error_reply(400, "prompt is too long: 300000 tokens > 200000 maximum"), "too_long"),
        ("anthropic", error_reply(400, "You have reached your specified API usage limits."), "no quota"),
        ("anthropic", error_reply(401, "invalid x-api-key"), "ANTHROPIC_API_KEY"),
        ("anthropic", error_reply(400, "max_tokens: 8192 > 4096"), "change `max_tokens`"),
        ("google", error_reply(400, "The input exceeds the maximum number of tokens allowed"), "too_long"),
        ("google", error_reply(400, "API key not valid."), "the key"),
        ("google", Reply(body={"promptFeedback": {"blockReason": "SAFETY"}}), "content_filter"),
        ("google", error_reply(429, retry_after_ms=None, details=[{"retryDelay": "900s"}]), "wait of 900 s"),
        ("bedrock", error_reply(400, "Input is too long for requested model."), "too_long"),
        ("bedrock", error_reply(400, "The provided model identifier is invalid."), "--model"),
        ("bedrock", error_reply(403, "The security token is invalid."), "AWS credentials"),
        ("bedrock", error_reply(429, "Too many tokens per day, please wait."), "no quota"),
        *((provider, Reply(307, {"Location": "/elsewhere"}, ""), "307") for provider in MODELS),
    ],
)
def test_a_providers_own_error_is_understood_at_the_first_try(provider, reply, words):
    with ProviderServer(provider, lambda body: reply) as server:
        assert words in str(ask(server.url))
    assert len(server.requests) == 1


def test_a_library_cannot_send_a_request_that_is_not_counted():
    part = {"content": {"role": "model", "parts": [{"text": "{"}]}, "finishReason": "CONTINUATION"}
    unfinished = Reply(body={"candidates": [part | {"continuationToken": "bW9yZQ=="}]})
    with ProviderServer("google", in_turn(unfinished, YES)) as server:
        answers, usage = ask_all(server.url, [prompt()])
    assert (answers, usage.requests, len(server.requests)) == ([Answer(**YES)], 2, 2)


@each_provider
def test_a_provider_that_is_never_reached_stops_the_run(provider):
    with ProviderServer(provider, None), socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        failure = ask(f"http://127.0.0.1:{held.getsockname()[1]}/{provider}")
    assert isinstance(failure, RunStopped) and "cannot be reached" in str(failure)


@pytest.mark.parametrize(
    ("provider", "variable", "header"),
    [
        ("anthropic", "ANTHROPIC_API_KEY", "authorization"),
        ("google", "GEMINI_API_KEY", "x-goog-api-key"),
        ("bedrock", "AWS_BEARER_TOKEN_BEDROCK", "authorization"),
        ("bedrock", "AWS_SESSION_TOKEN", "x-amz-security-token"),
    ],
)
def test_a_provider_gets_its_own_key_which_is_kept_nowhere(monkeypatch, provider, variable, header):
    monkeypatch.setenv(variable, "a-private-key")
    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    with ProviderServer(provider, lambda body: error_reply(400, "Got a-private-key")) as server:
        failure = ask(server.url)
    assert server.headers[0][header].endswith("a-private-key") and "another-key" not in str(server.headers)
    assert "Got [hidden]" in failure.detail and "a-private-key" not in failure.raw


def test_bedrock_signs_its_requests_and_takes_more_at_once_than_there_are_default_threads():
    async def until_all_are_sent(server):
        async with Endpoint(settings_for(server.url, concurrency=45)) as endpoint, asyncio.timeout(60):
            calls = [asyncio.create_task(endpoint.complete(asked, Answer)) for asked in numbered(45)]
            while len(server.requests) < 45:
                await asyncio.sleep(0.01)
            for call in calls:
                call.cancel()
            await asyncio.wait(calls)

    with ProviderServer("bedrock", lambda body: Reply(content=YES, delay=600)) as server:
        asyncio.run(until_all_are_sent(server))
    assert server.most_in_flight == 45
    assert "/us-east-1/bedrock/aws4_request" in server.headers[0]["Authorization"]


def test_what_would_fail_every_call_is_refused_before_any(monkeypatch):
    with pytest.raises(InputError, match="did you mean `temperature`"):
        EndpointSettings("any", provider="google", parameters={"temprature": 0})
    with pytest.raises(InputError, match="needs `max_tokens`"):
        EndpointSettings("any", provider="bedrock", parameters={"max_tokens": None})
    monkeypatch.setattr(known, "find_spec", lambda module: module)
    with pytest.raises(InputError, match="ANTHROPIC_API_KEY is not set"):
        EndpointSettings("any", provider="anthropic").check()
    monkeypatch.setattr(known, "find_spec", lambda module: None)
    with pytest.raises(InputError, match="the `bedrock` extra"):
        EndpointSettings("any", provider="bedrock").check()
    monkeypatch.delenv("AWS_REGION")
    with pytest.raises(InputError, match="AWS_REGION"):
        EndpointSettings("any", provider="bedrock")
