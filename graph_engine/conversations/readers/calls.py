"""Logs of requests and responses, in which each call repeats the chat so far."""

import hashlib
from dataclasses import replace
from typing import Any, NamedTuple

from graph_engine.conversations.account import MESSAGES, OTHER_CHOICES, REPEATS, Account, Entry, Fate
from graph_engine.conversations.messages import is_message, speaker
from graph_engine.conversations.readers.dialects import as_conversation, instructions, other_choices, replies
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
_RESPONSE_MARKS = {"object", "stop_reason", "stopReason", "usageMetadata"}
_CHAT_KEYS = ("conversation_id", "thread_id", "session_id", "chat_id", "ticket_id", "user", "user_id")
_NO_REPLY = Entry(Fate.LEFT_OUT, "responses left out, as no reply was found in them")
_NO_START = Entry(Fate.LEFT_OUT, "conversations that go on from a response which is not in the input")


class _Call(NamedTuple):
    chat: str
    conversation: Conversation
    previous: str
    """The response that it goes on from, if the provider keeps the history."""


def _unwrapped(record: Record) -> Record:
    """Bedrock's invocation logs have their own names for the request and the response."""
    match record:
        case {"input": {"inputBodyJson": request}, "output": dict(output), **others}:
            return others | {"request": request, "response": output.get("outputBodyJson")}
    return record


def _request(record: Record) -> Record:
    return as_object(first(record, "request", "body")) or record


def _response(record: Record) -> Record:
    response = as_object(record.get("response"))
    return as_object(response.get("body")) or response or record


def _from_call(record: Record) -> Record | None:
    """A request, a response, or the two together. None if the record is not a logged call."""
    request = _request(record)
    sent = decoded(request.get("messages")) or _input(request)
    if not isinstance(sent, list):
        alone = replies(record) if not sent and record.keys() & _RESPONSE_MARKS else None
        return {"id": record.get("id"), "model": record.get("model"), "messages": alone} if alone else None
    found = ((key, _answer(record, key, sent[-1])) for key in _REPLY_KEYS if record.get(key))
    key, answer = next((pair for pair in found if pair[1]), ("", []))
    if record.keys() & {"messages", "contents"} and not answer:
        return None
    used = {"request", "body", "input", "contents", "instructions", key}
    others = {name: value for name, value in (request | record).items() if name not in used}
    sent = sent[:-1] if answer[:1] == sent[-1:] else sent  # The log was written after the reply was added.
    prompt = request.get("instructions") or _response(record).get("instructions")
    return others | {"messages": instructions(prompt) + sent + answer}


def _unread(record: Record, call: Conversation) -> Account:
    is_lost = bool(record.get("response")) and call.turns[-1].role is not Role.AGENT
    return Account({OTHER_CHOICES: other_choices(_response(record)), _NO_REPLY: int(is_lost)})


def _answer(record: Record, key: str, last: Any) -> list[Any]:
    value = decoded(record[key])
    if found := replies({key: value}) or replies(as_object(value).get("body", value)):
        return found
    if isinstance(last, dict) and ROLES.get(plain(speaker(last))) is Role.AGENT:
        return []  # The chat has its reply, so this is something else.
    said = first(as_object(value), "message", "content", "text", "output") or value
    if isinstance(said, list | dict) and said and any(map(is_message, as_list(said))):
        return as_list(said)
    said = said if isinstance(said, str) else record[key]
    return [{"role": "assistant", "content": said}] if isinstance(said, str) else []


def _input(request: Record) -> list[Any] | None:
    match request:
        case {"input": list(items)} | {"contents": list(items)} if any(map(is_message, items)):
            return items
        case {"contents": [{"parts": _}, *_] as items}:
            return list(items)
        case {"input": str(text), "model": _} | {"contents": str(text), "model": _}:
            return [{"role": "user", "content": text}]
    return None


