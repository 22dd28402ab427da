"""Records that hold a whole conversation, rewritten as native ones."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from graph_engine.conversations.content import EMPTY_EVENT
from graph_engine.conversations.marks import OPEN_TICKETS, OPEN_TICKETS_FIX, is_event, is_open, native_status
from graph_engine.conversations.messages import ROLE_KEYS, TEXT_KEYS, is_message, speaker
from graph_engine.conversations.native import FIELDS, from_record
from graph_engine.conversations.readers.bodies import read_body
from graph_engine.conversations.readers.mapping import DATES_FIX, FieldMap, key_like, lifted
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.roles import ROLES
from graph_engine.conversations.times import AmbiguousDate, direction, parse_time
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import as_list, as_object, as_text, decoded, first, plain
from graph_engine.errors import Location, refuse

Record = dict[str, Any]

_NAMES = {
    "id": ("id", "conversation_id", "thread_id", "session_id", "chat_id", "ticket_id"),
    "business": ("business", "business_id"),
    "messages": ("messages", "conversations"),
    "started_at": ("started_at",),
    "status": ("status",),
    "tools": ("tools", "functions"),
    "tools_recorded": ("tools_recorded",),
}
_TIMES = (
    "starttime",
    "createdat",
    "timestamp",
    "created",
    "createdtime",
    "createdon",
    "sentat",
    "datetime",
    "date",
    "absolutetime",
)
_OTHER_LISTS = ("turns", "contents", "transcript", "conversation", "dialogue")
"""These hold the messages only where they hold a list of objects."""
_OTHER_IDS = ("dialogueid", "contactid")
_RESPELT = {"participantrole": "speaker"} | {key: key for key in (*ROLE_KEYS, *TEXT_KEYS, "attachments")}
_PROMPT_KEYS = ("systemInstruction", "system_instruction")


def holds_conversation(record: Record, fields: FieldMap) -> bool:
    key = _keys(record, fields).get("messages")
    return key is not None and not _is_count(record[key])


def as_conversation(record: Record, fields: FieldMap, notes: Notes, place: Location) -> Conversation:
    return from_record(as_native(record, fields, notes, place) or record, place)


def as_native(record: Record, fields: FieldMap, notes: Notes, place: Location) -> Record | None:
    """None if the record does not hold a conversation of its own."""
    if not holds_conversation(record, fields):
        return None
    keys = _keys(record, fields)
    if missing := [field for field in FIELDS if field in fields.columns and field not in keys]:
        field = missing[0]
        raise refuse(f"it has no `{fields.columns[field]}`", f"check --map {field}={fields.columns[field]}")
    others = {key: value for key, value in record.items() if key not in keys.values()}
    native = {f"original_{key}" if key in FIELDS else key: value for key, value in others.items()}
    native |= {field: record[key] for field, key in keys.items()}
    native |= {key: native[key].strip() for key in ("id", "business") if isinstance(native.get(key), str)}
    native["messages"] = _oldest_first(decoded(native["messages"]), fields)
    native["started_at"] = _start(native, fields, notes, place)
    native |= _status(native, fields, notes, place)
    if isinstance(messages := native["messages"], list) and messages:
        system = native.pop("system") if _is_prompt(native.get("system")) else prompt_beside(native)
        messages = [_mapped(message, fields) for message in _with_bodies_read(_respelt(messages, fields))]
        native["messages"] = instructions(system) + messages
    if not native.get("tools") and (tools := tools_beside(native)):
        native["tools"] = tools
    return {key: value for key, value in native.items() if key not in (*_PROMPT_KEYS, "toolConfig")}


def replies(response: Any) -> list[Any] | None:
    """The messages in a provider's response. Only the first choice was sent on."""
    match response:
        case {"choices": [{"message": message}, *_]} | {"output": {"message": {"role": _} as message}}:
            return [message]
        case {"candidates": [{"content": dict(message)} as candidate, *_]}:
            grounding = as_object(first(candidate, "groundingMetadata", "grounding_metadata"))
            retrieved = first(grounding, "groundingChunks", "grounding_chunks")
            return [{"role": "model", "parts": [], "retrieval_context": retrieved} | message]
        case {"object": "response", "output": list(items)}:
            return items
        case {"role": "assistant" | "model"}:
            return [response]
    return None


def other_choices(response: Record) -> int:
    match response:
        case {"choices": [_, *rest]} | {"candidates": [_, *rest]} | {"generations": [[_, *rest], *_]}:
            return len(rest)
    return 0


def prompt_beside(request: Record) -> Any:
    """Gemini's system prompt, which its SDK keeps under `config`."""
    return first(request, *_PROMPT_KEYS) or first(as_object(request.get("config")), *_PROMPT_KEYS)


def tools_beside(request: Record) -> list[Any]:
    """The tools that Gemini's SDK and Bedrock keep one level down."""
    listed = (as_object(request.get(key)).get("tools") for key in ("config", "toolConfig"))
    return [tool for tools in listed for tool in as_list(tools) if _declares_tool(tool)]


def _declares_tool(tool: Any) -> bool:
    return any(plain(key) in ("functiondeclarations", "toolspec") for key in as_object(tool))


def _keys(record: Record, fields: FieldMap) -> Mapping[str, str]:
    """The record's key for each native field that it has."""
    keys = _keys_among(tuple(record), tuple(fields.columns.items()))
    if "messages" in keys or "messages" in fields.columns:
        return keys
    lists = (key for key, value in record.items() if isinstance(value, list) and plain(key) in _OTHER_LISTS)
    if key := next((key for key in lists if any(isinstance(item, dict) for item in record[key])), None):
        ids = [name for name in record if plain(name) in _OTHER_IDS and "id" not in fields.columns]
        return {**({"id": ids[0]} if ids else {}), **keys, "messages": key}
    return keys


