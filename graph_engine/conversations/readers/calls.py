"""Logs of requests and responses, in which each call repeats the chat so far."""

import hashlib
from dataclasses import replace
from typing import Any

from graph_engine.conversations.messages import is_message, speaker
from graph_engine.conversations.readers.dialects import as_conversation, instructions, replies
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.mapping import FieldMap
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, Reader, Record
from graph_engine.conversations.readers.traces.history import History, identity
from graph_engine.conversations.roles import ROLES
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import as_list, as_object, as_text, decoded, first, plain
from graph_engine.errors import Location, Problem

_REPLY_KEYS = ("response", "choices", "candidates", "output", "completion", "reply")
_CHAT_KEYS = ("conversation_id", "thread_id", "session_id", "chat_id", "ticket_id", "user", "user_id")


def _from_call(record: Record) -> Record | None:
    """A request, a response, or the two together. None if the record is not a logged call."""
    request = as_object(first(record, "request", "body")) or record
    sent = decoded(request.get("messages")) or _input(request)
    if not isinstance(sent, list):
        alone = replies(record) if not sent and record.keys() & {"object", "stop_reason"} else None
        return {"id": record.get("id"), "model": record.get("model"), "messages": alone} if alone else None
    found = ((key, _answer(record, key, sent[-1])) for key in _REPLY_KEYS if record.get(key))
    key, answer = next((pair for pair in found if pair[1]), ("", []))
    if "messages" in record and not answer:
        return None
    used = {"request", "body", "input", "instructions", key}
    others = {name: value for name, value in (request | record).items() if name not in used}
    sent = sent[:-1] if answer[:1] == sent[-1:] else sent  # The log was written after the reply was added.
    return others | {"messages": as_list(instructions(request.get("instructions"))) + sent + answer}


def _answer(record: Record, key: str, last: Any) -> list[Any]:
    value = decoded(record[key])
    if found := replies({key: value}) or replies(as_object(value).get("body", value)):
        return found
    if isinstance(last, dict) and ROLES.get(plain(speaker(last))) is Role.AGENT:
        return []  # The chat has its reply, so this is something else.
    said = first(as_object(value), "message", "content", "text") or value
    if isinstance(said, list | dict) and said and all(map(is_message, as_list(said))):
        return as_list(said)
    said = said if isinstance(said, str) else record[key]
    return [{"role": "assistant", "content": said}] if isinstance(said, str) else []


def _input(request: Record) -> list[Any] | None:
    match request:
        case {"input": [message, *_] as items} if is_message(message):
            return list(items)
        case {"input": str(text), "model": _}:
            return [{"role": "user", "content": text}]
    return None


class CallReader(Reader):
    """Each call takes in one earlier call that it extends: two customers may have begun alike."""

    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields, self._notes = fields, notes
        self._keys = [fields.columns["id"]] if "id" in fields.columns else _CHAT_KEYS
        self._calls: DiskGroups[tuple[str, Conversation]] = DiskGroups()
        self._by_turns: DiskGroups[str] = DiskGroups()
        self._links: DiskGroups[str] = DiskGroups()
        self._count = 0

    def take(self, record: Record, place: Location) -> Found | None:
        if "messages" in self._fields.columns or not (logged := _from_call(record)):
            return None
        call = as_conversation(logged, self._fields, self._notes, place)
        self._count += 1
        chat = as_text([call.business, first(logged, *self._keys)])
        self._calls.add(str(self._count), (chat, call))
        self._by_turns.add(_prefixes(chat, call)[-1], str(self._count))
        return ()

    def finish(self) -> Found:
        merged, place = 0, None
        for number, (chat, call) in self._calls:
            shorter = reversed(_prefixes(chat, call)[1:-1])
            if earlier := next(filter(None, map(self._by_turns.take, shorter)), None):
                self._links.add(f"before {number}", earlier)
                self._links.add(f"after {earlier}", number)
                merged, place = merged + 1, place or call.source
        for number, (_, call) in self._calls:
            if not self._links.get(f"after {number}"):
                yield self._whole(number, call)
        if merged:
            message = f"logged calls merged into a later one that extends them: {merged}"
            yield Problem(
                message, "to keep them apart, name their ids with --map id=KEY", place, warning=True
            )

    def close(self) -> None:
        for groups in (self._calls, self._by_turns, self._links):
            groups.close()

    def _whole(self, number: str, last: Conversation) -> Conversation:
        chain = [number]
        while earlier := self._links.get(f"before {chain[-1]}"):
            chain += earlier
        if len(chain) == 1:
            return last
        history, started_at = History(), None
        for link in reversed(chain):
            [(_, call)] = self._calls.get(link)
            end = len(call.turns) - (call.turns[-1].role is Role.AGENT)
            history.add_call(call.turns[:end], call.turns[end:])
            started_at = started_at or call.started_at
        return replace(last, turns=history.whole(), started_at=started_at)


def _prefixes(chat: str, call: Conversation) -> list[str]:
    """A name for each beginning of the call's turns, from none to all. System prompts may change."""
    digest = hashlib.sha256(chat.encode())
    names = [digest.hexdigest()]
    for turn in call.turns:
        if turn.role is not Role.SYSTEM:
            digest.update(repr(identity(turn)).encode())
            names.append(digest.hexdigest())
    return names
