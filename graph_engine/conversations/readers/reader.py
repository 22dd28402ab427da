"""What the reader of every format does."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from graph_engine.conversations.readers.sources import Ragged
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import InputError, Location, Problem

Record = dict[str, Any]
Found = Iterable[Conversation | Problem]


class InputFile(NamedTuple):
    """All that a reader knows of where its records come from. It never opens a file itself."""

    name: str
    is_table: bool


class Reader(Protocol):
    """One reader sees all the files in turn, because a conversation may be spread over several.

    It gives each conversation as soon as it is whole: from `take`, `end_file` or `finish`.
    """

    def start_file(self, file: InputFile) -> None:
        return None

    def take(self, record: Record, place: Location) -> Found | None:
        """None if the record is not in this format.

        An InputError from this call makes the record bad. One from iterating its result refuses the file.
        """

    def note_ragged(self, row: Ragged) -> None:
        """Every reader hears of such a row, since its format cannot be told."""
        return

    def end_file(self) -> Found:
        return ()

    def finish(self) -> Found:
        return ()

    def close(self) -> None: ...


def at_least_one(
    items: Found, file: InputFile, excused: Callable[[], bool] = lambda: False
) -> Iterator[Conversation | Problem]:
    """The items, with the warnings last. Refuses the file if there is nothing but warnings."""
    found = False
    notes = []
    for item in items:
        if isinstance(item, Problem) and item.warning:
            notes.append(item)
        else:
            found = True
            yield item
    if not (found or excused()):
        fix = "check the export, or leave the file out"
        raise InputError(Problem("this file holds no conversation", fix, Location(file.name)), *notes)
    yield from notes
