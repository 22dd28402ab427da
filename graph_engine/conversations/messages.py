"""Chat messages as turns: OpenAI, Anthropic, Gemini, ShareGPT, LangChain and OpenTelemetry spellings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from graph_engine.conversations.account import MESSAGES, REASONING, Account, Entry
from graph_engine.conversations.content import (
    Part,
    attachment,
    call_with_result,
    is_item,
    is_item_part,
    read_parts,
    tool_call,
    tool_result,
)
from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.marks import is_note
from graph_engine.conversations.pydantic_ai import as_chat_messages, is_pydantic_message
from graph_engine.conversations.roles import ROLES, people_among, role_named
from graph_engine.conversations.transcript import Attachment, Role, ToolCall, Turn
from graph_engine.conversations.values import as_list, as_object, as_text, first, plain, quoted
from graph_engine.errors import InputError, refuse

ROLE_KEYS = ("role", "from", "speaker", "sender", "author", "type")
TEXT_KEYS = ("content", "parts", "text", "value", "message", "utterance", "body")

_REASONING = re.compile(r"(?:\s*<(think|thinking)>.*?(?:</\1>|\Z))+\s*", re.DOTALL)
_REASONING_TAG = re.compile(r"<(/?)think(?:ing)?>\s*")
_CLASS_NAME = re.compile(r"Message(?:Chunk)?$")
_CALL_KEYS = ("tool_calls", "toolCalls", "function_call", "functionCall")
_ANSWERED_CALL_KEYS = ("toolInvocations", "tools_called", "toolsCalled")
_OTHER_CONTENT = (*_CALL_KEYS, *_ANSWERED_CALL_KEYS, "attachments", "refusal", "audio", "reasoning_content")


def read_turns(messages: list[Any], account: Account | None = None) -> tuple[Turn, ...]:
    """What became of each message and part is added to `account`."""
    account = Account() if account is None else account
    messages = [_unwrapped(message) for message in as_chat_messages(messages)]
    objects = [message for message in messages if isinstance(message, dict)]
    people = people_among(plain(speaker(message)) for message in objects)
    has_roles = any(message.get("role") and message.get("type") in (None, "message") for message in objects)
    turns: list[Turn] = []
    names: dict[str, str] = {}
    for number, message in enumerate(messages, 1):
        try:
            found = list(_turns(message, people, names, has_roles))
        except InputError as error:
            problem = error.problems[0]
            raise refuse(f"message {number}: {problem.message}", problem.fix) from None
        before = len(turns)
        for turn in found:
            if isinstance(turn, Entry):
                account[turn] += 1
                continue
            names |= {call.id: call.name for call in turn.tool_calls}
            if turn.role is Role.TOOL and not turn.tool_name and message.get("name") != "":
                turn = replace(turn, tool_name=names.get(turn.tool_call_id, ""))
            turns.append(turn)
        account[MESSAGES] += len(turns) > before
    return tuple(turns)


def is_message(value: Any) -> bool:
    message = _unwrapped(value)
    if not isinstance(message, dict):
        return False
    has_content = any(key in message for key in TEXT_KEYS + _OTHER_CONTENT)
    typed = message.get("type") in ("human", "ai", "system", "tool")
    is_spoken = has_content and (typed or bool(first(message, *ROLE_KEYS[:-1])))
    return is_spoken or is_item(message) or is_pydantic_message(message)


def speaker(message: dict[str, Any]) -> Any:
    name = first(message, *ROLE_KEYS)
    return first(name, "role", "type") if isinstance(name, dict) else name


def _unwrapped(message: Any) -> Any:
    """LangChain has four more ways to write a message."""
    match message:
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict(fields)}:
            return {"role": _CLASS_NAME.sub("", name)} | fields
        case {"type": str(role), "data": {"content": _} as fields}:
            return {"role": role} | dict(fields)
        case {"type": str(name), "content": _} if (role := _CLASS_NAME.sub("", name)) != name and plain(
            role
        ) in ROLES:
            return {"role": role} | message
        case [str(role), str(text)]:
            return {"role": role, "content": text}
    return message


def _turns(message: Any, people: set[str], names: dict[str, str], has_roles: bool) -> Iterable[Turn | Entry]:
    """`names` has the tool of each call so far."""
    if not isinstance(message, dict):
        raise refuse(f"it is {quoted(message)}", "write an object with `role` and `content`")
    content = _content(message)
    if not message.get("role") and (is_item(message) or _is_unknown_item(message, content, has_roles)):
        return _gathered(Role.AGENT, read_parts(message))
    if (name := speaker(message)) in names.values() and plain(name) not in ROLES:  # Named after its tool.
        return _results(message | {"name": name}, content)
    if plain(speaker(message)) in ("functioncall", "toolcall"):
        return _gathered(Role.AGENT, map(tool_call, as_list(content)))
    role = role_named(speaker(message), people)
    if not any(key in message for key in TEXT_KEYS + _OTHER_CONTENT):
        raise refuse("it has no `content`", "if its text is under another key, use --map text=KEY")
    if role is Role.TOOL:
        return _results(message, content)
    return [REASONING] if message.get("channel") == "analysis" else _said(message, role, content)


def _content(message: dict[str, Any]) -> Any:
    """The Vercel AI SDK may repeat the text of `parts` in `content`, without the calls."""
    parts = message.get("parts")
    if isinstance(parts, list) and not message.get("toolInvocations"):
        has_calls = any(as_object(part).get("toolInvocation") for part in parts)
        if has_calls or not message.get("content"):
            return parts
    return next((message[key] for key in TEXT_KEYS if message.get(key) is not None), None)


def _is_unknown_item(message: dict[str, Any], content: Any, has_roles: bool) -> bool:
    """Some logs say who spoke by `type`, and there an unknown one is a fault."""
    if first(message, *ROLE_KEYS[:-1]) or plain(message.get("type")) in (*ROLES, "", "message"):
        return False
    return content is None or (has_roles and plain(message["type"]) not in ("functioncall", "toolcall"))


def _said(message: dict[str, Any], role: Role, content: Any) -> list[Turn | Entry]:
    if is_note(message):
        role = Role.NOTE
    parts = [*_work_before(message), *read_parts(content)]
    parts += _beside_content(message, has_calls=any(isinstance(part, ToolCall) for part in parts))
    if role is Role.AGENT and not message.get("verbatim"):
        said = [less_reasoning(part) if isinstance(part, str) else part for part in parts]
        parts = [*said, *[REASONING] * bool(said != parts or message.get("reasoning_content"))]
    found = list(_gathered(role, parts))
    only_reasoning = role is Role.AGENT and bool(content or message.get("reasoning_content"))
    return found if only_reasoning or any(isinstance(one, Turn) for one in found) else [*found, Turn(role)]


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


def _work_before(message: dict[str, Any]) -> Iterator[Part]:
    """Some formats keep what was retrieved, and each call with its result, on the reply that followed."""
    if len(message) <= 2 and "content" in message:
        return
    context = as_object(message.get("context"))
    if retrieved := first(message, "retrieval_context", "retrievalContext") or context.get("citations"):
        yield from call_with_result({"name": "retrieval", "arguments": {}, "result": retrieved})
    for call in as_list(first(message, *_ANSWERED_CALL_KEYS)):
        yield from call_with_result(as_object(call))


def less_reasoning(text: str) -> str:
    """Open models begin a reply with hidden reasoning, whose opening tag may have been in the prompt."""
    if reasoning := _REASONING.match(text):
        return text[reasoning.end() :]
    tag = _REASONING_TAG.search(text)
    return text[tag.end() :] if tag and tag[1] else text


def _results(message: dict[str, Any], content: Any) -> Iterable[Turn | Entry]:
    if isinstance(content, list) and content and all(map(is_item_part, content)):
        return _gathered(Role.TOOL, read_parts(content))
    name = as_text(first(message, "name", "tool_name", "toolName"))
    call_id = as_text(first(message, "tool_call_id", "call_id", "toolCallId"))
    labelled = message.get("status") == "error" or True in (message.get("error"), message.get("is_error"))
    content = as_object(message.get("error")).get("message", content) if content in (None, "") else content
    result = tool_result(content, name, call_id, failed=is_marked_failed(message), labelled=labelled)
    listed = tuple(map(attachment, as_list(message.get("attachments"))))
    calls = tuple(map(tool_call, as_list(message.get("tool_calls"))))
    return [replace(result, tool_calls=calls, attachments=result.attachments + listed)]


def _gathered(role: Role, parts: Iterable[Part]) -> Iterator[Turn | Entry]:
    """One turn for each stretch of parts between tool results."""
    stretch: list[Part] = []
    for part in [*parts, None]:
        if isinstance(part, Entry):
            yield part
            continue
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
