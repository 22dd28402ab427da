"""The records of a JSON file, one at a time and each with its line, however large the file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from context_store.files import not_utf8, open_text
from graph_engine.conversations import limits
from graph_engine.conversations.content import is_item
from graph_engine.conversations.messages import ROLE_KEYS, TEXT_KEYS, is_message
from graph_engine.conversations.pydantic_ai import is_pydantic_message
from graph_engine.conversations.readers.json_cursor import CHUNK, DECODER, Cursor, Placed, not_json, unique
from graph_engine.conversations.values import quoted
from graph_engine.errors import Location, Problem

_ENVELOPES = {
    "simulations",
    "data",
    "conversations",
    "runs",
    "traces",
    "records",
    "results",
    "items",
    "samples",
}
_MESSAGE_KEYS = {*ROLE_KEYS, *TEXT_KEYS, "name", "tool_calls", "refusal", "cache_control", "timestamp"}
_LONGEST_SKIP = 8
"""Times the limit on a record. A small gzipped file can hold a line that takes minutes to pass."""
_SPAN_BATCHES = {"batches", "resourceSpans", "resource_spans", "resourceLogs"}
_PAGE_KEYS = {"data", "meta", "next_cursor"}
_INHERITED = {"simulations": "info", "samples": "eval"}


def json_records(path: Path) -> Iterator[Placed | Problem]:
    """A bad line of JSON Lines is a Problem. A bad document raises: what follows the fault is unknown."""
    with open_text(path, errors="replace") as file:
        by_line = _is_json_lines(file, path)
    with open_text(path, errors="surrogateescape" if by_line else "strict") as file:
        yield from _lines(file, str(path)) if by_line else _document(Cursor(file, str(path)))


def starts_as_json(path: Path) -> bool:
    with open_text(path, errors="replace") as file:
        return file.read(CHUNK).lstrip().startswith(("{", "["))


def _is_json_lines(file: TextIO, path: Path) -> bool:
    match list(islice(_line_ends(file, path), 3)):
        case [("[", last), (following, _), *_]:
            return last == "]" and following not in ",]"
        case [
            ("{", ":" | ","),
            ("{", end),
            *rest,
        ]:  # A record that was cut short, or a document's first line.
            return end == "}" and any(start not in ",]}" for start, _ in rest)
        case [("{", last), (following, _), *_]:
            return (last == "}" and following not in ",]}") or (following == "{" and last != "[")
        case [("[" | "{", _)]:
            return False
    return True


def _line_ends(file: TextIO, path: Path) -> Iterator[tuple[str, str]]:
    """The first and last character of each line, until one is too long to be a record."""
    start, end, size = "", "", 0
    while size <= 2 * limits.MAX_RECORD_CHARACTERS and (piece := file.readline(CHUNK)):
        if piece.count("\0") * 3 > len(piece) > piece.count("\0") * 3 // 2:
            raise not_utf8(path)
        text, size = piece.strip(), size + len(piece)
        start, end = start or text[:1], text[-1:] or end
        if start and piece.endswith("\n"):
            yield start, end
            start = ""
    if start:
        yield start, end


def _lines(file: TextIO, name: str) -> Iterator[Placed | Problem]:
    number = size = 0
    while line := file.readline(limits.MAX_RECORD_CHARACTERS + 1):
        number, size = number + 1, size + len(line)
        place = Location(name, number)
        if len(line) > limits.MAX_RECORD_CHARACTERS:
            yield limits.record_too_large(place).problems[0]
            if not line.endswith("\n"):
                _skip_line(file, place)
        elif line := line.lstrip("\ufeff").strip():  # Joined files keep each one's byte-order mark.
            yield from _line(line, place)
        if size > limits.MAX_FILE_BYTES:
            raise limits.file_too_large(name)


def _skip_line(file: TextIO, place: Location) -> None:
    for _ in range(_LONGEST_SKIP * limits.MAX_RECORD_CHARACTERS // CHUNK):
        if not (piece := file.readline(CHUNK)) or piece.endswith("\n"):
            return
    raise limits.record_too_large(place)


def _line(line: str, place: Location) -> Iterator[Placed | Problem]:
    try:
        line.encode()
        value = DECODER.decode(line)
    except UnicodeEncodeError:
        yield Problem("this line is not UTF-8 text", "save the file as UTF-8", place)
    except (ValueError, RecursionError) as error:
        yield not_json(error, place).problems[0]
    else:
        yield from ((place, record) for record in _unpacked(value))


def _unpacked(value: Any) -> list[Any]:
    if isinstance(value, list) and value:
        return (
            [{"messages": value}]
            if _is_bare_message(value[0])
            else [r for item in value for r in _opened_up(item)]
        )
    if _is_page(value):
        return list(value["data"])
    for key, items in value.items() if isinstance(value, dict) else ():
        if isinstance(items, list) and items and _holds_records(value, key, items[0]):
            return [_from_envelope(value, key, item) for item in items]
    return [value]


def _opened_up(item: Any) -> list[Any]:
    """An array may hold whole exports or pages, one after another."""
    if isinstance(item, dict) and (item.keys() & _SPAN_BATCHES or _is_page(item)):
        return _unpacked(item)
    return [{"messages": item} if isinstance(item, list) else item]


def _is_page(value: Any) -> bool:
    """A page of an API's answer, which may be empty."""
    is_framed = isinstance(value, dict) and len(value) > 1 and value.keys() <= _PAGE_KEYS
    return is_framed and isinstance(value.get("data"), list) and not any(map(_is_bare_message, value["data"]))


