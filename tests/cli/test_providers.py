import pytest

from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, write, write_conversations
from tests.support.providers import MODELS, ProviderServer
from tests.support.server import prompt_text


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
