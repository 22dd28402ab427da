"""Which column of an export holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from graph_engine.conversations.content import attachment
from graph_engine.conversations.marks import is_note
from graph_engine.conversations.readers.mapping import FieldMap, key_like
from graph_engine.conversations.transcript import Attachment
from graph_engine.conversations.values import as_list, as_name, as_text, decoded, first, plain
from graph_engine.errors import InputError, Location, did_you_mean, refuse

_TIMES = ("createdat", "created", "sentat", "timestamp", "datetime", "time", "date")
_NAMES = {
    "id": "conversationid ticketid chatid threadid sessionid caseid dialogueid dialogid convid "
    "conversation ticket ticketnumber casenumber chat thread session id",
    "role": "role authorrole senderrole speakerrole messagerole authortype sendertype speakertype "
    "actortype usertype participanttype speaker sender from sentby who author",
    "text": "text messagetext messagebody messagecontent plainbody bodytext commentbody content body "
    "message comment utterance",
    # The message's own time comes first: a bare `created at` beside it is the ticket's.
    "time": " ".join(part + time for time in _TIMES for part in ("message", "comment", "part", "reply"))
    + " sentat timestamp createdat datetime created sent time date startedat",
    "day": "messagedate commentdate date",
    "order": "sequence seq turn turnindex turnnumber messageindex messagenumber messageorder position",
    "message_id": "messageid commentid partid id",
    "business": "business businessid businessname brand",
    "author": "authorname sendername agentname author sender",
    "internal": "internal isinternal private isprivate internalnote privatenote isnote",
    "public": "public ispublic commentpublic",
    "kind": "messagetype parttype commenttype visibility type",
    "bot": "isbot isai",
    "attachments": "attachments attachment attachmenturl attachmenturls",
    "status": "status ticketstatus conversationstatus",
    "tool_calls": "toolcalls",
    "tool_call_id": "toolcallid",
    "tool_name": "toolname",
}
_CUSTOMERS = ("user", "customer", "human", "visitor", "client")
_AGENTS = ("bot", "assistant", "agent", "ai", "chatbot", "model", "llm")
_ASKED = ("question", "query", "prompt", "input", "utterance", "message", "msg", "text")
_ANSWERED = ("answer", "response", "reply", "output", "completion")
_EXCHANGE_NAMES = {
    "customer_text": (*map("".join, product(_CUSTOMERS, _ASKED)), *_ASKED, *_CUSTOMERS),
    "agent_text": (*map("".join, product(_AGENTS, _ANSWERED + _ASKED[-3:])), *_ANSWERED, "assistant", "bot"),
    "retrieved": ("retrievalcontext", "retrievedcontext", "retrievedcontexts", "retrieved", "contexts"),
}
"""For a table with one row for each exchange: what the customer said, and what the agent answered."""
USUAL_NAMES = frozenset(" ".join(_NAMES.values()).split()).union(*_EXCHANGE_NAMES.values())
_MESSAGE_NAMES = {field: tuple(names.split()) for field, names in _NAMES.items()}
_SIDES = {"customer_text", "agent_text"}
_ONE_SPEAKER = {"role", "text", "author", "bot", "tool_call_id", "tool_name"}
_NEEDED = {"id": "the conversation's id", "role": "who spoke", "text": "the message"}
_NEEDED_IN_EXCHANGE = {"customer_text": "the customer's message", "agent_text": "the agent's reply"}
_BETWEEN_FILES = re.compile(r"[;\n|]|, |,(?=https?:)")


@dataclass(frozen=True, slots=True)
class Row:
    place: Location
    cells: dict[str, Any]
    """By field."""
    others: dict[str, Any]
    """By column."""

    def text(self, field: str) -> str:
        return as_name(self.cells.get(field), field).strip()

    @property
    def time(self) -> str:
        day, time = self.text("day"), self.text("time")
        return f"{day} {time}".strip() if len(time) <= len("12:00:00.000 PM") and ":" in time else time or day

    @property
    def is_note(self) -> bool:
        return is_note(self.others | self.cells)

    @property
    def is_empty(self) -> bool:
        text = as_text(self.cells["text"]) + as_text(self.cells.get("agent_text"))
        return not (text.strip() or self.attachments or self.cells.get("tool_calls"))

    @property
    def attachments(self) -> list[Attachment]:
        listed = decoded(self.cells.get("attachments"))
        if plain(listed) in ("", "0", "no", "none", "false", "na", "nan", "null"):
            return []
        items = map(str.strip, _BETWEEN_FILES.split(listed)) if isinstance(listed, str) else as_list(listed)
        return [attachment(item) for item in items if item]


def find_columns(header: Sequence[str], fields: FieldMap) -> dict[str, str]:
    """The column for each field that has one. What the user mapped comes first."""
    mapped = {"time" if field == "started_at" else field: name for field, name in fields.columns.items()}
    columns = _matched(header, mapped, _MESSAGE_NAMES)
    if mapped.keys() & _SIDES or not (holds_messages(columns) or mapped.keys() & {"role", "text"}):
        shared = {field: names for field, names in _MESSAGE_NAMES.items() if field not in _ONE_SPEAKER}
        exchange = _matched(header, mapped, _EXCHANGE_NAMES | shared)
        if exchange.keys() >= _SIDES or mapped.keys() & _SIDES:
            return exchange
    return columns


def _matched(
    header: Sequence[str], mapped: dict[str, str], usual_names: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    columns = {field: key for field, name in mapped.items() if (key := key_like(header, name))}
    free = {plain(name): name for name in reversed(header) if name not in columns.values()}
    for field, names in usual_names.items():
        usual = next((name for name in names if name in free), None)
        if usual and field not in mapped:
            columns[field] = free.pop(usual)
    return columns


def role_columns(header: Sequence[str]) -> list[str]:
    """Every column that may say who spoke, the likeliest first."""
    return [column for name in _NAMES["role"].split() if (column := key_like(header, name))]


def holds_messages(columns: dict[str, str]) -> bool:
    return columns.keys() >= {"role", "text"} or columns.keys() >= _SIDES


def holds_exchanges(columns: Mapping[str, Any]) -> bool:
    return not _SIDES.isdisjoint(columns)


def check_columns(header: Sequence[str], columns: dict[str, str], fields: FieldMap, file: str) -> None:
    listing = f"the columns are {', '.join(f'`{name}`' for name in header[:30])}"
    for name in fields.columns.values():
        if not key_like(header, name):
            raise refuse(f"there is no column `{name}`", did_you_mean(name, header, listing), Location(file))
    needed = _NEEDED_IN_EXCHANGE if holds_exchanges(columns) else _NEEDED
    if missing := {field: what for field, what in needed.items() if field not in columns}:
        raise _missing(missing, listing, file)


def read_row(record: dict[str, Any], columns: dict[str, str], place: Location) -> Row:
    cells = {"role": None, "text": None} | {field: record[column] for field, column in columns.items()}
    if holds_exchanges(columns):
        cells |= {"role": "user", "text": cells.get("customer_text")}
    if isinstance(author := cells["role"], dict):
        cells |= {"role": first(author, "role", "type"), "author": as_text(author.get("name"))}
    described = set(columns.values()) - {columns.get("status")}
    return Row(place, cells, {name: value for name, value in record.items() if name not in described})


def _missing(fields: dict[str, str], listing: str, file: str) -> InputError:
    flags = " ".join(f"--map {field}=COLUMN" for field in fields)
    message = f"cannot tell which column holds {' or '.join(fields.values())}"
    if fields.keys() >= {"role", "text"}:
        flags += ", or --map customer_text=COLUMN --map agent_text=COLUMN if each row has both sides"
    return refuse(message, f"use {flags}; {listing}", Location(file))