def _holds_records(envelope: dict[str, Any], key: str, item: Any) -> bool:
    is_conversation = "messages" in envelope or ("id" in envelope and key != "simulations")
    is_conversation |= key == "samples" and "eval" not in envelope
    is_record = isinstance(item, dict) and not (
        is_message(item) if key == "conversations" else _is_bare_message(item)
    )
    return key in _SPAN_BATCHES or (key in _ENVELOPES and is_record and not is_conversation)


def _from_envelope(envelope: dict[str, Any], key: str, item: Any) -> Any:
    inherited = {name: envelope[name] for name in ("business", _INHERITED.get(key, "")) if name in envelope}
    return inherited | item if isinstance(item, dict) else item


def _is_bare_message(value: Any) -> bool:
    """A message that does not name its conversation, so the list that holds it is one."""
    if not isinstance(value, dict) or not is_message(value):
        return False
    is_from_library = "lc" in value or "additional_kwargs" in value or is_pydantic_message(value)
    return is_from_library or is_item(value) or value.keys() <= _MESSAGE_KEYS


def _document(cursor: Cursor) -> Iterator[Placed]:
    while start := cursor.peek():
        if start == "[":
            yield from _array(cursor)
        elif start == "{":
            yield from _object(cursor)
        else:
            raise not_json(ValueError(f"unexpected {quoted(start)}"), cursor.place())


def _array(cursor: Cursor) -> Iterator[Placed]:
    items = cursor.items()
    for place, item in items:
        if _is_bare_message(item):
            yield place, {"messages": cursor.whole(item, items, place)}
        else:
            yield from ((place, record) for record in _opened_up(item))
            break
    yield from ((at, record) for at, item in items for record in _opened_up(item))


def _object(cursor: Cursor) -> Iterator[Placed]:
    place, streamed = cursor.place(), False
    members: list[tuple[str, Any]] = []
    for _ in cursor.between("{", "}"):
        key = str(cursor.value())
        cursor.expect(":")
        if cursor.peek() != "[" or key not in _ENVELOPES | _SPAN_BATCHES:
            members.append((key, cursor.value()))
        elif (head := next(items := cursor.items(), None)) is None:
            members.append((key, []))
        elif _holds_records(envelope := dict(members), key, head[1]):
            streamed = True
            yield head[0], _from_envelope(envelope, key, head[1])
            yield from ((at, _from_envelope(envelope, key, item)) for at, item in items)
        else:
            members.append((key, cursor.whole(head[1], items, place)))
    if not (streamed or _is_page(dict(members))):
        try:
            yield place, unique(members)
        except ValueError as error:
            raise not_json(error, place) from None
