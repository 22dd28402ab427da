"""One export: its rows are gathered first, because they come in any order."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from graph_engine.conversations.account import REPEATS
from graph_engine.conversations.marks import OPEN_TICKETS, OPEN_TICKETS_FIX, is_open
from graph_engine.conversations.native import located, read_record
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.helpdesk.columns import (
    Row,
    check_columns,
    find_columns,
    holds_exchanges,
    holds_messages,
    read_row,
    role_columns,
)
from graph_engine.conversations.readers.helpdesk.thread import (
    Conventions,
    distinct,
    last_status,
    other_columns,
    role_word,
    thread_record,
    times_of,
)
from graph_engine.conversations.readers.mapping import DATES_FIX, FieldMap
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.sources import Ragged
from graph_engine.conversations.roles import AGENT_FIX, ROLES, VAGUE, SpeakerRoles
from graph_engine.conversations.times import date_orders, direction
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import as_name, as_text, plain, quoted
from graph_engine.errors import InputError, Location, Problem, refuse

_NO_ID = (
    "exchanges with no conversation id, each read as one conversation",
    "if several make one conversation, name what they share with --map id=COLUMN",
)
_Placed = tuple[Location, dict[str, Any]]


class Export:
    def __init__(self, file: str, fields: FieldMap) -> None:
        self._file, self._fields = file, fields
        self._header: tuple[str, ...] = ()
        self._columns: dict[str, str] = {}
        self._records: DiskGroups[_Placed] = DiskGroups()
        self._ragged: DiskGroups[Ragged] = DiskGroups()
        self._invalid: DiskGroups[Problem] = DiskGroups()
        self._count = 0
        self._last_id = ""
        self._dates: dict[frozenset[bool], Row] = {}
        self._notes = Notes()

    def accepts(self, record: dict[str, Any]) -> bool:
        columns = self._columns_of(record)
        return holds_messages(columns) or bool(self._count and "id" in columns)

    def add(self, record: dict[str, Any], place: Location) -> None:
        """Refuses the file if it lacks a needed column."""
        columns = self._columns_of(record)
        if holds_exchanges(columns) and "id" not in columns and "id" not in self._fields.columns:
            record = record | {"id": f"{PurePath(self._file).stem}-{self._count + 1}"}
            self._notes.count(*_NO_ID, place)
        row = read_row(record, self._columns_of(record), place)
        if not self._count:
            check_columns(self._header, self._columns, self._fields, self._file)
        self._count += 1
        # A row with no id most likely belongs with the one above, which is therefore invalid.
        self._last_id = _id(row) or self._last_id
        self._records.add(self._last_id, (place, record))
        with suppress(InputError):  # It is reported with its conversation.
            self._dates.setdefault(frozenset(date_orders(row.time)), row)

    def add_ragged(self, row: Ragged) -> None:
        self._ragged.add(str(row.problem.location), row)

    def conversations(self) -> Iterator[Conversation | Problem]:
        yield from self._place_ragged()
        self._choose_role_column()
        conventions = self._conventions()
        for key, (place, _) in self._records:
            try:
                if problem := self._invalid.take(key):
                    raise InputError(problem)
                rows = self._rows(key)
                conversation = read_record(thread_record(rows, conventions), place)
            except InputError as error:
                yield located(error, key, place).problems[0]
            else:
                self._count_warnings(conversation, rows, conventions.people)
                repeats = len(rows) - sum(1 for _ in distinct(rows))
                yield replace(conversation, account={**conversation.account, REPEATS: repeats})
        yield from self._notes.problems()

    def close(self) -> None:
        for groups in (self._records, self._ragged, self._invalid):
            groups.close()

    def _columns_of(self, record: dict[str, Any]) -> dict[str, str]:
        if (header := tuple(record)) != self._header:
            self._header, self._columns = header, find_columns(header, self._fields)
        return self._columns

    def _rows(self, key: str) -> list[Row]:
        return [read_row(record, self._columns_of(record), place) for place, record in self._records.get(key)]

    def _place_ragged(self) -> Iterator[Problem]:
        """Cells may have slid either way, so the id is looked for from both ends of the row."""
        for _, (problem, cells) in self._ragged:
            if not self._count:  # Each row of this table is a conversation.
                yield problem
                continue
            position, excess = self._header.index(self._columns["id"]), len(cells) - len(self._header)
            places = {position, position + excess} if position else {0}
            ids = {cells[n].strip() for n in places if 0 <= n < len(cells)}
            known = [key for key in ids if key in self._records]
            for key in known:
                self._invalid.add(key, problem)
            if not known and not position and excess > 0 and len(words := cells[0].split()) == 1:
                if words[0] not in self._invalid:  # Its conversation has no whole row.
                    self._invalid.add(words[0], problem)
                    yield problem
            elif not known:
                raise InputError(
                    replace(problem, message=f"{problem.message}, and its conversation is unknown")
                )

    def _choose_role_column(self) -> None:
        """Of `user_type` and `sender`, the one that tells the two sides of most conversations apart."""
        columns = role_columns(self._header)
        if "role" in self._fields.columns or len(columns) < 2 or holds_exchanges(self._columns):
            return
        votes = Counter(dict.fromkeys(columns, 0))
        for key, _ in self._records:
            with suppress(InputError):  # It is reported with its conversation.
                records = [record for _, record in self._records.get(key)]
                votes.update(name for name in columns if self._has_both_sides(records, name))
        if (best := votes.most_common(1)[0][0]) != columns[0]:
            self._fields = replace(self._fields, columns={**self._fields.columns, "role": best})
            self._header = ()

    def _has_both_sides(self, records: list[dict[str, Any]], column: str) -> bool:
        words = {plain(record.get(column)) for record in records}
        roles = {ROLES.get(plain(self._fields.speakers.get(word, word))) for word in words}
        return Role.CUSTOMER in roles and bool(roles & {Role.AGENT, Role.HUMAN_AGENT})

    def _conventions(self) -> Conventions:
        speakers, day_first = SpeakerRoles(), self._day_first()
        count = directions = 0
        for key, _ in self._records:
            count += 1
            with suppress(InputError):  # It is reported with its conversation.
                rows = self._rows(key)
                speakers.add({role_word(row, self._fields) for row in rows if not row.is_note})
                directions += direction(times_of(rows, day_first))
        self._check_grouping(count, speakers.words)
        for problem in speakers.notes(self._file):
            self._notes.once(problem)
        return Conventions(self._fields, speakers.people, day_first, newest_first=directions < 0)

    def _check_grouping(self, conversations: int, words: set[str]) -> None:
        both_sides = {ROLES[word] for word in words} >= {Role.CUSTOMER, Role.AGENT}
        if both_sides and conversations == self._count:
            message = (
                f"no two rows have the same `{self._columns.get('id')}`, so it does not name conversations"
            )
            raise refuse(message, "use --map id=COLUMN", Location(self._file))

    def _day_first(self) -> bool | None:
        day, month, either = (self._dates.get(frozenset(o)) for o in ([True], [False], [True, False]))
        chosen = self._fields.day_first
        if day and month:
            message = f"{quoted(month.time)} has the month first, but {quoted(day.time)} has the day first"
            raise refuse(f"{message} (line {day.place.line})", "write all dates one way", month.place)
        if chosen is not None and (contrary := month if chosen else day):
            raise refuse(f"{quoted(contrary.time)} is not as --map dates says", DATES_FIX, contrary.place)
        if chosen is None and either and not (day or month):
            message = (
                f"{quoted(either.time)} could have the day or the month first, and no other row settles it"
            )
            raise refuse(message, DATES_FIX, either.place)
        return bool(day) if chosen is None else chosen

    def _count_warnings(self, conversation: Conversation, rows: list[Row], people: set[str]) -> None:
        place = rows[0].place
        if not conversation.in_progress and is_open(last_status(rows)):
            self._notes.count(OPEN_TICKETS, OPEN_TICKETS_FIX, place)
        authors = {plain(row.cells.get("author")) for row in rows if self._is_vague_agent(row, people)} - {""}
        if len(authors) > 1:
            self._notes.count("conversations with several authors read as the AI agent", AGENT_FIX, place)
        for name in sorted(other_columns(rows).keys() - conversation.metadata.keys()):
            self._notes.count(f"conversations whose {quoted(name)} varies, so is not metadata", "", place)

    def _is_vague_agent(self, row: Row, people: set[str]) -> bool:
        word = role_word(row, self._fields)
        return word in VAGUE - people and ROLES[word] is Role.AGENT and not row.is_note


def _id(row: Row) -> str:
    value = row.cells.get("id")
    return (as_name(value, "id") if isinstance(value, float) else as_text(value)).strip()
