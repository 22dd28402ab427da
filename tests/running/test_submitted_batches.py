import asyncio
import json
import warnings
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import httpx2
import pytest

import graph_engine
from graph_engine.batches import submitter
from graph_engine.batches.chat import BatchChat
from graph_engine.batches.submitted_folder import SubmittedFolder
from graph_engine.errors import BatchPending, GraphEngineWarning, InputError, RunStopped
from graph_engine.models.budget import Budget
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import CallFailed
from tests.support.batch_server import EXPIRED, PROVIDERS, BatchServer
from tests.support.endpoint import YES, Answer, number_in, numbered, settings_for
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, write, write_conversations
from tests.support.providers import MODELS
from tests.support.server import Reply, error_reply

each_provider = pytest.mark.parametrize("provider", PROVIDERS)
ANSWERS = ["0", "1", "2"]


class Killed(BaseException):
    pass


def numbering(body):
    return YES | {"reason": str(number_in(body))}


def one_round(server, folder, budget=None):
    """The three answers, or `BatchPending`. It keeps none, so the folder must give them in the last round."""

    async def answers(chat):
        found = []
        for asked in numbered(3):
            with suppress(CallFailed):
                found.append((await chat.complete(asked, Answer)).reason)
        return found

    with closing(SubmittedFolder(folder, budget or Budget())) as batch:
        model = BatchChat(settings_for(server.url), Budget(), batch)
        model.check()
        found = asyncio.run(answers(model))
        try:
            batch.finish(model.usage)
        except BatchPending as waiting:
            return waiting
        return found


def until_answered(server, folder):
    for _ in range(4):
        if isinstance(found := one_round(server, folder), list):
            return found
        server.finish()
    return found


def holds_transcripts(server):
    return bool(server.files or (server.provider != "openai" and server.batches))


@each_provider
def test_one_command_submits_waits_collects_and_leaves_nothing_behind(cli, provider):
    conversations = write_conversations("c.jsonl", [chat("a"), chat("b", "not-done")])
    with BatchServer(provider, as_marked) as server:
        words = ["run", write("g.yaml", POLITE_AND_DONE), conversations, *server.flags]
        submitted, waiting = cli(*words, "--batch", "--json"), cli(*words, "--batch")
        server.finish()
        collected, live = cli(*words, "--batch", "--json"), cli(*words, "--json")
    assert (submitted.status, submitted.data["pending"], len(submitted.data["batches"])) == (4, 4, 1)
    assert waiting.status == 4 and submitted.data["batches"][0] in waiting.stdout
    assert collected.status == 0 and collected.data["rates"]["resolution"]["value"] == 0.5
    assert live.data["rates"] == collected.data["rates"] and server.requests == []
    assert len(server.billed) == 4 and not holds_transcripts(server)
    assert [path.name for path in Path(".graph-engine/batch").iterdir()] == [".ledger.db"]


@each_provider
def test_a_kill_before_or_after_any_request_or_write_never_pays_twice(tmp_path, monkeypatch, provider):
    monkeypatch.setattr(submitter, "SETTLING_SECONDS", 0)
    left = [0]

    def step():
        left[0] -= 1
        if left[0] == 0:
            raise Killed

    def killable(act):
        def killed_before_or_after(*args, **kwargs):
            step()
            result = act(*args, **kwargs)
            step()
            return result

        return killed_before_or_after

    monkeypatch.setattr(httpx2.Client, "send", killable(httpx2.Client.send))
    monkeypatch.setattr(Path, "replace", killable(Path.replace))
    with BatchServer(provider, numbering) as server:
        for point in count(1):
            folder, left[0] = tmp_path / str(point), point
            server.billed.clear()
            try:
                until_answered(server, folder)
                break
            except Killed:
                assert until_answered(server, folder) == ANSWERS, point
            assert len(server.billed) == 3, point
            assert not holds_transcripts(server) and not list(folder.glob("submitted*")), point
    assert point > 20


@each_provider
def test_a_batch_whose_id_never_arrived_is_found_among_other_peoples(tmp_path, monkeypatch, provider):
    monkeypatch.setattr(submitter, "SETTLING_SECONDS", 0)
    with BatchServer(provider, numbering) as server:
        server.lose_reply_of = "create"
        assert "not known yet" in one_round(server, tmp_path).warnings[0]
        server.lose_reply_of = None
        (ours,) = server.batches.values()
        theirs = server.add_batch("other", {id[:32]: body for id, body in ours.requests.items()})
        assert one_round(server, tmp_path).pending == 3
        assert until_answered(server, tmp_path) == ANSWERS
    assert len(server.billed) == 6 and theirs.id in server.batches


@each_provider
def test_a_create_that_failed_is_repeated_only_when_it_surely_made_nothing(tmp_path, monkeypatch, provider):
    with BatchServer(provider, numbering) as server:
        server.fault = lambda route: route == "create" and error_reply(500)
        one_round(server, tmp_path)
        server.fault = lambda route: None
        assert "not known yet" in one_round(server, tmp_path).warnings[0]
        monkeypatch.setattr(submitter, "SETTLING_SECONDS", 0)
        with monkeypatch.context() as changed, pytest.raises(RunStopped, match="use that key"):
            changed.setenv(settings_for(server.url).address.key_variable, "another-key")
            one_round(server, tmp_path)
        assert server.billed == []
        assert until_answered(server, tmp_path) == ANSWERS
    assert len(server.billed) == 3 and not holds_transcripts(server)


