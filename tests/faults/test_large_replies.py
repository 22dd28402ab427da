import gzip
import json
import tracemalloc

import pytest

from graph_engine.api.simulating import simulate_agent
from graph_engine.models.usage import MAX_REPLY_BYTES
from tests.support.endpoint import YES, ask, ask_all, number_in, numbered
from tests.support.server import Reply, ScriptedServer
from tests.support.simulating import CANCEL, scenarios

GZIP = {"Content-Encoding": "gzip"}


def padded(size):
    return json.dumps({"choices": [{"message": {"content": json.dumps(YES)}}]}).ljust(size).encode()


@pytest.mark.parametrize("status", [200, 400, 429, 500])
@pytest.mark.parametrize("compressed", [False, True])
def test_a_reply_over_the_limit_fails_that_call_alone(status, compressed):
    body = padded(MAX_REPLY_BYTES + 1)
    large = Reply(status, GZIP, gzip.compress(body, 1)) if compressed else Reply(status, body=body)
    with ScriptedServer(lambda body: YES if number_in(body) else large) as server:
        (failure, *others), usage = ask_all(server.url, numbered(3), concurrency=1)
    assert str(failure) == "reply_too_large: the reply is larger than the limit of 8 MB"
    assert [answer.verdict for answer in others] == ["yes", "yes"]
    assert (usage.requests, usage.unmetered) == (3, 1)


def test_a_reply_at_the_limit_is_read():
    with ScriptedServer(lambda _: Reply(200, GZIP, gzip.compress(padded(MAX_REPLY_BYTES), 1))) as server:
        assert ask(server.url).verdict == "yes"


def test_a_reply_that_unpacks_to_gigabytes_is_never_held():
    reply = Reply(200, GZIP, gzip.compress(b" " * 2**22) * 768)
    with ScriptedServer(lambda _: reply) as server:
        ask(server.url)  # Imports are not counted.
        tracemalloc.start()
        failure = ask(server.url)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert failure.cause == "reply_too_large"
    assert peak < 4 * MAX_REPLY_BYTES


def with_one_large_reply(agent):
    simulation = simulate_agent(scenarios(CANCEL, CANCEL | {"id": "b", "business": "large"}), agent)
    assert simulation.counts == {"usable": 1, "spoiled": 0, "outage": 1, "unchecked": 0}
    return json.dumps(simulation.to_dict())


def test_an_http_agents_reply_over_the_limit_is_an_outage_and_is_not_asked_for_again(project):
    def script(body):
        return Reply(body={"reply": "a" * MAX_REPLY_BYTES if body["business"] == "large" else "Done."})

    with ScriptedServer(script) as server:
        assert "reply_too_large" in with_one_large_reply(f"{server.url}/bot/chat/completions")
    assert [body["business"] for body in server.requests].count("large") == 1


@pytest.mark.parametrize(
    "large",
    [
        lambda: "é" * (MAX_REPLY_BYTES // 2 + 1),
        lambda: {"messages": [{"role": "assistant", "content": "a" * 2**20}] * 9},
    ],
)
def test_a_python_agents_reply_over_the_limit_is_an_outage(project, large):
    shown = with_one_large_reply(lambda request: large() if request["business"] == "large" else "Done.")
    assert "reply_too_large" in shown


def test_a_python_agents_long_exception_is_not_kept_whole(project):
    def agent(request):
        if request["business"] == "large":
            raise ValueError("a" * 2**20)
        return "Done."

    assert len(with_one_large_reply(agent)) < 20_000