@lru_cache(maxsize=16)  # Most records of a file have the same keys.
def _keys_among(header: tuple[str, ...], mapped: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    by_name, columns = {plain(key): key for key in header}, dict(mapped)
    keys = {}
    for field, names in _NAMES.items():
        if field in columns:
            key = key_like(header, columns[field])
        else:
            found = (name if name in header else by_name.get(plain(name)) for name in names)
            key = next((key for key in found if key and key not in columns.values()), None)
        if key is not None:
            keys[field] = key
    return keys


def _is_count(value: Any) -> bool:
    """An export may have a column that counts each conversation's messages."""
    return isinstance(value, int) or (isinstance(value, str) and value.isdecimal())


def _oldest_first(messages: Any, fields: FieldMap) -> Any:
    if not isinstance(messages, list) or len(messages) < 2:
        return messages
    try:
        times = [parse_time(text, day_first=fields.day_first) for m in messages if (text := _time_in(m))]
    except ValueError:
        return messages
    return messages[::-1] if len(times) == len(messages) and direction(times) < 0 else messages


def _start(native: Record, fields: FieldMap, notes: Notes, place: Location) -> Any:
    """A time under another name is only metadata, so if it cannot be read the record is still good."""
    given = native.get("started_at")
    opening = next(iter(as_list(native["messages"])), None)
    text = as_text(given or _time_in(native) or _time_in(opening))
    try:
        return parse_time(text, day_first=fields.day_first).isoformat() if text else None
    except AmbiguousDate as error:
        raise refuse(str(error), DATES_FIX) from None
    except ValueError:
        if not given:
            what = "conversations whose time cannot be read, so that the newest facts apply"
            notes.count(
                what, "write times as in 2026-03-14T09:30:00-08:00, with an offset for the zone", place
            )
        return given


def _time_in(record: Any) -> str:
    if not isinstance(record, dict) or record.keys() <= {"role", "content"}:
        return ""
    return as_text(first({plain(key): value for key, value in record.items()}, *_TIMES))


def _status(native: Record, fields: FieldMap, notes: Notes, place: Location) -> Record:
    """A helpdesk's own status is metadata."""
    own = native.get("status")
    status = native_status(own, "status" in fields.columns)
    if not own or plain(own) in (plain(status), "completed"):
        return {}
    if status == "complete" and is_open(own):
        notes.count(OPEN_TICKETS, OPEN_TICKETS_FIX, place)
    metadata = decoded(native.get("metadata")) or {}
    if isinstance(metadata, dict) and "status" not in metadata:
        return {"status": status, "metadata": metadata | {"status": own}}
    return {"status": status, "original_status": own}


def _is_prompt(system: Any) -> bool:
    """Anthropic and ShareGPT keep the prompt beside the messages. One word is rather the name of a system."""
    if isinstance(system, str):
        return len(system.split()) > 1 or not system.isascii()
    return isinstance(system, list)


def instructions(prompt: Any) -> list[Any]:
    """The Responses API allows a list of messages, and Gemini an object with `parts`."""
    if isinstance(prompt, list) and prompt and all(map(is_message, prompt)):
        return prompt
    return [{"role": "system", "content": prompt}] if prompt else []


def _respelt(messages: list[Any], fields: FieldMap) -> list[Any]:
    """Dialogue corpora and Amazon Connect call the agent `SYSTEM`, and have no system prompt."""
    if all(isinstance(message, dict) and "role" in message for message in messages):
        return messages
    is_connect = any(isinstance(message, dict) and "ParticipantRole" in message for message in messages)
    messages = [
        _with_usual_keys(message, fields) if isinstance(message, dict) else message for message in messages
    ]
    words = [plain(message.get("speaker")) if isinstance(message, dict) else "" for message in messages]
    has_agent = not {ROLES.get(word) for word in words} <= {Role.CUSTOMER, Role.SYSTEM}
    if "system" in fields.speakers or (has_agent and not is_connect):
        return messages
    return [
        m | {"speaker": "bot"} if word == "system" else m for m, word in zip(messages, words, strict=True)
    ]


def _with_usual_keys(message: Record, fields: FieldMap) -> Record:
    if speaker(message) and any(key in message for key in TEXT_KEYS):
        return message
    message = {
        _RESPELT[plain(key)]: value for key, value in message.items() if plain(key) in _RESPELT
    } | message
    if message.keys() == {"parts"}:  # Gemini's default.
        return message | {"role": "user"}
    is_blank = (
        "text" not in fields.columns
        and message.get("speaker")
        and not first(message, *TEXT_KEYS, "attachments", "tool_calls")
    )
    return EMPTY_EVENT if is_blank and is_event(message) else message


def _mapped(message: Any, fields: FieldMap) -> Any:
    if not isinstance(message, dict):
        return message
    for field, key in (("role", "role"), ("text", "content")):
        path = fields.columns.get(field)
        if path and path in (found := lifted(message, [path])):
            message = message | {key: found[path]}
    role = fields.speakers and fields.speakers.get(plain(speaker(message)))
    return message | {"role": role} if role else message


def _with_bodies_read(messages: list[Any]) -> Iterator[Any]:
    """Helpdesks keep the text in `body`, and list events such as assignments among the messages."""
    for message in messages:
        match message:
            case {"body": str() | None as body} if not first(message, *TEXT_KEYS[:-1]):
                text, pictures = read_body(body or "")
                attachments = as_list(message.get("attachments")) + pictures
                if text or attachments or message.get("tool_calls") or not is_event(message):
                    yield message | {"body": text, "attachments": attachments}
                else:
                    yield EMPTY_EVENT
            case _:
                yield message
