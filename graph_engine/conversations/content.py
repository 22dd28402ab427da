"""The parts of a message: text, attachments, tool calls and their results, in each provider's spelling."""

import mimetypes
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, Literal, get_args

from graph_engine.conversations.account import EVENTS, REASONING, Entry, left_out
from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.transcript import Attachment, Role, ToolCall, Turn
from graph_engine.conversations.values import as_list, as_object, as_text, first, plain, quoted
from graph_engine.errors import refuse

Part = str | Attachment | ToolCall | Turn | Entry
"""A Turn is a tool's result, and an Entry stands for a part that the transcript does not show."""

EMPTY_EVENT = {"type": "empty_event"}
"""Takes the place of a message that holds nothing, such as an assignment."""

_Kind = Literal["image", "audio", "video", "file"]
_KINDS: tuple[_Kind, ...] = get_args(_Kind)
_MEDIA = {"image", "audio", "video", "file", "document", "blob", "uri", "binary", "media", "inline_data"}
_HIDDEN = {"thinking", "redacted_thinking", "reasoning", "reasoning_text", "reasoning_content", "thought"}
_MARKERS = {"step-start", "step-finish", "cache_point", EMPTY_EVENT["type"]}
_TEXT = {"text", "input_text", "output_text", "refusal"}
_CALL_ENDINGS = ("tool_use", "_call", "tool-call")
_RESULT_ENDINGS = ("tool_result", "tool-result", "_call_output", "_call_response", "function_response")
_KIND_BY_KEY = {
    "functioncall": "function_call",
    "functionresponse": "function_response",
    "executablecode": "code_execution_call",
    "codeexecutionresult": "tool_result",
    "inlinedata": "media",
    "filedata": "media",
    "tooluse": "tool_use",
    "toolresult": "tool_result",
    "reasoningcontent": "thought",
    "cachepoint": "cache_point",
    "guardcontent": "text",
    "citationscontent": "text",
    "searchresult": "search_result",
    **{kind: kind for kind in ("image", "audio", "video", "document")},
}
"""Gemini and Bedrock say what a part is by its key."""
_CALL_FRAME = {"type", "id", "call_id", "status", "name", "output", "result", "results", "error"}
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "input_parameters", "inputParameters")
_CALL_ID_KEYS = ("call_id", "toolCallId", "toolUseId")


def is_item(message: dict[str, Any]) -> bool:
    """Whether this is a part that stands alone among the messages, as in the Responses API."""
    kind = as_text(message.get("type"))
    return kind in _HIDDEN or kind in _MARKERS or kind.endswith(_CALL_ENDINGS + _RESULT_ENDINGS)


def is_item_part(part: Any) -> bool:
    return isinstance(part, dict) and is_item(_typed(part))


def is_part(value: Any) -> bool:
    """Whether this is surely a part of a message, and not an application's own data."""
    is_text = isinstance(value, dict) and "text" in value and value.keys() <= {"type", "text", "citations"}
    return (is_text and as_text(_typed(value).get("type")) in _TEXT) or is_item_part(value)


def read_parts(content: Any) -> Iterator[Part]:
    if isinstance(content, dict) and not _typed(content).get("type"):  # A structured reply is kept whole.
        yield from read_parts(content["parts"]) if "parts" in content else [as_text(content)]
    elif isinstance(content, dict | list):
        parts = [_typed(part) if isinstance(part, dict) else as_text(part) for part in as_list(content)]
        read = (found for part in parts for found in (_part(part) if isinstance(part, dict) else [part]))
        is_cited = any(isinstance(part, dict) and part.get("citations") for part in parts)
        yield from _rejoined(read) if is_cited else read
    elif content is not None:
        yield as_text(content)


def call_with_result(call: dict[str, Any]) -> Iterator[Part]:
    """For the formats that keep both in one object."""
    yield (made := tool_call(call))
    outcomes = [call[key] for key in ("errorText", "output") if call.get(key) is not None]
    if outcomes or "result" in call:
        outcome = outcomes[0] if outcomes else call["result"]
        yield tool_result(outcome, made.name, made.id, labelled=bool(call.get("errorText")))


def tool_call(call: Any) -> ToolCall:
    call = as_object(call)
    inner = as_object(first(call, "function", "custom")) or call
    given = inner.get("name", inner.get("toolName"))
    if given is None and isinstance(call.get("function"), str):
        given = call["function"]
    named = given is not None  # A provider's own tool is named only by its type.
    name = as_text(given) if named else as_text(call.get("type")).removesuffix("_call")
    if not named and name in ("", "function", "tool", "tool_use", "tool-call"):
        raise refuse(f"the tool call {quoted(call)} has no name", "give it a `name` and `arguments`")
    keys = sorted((key for key in _ARGUMENT_KEYS if key in inner), key=lambda key: inner[key] is None)
    arguments = inner[keys[0]] if keys else {key: inner[key] for key in inner if key not in _CALL_FRAME}
    call_id = as_text(first(call, *_CALL_ID_KEYS, "id"))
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
    media_type = first(
        details, "modality", "media_type", "mime_type", "mimeType", "mediaType", "content_type"
    )
    guess = mimetypes.guess_type(name or address[:100])[0]
    hints = (as_text(hint).removeprefix("input_") for hint in (details.get("type"), media_type, guess))
    return Attachment(next((k for hint in hints for k in _KINDS[:3] if hint.startswith(k)), "file"), name)


