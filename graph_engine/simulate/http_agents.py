"""Agents behind HTTP. They go through the same retries, rate limit and budget as every model."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graph_engine.conversations.native import to_message
from graph_engine.conversations.transcript import Role, ToolCall, Turn
from graph_engine.conversations.values import clean
from graph_engine.errors import RunStopped
from graph_engine.fingerprint import fingerprint
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.sender import Completion
from graph_engine.models.usage import CallFailed
from graph_engine.simulate.agents import Reply, Request, read_reply
from graph_engine.simulate.python_agent import Code, call

MOST_TOOL_ROUNDS = 10

_OWN_FLAGS = {
    "JSON object; check --base-url": 'JSON object; check --agent, and send text as {"reply": "..."}',
    "--base-url (it usually ends in /v1) and the model's name, `agent`": "--agent",
    ", and that it may use `agent`": "",
    "--base-url": "--agent",
    "--model": "--agent-model",
    "--param": "--agent-param",
    "--timeout": "--agent-timeout",
    "--rpm or --tpm": "--agent-rpm",
}


class HttpAgent:
    """Is posted the conversation so far, runs its own tools, and returns what it did."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    def describe(self) -> dict[str, Any]:
        return {"name": self.endpoint.settings.address.public}

    async def reply(self, request: Request) -> Reply:
        return await self._exchange(
            request.body(), lambda answer: read_reply(json.loads(answer.raw), request.turns)
        )

    async def close(self) -> None:
        await self.endpoint.__aexit__()

    async def _exchange(self, body: dict[str, Any], read: Callable[[Completion], Reply]) -> Reply:
        try:
            return await self.endpoint.exchange(body, read)
        except RunStopped as stop:
            raise RunStopped(_about_the_agent(str(stop))) from None
        except CallFailed as failure:
            raise CallFailed(failure.cause, _about_the_agent(failure.detail)) from None


class ChatAgent(HttpAgent):
    """A model behind an OpenAI-compatible API. A Python function gives its tool calls their results."""

    def __init__(
        self, endpoint: Endpoint, prompt: str, tools: Sequence[Mapping[str, Any]], runner: Code | None
    ) -> None:
        super().__init__(endpoint)
        self._instructions = (Turn(Role.SYSTEM, prompt),) if prompt else ()
        self._tools = tuple(tools)
        self._runner = runner

    def describe(self) -> dict[str, Any]:
        settings = self.endpoint.settings
        setup = [[turn.text for turn in self._instructions], self._tools]
        return settings.describe() | {
            "name": f"{settings.model} at {settings.address.public}",
            "setup": fingerprint("agent", setup),
            "runner": self._runner and self._runner.description,
        }

    async def reply(self, request: Request) -> Reply:
        instructions = self._instructions if len(request.turns) == 1 else ()
        new: list[Turn] = []
        for _ in range(MOST_TOOL_ROUNDS):
            said = await self._exchange(self._body([*instructions, *request.turns, *new]), _read_message)
            new += said.turns
            if not (calls := [one for turn in said.turns for one in turn.tool_calls]):
                break
            new += [await self._result(one, request) for one in calls]
        # An endpoint that is given no tools may still run its own, unseen.
        return Reply(tuple(new), self._tools, bool(self._tools or self._runner), instructions)

    def _body(self, turns: Sequence[Turn]) -> dict[str, Any]:
        settings = self.endpoint.settings
        messages = [{key: part for key, part in to_message(turn).items() if key in _SENT} for turn in turns]
        tools = {"tools": [{"type": "function", "function": tool} for tool in self._tools]}
        body = {"model": settings.model, "messages": messages, **settings.provider_parameters}
        return body | tools if self._tools else body

    async def _result(self, tool: ToolCall, request: Request) -> Turn:
        if not self._runner:
            raise RunStopped(
                f"the agent called `{tool.name}`, and nothing runs its tools\n  add --agent-runner"
            )
        turn = Turn(Role.TOOL, tool_name=tool.name, tool_call_id=tool.id)
        try:
            arguments = json.loads(tool.arguments or "{}")
        except ValueError:
            return replace(turn, text='{"error": "the arguments are not JSON"}')
        timeout = self.endpoint.settings.timeout
        result = clean(await call(self._runner.function, timeout, tool.name, arguments, request.body()))
        return replace(
            turn, text=result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        )


_SENT = ("role", "content", "tool_calls", "tool_call_id")


def _read_message(completion: Completion) -> Reply:
    match completion.body.get("choices"):
        case [{"message": dict(message)}]:
            return read_reply([{"content": None} | message | {"role": "assistant"}])
    raise CallFailed("no_choices", "the reply does not hold one message from the model")


def _about_the_agent(message: str) -> str:
    """The model layer's advice names the flags of a judge's model."""
    for theirs, ours in _OWN_FLAGS.items():
        message = message.replace(theirs, ours)
    return message
