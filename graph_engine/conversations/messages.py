"""Chat messages as turns: OpenAI, Anthropic, Gemini, ShareGPT, LangChain and OpenTelemetry spellings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from graph_engine.conversations.content import Part, attachment, is_item, read_parts, tool_call, tool_result
from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.marks import is_note
from graph_engine.conversations.roles import people_among, role_named
from graph_engine.conversations.transcript import Attachment, Role, ToolCall, Turn
from graph_engine.conversations.values import as_list, as_object, as_text, first, plain, quoted
from graph_engine.errors import InputError, refuse

ROLE_KEYS = ("role", "from", "speaker", "sender", "author", "type")
TEXT_KEYS = ("content", "parts", "text", "value", "message", "body")

_REASONING = re.compile(r"(?:\s*<(think|thinking)>.*?(?:</\1>|\Z))+\s*", re.DOTALL)
_REASONING_TAG = re.compile(r"<(/?)think(?:ing)?>\s*")
_CALL_KEYS = ("tool_calls", "toolCalls", "function_call", "functionCall")
_OTHER_CONTENT = (*_CALL_KEYS, "toolInvocations", "attachments", "refusal", "audio", "reasoning_content")


def read_turns(messages: list[Any]) -> tuple[Turn, ...]:
    messages = [_unwrapped(message) for message in messages]
    people = people_among(plain(speaker(message)) for message in messages if isinstance(message, dict))
    turns: list[Turn] = []
    names: dict[str, str] = {}
    for number, message in enumerate(messages, 1):
        try:
            for turn in _turns(message, people):
                names |= {call.id: call.name for call in turn.tool_calls}
                if turn.role is Role.TOOL and not turn.tool_name and message.get("name") != "":
                    turn = replace(turn, tool_name=names.get(turn.tool_call_id, ""))
                turns.append(turn)
        except InputError as error:
            problem = error.problems[0]
            raise refuse(f"message {number}: {problem.message}", problem.fix) from None
    return tuple(turns)


def is_message(value: Any) -> bool:
    message = _unwrapped(value)
    if not isinstance(message, dict):
        return False
    has_content = any(key in message for key in TEXT_KEYS + _OTHER_CONTENT)
    typed = message.get("type") in ("human", "ai", "system", "tool")
    return is_item(message) or (has_content and (typed or bool(first(message, *ROLE_KEYS[:-1]))))


def speaker(message: dict[str, Any]) -> Any:
    name = first(message, *ROLE_KEYS)
    return first(name, "role", "type") if isinstance(name, dict) else name


def _unwrapped(message: Any) -> Any:
    """LangChain has three more ways to write a message."""
    match message:
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict(fields)}:
            return {"role": name.removesuffix("Chunk").removesuffix("Message")} | fields
        case {"type": str(role), "data": {"content": _} as fields}:
            return {"role": role} | dict(fields)
        case [str(role), str(text)]:
            return {"role": role, "content": text}
    return message


def _turns(message: Any, people: set[str]) -> Iterable[Turn]:
    if not isinstance(message, dict):
        raise refuse(f"it is {quoted(message)}", "write an object with `role` and `content`")
    if not message.get("role") and is_item(message):
        return _gathered(Role.AGENT, read_parts(message))
    content = next((message[key] for key in TEXT_KEYS if message.get(key) is not None), None)
    if plain(speaker(message)) in ("functioncall", "toolcall"):
        return _gathered(Role.AGENT, map(tool_call, as_list(content)))
    role = role_named(speaker(message), people)
    if not any(key in message for key in TEXT_KEYS + _OTHER_CONTENT):
        raise refuse("it has no `content`", "if its text is under another key, use --map text=KEY")
    if role is Role.TOOL:
        return _results(message, content)
    return [] if message.get("channel") == "analysis" else _said(message, role, content)


def _said(message: dict[str, Any], role: Role, content: Any) -> list[Turn]:
    if is_note(message):
        role = Role.NOTE
    parts = [*_invocations(message), *read_parts(content)]
    parts += _beside_content(message, has_calls=any(isinstance(part, ToolCall) for part in parts))
    if role is Role.AGENT and not message.get("verbatim"):
        parts = [less_reasoning(part) if isinstance(part, str) else part for part in parts]
    only_reasoning = bool(content or message.get("reasoning_content"))
    empty = [] if only_reasoning and role is Role.AGENT else [Turn(role)]
    return list(_gathered(role, parts)) or empty


def _beside_content(message: dict[str, Any], has_calls: bool) -> Iterator[Part]:
    extra = as_object(message.get("additional_kwargs"))
    if refusal := message.get("refusal"):
        yield as_text(refusal)
    if audio := as_object(message.get("audio")):
        yield from read_parts(audio | {"type": "audio"})
    yield from map(attachment, as_list(message.get("attachments")))
    if not has_calls:  # LangChain repeats the calls that are in the content.
        calls = [fields.get(key) for fields in (message, extra) for key in _CALL_KEYS]
        yield from map(tool_call, as_list(next(filter(None, calls), None)))


def _invocations(message: dict[str, Any]) -> Iterator[Part]:
    """The Vercel AI SDK keeps each call with its result, on the reply that followed them."""
    for invocation in map(as_object, as_list(message.get("toolInvocations"))):
        yield (call := tool_call(invocation))
        if "result" in invocation:
            yield tool_result(invocation["result"], call.name, call.id)


def less_reasoning(text: str) -> str:
    """Open models begin a reply with hidden reasoning, whose opening tag may have been in the prompt."""
    if reasoning := _REASONING.match(text):
        return text[reasoning.end() :]
    tag = _REASONING_TAG.search(text)
    return text[tag.end() :] if tag and tag[1] else text


def _results(message: dict[str, Any], content: Any) -> Iterable[Turn]:
    if isinstance(content, list) and content and all(isinstance(p, dict) and is_item(p) for p in content):
        return _gathered(Role.TOOL, read_parts(content))
    name = as_text(first(message, "name", "tool_name", "toolName"))
    call_id = as_text(first(message, "tool_call_id", "call_id", "toolCallId"))
    labelled = message.get("status") == "error" or True in (message.get("error"), message.get("is_error"))
    result = tool_result(content, name, call_id, failed=is_marked_failed(message), labelled=labelled)
    listed = tuple(map(attachment, as_list(message.get("attachments"))))
    calls = tuple(map(tool_call, as_list(message.get("tool_calls"))))
    return [replace(result, tool_calls=calls, attachments=result.attachments + listed)]


def _gathered(role: Role, parts: Iterable[Part]) -> Iterator[Turn]:
    """One turn for each stretch of parts between tool results."""
    stretch: list[Part] = []
    for part in [*parts, None]:
        if part is not None and not isinstance(part, Turn):
            stretch += [part] if part else []
            continue
        if stretch:
            yield _turn(role, stretch)
            stretch = []
        if part:
            yield part


def _turn(role: Role, parts: list[Part]) -> Turn:
    return Turn(
        role,
        "\n".join(part for part in parts if isinstance(part, str)),
        tuple(part for part in parts if isinstance(part, ToolCall)),
        tuple(part for part in parts if isinstance(part, Attachment)),
    )
