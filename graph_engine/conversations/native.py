"""The native format. Runs store their transcripts in it, so what it writes must stay readable."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from graph_engine.conversations.account import Account
from graph_engine.conversations.messages import is_message, less_reasoning, read_turns
from graph_engine.conversations.times import parse_time
from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.conversations.values import (
    as_flag,
    as_list,
    as_name,
    as_object,
    as_text,
    clean,
    decoded,
    first,
    plain,
    quoted,
)
from graph_engine.errors import InputError, Location, refuse
from graph_engine.fingerprint import fingerprint, short

FIELDS = ("id", "business", "messages", "started_at", "status", "tools", "tools_recorded")

_ROLE_NAMES = {Role.CUSTOMER: "user", Role.AGENT: "assistant"}
_IN_PROGRESS = {"": False, "complete": False, "completed": False, "inprogress": True}


def from_record(record: Mapping[str, Any], source: Location | None = None) -> Conversation:
    """The conversation in a native record. Raises InputError, naming the record and its place."""
    if not isinstance(record, Mapping):
        raise refuse(
            f"{quoted(clean(record))} is not a conversation", "give an object with `messages`", source
        )
    try:
        conversation = read_record(clean(record), source)
    except InputError as error:
        raise located(error, record.get("id"), source) from None
    return conversation if conversation.id else replace(conversation, id=derived_id(conversation))


def to_record(conversation: Conversation) -> dict[str, Any]:
    """Native JSON, which `from_record` reads back as an equal conversation."""
    record = {
        "id": conversation.id,
        "business": conversation.business,
        "started_at": conversation.started_at and conversation.started_at.isoformat(),
        "status": "in_progress" if conversation.in_progress else None,
        "messages": [to_message(turn) for turn in conversation.turns],
        "tools": [{"type": "function", "function": dict(tool)} for tool in conversation.tools] or None,
        "tools_recorded": None if conversation.tools_recorded else False,
        "metadata": dict(conversation.metadata) or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def to_message(turn: Turn) -> dict[str, Any]:
    message: dict[str, Any] = {"role": _ROLE_NAMES.get(turn.role, turn.role.value), "content": turn.text}
    if turn.role is Role.TOOL:
        message["name"] = turn.tool_name  # Even if empty, or it would be filled in on reading.
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        | ({"failed": True} if call.failed else {})
        for call in turn.tool_calls
    ]
    attachments = [{"kind": item.kind, "name": item.name} for item in turn.attachments]
    optional = {
        "tool_call_id": turn.tool_call_id,
        "failed": turn.failed,
        "tool_calls": calls,
        "attachments": attachments,
        "verbatim": turn.role is Role.AGENT and less_reasoning(turn.text) != turn.text,
    }
    return message | {key: value for key, value in optional.items() if value}


def derived_id(conversation: Conversation) -> str:
    started_at = conversation.started_at and conversation.started_at.isoformat()
    content = [conversation.digest, conversation.business, started_at, conversation.metadata]
    return f"c-{short(fingerprint('conversation', content))}"


def located(error: InputError, record_id: Any, source: Location | None) -> InputError:
    """The same error, saying which conversation it is about and where that is."""
    named = isinstance(record_id, str | int | float) and record_id != ""
    prefix = f"conversation {quoted(clean(record_id))}: " if named else ""
    problem = error.problems[0]
    return InputError(replace(problem, message=prefix + problem.message, location=problem.location or source))


def read_record(record: dict[str, Any], source: Location | None) -> Conversation:
    """For a record that is clean already. Its errors are not yet `located`."""
    account = Account()
    return Conversation(
        id=as_name(record.get("id"), "id"),
        turns=_turns(record, account),
        business=as_name(record.get("business"), "business") or None,
        started_at=_started_at(record.get("started_at")),
        in_progress=_in_progress(record.get("status")),
        tools=read_tools(record.get("tools")),
        tools_recorded=as_flag(record.get("tools_recorded"), "tools_recorded", default=True),
        metadata=_metadata(record),
        source=source,
        account=account,
    )


def _turns(record: dict[str, Any], account: Account) -> tuple[Turn, ...]:
    if "messages" not in record:
        lists = (key for key, value in record.items() if isinstance(value, list) and _are_turns(value))
        key = next(lists, "KEY")
        raise refuse("it has no `messages`", f"if its turns are under another key, use --map messages={key}")
    messages = decoded(record["messages"])
    if messages and not isinstance(messages, list):
        raise refuse(
            f"`messages` is {quoted(messages)}", "make it a list of objects with `role` and `content`"
        )
    if not (turns := read_turns(messages or [], account)):
        raise refuse("`messages` is empty", "add its turns, or remove the record")
    return turns


def _are_turns(items: list[Any]) -> bool:
    try:
        return all(map(is_message, items)) and bool(read_turns(items))
    except InputError:
        return False


def _started_at(value: Any) -> datetime | None:
    text = as_text(value).strip()
    try:
        return parse_time(text) if text else None
    except ValueError as error:
        raise refuse(f"`started_at`: {error}", "write it year first, as in 2026-03-14T09:30:00Z") from None


def _in_progress(status: Any) -> bool:
    word = plain(status)
    if word not in _IN_PROGRESS:
        fix = "write `complete` or `in_progress`; a status of your own belongs under `metadata`"
        raise refuse(f"unknown `status` {quoted(status)}", fix)
    return _IN_PROGRESS[word]


def read_tools(tools: Any) -> tuple[dict[str, Any], ...]:
    tools = decoded(tools) or []
    if not isinstance(tools, list):
        raise refuse(f"`tools` is {quoted(tools)}", "make it a list of tools, each with a `name`")
    return tuple(_tool(tool) for group in tools for tool in _ungrouped(group))


def _ungrouped(group: Any) -> list[Any]:
    """Gemini and Bedrock put a tool under a key that says what it is."""
    if not isinstance(group, dict) or first(group, "name", "type", "function"):
        return [group]
    tools: list[Any] = []
    for key, value in group.items():
        if plain(key) in ("functiondeclarations", "toolspec"):
            tools += as_list(value)
        elif isinstance(value, dict) and key not in ("parameters", "input_schema"):
            tools += [key] * (key != "cachePoint")
        elif value is not None:
            return [group]
    return tools


def _tool(tool: Any) -> dict[str, Any]:
    match tool:
        case {"function": {"name": str()} as function}:
            return dict(function)
        case str(name):
            return {"name": name}
        case {"name": str(name)} | {"type": str(name)}:  # A provider's own tool has only a type.
            bedrock = as_object(tool.get("inputSchema")).get("json")
            parameters = decoded(tool.get("parameters") or tool.get("input_schema") or bedrock)
            described = {"description": tool.get("description"), "parameters": parameters}
            return {"name": name} | {key: value for key, value in described.items() if value}
    raise refuse(f"the tool {quoted(tool)} has no name", "give each of `tools` a `name`")


def _metadata(record: dict[str, Any]) -> dict[str, Any]:
    metadata = {key: value for key, value in record.items() if key not in FIELDS}
    if isinstance(decoded(metadata.get("metadata")) or None, dict | None):
        for key, value in as_object(metadata.pop("metadata", None)).items():
            metadata[key if metadata.get(key, value) == value else f"metadata.{key}"] = value
    return metadata
