"""Helpdesk exports, which have a row for each message."""

from graph_engine.conversations.readers.dialects import holds_conversation
from graph_engine.conversations.readers.helpdesk.export import Export
from graph_engine.conversations.readers.helpdesk.intercom import intercom_rows
from graph_engine.conversations.readers.mapping import FieldMap
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, InputFile, Reader, Record
from graph_engine.conversations.readers.sources import Ragged
from graph_engine.errors import Location


class HelpdeskReader(Reader):
    """Each file is an export of its own, with its own columns, roles and order of day and month."""

    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields = fields
        self._export, self._is_table = Export("", fields), False

    def start_file(self, file: InputFile) -> None:
        self._export.close()
        self._export, self._is_table = Export(file.name, self._fields), file.is_table

    def take(self, record: Record, place: Location) -> Found | None:
        if rows := intercom_rows(record):
            return self._add(rows, place)
        if holds_conversation(record, self._fields) or not (self._is_table or self._export.accepts(record)):
            return None
        return self._add([record], place)

    def note_ragged(self, row: Ragged) -> None:
        self._export.add_ragged(row)

    def end_file(self) -> Found:
        return self._export.conversations()

    def close(self) -> None:
        self._export.close()

    def _add(self, rows: list[Record], place: Location) -> Found:
        """A generator, so that a missing column refuses the file and not each row."""
        for row in rows:
            self._export.add(row, place)
        yield from ()
