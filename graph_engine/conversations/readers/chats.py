"""Records that each hold a whole conversation."""

from typing import Any

from graph_engine.conversations.messages import speaker
from graph_engine.conversations.native import from_record
from graph_engine.conversations.readers.dialects import as_native
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.mapping import FieldMap
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, InputFile, Reader, Record
from graph_engine.conversations.roles import VAGUE, SpeakerRoles
from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import as_list, decoded, plain
from graph_engine.errors import InputError, Location, Problem


class ChatReader(Reader):
    """Only the whole file says who an `agent` is, so from the first such word on the records wait."""

    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields, self._notes = fields, notes
        self._file, self._speakers, self._count = "", SpeakerRoles(), 0
        self._waiting: DiskGroups[tuple[Location, Record]] = DiskGroups()

    def start_file(self, file: InputFile) -> None:
        self._waiting.close()
        self._file, self._speakers, self._count = file.name, SpeakerRoles(), 0
        self._waiting = DiskGroups()

    def take(self, record: Record, place: Location) -> Found | None:
        if native := as_native(record, self._fields, self._notes, place):
            record = native
        elif not isinstance(decoded(record.get("messages")), list):
            return None
        words = set(map(_word, as_list(record.get("messages"))))
        self._speakers.add(words)
        if self._count or words & VAGUE:
            self._count += 1
            self._waiting.add(str(self._count), (place, record))
            return ()
        return [read_chat(record, place)]

    def end_file(self) -> Found:
        for _, (place, record) in self._waiting:
            if isinstance(record.get("messages"), list):
                record["messages"] = [
                    message | {"role": "human_agent"} if _word(message) in self._speakers.people else message
                    for message in record["messages"]
                ]
            yield read_chat(record, place)
        yield from self._speakers.notes(self._file)

    def close(self) -> None:
        self._waiting.close()


def read_chat(record: Any, place: Location) -> Conversation | Problem:
    try:
        return from_record(record, place)
    except InputError as error:
        return error.problems[0]


def _word(message: Any) -> str:
    return plain(speaker(message)) if isinstance(message, dict) else ""
