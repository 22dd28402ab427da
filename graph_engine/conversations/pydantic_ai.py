"""Pydantic AI's message history, in which one message holds the parts of several speakers."""

from collections.abc import Iterator
from typing import Any

from graph_engine.conversations.values import as_list, as_object, as_text

_ROLES = {"system-prompt": "system", "user-prompt": "user", "retry-prompt": "system"}


def is_pydantic_message(value: Any) -> bool:
    return isinstance(value, dict) and "parts" in value and value.get("kind") in ("request", "response")


def as_chat_messages(messages: list[Any]) -> Iterator[Any]:
    """Every request repeats the instructions, so they are given only when they change."""
    told = None
    for message in messages:
        if not is_pydantic_message(message):
            yield message
            continue
        if message.get("instructions") not in (None, "", told):
            yield {"role": "system", "content": (told := message["instructions"])}
        parts = [as_object(part) for part in as_list(message["parts"])]
        if message["kind"] == "response":
            yield {"role": "assistant", "content": [_part(part) for part in parts]}
        else:
            yield from map(_request, parts)


def _request(part: dict[str, Any]) -> dict[str, Any]:
    kind, content = as_text(part.get("part_kind")), part.get("content")
    if kind not in _ROLES or part.get("tool_name"):
        return {"role": "tool", "content": [_part(part)]} if part.get("tool_name") else {"type": kind}
    if kind == "user-prompt" and isinstance(content, list):
        return {"role": "user", "content": [_media(item) for item in content]}
    return {"role": _ROLES[kind], "content": as_text(content)}


def _part(part: dict[str, Any]) -> dict[str, Any]:
    kind = as_text(part.get("part_kind"))
    call = {"name": part.get("tool_name"), "call_id": part.get("tool_call_id")}
    if kind.endswith("tool-call"):
        return call | {"type": "tool_call", "arguments": part.get("args") or {}}
    if kind.endswith("tool-return") or kind == "retry-prompt":
        failed = kind == "retry-prompt" or part.get("outcome") not in (None, "success")
        return call | {"type": "tool_result", "content": part.get("content"), "is_error": failed}
    return part | {"type": kind}


def _media(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    return item | {"type": as_text(item.get("kind")).removesuffix("-content").replace("-", "_")}
