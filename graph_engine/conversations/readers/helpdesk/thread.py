"""The rows of one conversation, put in order and made into a native record."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graph_engine.conversations.content import EMPTY_EVENT
from graph_engine.conversations.failures import is_set
from graph_engine.conversations.marks import is_event, native_status
from graph_engine.conversations.messages import is_message
from graph_engine.conversations.readers.bodies import read_body
from graph_engine.conversations.readers.helpdesk.columns import Row, holds_exchanges
from graph_engine.conversations.readers.mapping import FieldMap
from graph_engine.conversations.roles import ROLES, role_named
from graph_engine.conversations.times import direction, parse_time
from graph_engine.conversations.transcript import Role
from graph_engine.conversations.values import as_flag, as_list, as_text, plain, quoted, unprinted
from graph_engine.errors import InputError, refuse

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Conventions:
    """What the export as a whole settles."""

    fields: FieldMap
    people: set[str]
    """The vague role names that mean a human agent here."""
    day_first: bool | None
    newest_first: bool


def role_word(row: Row, fields: FieldMap) -> str:
    names = (row.cells.get("author"), row.cells["role"])
    named = (fields.speakers.get(plain(name)) for name in names if fields.speakers)
    word = plain(next(filter(None, named), row.cells["role"]))
    is_bot = plain(row.cells.get("bot"))
    if is_bot and ROLES.get(word) in (Role.AGENT, Role.HUMAN_AGENT):
        return "assistant" if as_flag(row.cells["bot"], "is_bot", default=True) else "humanagent"
    return word


def thread_record(rows: list[Row], conventions: Conventions) -> dict[str, Any]:
    timed = _in_order([(row, _time(row, conventions.day_first)) for row in distinct(rows)], conventions)
    rows = [row for row, _ in timed]
    if all(row.is_empty for row in rows):
        raise refuse("all its messages are empty", "export their text, or use --map text=COLUMN")
    started_at = min((time for _, time in timed if time), default=None)
    return {
        "id": rows[0].text("id"),
        "business": _business(rows),
        "started_at": started_at and started_at.isoformat(),
        "status": native_status(last_status(rows), "status" in conventions.fields.columns),
        "messages": [message for row in rows for message in _messages(row, conventions)],
        "tools_recorded": rows[0].cells.get("tools_recorded", any("tool_calls" in r.cells for r in rows)),
        "tools": rows[0].cells.get("tools"),
        "metadata": _shared(rows),
    }


@contextmanager
def _at(row: Row) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(replace(error.problems[0], location=row.place)) from None


def distinct(rows: list[Row]) -> Iterator[Row]:
    """Overlapping pages of an export repeat a message, id and all."""
    seen: dict[str, dict[str, Any]] = {}
    for row in rows:
        with _at(row):
            _check_id(row)
            message_id = row.text("message_id")
        if not message_id or seen.get(message_id) != row.cells:
            seen[message_id] = row.cells
            yield row


def _check_id(row: Row) -> None:
    if not row.text("id"):
        fix = "fill it in; without it, the conversation above it may have a turn missing"
        raise refuse("this row has no conversation id", fix)
    if _ROUNDED.fullmatch(as_text(row.cells["id"]).strip()):
        message = "its id has been rounded by a spreadsheet, so several conversations may share it"
        raise refuse(message, "export the file again, and keep its ids as text")


def times_of(rows: list[Row], day_first: bool | None) -> list[datetime]:
    return [time for row in rows if (time := _time(row, day_first))]


def _time(row: Row, day_first: bool | None) -> datetime | None:
    with _at(row):
        try:
            return parse_time(row.time, day_first=day_first) if row.time else None
        except ValueError as error:
            raise refuse(str(error), "mend it, or name another column with --map time=COLUMN") from None


def _in_order(
    timed: list[tuple[Row, datetime | None]], conventions: Conventions
) -> list[tuple[Row, datetime | None]]:
    times = [time for _, time in timed if time]
    numbered = any(row.text("order") for row, _ in timed)
    if times and not numbered and (untimed := [row for row, time in timed if not time]):
        raise refuse("this row has no time, so its place is unknown", "fill it in", untimed[0].place)
    own = direction(times)
    if own < 0 or (not own and conventions.newest_first):
        timed = timed[::-1]  # Newest first, so rows with equal times are backwards too.
    if all(row.text("message_id").isdecimal() for row, _ in timed):
        timed = sorted(timed, key=lambda pair: float(pair[0].text("message_id")))
    if len(times) == len(timed):
        timed = sorted(timed, key=lambda pair: pair[1] or datetime.min)
    return sorted(timed, key=lambda pair: _position(pair[0])) if numbered else timed


def _position(row: Row) -> float:
    try:
        return float(row.text("order"))
    except ValueError:
        message = f"its position {quoted(row.text('order'))} is not a number"
        raise refuse(message, "mend it, or use --map order=COLUMN", row.place) from None


def _business(rows: list[Row]) -> str:
    named = [row for row in rows if row.text("business")]
    for row in named:
        if (other := row.text("business")) != (business := named[0].text("business")):
            message = f"it belongs to both {quoted(business)} and {quoted(other)}"
            raise refuse(message, "give each conversation its own id", row.place)
    return named[0].text("business") if named else ""


def last_status(rows: list[Row]) -> Any:
    return next((row.cells["status"] for row in reversed(rows) if row.cells.get("status")), "")


def _messages(row: Row, conventions: Conventions) -> Iterator[dict[str, Any]]:
    if row.is_empty and (is_event(row.cells) or holds_exchanges(row.cells)):
        yield EMPTY_EVENT
    elif not holds_exchanges(row.cells):
        yield _message(row, conventions)
    elif any(isinstance(item, dict) and is_message(item) for item in as_list(row.cells["text"])):
        raise refuse("the customer's column holds a list of messages", "use --map messages=COLUMN", row.place)
    else:
        yield from _exchange(row, conventions)


def _exchange(row: Row, conventions: Conventions) -> Iterator[dict[str, Any]]:
    """Either side may be blank, as when the agent greets or the customer writes twice."""
    asked: dict[str, Any] = _message(row, conventions) | {"tool_calls": []}
    if as_text(asked["content"]).strip() or asked["attachments"]:
        yield asked
    text, pictures = read_body(as_text(row.cells["agent_text"]))
    calls, retrieved = (unprinted(row.cells.get(field)) or None for field in ("tool_calls", "retrieved"))
    if text.strip() or pictures or calls or retrieved:
        reply = {"role": "note" if row.is_note else "assistant", "content": text, "attachments": pictures}
        yield reply | {"tools_called": calls, "retrieval_context": retrieved}


def _message(row: Row, conventions: Conventions) -> dict[str, Any]:
    with _at(row):
        word = role_word(row, conventions.fields)
        role = role_named(word if word in ROLES else row.cells["role"], conventions.people)
        text, pictures = row.cells["text"], list[dict[str, str]]()
        if not isinstance(text, list) and role is not Role.TOOL:
            text, pictures = read_body(as_text(text))
        return {
            "role": {Role.AGENT: "assistant"}.get(role := Role.NOTE if row.is_note else role, role.value),
            "content": text if isinstance(text, list) else as_text(text),
            "attachments": [{"kind": item.kind, "name": item.name} for item in row.attachments] + pictures,
            "tool_calls": as_list(row.cells.get("tool_calls")),
            "tool_call_id": row.text("tool_call_id"),
            "name": row.text("tool_name") or None,
            "failed": any(plain(name) == "iserror" and is_set(flag) for name, flag in row.others.items()),
        }


def _shared(rows: list[Row]) -> dict[str, Any]:
    """The other columns that describe the conversation: those with one value throughout it."""
    shared = {}
    for name, values in other_columns(rows).items():
        spellings = Counter(as_text(value).strip() for value in values)
        if len({_folded(text) for text in spellings}) == 1:
            shared[name] = spellings.most_common(1)[0][0] if isinstance(values[0], str) else values[0]
    return shared


def other_columns(rows: list[Row]) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in row.others.items():
            if as_text(value).strip():
                values.setdefault(name, []).append(value)
    return values


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")
