"""The parts of a message: text, attachments, tool calls and their results, in each provider's spelling."""

import mimetypes
from collections.abc import Iterator
from typing import Any, Literal, get_args

from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.transcript import Attachment, Role, ToolCall, Turn
from graph_engine.conversations.values import as_list, as_object, as_text, first, quoted
from graph_engine.errors import InputError, refuse

Part = str | Attachment | ToolCall | Turn
"""A Turn is a tool's result."""

_Kind = Literal["image", "audio", "video", "file"]
_KINDS: tuple[_Kind, ...] = get_args(_Kind)
_MEDIA = {"image", "audio", "video", "file", "document", "blob", "uri", "binary", "media", "inline_data"}
_HIDDEN = {"thinking", "redacted_thinking", "reasoning", "reasoning_text", "reasoning_content", "thought"}
_TEXT = {"text", "input_text", "output_text", "refusal"}
_CALL_ENDINGS = ("tool_use", "_call", "tool-call")
_RESULT_ENDINGS = ("tool_result", "tool-result", "_call_output", "_call_response", "function_response")
_GEMINI_KEYS = {
    "function_call": "function_call",
    "functionCall": "function_call",
    "function_response": "function_response",
    "functionResponse": "function_response",
    "inline_data": "media",
    "inlineData": "media",
    "file_data": "media",
    "fileData": "media",
}
_CALL_FRAME = {"type", "id", "call_id", "status", "name", "output", "result", "results", "error"}


def is_item(message: dict[str, Any]) -> bool:
    """Whether this is a part that stands alone among the messages, as in the Responses API."""
    kind = as_text(message.get("type"))
    return kind in _HIDDEN or kind.endswith(_CALL_ENDINGS + _RESULT_ENDINGS)


def read_parts(content: Any) -> Iterator[Part]:
    if isinstance(content, dict | list):
        for part in as_list(content):
            yield from _part(_typed(part)) if isinstance(part, dict) else [as_text(part)]
    elif content is not None:
        yield as_text(content)


def tool_call(call: Any) -> ToolCall:
    call = as_object(call)
    inner = as_object(first(call, "function", "custom")) or call
    given = inner.get("name", inner.get("toolName"))
    named = given is not None  # A provider's own tool is named only by its type.
    name = as_text(given) if named else as_text(call.get("type")).removesuffix("_call")
    if not named and name in ("", "function", "tool", "tool_use", "tool-call"):
        raise refuse(f"the tool call {quoted(call)} has no name", "give it a `name` and `arguments`")
    keys = [key for key in ("arguments", "args", "input", "parameters") if key in inner]
    arguments = inner[keys[0]] if keys else {key: inner[key] for key in inner if key not in _CALL_FRAME}
    call_id = as_text(first(call, "call_id", "toolCallId", "id"))
    return ToolCall(name, as_text(arguments), call_id, is_marked_failed(call))


def tool_result(
    content: Any, name: str = "", call_id: str = "", *, failed: bool = False, labelled: bool = False
) -> Turn:
    """`labelled` says so in the text. Stored answers are keyed by the text, so no further flag may set it."""
    text, attachments = _result_content(content)
    if labelled and "error" not in text[:40].lower():
        text = f"Error: {text}"
    return Turn(Role.TOOL, text, (), attachments, name, call_id, failed)


def attachment(item: Any) -> Attachment:
    """From a file's name or address, or an object that describes one. The bytes are never kept."""
    if isinstance(item, dict) and item.get("kind") in _KINDS:
        return Attachment(item["kind"], as_text(item.get("name")))
    details = _details(item) if isinstance(item, dict) else {"url": as_text(item)}
    address = as_text(first(details, "url", "uri", "image_url", "file_url", "content_url", "file_uri"))
    file = "" if address.startswith("data:") else address.partition("?")[0].rpartition("/")[2]
    name = as_text(first(details, "filename", "file_name", "name", "title")) or file
    media_type = first(details, "modality", "media_type", "mime_type", "mimeType", "content_type")
    guess = mimetypes.guess_type(name or address[:100])[0]
    hints = (as_text(hint).removeprefix("input_") for hint in (details.get("type"), media_type, guess))
    return Attachment(next((k for hint in hints for k in _KINDS[:3] if hint.startswith(k)), "file"), name)


def _details(item: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: value for inner in item.values() if isinstance(inner, dict) for key, value in inner.items()
    }
    return nested | {key: value for key, value in item.items() if not isinstance(value, dict | None)}


def _typed(part: dict[str, Any]) -> dict[str, Any]:
    """Gemini says what a part is by its key."""
    if part.get("thought") is True:
        return {"type": "thought"}
    if part.get("type"):
        return part
    for key, kind in _GEMINI_KEYS.items():
        if part.get(key):
            return as_object(part[key]) | {"type": kind}
    return part | {"type": "text"} if isinstance(part.get("text"), str) else part


def _part(part: dict[str, Any]) -> Iterator[Part]:
    kind = as_text(part.get("type"))
    if kind in _TEXT:
        text = first(part, "text", "content", "refusal")
        yield as_text(text.get("value", text) if isinstance(text, dict) else text)
    elif kind.endswith(_RESULT_ENDINGS):
        yield _result(part)
    elif kind.endswith(_CALL_ENDINGS):
        yield (call := tool_call(part))
        if output := first(part, "error", "output", "results"):  # The provider ran it itself.
            yield tool_result(output, call.name, call.id, labelled=bool(part.get("error")))
    elif (
        kind.removeprefix("input_").removeprefix("output_").removesuffix("_url").removesuffix("_file")
        in _MEDIA
    ):
        yield attachment(part)
        if part.get("transcript"):
            yield as_text(part["transcript"])
    elif kind not in _HIDDEN:
        raise refuse(f"unknown kind of content {quoted(kind or part)}", "make it text, or remove it")


def _result(part: dict[str, Any]) -> Turn:
    content = first(part, "content", "output", "response", "result")
    call_id = as_text(first(part, "tool_use_id", "call_id", "tool_call_id", "toolCallId", "id"))
    name, labelled = as_text(part.get("name")), part.get("is_error") is True
    return tool_result(content, name, call_id, failed=is_marked_failed(part), labelled=labelled)


def _result_content(content: Any) -> tuple[str, tuple[Attachment, ...]]:
    """A tool may return content parts, or any data at all, which is then kept whole."""
    if isinstance(content, list) and content and all(map(_is_block, content)):
        try:
            parts = list(read_parts(content))
        except InputError:
            return as_text(content), ()
        text = "\n".join(part for part in parts if isinstance(part, str))
        return text, tuple(part for part in parts if isinstance(part, Attachment))
    return as_text(content), ()


def _is_block(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    has_media = item.keys() & {"source", "data", "image_url", "file_data", "file_id", "file_url"}
    return bool(item.get("type") and has_media) or (as_text(item.get("type")) in _TEXT and "text" in item)
