"""A walk through JSON text that holds only the value at hand, and knows its line."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from graph_engine.conversations import limits
from graph_engine.conversations.values import quoted
from graph_engine.errors import InputError, Location, refuse

Placed = tuple[Location, Any]

CHUNK = 2**16
_BLANK = re.compile(r"\s*")


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) is not value and fields[key] != value:
            raise ValueError(f"the key {quoted(key)} is given twice")
    return fields


DECODER = json.JSONDecoder(object_pairs_hook=unique)


def not_json(error: Exception, place: Location) -> InputError:
    if isinstance(error, RecursionError):
        return limits.too_deep(place)
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
    return refuse(f"this is not valid JSON: {cause}", "mend it, or export the file again", place)


class Cursor:
    """Steps over brackets and commas itself, and lets the standard parser read each value."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._text, self._at, self._line, self._size = "", 0, 1, 0

    def whole(self, head: Any, items: Iterator[Placed], place: Location) -> list[Any]:
        whole, start = [head], self._size
        for _, item in items:
            if self._size - start > limits.MAX_RECORD_CHARACTERS:
                raise limits.record_too_large(place)
            whole.append(item)
        return whole

    def items(self) -> Iterator[Placed]:
        return ((self.place(), self.value()) for _ in self.between("[", "]"))

    def between(self, opening: str, closing: str) -> Iterator[None]:
        """Stops at the start of each member."""
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self.expect(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if not (cut_short and self._fill()):
                    self._advance(error.pos)
                    raise not_json(error, self.place()) from None
            except (ValueError, RecursionError) as error:
                raise not_json(error, self.place()) from None
            else:
                if end < len(self._text) - 2 or not self._fill():  # A number may go on in the next chunk.
                    self._advance(end)
                    return value

    def expect(self, mark: str) -> None:
        if (found := self.peek()) != mark:
            cause = f"expected `{mark}` before {quoted(found)}" if found else "the file is cut short"
            raise not_json(ValueError(cause), self.place())
        self._advance(self._at + 1)

    def peek(self) -> str:
        while True:
            blank = _BLANK.match(self._text, self._at)
            self._advance(blank.end() if blank else self._at)
            if self._at < len(self._text) or not self._fill():
                return self._text[self._at : self._at + 1]

    def _fill(self) -> bool:
        """Doubles what is held, so that a long record is parsed again only a few times."""
        held = len(self._text) - self._at
        if held > limits.MAX_RECORD_CHARACTERS:
            raise limits.record_too_large(self.place())
        if self._size > limits.MAX_FILE_BYTES:
            raise limits.file_too_large(self._name)
        if more := self._file.read(max(CHUNK, min(held, limits.MAX_RECORD_CHARACTERS - held + 1))):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._size += to - self._at
        self._at = to

    def place(self) -> Location:
        return Location(self._name, self._line)
