"""The messages, tools and documents in OpenInference's attributes."""

from typing import Any

from graph_engine.conversations.readers.traces.attributes import Record, listed, within
from graph_engine.conversations.values import as_object, as_text, first


def messages(attributes: Record, name: str, role: str) -> list[Record]:
    """`role` is for a message that names none."""
    return [_message(within(item, "message") or item, role) for item in listed(attributes, name)]


def tools(attributes: Record) -> list[Record]:
    schemas = (within(item, "tool").get("json_schema") for item in listed(attributes, "llm.tools"))
    return [tool for tool in map(as_object, schemas) if tool]


def documents(attributes: Record) -> list[Record]:
    found = (within(item, "document") or item for item in listed(attributes, "retrieval.documents"))
    return [{key: item[key] for key in ("id", "content", "metadata") if item.get(key)} for item in found]


def _message(fields: Record, role: str) -> Record:
    parts = listed(fields, "contents")
    calls = [_call(item) for item in listed(fields, "tool_calls")]
    calls = calls or [_call(part) for part in parts if within(part, "tool_call")]
    if name := fields.get("function_call_name"):
        calls.append({"name": name, "arguments": fields.get("function_call_arguments_json")})
    said = [_part(within(part, "message_content")) for part in parts]
    said = [part for part in said if part.get("type") != "tool_use"]
    # Claude's Agent SDK numbers the texts of one message, as in `content.0`.
    numbered = (as_text(text) for key, text in fields.items() if key.startswith("content."))
    text = "\n".join(numbered) or fields.get("content")
    if text and said and all(part.get("text") != text for part in said):
        said.append({"type": "text", "text": text})
    return {
        "role": "tool" if fields.get("tool_call_id") and not calls else fields.get("role") or role,
        "content": said or text,
        "name": fields.get("name") or None,
        "tool_call_id": fields.get("tool_call_id"),
        "tool_calls": calls,
    }


def _call(item: Record) -> Record:
    call = within(item, "tool_call") or item
    return {"id": call.get("id"), "function": {"arguments": "{}"} | within(call, "function")}


def _part(part: Record) -> dict[str, Any]:
    image = within(part, "image")
    url = first(within(image, "image") or image, "url")
    return {"type": "image", "url": url} if url else part
