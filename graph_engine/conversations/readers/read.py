"""Conversations from the files that people have."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph_engine.conversations.native import FIELDS, derived_id, from_record, located
from graph_engine.conversations.readers.calls import Calls, from_call
from graph_engine.conversations.readers.chats import Chats, read_chat
from graph_engine.conversations.readers.dialects import as_native
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.helpdesk.columns import USUAL_NAMES
from graph_engine.conversations.readers.helpdesk.export import Export
from graph_engine.conversations.readers.helpdesk.intercom import intercom_rows
from graph_engine.conversations.readers.mapping import FieldMap, lifted, parse_mapping
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.sources import Ragged, files_in, is_table, records_in
from graph_engine.conversations.readers.traces.sessions import Sessions, steps_in
from graph_engine.conversations.readers.trials import Trials, from_trial
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import clean, quoted
from graph_engine.errors import InputError, Location, Problem, refuse

_Found = Iterator[Conversation | Problem]

_TRACE_COLUMNS = ("trace_id", "run_type", "start_time", "input", "inputs", "output", "outputs")


def read_conversations(
    paths: Sequence[str | Path], *, mapping: Mapping[str, str] | None = None, business: str | None = None
) -> Iterator[Conversation | Problem]:
    """Each conversation in turn, or the Problem that spoils it.

    A Problem marked as a warning is a note, not a bad record. A file that is missing, unreadable or
    without a conversation raises InputError.
    """
    fields = parse_mapping(mapping or {})
    try:
        for item in _with_unique_ids(_read_files(paths, fields)):
            if business and isinstance(item, Conversation) and not item.business:
                item = replace(item, business=clean(business))
            yield item
    except sqlite3.OperationalError as error:
        raise refuse(f"cannot use the temporary folder: {error}", "free some space, or set TMPDIR") from None


def _with_unique_ids(items: _Found) -> _Found:
    copies: Counter[str] = Counter()
    with closing(DiskGroups[Location | None]()) as places:
        for item in items:
            if isinstance(item, Problem):
                yield item
            elif not (earlier := places.get(item.id)):
                places.add(item.id, item.source)
                yield item
            elif item.id == derived_id(item) and item.source != earlier[0]:
                # With no ids to say otherwise, two customers who wrote the same are two conversations.
                copies[item.id] += 1
                yield replace(item, id=f"{item.id}-{copies[item.id] + 1}")
            else:
                message = f"the id {quoted(item.id)} is also used at {earlier[0]}"
                yield Problem(message, "give each conversation its own id", item.source)
    if copies:
        message = f"conversations with no id that repeat an earlier one exactly: {copies.total()}"
        yield Problem(message, "each is counted; if they are copies, remove them", warning=True)


class _Reading:
    """What is gathered across files, because one conversation or task may be spread over several."""

    def __init__(self, fields: FieldMap) -> None:
        self.fields, self.notes = fields, Notes()
        self.sessions, self.calls, self.trials = Sessions(fields), Calls(fields), Trials()

    def close(self) -> None:
        for gathered in (self.sessions, self.calls, self.trials):
            gathered.close()


def _read_files(paths: Sequence[str | Path], fields: FieldMap) -> _Found:
    with closing(_Reading(fields)) as reading:
        traced: Location | None = None
        for path in files_in(paths):
            if isinstance(path, Problem):
                yield path
                continue
            with closing(_File(path, reading)) as file:
                yield from file.read()
                traced = traced or (Location(str(path)) if file.has_steps else None)
        yield from reading.calls.conversations()
        yield from reading.trials.conversations()
        if traced:
            yield from _at_least_one(reading.sessions.conversations(), traced)
        yield from reading.notes.problems()


def _at_least_one(items: _Found, place: Location, excused: Callable[[], bool] = lambda: False) -> _Found:
    found = False
    notes = []
    for item in items:
        if isinstance(item, Problem) and item.warning:
            notes.append(item)
        else:
            found = True
            yield item
    if not (found or excused()):
        problem = Problem("this file holds no conversation", "check the export, or leave the file out", place)
        raise InputError(problem, *notes)
    yield from notes


class _File:
    """Tells what each record is: a conversation, a row of an export, or steps of a trace."""

    def __init__(self, path: Path, reading: _Reading) -> None:
        self._path, self._reading, self._fields = path, reading, reading.fields
        self._export, self._chats = Export(str(path), reading.fields), Chats(str(path))
        self._ragged: Problem | None = None
        self._gathered = self.has_steps = False

    def read(self) -> _Found:
        place, roles = Location(str(self._path)), Counter[Role]()
        for item in _at_least_one(self._items(), place, lambda: self._gathered or self.has_steps):
            if isinstance(item, Conversation):
                roles.update(turn.role for turn in item.turns)
            yield item
        if roles.total() > 1 and not roles[Role.AGENT]:
            fix = "say who spoke with --map role=COLUMN, or who the AI agent is with --map agent=NAME"
            self._reading.notes.count("files in which the AI agent never speaks", fix, place)

    def close(self) -> None:
        self._export.close()
        self._chats.close()

    def _items(self) -> _Found:
        expected = {*USUAL_NAMES, *FIELDS, *_TRACE_COLUMNS, *self._fields.columns.values()}
        for item in records_in(self._path, expected):
            if isinstance(item, Problem):
                yield item
            elif isinstance(item, Ragged):
                self._ragged = self._ragged or item.problem
                self._export.add_ragged(item)
            elif isinstance(item[1], dict):
                yield from self._record(*item)
            else:
                yield read_chat(item[1], item[0])
        if self._ragged and self.has_steps:  # Some trace would lack a step.
            raise InputError(self._ragged)
        yield from self._chats.conversations()
        yield from self._export.conversations()

    def _record(self, place: Location, raw: dict[str, Any]) -> _Found:
        try:
            record = lifted(clean(raw), self._fields.columns.values())
            if self._took_steps(record, place) or self._took_trial_or_call(record, place):
                return
            rows = intercom_rows(record)
            native = None if rows else as_native(record, self._fields, self._reading.notes, place)
        except InputError as error:
            yield (
                error.problems[0]
                if error.problems[0].location
                else located(error, raw.get("id"), place).problems[0]
            )
            return
        if rows or (native is None and (self._export.accepts(record) or is_table(self._path))):
            for row in rows or [record]:
                self._export.add(row, place)
        else:
            yield from self._chats.add(native or record, place)

    def _took_steps(self, record: dict[str, Any], place: Location) -> bool:
        has_messages = "messages" in record or "messages" in self._fields.columns
        steps = None if has_messages else steps_in(record)
        if steps is not None:
            self.has_steps = True
            self._reading.sessions.add(steps, record, place)
        return steps is not None

    def _took_trial_or_call(self, record: dict[str, Any], place: Location) -> bool:
        if "messages" in self._fields.columns:
            return False
        if trial := from_trial(record):
            self._reading.trials.add(self._conversation(trial, place))
        elif call := from_call(record):
            self._reading.calls.add(self._conversation(call, place), call)
        else:
            return False
        self._gathered = True
        return True

    def _conversation(self, record: dict[str, Any], place: Location) -> Conversation:
        return from_record(as_native(record, self._fields, self._reading.notes, place) or record, place)
