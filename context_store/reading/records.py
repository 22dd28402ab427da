"""JSON and YAML as passages. Every value stays the text that was written: `no`, `007`, `1.50`.

Beside the passages, each document is kept as data, in which numbers and booleans have their types.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from context_store.errors import ContextError, refuse
from context_store.reading.html import cell_text
from context_store.reading.pieces import PIECE_CHARACTERS, ParsedDocument, Piece, record, titled
from context_store.reading.tables import name_field

MAX_DEPTH = 50
MAX_ALIASED_CHARACTERS = 5_000_000

_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,17})(\.\d+(?:[eE][-+]?\d\d?)?)?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class _Node(NamedTuple):
    line: int | None
    text: str = ""
    children: tuple[tuple[str, "_Node"], ...] = ()
    """By key. The items of a list have an empty one."""
    size: int = 1
    depth: int = 0
    data: object = None
    """Only for YAML."""


def read_json(path: Path, text: str) -> ParsedDocument:
    if not text.strip():
        return ParsedDocument([])
    pieces = list(_pieces(_parse_json(path, text, None), ""))
    return ParsedDocument(pieces, data=json.loads(text, parse_int=_typed, parse_constant=str))


def read_json_lines(path: Path, text: str) -> ParsedDocument:
    lines = enumerate(text.split("\n"), start=1)
    return ParsedDocument(
        [piece for n, line in lines if line.strip() for piece in _pieces(_parse_json(path, line, n), "")]
    )


def read_yaml(path: Path, text: str) -> ParsedDocument:
    try:
        nodes = list(_YamlReader(path, text).documents())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        fix = "indent with spaces, and quote text that holds `: `"
        raise refuse(f"this is not valid YAML: {cause}", fix, path, mark and mark.line + 1) from None
    data = [node.data for node in nodes if node.data is not None] or [None]
    pieces = [piece for node in nodes for piece in _pieces(node, "")]
    return ParsedDocument(pieces, data=data if data[1:] else data[0])


def _typed(word: str) -> object:
    """An unquoted value. `no`, `007` and `9:30` stay text, whatever YAML 1.1 makes of them."""
    if number := _NUMBER.fullmatch(word):
        return float(word) if number[1] else int(word)
    return _WORDS.get(word.lower(), word)


def _parse_json(path: Path, text: str, line: int | None) -> _Node:
    try:
        value = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=tuple)
        return _from_json(value, path, line)
    except json.JSONDecodeError as error:
        fix = "mend it; a file with one record on each line should end in .jsonl"
        raise refuse(f"this is not valid JSON: {error.msg}", fix, path, line or error.lineno) from None
    except RecursionError:
        raise _too_deep(path, line) from None


def _from_json(value: Any, path: Path, line: int | None) -> _Node:
    if isinstance(value, tuple | list):
        pairs = value if isinstance(value, tuple) else [("", item) for item in value]
        return _branch([(key, _from_json(item, path, line)) for key, item in pairs], path, line)
    return _leaf(json.dumps(value) if isinstance(value, bool) else value or "", line)


class _YamlReader:
    """Builds nodes from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, _Node] = {}
        self._aliased = 0

    def documents(self) -> Iterator[_Node]:
        return (self._node(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent))

    def _node(self, event: Any, depth: int) -> _Node:
        line = event.start_mark.line + 1
        if depth > MAX_DEPTH:
            raise _too_deep(self._path, line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        if isinstance(event, yaml.ScalarEvent):
            quoted = event.style or event.tag == "tag:yaml.org,2002:str"
            node = _leaf(event.value, line)._replace(data=event.value if quoted else _typed(event.value))
        elif isinstance(event, yaml.MappingStartEvent):
            pairs = _merged(list(self._items(depth + 1)))
            node = _branch(pairs, self._path, line)._replace(data={key: item.data for key, item in pairs})
        else:
            pairs = [("", item) for item in self._items(depth + 1)]
            node = _branch(pairs, self._path, line)._replace(data=[item.data for _, item in pairs])
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _items(self, depth: int) -> Iterator[_Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth)

    def _alias(self, anchor: str, line: int) -> _Node:
        if anchor not in self._anchors:
            raise refuse(
                f"`*{anchor}` refers to nothing above it", "if it is text, quote it", self._path, line
            )
        self._aliased += self._anchors[anchor].size
        if self._aliased > MAX_ALIASED_CHARACTERS:
            message = f"aliases expand to more than {MAX_ALIASED_CHARACTERS:,} characters"
            raise refuse(message, "use fewer aliases inside aliases", self._path, line)
        return self._anchors[anchor]


def _merged(items: list[_Node]) -> list[tuple[str, _Node]]:
    """A mapping's pairs, with those that `<<` brings in and that it does not override."""
    pairs = [(key.text, value) for key, value in zip(items[::2], items[1::2], strict=True)]
    own = [pair for pair in pairs if pair[0] != "<<"]
    taken = {key for key, _ in own}
    merged = [pair for key, value in pairs if key == "<<" for pair in value.children]
    for key, value in (pair for outer in merged for pair in ([outer] if outer[0] else outer[1].children)):
        if key not in taken:
            taken.add(key)
            own.append((key, value))
    return own


def _leaf(text: str, line: int | None) -> _Node:
    return _Node(line, cell_text(text), size=len(text) + 1)


def _branch(children: list[tuple[str, _Node]], path: Path, line: int | None) -> _Node:
    depth = 1 + max((child.depth for _, child in children), default=0)
    if depth > MAX_DEPTH:
        raise _too_deep(path, line)
    return _Node(line, "", tuple(children), 1 + sum(len(key) + child.size for key, child in children), depth)


def _too_deep(path: Path, line: int | None) -> ContextError:
    return refuse(f"values are nested more than {MAX_DEPTH} deep", "flatten them", path, line)


def _pieces(node: _Node, title: str) -> Iterator[Piece]:
    """A small record is one piece. A collection gives its own values, then each record in it."""
    values = {key: child.text for key, child in node.children if child.text}
    if name := name_field(list(values)):
        title = titled(title, values[name][:200])
    if node.depth <= 1 or (name and node.size <= PIECE_CHARACTERS):
        yield from record(node.line, title, _fields(node, ""))
        return
    own = tuple((key, child) for key, child in node.children if _is_value(child))
    yield from record(node.line, title, _fields(node._replace(children=own), ""))
    for key, child in node.children:
        if not _is_value(child):
            yield from _pieces(child, titled(title, key))


def _is_value(node: _Node) -> bool:
    return node.depth <= 1 and not any(key for key, _ in node.children)


def _fields(node: _Node, name: str) -> Iterator[tuple[str, str]]:
    if not node.children:
        yield name, node.text
    for n, (key, child) in enumerate(node.children, start=1):
        yield from _fields(child, f"{name} {key or n}".strip())
