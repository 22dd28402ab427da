"""What needs no cluster: shares, chunks, and the setups that are refused before Ray starts."""

from itertools import count
from types import SimpleNamespace

import pytest

from graph_engine.models.usage import Usage
from graph_engine.options.settings import Settings
from graph_engine.running.ray.chunks import Chunks
from graph_engine.running.ray.shares import left_of, share_of
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.server import ScriptedServer

LIMITS = {"concurrency": 16, "rpm": 600, "tpm": 90_000}


def items(digests):
    return (SimpleNamespace(conversation=SimpleNamespace(digest=digest)) for digest in digests)


def digests(chunk):
    return "".join(item.conversation.digest for item in chunk)


def test_the_shares_of_every_model_add_up_to_its_limits():
    whole = Settings(
        model="m", models={"big": {"model": "b", **LIMITS}}, max_calls=10, max_tokens=2, **LIMITS
    )
    shares = [share_of(whole, index, 3) for index in range(3)]
    for models in (shares, [share.models["big"] for share in shares]):
        assert {name: sum(getattr(model, name) for model in models) for name in LIMITS} == LIMITS
    assert [(share.max_calls, share.max_tokens) for share in shares] == [(4, 1), (3, 1), (3, 0)]


def test_a_lost_worker_leaves_only_what_it_had_not_spent():
    share = Settings(max_calls=10, max_tokens=100, max_cost=2)
    left = left_of(share, Usage(requests=4, input_tokens=130), 0.5)
    assert (left.max_calls, left.max_tokens, left.max_cost) == (6, 0, 1.5)


def test_a_transcript_waits_while_its_twin_is_out():
    chunks = Chunks(items("abacd"), 2)
    first, second = chunks.take(), chunks.take()
    assert (digests(first), digests(second), chunks.take()) == ("ab", "cd", [])
    chunks.put_back(first)
    assert digests(chunks.take()) == "ab"
    chunks.finish(first)
    assert digests(chunks.take()) == "a"


def test_an_endless_stream_of_twins_is_read_only_so_far():
    read = count()
    chunks = Chunks(items("a" for _ in read), 2)
    assert (digests(chunks.take()), chunks.take(), chunks.take()) == ("aa", [], [])
    assert next(read) < 50


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--executor", "ray", "--ray-address", "auto"], "cannot share the SQLite file"),
        (["--workers", 2], "add --executor ray"),
        (["--executor", "ray", "--workers", 3, "--concurrency", 2], "lower --workers"),
        (["--executor", "spark"], "an executor"),
    ],
)
def test_a_setup_that_cannot_work_is_refused_before_any_call(cli, flags, said):
    with ScriptedServer(as_marked) as server:
        files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat("a")])
        refused = cli("run", *files, *on(server), *flags)
    assert (refused.status, said in refused.stderr, server.requests) == (2, True, [])
