import asyncio
import time
from pathlib import Path

import pytest

from graph_engine.api.simulating import simulate_agent
from graph_engine.errors import InputError, RunStopped
from tests.support.measuring import write
from tests.support.server import Reply, ScriptedServer, error_reply
from tests.support.simulating import CANCEL, completion, said, scenarios, shop, tool_use

pytestmark = pytest.mark.usefixtures("project")


def served(body):
    reply = shop(body)
    return Reply(body={"reply": reply} if isinstance(reply, str) else reply)


def route(server):
    return f"{server.url}/bot/chat/completions"


def test_a_plain_http_agent_is_retried_and_its_tool_calls_are_recorded(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-judges-own-key")
    failures = [error_reply(503)]
    with ScriptedServer(lambda body: failures.pop() if failures else served(body)) as server:
        [conversation] = simulate_agent(scenarios(), route(server)).conversations
    assert said(conversation, "tool") == ["SECRET-RESULT"] * 2
    assert conversation.tools_recorded
    assert set(server.paths) == {"/v1/bot/chat/completions"}
    assert len({body["session"] for body in server.requests}) == 1
    assert "the-judges-own-key" not in str(server.headers)


def test_an_agent_that_answers_in_another_form_is_not_made_to_act_again():
    with ScriptedServer(lambda body: Reply(body="Refunded.")) as server:
        simulate_agent(scenarios(), route(server))
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [error_reply(500), Reply(body="<html>"), Reply(body={"other": 1})])
def test_an_outage_is_counted_apart(reply):
    with ScriptedServer(lambda body: reply if body["business"] == "down" else served(body)) as server:
        simulation = simulate_agent(
            scenarios(CANCEL, CANCEL | {"id": "b", "business": "down"}), route(server)
        )
    assert simulation.counts == {"usable": 1, "spoiled": 0, "outage": 1, "unchecked": 0}


def test_a_refused_key_stops_the_simulation_and_names_the_agents_variable():
    with ScriptedServer(lambda body: error_reply(401)) as server, pytest.raises(RunStopped) as stop:
        simulate_agent(scenarios(), route(server))
    assert "AGENT_API_KEY" in str(stop.value)
    assert "--resume" in str(stop.value)


def test_the_agents_requests_count_against_the_budget():
    with ScriptedServer(served) as server, pytest.raises(RunStopped, match="budget of 2 calls"):
        simulate_agent(scenarios(), route(server), max_calls=2)
    assert len(server.requests) == 2


def test_a_budget_in_dollars_says_that_it_leaves_out_an_agent_with_no_price():
    with ScriptedServer(served) as server:
        simulation = simulate_agent(scenarios(), route(server), max_cost=1)
    assert any("leaves out what the agent spends" in warning for warning in simulation.warnings)


def test_a_chat_agent_that_only_calls_tools_has_failed_and_is_not_an_outage():
    with ScriptedServer(lambda body: completion(tool_use("find", "")[0])) as server:
        simulation = simulate_agent(
            scenarios(), server.url, agent_model="bot", agent_runner=lambda *_: "nothing"
        )
        with pytest.raises(RunStopped, match="--agent-runner"):
            simulate_agent(scenarios(), server.url, agent_model="bot")
    assert simulation.conversations[0].metadata["simulation.ended"] == "no_reply"


def test_bare_text_does_not_claim_that_no_tool_was_called():
    assert not simulate_agent(scenarios(), lambda request: "Done.").conversations[0].tools_recorded


def test_an_agent_may_return_the_whole_history():
    def agent(request):
        return [*request["messages"], {"role": "assistant", "content": "Done."}]

    assert [turn.role for turn in simulate_agent(scenarios(), agent).conversations[0].turns] == [
        "customer",
        "agent",
    ]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: time.sleep(1), "timeout"),
        (lambda _: None, "unreadable"),
    ],
)
def test_a_python_agent_that_crashes_or_hangs_is_an_outage(agent, cause):
    [one] = simulate_agent(scenarios(), agent, agent_timeout=0.2 if cause == "timeout" else 60).apart
    assert one.standing == "outage"
    assert cause in one.reason


def test_conversations_run_at_once_up_to_the_limit():
    active, peaks = set(), []

    async def agent(request):
        active.add(request["session"])
        peaks.append(len(active))
        await asyncio.sleep(0.2)
        active.remove(request["session"])
        return "Done."

    simulate_agent(scenarios(), agent, repeats=6, concurrency=3)
    assert max(peaks) == 3


def test_what_an_agent_prints_stays_out_of_the_json(cli):
    write("bot.py", "def reply(request):\n    print('thinking')\n    return 'Done.'\n")
    finished = cli("simulate", scenarios(), "--agent", "bot.py:reply", "--out", "o.jsonl", "--json")
    assert (finished.status, finished.data["usable"]) == (0, 1)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("bot.py", "names no function"),
        ("bot.py:repl", "did you mean `reply`"),
        ("gone.py:f", "cannot be loaded"),
    ],
)
def test_an_agent_that_cannot_be_found_is_named(agent, message):
    write("bot.py", "def reply(request): ...\n")
    with pytest.raises(InputError, match=message):
        simulate_agent(scenarios(), agent)


def test_no_yaml_file_can_name_code_to_import():
    write("graph-engine.yaml", "agent_runner: bot.py:reply\n")
    with pytest.raises(InputError, match="unknown key `agent_runner`"):
        simulate_agent(scenarios(), shop)


DONE = {"role": "assistant", "content": "Done."}
USE = tool_use("cancel", "ok")
NUDGE = {"role": "user", "content": "Now sum up."}


@pytest.mark.parametrize(
    "agent",
    [
        lambda _: {"reply": "Done.", "messages": USE},
        lambda _: {"reply": "Done.", "messages": [*USE, DONE]},
        lambda _: [*USE, NUDGE, DONE],
        lambda request: [*request["messages"], *USE, NUDGE, DONE],
        lambda request: [request["messages"][-1], *USE, DONE],
        lambda request: [
            *(one | {"content": f"> {one['content']}"} for one in request["messages"]),
            *USE,
            DONE,
        ],
    ],
)
def test_only_the_history_that_was_sent_is_taken_off_a_reply(agent):
    file = scenarios(CANCEL | {"messages": ["Yes"] * 3})
    [conversation] = simulate_agent(file, agent, user="replay").conversations
    assert [said(conversation, role) for role in ("customer", "tool", "agent")] == [
        ["Yes"] * 3,
        ["ok"] * 3,
        ["Done."] * 3,
    ]


def test_an_http_agent_that_sends_bare_text_is_told_what_to_send():
    with ScriptedServer(lambda body: Reply(body="We open at nine.")) as server:
        assert '{"reply": "..."}' in simulate_agent(scenarios(), route(server)).apart[0].reason


@pytest.mark.parametrize("out", ["bot.py/o.jsonl", "folder.jsonl", "a.jsonl"])
def test_a_file_that_cannot_be_written_is_refused_before_the_agent_acts(cli, out):
    agent = write("bot.py", "def reply(request):\n    open('acted', 'w').close()\n") + ":reply"
    Path("folder.jsonl").mkdir()
    finished = cli("simulate", scenarios(), "--agent", agent, "--out", out, "--apart", "a.jsonl")
    assert (finished.status, Path("acted").exists()) == (2, False)
