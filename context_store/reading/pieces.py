"""What reading a file gives."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from context_store.evidence import Kind

PIECE_CHARACTERS = 1_200
WHOLE_CHARACTERS = 6_000
"""Up to this size, what belongs together (a record, numbered steps) is not split."""

_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"[.!?]\s+|[\u3002\uff01\uff1f]", r"\s+")]


class Source(NamedTuple):
    path: str
    kind: Kind


class Piece(NamedTuple):
    """A passage, before it is placed in a snapshot."""

    line: int | None
    title: str
    text: str


class ParsedDocument(NamedTuple):
    pieces: list[Piece]
    text: str | None = None
    """The text of a prose document. Tables and records are shown as their pieces."""
    warnings: tuple[str, ...] = ()
    data: object = None
    """What a JSON or YAML document holds, with its numbers as numbers."""


def titled(*names: str) -> str:
    return " > ".join(filter(None, names))


def record(line: int | None, title: str, fields: Iterable[tuple[str, str]]) -> list[Piece]:
    """A product or the like, as `name: value` lines. The parts of a long one share its title."""
    text = "\n".join(f"{name}: {value}" if name else value for name, value in fields if value)
    if len(text) <= WHOLE_CHARACTERS:
        return [Piece(line, title, text)] if text else []
    return [
        Piece(line, title or text[:80].partition("\n")[0], part.strip()) for part in cut(text) if part.strip()
    ]


def cut(text: str) -> Iterator[str]:
    """Parts that join to give the text, each ending at the strongest break that is near its size."""
    start = 0
    # The slack keeps a last sentence from becoming a part of its own.
    while len(text) - start > PIECE_CHARACTERS * 4 // 3:
        end = _break(text, start + PIECE_CHARACTERS // 3, start + PIECE_CHARACTERS)
        yield text[start:end]
        start = end
    yield text[start:]


def _break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest
