import json
from pathlib import Path

import pytest

from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, wants_asks, write, write_conversations
from tests.support.providers import MODELS, ProviderServer
from tests.support.server import prompt_text
from tests.support.simulating import faithful, scenarios


@pytest.fixture
def run(project):
    conversations = write_conversations("c.jsonl", [chat("a"), chat("b", "not-done")])
    return ["run", write("g.yaml", POLITE_AND_DONE), conversations, "--json"]


@pytest.mark.parametrize("provider", MODELS)
def test_a_providers_run_is_planned_reused_and_explained(cli, run, provider):
    with ProviderServer(provider, as_marked) as server:
        assert cli("plan", *run[1:], *server.flags).status == 0 and server.requests == []
        first, again = cli(*run, *server.flags), cli(*run, *server.flags)
    assert first.data["rates"]["resolution"]["value"] == 0.5 and again.data["rates"] == first.data["rates"]
    assert len(server.requests) == 4
    (request,) = cli("explain", "latest", "a", "--prompt", "done", "--json").data["requests"]
    assert prompt_text(request["body"]) in map(prompt_text, server.requests)
    assert request["body"]["max_tokens"] == 8192


def test_the_project_file_gives_each_judge_its_provider(cli, run):
    with ProviderServer("anthropic", as_marked) as one, ProviderServer("bedrock", as_marked) as other:
        write(
            "graph-engine.yaml",
            f"""
            provider: anthropic
            model: {MODELS["anthropic"]}
            base_url: {one.url}
            models: {{aws: {{provider: bedrock, model: "{MODELS["bedrock"]}", base_url: "{other.url}"}}}}
            judges: {{done: aws}}
            """,
        )
        assert cli(*run).status == 0
    assert (len(one.requests), len(other.requests)) == (2, 2)


def test_another_provider_does_not_inherit_the_project_files_server(cli, run, server, monkeypatch):
    write("graph-engine.yaml", f"{{model: {MODELS['anthropic']}, base_url: '{server.url}'}}")
    with ProviderServer("anthropic", as_marked) as native:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", native.url)
        assert cli(*run, "--provider", "anthropic").status == 0
    assert (len(server.requests), len(native.requests)) == (0, 4)


def test_a_provider_needs_a_model(cli, run):
    refused = cli(*run[:-1], "--provider", "google")
    assert refused.status == 2 and "add --model" in refused.stderr


@pytest.mark.parametrize("provider", MODELS)
def test_a_provider_finds_asks_and_severities_for_a_diff(cli, run, provider):
    edited = POLITE_AND_DONE.replace("version: 1", "version: 2").replace("measures: success", "per: ask")
    edited = edited.replace("level: L3", "severity: true")
    with ProviderServer(provider, as_marked) as server:
        cli(*run, *server.flags)
        assert cli("diff", "latest", write("v2.yaml", edited), *server.flags).status == 0
    asks = [json.dumps(body["sent"]) for body in server.requests if wants_asks(body)]
    assert len(asks) == 2 and not any("cache" in sent for sent in asks)
    assert len(server.requests) == 10


@pytest.mark.parametrize("provider", MODELS)
def test_a_provider_grades_by_a_rubric(cli, provider):
    conversations = write_conversations("c.jsonl", [talk("a", "Hello", "This is worth 2")])
    with ProviderServer(provider, by_last_mark) as server:
        scored = cli("score", write("manners.yaml", MANNERS), conversations, *server.flags, "--json")
    assert scored.status == 0 and scored.data["usage"]["requests"] == len(server.requests) > 0


@pytest.mark.parametrize("provider", MODELS)
def test_a_provider_plays_the_simulated_user(cli, provider):
    def script(body):
        name = "Move" if "next_intent" in prompt_text(body) else "VerdictReply"
        return faithful(body | {"response_format": {"json_schema": {"name": name}}})

    words = ["simulate", scenarios(), "--agent", "tests.support.simulating:shop", "--out", "o.jsonl"]
    with ProviderServer(provider, script) as server:
        assert cli(*words, *server.flags, "--json").data["usable"] == 1
    assert "It is 48501" in Path("o.jsonl").read_text()
