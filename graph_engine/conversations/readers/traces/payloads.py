"""The turns in a step's input and output, whose shape depends on the application."""

import re
from typing import Any

from graph_engine.conversations.account import OTHER_CHOICES, Account
from graph_engine.conversations.content import is_part, tool_result
from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.messages import is_message, read_turns
from graph_engine.conversations.native import read_tools
from graph_engine.conversations.readers.dialects import (
    instructions,
    other_choices,
    prompt_beside,
    replies,
    tools_beside,
)
from graph_engine.conversations.readers.traces.repairs import from_lines, repaired
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.transcript import Role, Turn
from graph_engine.conversations.values import (
    PRINTED,
    as_list,
    as_object,
    as_text,
    decoded,
    first,
    plain,
    unprinted,
)
from graph_engine.errors import refuse

_ASKED = (
    "messages",
    "contents",
    "input",
    "prompt",
    "question",
    "query",
    "message",
    "user_message",
    "new_message",
    "text",
    "args",
)
_ANSWERED = (
    "messages",
    "generations",
    "message",
    "output",
    "answer",
    "response",
    "reply",
    "result",
    "content",
    "text",
)
_ENDINGS = {
    "user": ("input", "question", "query", "message", "utterance"),
    "assistant": ("answer", "response", "reply", "output", "message"),
}
_BOOKKEEPING = re.compile(r"^(?:system|error|status|expected|reference)|(?:id|status|type)$")
_CUT_JSON = re.compile(r'\s*"?\[?\s*\{\s*\\?"')
_PRINTED_OBJECT = re.compile(
    r"\[?[A-Z]\w+\(\w+=|<[\w.]+ object |content=(['\"]).*\1 additional_kwargs=", re.DOTALL
)


def turns_sent(step: Step, account: Account) -> list[Turn]:
    """Nothing, if the input is not a chat."""
    request = as_object(step.input)
    system = first(request, "system", "instructions") or as_object(step.output).get("instructions")
    system = system or prompt_beside(request)
    sent = (step.kind == "model" and from_lines(step.input)) or _messages(step.input, "user", _ASKED)
    messages = [message for message in repaired(sent) if not _tool_definition(message)]
    return list(read_turns(instructions(system if messages else None) + messages, account))


def is_empty_chat(payload: Any) -> bool:
    """As opposed to one that was not captured."""
    return bool(decoded(as_object(payload).get("messages", payload)) == [])


def turns_received(step: Step, account: Account) -> list[Turn]:
    """What follows the customer's last turn, as some applications return the whole history."""
    output = decoded(step.output)
    if step.kind == "model" and (others := other_choices(as_object(output))):
        account[OTHER_CHOICES] += others
    turns = read_turns(repaired(_messages(output, "assistant", _ANSWERED)), account)
    start = max(
        (n for n, turn in enumerate(turns, 1) if turn.role in (Role.CUSTOMER, Role.SYSTEM)), default=0
    )
    return [turn for turn in turns[start:] if turn != Turn(Role.AGENT)]


def tools_offered(step: Step) -> tuple[dict[str, Any], ...]:
    request = as_object(step.input)
    listed = as_list(first(request, "tools", "functions") or as_object(step.output).get("tools"))
    listed = listed + tools_beside(request)
    among_messages = [_tool_definition(message) for message in _messages(step.input, "user", _ASKED)]
    return read_tools([*listed, *filter(None, among_messages)])


def tool_arguments(step: Step) -> Any:
    arguments = decoded(step.input)
    return (
        decoded(arguments["input"])
        if isinstance(arguments, dict) and [*arguments] == ["input"]
        else arguments
    )


def tool_outcome(step: Step, call_id: str) -> Turn:
    output = _returned(step)
    envelope = as_object(output)
    if envelope.get("type") == "tool" or envelope.keys() - {"isError", "is_error"} == {"content"}:
        output = envelope.get("content", output)
    labelled = bool(step.error or first(envelope, "isError", "is_error"))
    return tool_result(step.error or output, step.name, call_id, labelled=labelled)


def tool_failed(step: Step) -> bool:
    envelope = as_object(_returned(step))
    is_frame = envelope.get("type") == "tool" or envelope.keys() & {"isError", "is_error"}
    return bool(step.failed or step.error or (is_frame and is_marked_failed(envelope)))


def _returned(step: Step) -> Any:
    wrapper = as_object(step.output)
    match wrapper:
        case {"output": output} if len(wrapper) == 1:
            return output
        case {"type": "tool", "data": {"content": _} as message}:  # LangChain's.
            return {"type": "tool"} | dict(message)
    return step.output


def _messages(payload: Any, role: str, keys: tuple[str, ...]) -> list[Any]:
    value = decoded(payload)
    if isinstance(value, str) and PRINTED.match(value):
        printed = unprinted(value)
        found = [] if isinstance(printed, str) else _messages(printed, role, keys)
        if found or role == "assistant":  # A customer may well paste a dict.
            return found
    match value:
        case str() if role == "assistant" and _PRINTED_OBJECT.match(value):
            return []
        case str() if _CUT_JSON.match(value):
            raise refuse("a step's JSON was cut short", "raise the tracer's limit on the length of values")
        case str() if value.strip():
            return [{"role": role, "content": value}]
        case [head, *_] if is_message(head) or (not _is_content(head) and any(map(is_message, value))):
            return list(value)
        case [head, *_] if _is_content(head):
            return [{"role": role, "content": value}]
        case [head, *_]:  # A batch of one, or several choices.
            return _messages(head, role, keys)
        case dict():
            return _within(value, role, keys)
    return []


def _is_content(item: Any) -> bool:
    return is_part(item) or as_object(item).get("type") in ("text", "image", "image_url")


def _within(value: dict[str, Any], role: str, keys: tuple[str, ...]) -> list[Any]:
    if found := replies(value):
        return found
    if is_message(value) and not value.keys() & {"messages", "from", "sender", "author"}:
        return [value]
    if role == "assistant" and value.get("tool_calls"):
        return [{"role": role} | value]
    alike = [key for key in _texts(value) if plain(key).endswith(_ENDINGS[role])]  # Such as `final_answer`.
    named = [*keys, *alike] if len(alike) == 1 else keys
    return next((found for key in named if (found := _messages(value.get(key), role, keys))), [])


def lone_text(payload: Any) -> str:
    """The one text in a payload, whatever its key."""
    texts = list(_texts(as_object(payload)).values())
    return texts[0] if len(texts) == 1 else ""


def _texts(value: dict[str, Any]) -> dict[str, str]:
    return {
        key: text
        for key, text in value.items()
        if isinstance(text, str) and text.strip() and not _BOOKKEEPING.search(plain(key))
    }


def _tool_definition(message: Any) -> Any:
    """Langfuse lists the tools on offer among the messages."""
    match message:
        case {"role": "tool", "content": {"function": _} | {"input_schema": _} as tool}:
            return None if as_text(message.get("tool_call_id")) else tool
    return None