def _details(item: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: value for inner in item.values() if isinstance(inner, dict) for key, value in inner.items()
    }
    return nested | {key: value for key, value in item.items() if not isinstance(value, dict | None)}


def _typed(part: dict[str, Any]) -> dict[str, Any]:
    if part.get("thought") is True or part.get("kind") == "thinking":
        return {"type": "thought"}
    if part.get("type"):
        return part
    for key, value in part.items():
        if isinstance(value, dict) and value and (kind := _KIND_BY_KEY.get(plain(key))):
            return value | {"type": kind}
    return part | {"type": "text"} if isinstance(part.get("text"), str) else part


def _rejoined(parts: Iterable[Part]) -> Iterator[Part]:
    """A citation cuts a sentence into several parts."""
    for is_text, run in groupby(parts, key=lambda part: isinstance(part, str)):
        found = list(run)
        yield from ["".join(map(str, found))] if is_text else found


def _part(part: dict[str, Any]) -> Iterator[Part]:
    kind = as_text(part.get("type"))
    if kind in _TEXT:
        yield _text(first(part, "text", "content", "refusal"))
    elif kind.endswith(_RESULT_ENDINGS):
        yield _result(part)
    elif kind.endswith(_CALL_ENDINGS):
        yield (call := tool_call(part))
        if output := first(part, "error", "output", "results"):  # The provider ran it itself.
            yield tool_result(output, call.name, call.id, labelled=bool(part.get("error")))
    elif kind.startswith("tool-") or kind == "dynamic-tool":  # The Vercel AI SDK names the tool in the type.
        used = as_object(part.get("toolInvocation")) or part
        yield from call_with_result(used | {"name": used.get("toolName") or kind.removeprefix("tool-")})
    elif passage := _passage(part):
        yield Turn(Role.TOOL, passage, tool_name=kind)
    elif _is_media(kind):
        yield attachment(part)
        if part.get("transcript"):
            yield as_text(part["transcript"])
    else:
        yield _unshown(kind or next((key for key in part if part[key] is not None), ""))


def _is_media(kind: str) -> bool:
    bare = kind.removeprefix("input_").removeprefix("output_").removesuffix("_url").removesuffix("_file")
    return bare in _MEDIA


def _unshown(kind: str) -> Entry:
    if kind in _HIDDEN or plain(kind) == "thoughtsignature":
        return REASONING
    return EVENTS if kind in _MARKERS or not kind else left_out("parts", kind)


def _text(value: Any) -> str:
    match value:
        case {"value": text} | {"text": text}:
            return as_text(text)
        case [{"text": _}, *_]:
            return "\n".join(map(_text, value))
    return as_text(value)


def _passage(part: dict[str, Any]) -> str:
    """A document or a search result that was given to the model as text."""
    match part:
        case (
            {"type": "search_result", "content": text}
            | {"type": "document", "source": {"type": "text", "data": text}}
            | {"type": "document", "source": {"content": text} | {"text": text}}
        ) if text:
            return "\n".join(filter(None, [as_text(first(part, "title", "name")), _text(text)]))
    return ""


def _result(part: dict[str, Any]) -> Turn:
    content = first(part, "content", "output", "response", "result", part["type"])
    call_id = as_text(first(part, "tool_use_id", *_CALL_ID_KEYS, "tool_call_id", "id"))
    name, labelled = as_text(part.get("name")), part.get("is_error") is True
    if "toolUseId" in part:  # Bedrock's blocks have no type, so only here are they known from data.
        content = [_bedrock_block(block) for block in as_list(content)]
    return tool_result(content, name, call_id, failed=is_marked_failed(part), labelled=labelled)


def _bedrock_block(block: Any) -> Any:
    if not isinstance(block, dict):
        return block
    return _typed(block if block.get("json") is None else {"text": as_text(block["json"])})


def _result_content(content: Any) -> tuple[str, tuple[Attachment, ...]]:
    """A tool may return content parts, or any data at all, which is then kept whole."""
    if isinstance(content, list) and content and all(map(_is_block, content)):
        parts = [part.text if isinstance(part, Turn) else part for part in read_parts(content)]
        if all(isinstance(part, str | Attachment) for part in parts):
            text = "\n".join(part for part in parts if isinstance(part, str))
            return text, tuple(part for part in parts if isinstance(part, Attachment))
    return as_text(content), ()


def _is_block(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    kind = as_text(item.get("type"))
    has_media = item.keys() & {"source", "data", "image_url", "file_data", "file_id", "file_url"}
    return bool(_is_media(kind) and has_media) or (kind in _TEXT and "text" in item)
