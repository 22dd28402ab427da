"""Conversations from the files that people have."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from graph_engine.conversations.escapes import with_letters
from graph_engine.conversations.native import FIELDS, derived_id, located
from graph_engine.conversations.readers.calls import CallReader
from graph_engine.conversations.readers.chats import ChatReader, read_chat
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.formats import Format
from graph_engine.conversations.readers.helpdesk.columns import USUAL_NAMES
from graph_engine.conversations.readers.helpdesk.reader import HelpdeskReader
from graph_engine.conversations.readers.json_cursor import Placed
from graph_engine.conversations.readers.mapping import FieldMap, lifted, parse_mapping
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, InputFile, Reader, Record, at_least_one
from graph_engine.conversations.readers.sources import (
    FRAME,
    STANDARD_INPUT,
    Frame,
    Ragged,
    files_in,
    frame_rows,
    is_table,
    piped,
    records_in,
)
from graph_engine.conversations.readers.suggestions import working_map
from graph_engine.conversations.readers.traces.sessions import TraceReader
from graph_engine.conversations.readers.trials import TrialReader
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import clean, quoted
from graph_engine.errors import InputError, Location, Problem, refuse

READERS: dict[Format, Callable[[FieldMap, Notes], Reader]] = {
    "traces": TraceReader,
    "trials": TrialReader,
    "calls": CallReader,
    "helpdesk": HelpdeskReader,
    "chats": ChatReader,
}
"""A record goes to the first reader that takes it, so the most particular formats come first."""

_ASKS_FOR_MAP = re.compile(r"--map (messages|text|customer)=|^use user, assistant")
_TRACE_COLUMNS = (
    "context.trace_id",
    "context.span_id",
    "span_kind",
    "trace_id",
    "run_type",
    "start_time",
    "input",
    "inputs",
    "output",
    "outputs",
)


def read_conversations(
    paths: Sequence[str | Path] | Frame,
    *,
    mapping: Mapping[str, str] | None = None,
    business: str | None = None,
    format: Format | None = None,
) -> Iterator[Conversation | Problem]:
    """Each conversation in turn, or the Problem that makes it invalid.

    A Problem marked as a warning is a note, not a bad record. A file that is missing, unreadable or
    without a conversation raises InputError. With `format`, only that reader is given the records.
    """
    fields = parse_mapping(mapping or {})
    try:
        for item in finished(_with_unique_ids(_read_files(paths, fields, format))):
            if business and isinstance(item, Conversation) and not item.business:
                item = replace(item, business=clean(business))
            yield item
    except sqlite3.OperationalError as error:
        raise refuse(f"cannot use the temporary folder: {error}", "free some space, or set TMPDIR") from None


def finished(items: Found) -> Found:
    """The conversations as judges should see them, and then a warning for each kind of thing left out."""
    notes = Notes()
    for item in items:
        if isinstance(item, Conversation):
            notes.count_left_out(item)
        yield with_letters(item) if isinstance(item, Conversation) else item
    yield from notes.problems()


def _with_unique_ids(items: Found) -> Found:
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


def _read_files(paths: Sequence[str | Path] | Frame, fields: FieldMap, format: Format | None) -> Found:
    expected = {*USUAL_NAMES, *FIELDS, *_TRACE_COLUMNS, *fields.columns.values()}
    with closing(_Dispatcher(fields, format)) as dispatcher:
        if isinstance(paths, Frame):
            yield from dispatcher.read(InputFile(FRAME, is_table=True), frame_rows(paths))
        for path in () if isinstance(paths, Frame) else files_in(paths):
            if isinstance(path, Problem):
                yield path
            elif str(path) == "-":
                with piped(expected) as (holds_table, records):
                    yield from dispatcher.read(InputFile(STANDARD_INPUT, holds_table), records)
            else:
                yield from dispatcher.read(InputFile(str(path), is_table(path)), records_in(path, expected))
        yield from dispatcher.finish()


class _Dispatcher:
    """Gives each record to the reader of its format."""

    def __init__(self, fields: FieldMap, format: Format | None) -> None:
        self._fields, self._format, self._notes = fields, format, Notes()
        self._readers = {name: make(fields, self._notes) for name, make in READERS.items()}
        self._tried = [self._readers[format]] if format else list(self._readers.values())
        # These only say which format a refused record is in. What they gather is never read.
        self._probes = {name: make(fields, Notes()) for name, make in READERS.items() if format}
        self._took_any = False

    def read(self, file: InputFile, records: Iterable[Placed | Ragged | Problem]) -> Found:
        self._took_any = False
        for reader in (*self._readers.values(), *self._probes.values()):
            reader.start_file(file)
        roles = Counter[Role]()
        for item in at_least_one(self._items(records), file, lambda: self._took_any):
            if isinstance(item, Conversation):
                roles.update(turn.role for turn in item.turns)
            yield item
        if roles.total() > 1 and not roles[Role.AGENT]:
            fix = "say who spoke with --map role=COLUMN, or who the AI agent is with --map agent=NAME"
            self._notes.count("files in which the AI agent never speaks", fix, Location(file.name))

    def finish(self) -> Found:
        for reader in reversed(self._readers.values()):
            yield from reader.finish()
        yield from self._notes.problems()

    def close(self) -> None:
        for reader in (*self._readers.values(), *self._probes.values()):
            reader.close()

    def _items(self, records: Iterable[Placed | Ragged | Problem]) -> Found:
        for item in records:
            if isinstance(item, Problem):
                yield item
            elif isinstance(item, Ragged):
                for reader in self._readers.values():
                    reader.note_ragged(item)
            elif isinstance(item[1], dict):
                yield from (self._with_map(one, *item) for one in self._take(item[1], item[0]))
            else:
                yield read_chat(item[1], item[0])
        yield from chain(*(reader.end_file() for reader in reversed(self._readers.values())))

    def _take(self, raw: Record, place: Location) -> Found:
        try:
            record = lifted(clean(raw), self._fields.columns.values())
            for reader in self._tried:
                if (found := reader.take(record, place)) is not None:
                    self._took_any = True
                    return found
        except InputError as error:
            placed = error if error.problems[0].location else located(error, raw.get("id"), place)
            return placed.problems[:1]
        # A record of no format is told what the native one needs.
        return [self._wrong_format(record, place) if self._format else read_chat(record, place)]

    def _with_map(self, item: Conversation | Problem, place: Location, raw: Record) -> Conversation | Problem:
        if isinstance(item, Conversation) or not _ASKS_FOR_MAP.search(item.fix):
            return item
        flags = working_map(clean(raw), self._fields, place)
        return replace(item, fix=f"use {flags}") if flags else item

    def _wrong_format(self, record: Record, place: Location) -> Problem:
        message = f"this record is not in the format `{self._format}`"
        for name, reader in self._probes.items():
            if _would_take(reader, record, place):
                fix = f"it looks like `{name}`: use --format {name}, or name no format"
                return Problem(message, fix, place)
        return Problem(f"{message}, or in any other", "if its fields have unusual names, use --map", place)


def _would_take(reader: Reader, record: Record, place: Location) -> bool:
    try:
        return reader.take(record, place) is not None
    except InputError:  # It is in this format, and has a fault.
        return True