@each_provider
def test_a_refused_batch_stops_the_run_and_its_upload_is_deleted(tmp_path, provider):
    with BatchServer(provider, numbering) as server:
        server.fault = lambda route: route == "create" and error_reply(400, "No such model")
        with pytest.raises(RunStopped, match="No such model"):
            one_round(server, tmp_path)
    assert not server.files and not list(tmp_path.glob("submitted*"))


@each_provider
def test_only_what_expired_failed_or_was_garbled_is_submitted_again(tmp_path, provider):
    for name, fault in enumerate([EXPIRED, error_reply(500), Reply(content="maybe")]):
        faults = {1: fault}
        with BatchServer(
            provider, lambda body, left=faults: left.pop(number_in(body), numbering(body))
        ) as server:
            assert until_answered(server, tmp_path / str(name)) == ANSWERS
        assert len(server.billed) == 4


@pytest.mark.parametrize("provider", ["openai", "google"])
def test_a_batch_that_fails_as_a_whole_stops_once_and_can_be_submitted_again(tmp_path, provider):
    with BatchServer(provider, numbering) as server:
        one_round(server, tmp_path)
        server.finish("failed")
        with pytest.raises(RunStopped, match="no results"):
            one_round(server, tmp_path)
        assert not holds_transcripts(server)
        assert until_answered(server, tmp_path) == ANSWERS


@each_provider
def test_a_batch_that_the_provider_has_lost_is_not_submitted_again_unasked(tmp_path, provider):
    with BatchServer(provider, numbering) as server:
        one_round(server, tmp_path)
        server.batches.clear()
        with pytest.raises(RunStopped, match=r"delete .*submitted-"):
            one_round(server, tmp_path)
    assert len(server.billed) == 3


def test_transcripts_that_could_not_be_deleted_are_deleted_by_the_next_command(cli):
    conversations = write_conversations("c.jsonl", [chat("a")])
    with BatchServer("anthropic", as_marked) as server:
        words = ["run", write("g.yaml", POLITE_AND_DONE), conversations, *server.flags, "--batch"]
        cli(*words)
        server.finish()
        server.fault = lambda route: route == "delete" and error_reply(500)
        collected = cli(*words)
        assert collected.status == 0 and "may still hold" in collected.stdout + collected.stderr
        server.fault = lambda route: None
        assert cli(*words).status == 0 and not holds_transcripts(server)


def test_a_live_run_warns_before_it_pays_for_what_is_out_in_a_batch(cli):
    conversations = write_conversations("c.jsonl", [chat("a")])
    with BatchServer("anthropic", as_marked) as server:
        words = ["run", write("g.yaml", POLITE_AND_DONE), conversations, *server.flags]
        cli(*words, "--batch")
        with warnings.catch_warnings(action="error"), pytest.raises(GraphEngineWarning, match="pays for"):
            graph_engine.run(
                *words[1:3], provider="anthropic", model=MODELS["anthropic"], base_url=server.url
            )
        assert server.requests == []
        assert "out in a batch" not in cli(*words, "--param", "max_tokens=999").stderr
        assert "out in a batch" in cli(*words).stderr


def test_a_batch_warns_of_a_parameter_that_is_not_sent(cli):
    conversations = write_conversations("c.jsonl", [chat("a")])
    with BatchServer("google", as_marked) as server:
        words = ["run", write("g.yaml", POLITE_AND_DONE), conversations, *server.flags]
        submitted = cli(*words, "--batch", "--param", "temperature=0")
    assert submitted.status == 4 and submitted.stderr.count("`temperature` is not sent") == 1


def test_looking_in_on_a_round_does_not_spend_its_budget_again(tmp_path):
    with BatchServer("openai", numbering) as server:
        for _ in range(2):
            one_round(server, tmp_path, Budget(max_calls=2))
    assert len(server.billed) == 2
    assert "Refund" not in next(tmp_path.glob("submitted*")).read_text()
    assert len(json.loads(next(tmp_path.glob("submitted*")).read_text())["requests"]) == 2


@pytest.mark.parametrize("provider", ["anthropic", "google"])
def test_a_batch_costs_half(tmp_path, provider):
    settings = EndpointSettings(MODELS[provider], provider=provider)
    batched = BatchChat(settings, Budget(), SubmittedFolder(tmp_path, Budget()))
    assert batched.cost(1000, 100) == pytest.approx(Endpoint(settings).cost(1000, 100) / 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "any", "provider": "bedrock"}, "leave it out for Bedrock"),
        ({"model": "any"}, "OPENAI_API_KEY is not set"),
        ({"model": "any", "executor": "ray"}, "--executor local"),
    ],
)
def test_a_batch_that_cannot_be_submitted_is_refused(project, options, words):
    graph, conversations = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat("a")])
    with pytest.raises(InputError, match=words):
        graph_engine.run(graph, conversations, batch=True, **options)


def test_plan_quotes_the_batch_price_with_no_key_and_no_folder(cli):
    words = ["plan", write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat("a")])]
    words += ["--provider", "anthropic", "--model", MODELS["anthropic"], "--json"]
    assert cli(*words, "--batch").data["cost"] == pytest.approx(cli(*words).data["cost"] / 2, rel=0.02)
    assert not Path(".graph-engine/batch").exists()