class CallReader(Reader):
    """Each call takes in one earlier call that it extends: two customers may have begun alike."""

    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields, self._notes = fields, notes
        self._keys = [fields.columns["id"]] if "id" in fields.columns else _CHAT_KEYS
        self._calls: DiskGroups[_Call] = DiskGroups()
        self._by_turns: DiskGroups[str] = DiskGroups()
        self._links: DiskGroups[str] = DiskGroups()
        self._count = 0
        self._is_in_order = True

    def take(self, record: Record, place: Location) -> Found | None:
        record = _unwrapped(record)
        if "messages" in self._fields.columns or not (logged := _from_call(record)):
            return None
        call = as_conversation(logged, self._fields, self._notes, place)
        call = replace(call, account=Account(call.account) + _unread(record, call))
        self._count += 1
        number, chat = str(self._count), as_text([call.business, first(logged, *self._keys)])
        previous = self._chain(_response(record) | _request(record), _response(record).get("id"), number)
        self._calls.add(number, _Call(chat, call, previous))
        if not previous:
            self._by_turns.add(_prefixes(chat, call)[-1], number)
        return ()

    def finish(self) -> Found:
        merged, place = 0, None
        for number, call in self._calls:
            if earlier := self._earlier(number, call):
                self._links.add(f"before {number}", earlier)
                self._links.add(f"after {earlier}", number)
                merged, place = merged + 1, place or call.conversation.source
        for number, call in self._calls:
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

    def _chain(self, fields: Record, response_id: Any, number: str) -> str:
        """Notes what later calls may name this one by, and returns what it names an earlier one by."""
        if response_id:
            self._links.add(f"response {response_id}", number)
        if previous := fields.get("previous_response_id"):
            return f"response {previous}"
        if "input" in fields and (kept := fields.get("conversation")):
            name = f"conversation {as_object(kept).get('id', kept)}"
            latest = self._links.take(name)
            self._links.add(name, number)
            self._links.add(f"call {number}", number)
            return f"call {latest}" if latest else ""
        return ""

    def _earlier(self, number: str, call: _Call) -> str | None:
        if not call.previous:
            shorter = reversed(_prefixes(call.chat, call.conversation)[1:-1])
            earlier = next(filter(None, map(self._by_turns.take, shorter)), None)
        else:
            earlier = next(iter(self._links.get(call.previous)), None)
            self._is_in_order &= not earlier or int(earlier) < int(number)
        is_loop = earlier and not self._is_in_order and number in self._back_from(earlier)
        return None if is_loop else earlier

    def _back_from(self, number: str) -> list[str]:
        chain = [number]
        while earlier := self._links.get(f"before {chain[-1]}"):
            chain += earlier
        return chain

    def _whole(self, number: str, last: _Call) -> Conversation:
        chain = self._back_from(number)
        if len(chain) == 1 and not last.previous:
            return last.conversation
        history, account, started_at = History(), Account(), None
        for link in reversed(chain):
            [(_, call, previous)] = self._calls.get(link)
            if previous:
                prompt = [turn for turn in call.turns if turn.role is Role.SYSTEM]
                history.add_call(prompt, [turn for turn in call.turns if turn.role is not Role.SYSTEM])
            else:
                end = len(call.turns) - (call.turns[-1].role is Role.AGENT)
                history.add_call(call.turns[:end], call.turns[end:])
            account.update(call.account)
            account[_NO_START] += bool(previous) and link == chain[-1]
            started_at = started_at or call.started_at
        turns = history.whole()
        account[REPEATS] = max(0, account[MESSAGES] - len(turns))
        account[MESSAGES] -= account[REPEATS]
        return replace(last.conversation, turns=turns, started_at=started_at, account=account)


def _prefixes(chat: str, call: Conversation) -> list[str]:
    """A name for each beginning of the call's turns, from none to all. System prompts may change."""
    digest = hashlib.sha256(chat.encode())
    names = [digest.hexdigest()]
    for turn in call.turns:
        if turn.role is not Role.SYSTEM:
            digest.update(repr(identity(turn)).encode())
            names.append(digest.hexdigest())
    return names
