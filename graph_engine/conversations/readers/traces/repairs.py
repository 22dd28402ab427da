"""Messages as tracing libraries flatten them, put back into the shape that the model was given."""

import ast
import re
from typing import Any

from graph_engine.conversations.content import is_item_part, is_part
from graph_engine.conversations.values import as_list, as_object, as_text, clean, decoded, plain, unprinted

INDEX = "gen_ai.message.index"
_SPEAKER = re.compile(r"^(system|developer|user|assistant|tool|System|Human|AI|Tool): ", re.MULTILINE)
_PRINTED_CALL = re.compile(r"\w+ToolCall\(arguments=")


def from_lines(prompt: Any) -> list[Any]:
    """A chat that was written as one text, with each speaker's name at the start of a line."""
    if not isinstance(prompt, str) or not _SPEAKER.match(prompt):
        return []
    _, *pieces = _SPEAKER.split(prompt)
    return [
        {"role": role, "content": text.strip()} for role, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def repaired(messages: list[Any]) -> list[Any]:
    if all(isinstance(message, dict) and as_text(message.get(INDEX)).isdecimal() for message in messages):
        messages = sorted(messages, key=lambda message: float(message[INDEX]))
    waiting: list[Any] = []
    return [_repaired(message, waiting) if isinstance(message, dict) else message for message in messages]


def _repaired(message: dict[str, Any], waiting: list[Any]) -> dict[str, Any]:
    """`waiting` has the ids of calls that were written as content, whose results then name no call."""
    items, role = as_list(message.get("content") or message.get("parts")), message.get("role")
    if plain(role) == "toolresponse":
        message, role = message | {"role": "tool"}, "tool"
    if calls := _printed_calls(role, items):
        message, items, role = {}, calls, "assistant"
    elif not message.get("content"):
        items = []
    is_result = role == "tool" and message.get("tool_call_id")
    if items and role in ("assistant", "tool") and not is_result and all(map(_is_call, items)):
        waiting += [item.get("id") for item in items]
        return {"role": "assistant", "tool_calls": message.get("tool_calls") or items}
    if role == "tool" and waiting and not is_result:
        return message | {"tool_call_id": waiting.pop(0)}
    is_encoded = isinstance(message.get("content"), str) and isinstance(decoded(message["content"]), list)
    if is_encoded and items and all(map(is_item_part if role == "tool" else is_part, items)):
        return message | {"content": items}
    return message


def _printed_calls(role: Any, parts: list[Any]) -> list[Any]:
    """Some libraries record calls as text, the way Python prints them."""
    if role not in ("tool-call", "assistant"):
        return []
    texts = [as_text(p.get("text") or p.get("content") if isinstance(p, dict) else p) for p in parts]
    if role == "tool-call":
        return [
            call for text in texts for call in as_list(unprinted(text[text.find("[") :])) if _is_call(call)
        ]
    calls = [_printed_call(text) for text in texts]
    return calls if all(calls) else []


def _printed_call(text: str) -> dict[str, Any] | None:
    if not _PRINTED_CALL.match(text):
        return None
    try:
        keywords = getattr(ast.parse(text, mode="eval").body, "keywords", [])
    except (ValueError, SyntaxError, MemoryError, RecursionError):
        return None
    fields = clean({word.arg: word.value.value for word in keywords if isinstance(word.value, ast.Constant)})
    call = {"id": fields.get("call_id"), "function": fields}
    return call if _is_call(call) else None


def _is_call(item: Any) -> bool:
    return isinstance(item, dict) and as_object(item.get("function")).keys() >= {"name", "arguments"}
