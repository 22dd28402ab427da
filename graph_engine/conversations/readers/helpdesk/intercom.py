"""Intercom's conversations, as the rows of an export."""

from typing import Any

from graph_engine.conversations.readers.bodies import read_body
from graph_engine.conversations.values import as_list, as_object, as_text
from graph_engine.errors import refuse

Record = dict[str, Any]


def intercom_rows(record: Record) -> list[Record] | None:
    """None if the record is not Intercom's. The first message is its `source`, and not among its parts."""
    source = record.get("conversation_message") or record.get("source")
    if "messages" in record or not (isinstance(source, dict) and source.keys() >= {"author", "body"}):
        return None
    listing = as_object(record.get("conversation_parts"))
    parts = [as_object(part) for part in as_list(listing.get("conversation_parts"))]
    total = listing.get("total_count")
    if "conversation_parts" not in listing or (isinstance(total, int) and total > len(parts)):
        fix = "retrieve each conversation by its id, as lists leave its parts out; use no --map messages"
        raise refuse("some or all of its `conversation_parts` are missing", fix)
    shared = {
        key: value
        for key, value in record.items()
        if key not in ("type", "id", "created_at", "state") and not isinstance(value, dict | list)
    }
    shared |= {"conversation_id": record.get("id"), "status": record.get("state")}
    opening = _with_subject(source) | {"created_at": record.get("created_at"), "part_type": "comment"}
    return [shared | _row(part) | {"sequence": number} for number, part in enumerate([opening, *parts])]


def _with_subject(source: Record) -> Record:
    """An email's subject may hold the whole request."""
    subject, _ = read_body(as_text(source.get("subject")))
    if not subject.strip():
        return source
    body, pictures = read_body(as_text(source["body"]))
    text = body if body.startswith(subject) else f"{subject}\n\n{body}".strip()
    return source | {"body": text, "attachments": as_list(source.get("attachments")) + pictures}


def _row(part: Record) -> Record:
    author = as_object(part.get("author"))
    return {
        "role": "bot" if author.get("from_ai_agent") else author.get("type"),
        "author_name": author.get("name"),
        "text": part.get("body"),
        "message_id": part.get("id"),
        "message_created_at": part.get("created_at"),
        "part_type": part.get("part_type"),
        "attachments": part.get("attachments"),
    }
