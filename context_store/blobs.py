"""How a snapshot is stored: a tree of compressed JSON blobs, each named by its hash.

    snapshot   {business, documents: [{path, kind, blob}]}
    document   {pieces: [blob], lines: [blob] or null, and for JSON and YAML data: [blob]}
    pieces     [[lines since the last piece or null, title, text]]
    lines      [text]
    data       [text], which is JSON cut at each `},`

Runs of pieces and lines end where their own content says, so an edit stores only the run that it falls in.
Passages are stored as they were split, so no later release can change what a run saw.
"""

import hashlib
import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from context_store.evidence import Kind, Passage
from context_store.reading.pieces import ParsedDocument, Piece, Source
from context_store.schema import blobs
from context_store.snapshots import Document

_TYPICAL_RUN = 10
_IDS_PER_QUERY = 500
_RECORD_END = "},"


class Packer:
    """Turns a business's documents into blobs."""

    def __init__(self) -> None:
        self.blobs: dict[str, bytes] = {}

    def snapshot(self, business: str, blobs_of: Mapping[Source, str]) -> str:
        documents = [
            {"path": source.path, "kind": source.kind, "blob": blobs_of[source]}
            for source in sorted(blobs_of, key=lambda source: source.path)
        ]
        return self._put({"business": business, "documents": documents})

    def document(self, reading: ParsedDocument) -> str:
        lines = (
            None if reading.text is None else self._runs((line, line) for line in reading.text.split("\n"))
        )
        document = {"pieces": self._runs(_relative(reading.pieces)), "lines": lines}
        if reading.data is not None:
            parts = json.dumps(reading.data, separators=(",", ":")).split(_RECORD_END)
            document["data"] = self._runs((part, part) for part in parts)
        return self._put(document)

    def _runs(self, items: Iterable[tuple[str, object]]) -> list[str]:
        runs: list[list[object]] = [[]]
        for text, item in items:
            runs[-1].append(item)
            if text and zlib.crc32(text.encode(errors="replace")) % _TYPICAL_RUN == 0:
                runs.append([])
        return [self._put(run) for run in runs if run]

    def _put(self, value: object) -> str:
        data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        name = hashlib.sha256(data).hexdigest()[:32]
        self.blobs[name] = data
        return name


def _relative(pieces: Iterable[Piece]) -> Iterator[tuple[str, object]]:
    # With absolute line numbers, one new row would change every run below it.
    last = 0
    for line, title, text in pieces:
        yield text, [None if line is None else line - last, title, text]
        last = line or last


def unstored(connection: sa.Connection, packed: Mapping[str, bytes]) -> dict[str, bytes]:
    """The blobs that the database lacks, compressed."""
    stored = {row.id for row in _select(connection, packed, blobs.c.id)}
    return {name: zlib.compress(data) for name, data in packed.items() if name not in stored}


def write(connection: sa.Connection, compressed: Mapping[str, bytes]) -> None:
    stored = {row.id for row in _select(connection, compressed, blobs.c.id)}
    if rows := [{"id": name, "data": data} for name, data in compressed.items() if name not in stored]:
        connection.execute(blobs.insert(), rows)


def read_business(connection: sa.Connection, snapshot: str) -> str:
    return str(_read(connection, [snapshot])[0]["business"])


def read_passages(connection: sa.Connection, snapshot: str) -> Iterator[Passage]:
    for path, kind, document in _documents(connection, snapshot):
        last = 0
        for step, title, text in _items(connection, document["pieces"]):
            last += step or 0
            name = hashlib.sha256(f"{kind}\0{title}\0{text}".encode()).hexdigest()[:16]
            yield Passage(name, kind, path, None if step is None else last, title, text)


def read_documents(connection: sa.Connection, snapshot: str) -> Iterator[Document]:
    for path, kind, document in _documents(connection, snapshot):
        if document["lines"] is None:
            pieces = _items(connection, document["pieces"])
            text = "\n\n".join(f"## {title}\n{text}" if title else text for _, title, text in pieces)
        else:
            text = "\n".join(_items(connection, document["lines"]))
        yield Document(path, kind, text)


def read_data(connection: sa.Connection, snapshot: str) -> Iterator[tuple[str, Any]]:
    for path, _, document in _documents(connection, snapshot):
        if "data" in document:
            yield path, json.loads(_RECORD_END.join(_items(connection, document["data"])))


def _documents(connection: sa.Connection, snapshot: str) -> Iterator[tuple[str, Kind, Any]]:
    entries = _read(connection, [snapshot])[0]["documents"]
    for entry, document in zip(entries, _read(connection, [entry["blob"] for entry in entries]), strict=True):
        yield entry["path"], entry["kind"], document


def _items(connection: sa.Connection, runs: Sequence[str]) -> list[Any]:
    return [item for run in _read(connection, runs) for item in run]


def _read(connection: sa.Connection, names: Sequence[str]) -> list[Any]:
    found = {row.id: row.data for row in _select(connection, names, blobs.c.id, blobs.c.data)}
    return [json.loads(zlib.decompress(found[name])) for name in names]


def _select(
    connection: sa.Connection, names: Collection[str], *columns: sa.ColumnElement[Any]
) -> Iterator[Any]:
    wanted = list(names)
    for start in range(0, len(wanted), _IDS_PER_QUERY):
        batch = wanted[start : start + _IDS_PER_QUERY]
        yield from connection.execute(sa.select(*columns).where(blobs.c.id.in_(batch)))
