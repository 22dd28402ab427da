"""The records of one file that each hold a whole conversation."""

from collections.abc import Iterator
from typing import Any

from graph_engine.conversations.messages import speaker
from graph_engine.conversations.native import from_record
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.roles import VAGUE, SpeakerRoles
from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import as_list, plain
from graph_engine.errors import InputError, Location, Problem


class Chats:
    """Only the whole file says who an `agent` is, so from the first such word on the records wait."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._speakers = SpeakerRoles()
        self._waiting: DiskGroups[tuple[Location, dict[str, Any]]] = DiskGroups()
        self._count = 0

    def add(self, record: dict[str, Any], place: Location) -> Iterator[Conversation | Problem]:
        words = set(map(_word, as_list(record.get("messages"))))
        self._speakers.add(words)
        if self._count or words & VAGUE:
            self._count += 1
            self._waiting.add(str(self._count), (place, record))
        else:
            yield read_chat(record, place)

    def conversations(self) -> Iterator[Conversation | Problem]:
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
