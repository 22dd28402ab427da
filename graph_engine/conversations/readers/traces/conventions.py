"""What a span's attributes say that it did, in the words of each library that writes them."""

import re
from collections.abc import Iterator
from typing import Any

from graph_engine.conversations.readers.traces import openinference
from graph_engine.conversations.readers.traces.attributes import (
    Record,
    attributes_of,
    listed,
    objects,
    within,
)
from graph_engine.conversations.readers.traces.step import KINDS, Kind, Step, name_in, unquoted
from graph_engine.conversations.values import as_list, as_object, as_text, decoded, first

_ADK = "gcp.vertex.agent"
_LABELS = (
    "gen_ai.operation.name",
    "openinference.span.kind",
    "langfuse.observation.type",
    "traceloop.span.kind",
    "mlflow.spanType",
)
_TOOL_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
_CALL_IDS = ("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id")
_INPUTS = ("input.value", "langfuse.observation.input", "mlflow.spanInputs")
_OUTPUTS = ("output.value", "langfuse.observation.output", "mlflow.spanOutputs", "gen_ai.output")
_ARGUMENTS = (
    *("gen_ai.tool.call.arguments", f"{_ADK}.tool_call_args", "gen_ai.retrieval.query.text"),
    *("ai.toolCall.args", "tool_arguments", "gen_ai.tool.args", "traceloop.entity.input", *_INPUTS),
)
_RESULTS = (
    *("gen_ai.tool.call.result", f"{_ADK}.tool_response", "gen_ai.retrieval.documents"),
    *("ai.toolCall.result", "tool_response", "traceloop.entity.output", *_OUTPUTS),
)
PAYLOAD_KEYS = frozenset({*_ARGUMENTS, *_RESULTS, "ai.prompt.messages", "ai.response.text", "events"})
_AROUND_NAME = re.compile(r"^(?:execute_tool|ai\.toolCall|running tool:) +|\.tool$")
_SUMMARY = "(merged"
"""Google's ADK adds a span that sums up parallel calls, and names it as a tool."""


def described(attributes: Record, events: list[Record], name: str, label: str = "") -> Step:
    """A step with no ids. `label` is the kind that the span's platform gave it."""
    if not attributes and not events:
        return Step("", "", kind=KINDS.get(label, ""), label=label, name=_tool_name(name))
    events = events + objects(attributes.get("events"))
    sent, received = _sent(attributes, events), _received(attributes, events)
    labels = [label, *(as_text(unquoted(attributes.get(key))).lower() for key in _LABELS)]
    labels = [word for word in labels if word not in ("", "span", "unknown")]
    tool = name_in(attributes, *_TOOL_NAMES)
    kind = "" if _SUMMARY in (tool or name) else _kind(labels, bool(tool), bool(sent or received))
    if kind == "tool":
        sent = unquoted(first(attributes, *_ARGUMENTS))
        received = openinference.documents(attributes) or first(attributes, *_RESULTS)
    return Step(
        trace="",
        id="",
        kind=kind,
        label=next(iter(labels), "span"),
        name=tool or _tool_name(name),
        input=sent or unquoted(first(attributes, *_INPUTS)),
        output=received if received or kind == "tool" else unquoted(first(attributes, *_OUTPUTS)),
        call_id=name_in(attributes, *_CALL_IDS),
    )


def _tool_name(span_name: str) -> str:
    """OpenAI's Agents SDK records a handover under another name than that of the tool which made it."""
    if (agent := span_name.removeprefix("handoff to ")) != span_name:
        return "transfer_to_" + re.sub(r"[^a-z0-9]", "_", agent.lower())
    return _AROUND_NAME.sub("", span_name)


def _kind(labels: list[str], names_tool: bool, has_messages: bool) -> Kind:
    if labels:
        return next((KINDS[word] for word in labels if word in KINDS), "")
    return "tool" if names_tool else "model" if has_messages else ""


def _sent(attributes: Record, events: list[Record]) -> Any:
    messages = (
        attributes.get("gen_ai.input.messages")
        or _indexed(attributes, "gen_ai.prompt")
        or attributes.get("gen_ai.prompt")
        or list(_event_messages(events))
    )
    if not messages and (request := as_object(attributes.get(f"{_ADK}.llm_request"))):
        return request
    messages = (
        messages
        or openinference.messages(attributes, "llm.input_messages", "user")
        or attributes.get("ai.prompt.messages")
    )
    if not messages:
        return None
    tools = (
        attributes.get("gen_ai.tool.definitions")
        or _indexed(attributes, "llm.request.functions")
        or openinference.tools(attributes)
        or [decoded(tool) for tool in as_list(attributes.get("ai.prompt.tools"))]
    )
    system = decoded(attributes.get("gen_ai.system_instructions"))
    return {"messages": decoded(messages), "system": system, "tools": tools}


def _received(attributes: Record, events: list[Record]) -> Any:
    choices = [_body(event) for event in events if _event_name(event) == "gen_ai.choice"]
    text, calls = attributes.get("ai.response.text"), attributes.get("ai.response.toolCalls")
    return (
        attributes.get("gen_ai.output.messages")
        or _as_choices([{"content": None} | message for message in _indexed(attributes, "gen_ai.completion")])
        or attributes.get("gen_ai.completion")
        or _as_choices([_choice(choice) for choice in choices])
        or as_object(attributes.get(f"{_ADK}.llm_response")).get("content")
        or openinference.messages(attributes, "llm.output_messages", "assistant")
        or ([{"role": "assistant", "content": text, "tool_calls": calls}] if text or calls else None)
    )


def _as_choices(messages: list[Record]) -> Record | None:
    return {"choices": [{"message": {"role": "assistant"} | one} for one in messages]} if messages else None


def _choice(body: Record) -> Record:
    message = decoded(body.get("message", body))
    return message if isinstance(message, dict) else {"content": message}


def _event_name(event: Record) -> str:
    return as_text(event.get("event.name") or event.get("name"))


def _event_messages(events: list[Record]) -> Iterator[Record]:
    for event in events:
        match _event_name(event).split("."):
            case ["gen_ai", role, "message"]:
                body = _body(event)
                message = {"role": role, "tool_call_id": body.get("id")} | body
                yield message | {"role": role} if role == "tool" else message


def _body(event: Record) -> Record:
    attributes = event if "event.name" in event else attributes_of(event)
    body = as_object(attributes.get("gen_ai.event.content")) or attributes
    content = body.get("content")  # Google's libraries put a whole message there, and call all the user's.
    return body | content | {"content": None} if isinstance(content, dict) and "parts" in content else body


def _indexed(attributes: Record, name: str) -> list[Record]:
    """Older emitters flatten a list into keys such as `gen_ai.prompt.2.tool_calls.0.name`."""
    if name in attributes:
        return []
    items = [item | within(item, "function") for item in listed(attributes, name)]
    for item in items:
        if calls := listed(item, "tool_calls"):
            item["tool_calls"] = [call | within(call, "function") for call in calls]
    return items
