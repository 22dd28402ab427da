"""Choosing the passages that one conversation's judges are shown."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple, Self, get_args

from context_store.evidence import Evidence, Kind, Passage

if TYPE_CHECKING:
    from context_store.search import Hit, Index

_PROCEDURES_SHARE = 0.75
_KINDS = get_args(Kind)


class Outline(NamedTuple):
    """What choosing needs to know of all the passages, so that it need not look at each."""

    size: int
    kinds: list[Kind]
    procedures: list[int]
    general: list[int]
    """The positions of all but the catalogue's passages."""


@dataclass
class Corpus:
    """A snapshot's passages, each once and in reading order, with indexes built when first needed."""

    snapshot: str
    passages: Sequence[Passage]
    outline: Outline
    _indexes: "Mapping[Kind, Index] | None" = None
    _on_indexed: "Callable[[Corpus], None]" = lambda corpus: None
    _indexing: threading.RLock = field(default_factory=threading.RLock)

    @classmethod
    def of(cls, snapshot: str, passages: Iterable[Passage], on_indexed: "Callable[[Corpus], None]") -> Self:
        distinct = list({passage.id: passage for passage in _in_reading_order(passages)}.values())
        outline = Outline(
            sum(map(_size, distinct)),
            sorted({passage.kind for passage in distinct}),
            [n for n, passage in enumerate(distinct) if passage.kind == "procedures"],
            [n for n, passage in enumerate(distinct) if passage.kind != "catalog"],
        )
        return cls(snapshot, distinct, outline, None, on_indexed)

    @property
    def size(self) -> int:
        return self.outline.size

    @cached_property
    def by_id(self) -> dict[str, Passage]:
        return {passage.id: passage for passage in self.passages}

    def evidence(self, queries: Sequence[str], budget: int) -> Evidence:
        kinds = frozenset(self.outline.kinds)
        if self.size <= budget:
            return Evidence(self.snapshot, tuple(self.passages), False, kinds)
        chosen = [self.passages[position] for position in sorted(self._excerpt(queries, budget))]
        return Evidence(self.snapshot, tuple(_in_reading_order(chosen)), True, kinds)

    def indexes(self) -> "Mapping[Kind, Index]":
        from context_store.search import Index

        with self._indexing:
            if self._indexes is None:
                self._indexes = {
                    kind: Index.of(self.passages, (n for n, p in enumerate(self.passages) if p.kind == kind))
                    for kind in self.outline.kinds
                }
                self._on_indexed(self)
            return self._indexes

    def _excerpt(self, queries: Sequence[str], budget: int) -> set[int]:
        bundle, procedures = _Bundle(self.passages), self.outline.procedures
        share = int(budget * _PROCEDURES_SHARE)
        if sum(_size(self.passages[position]) for position in procedures) > share:
            share = budget // 2
            bundle.fill(self._retrieve(queries, ["procedures"]), share)
        bundle.fill(procedures, share)
        bundle.fill(self._retrieve(queries, [kind for kind in _KINDS if kind != "procedures"]), budget)
        # Words can miss what meaning would find, so spare room goes to the facts that are not products.
        bundle.fill(self.outline.general, budget)
        return bundle.positions

    def _retrieve(self, queries: Sequence[str], kinds: Iterable[Kind]) -> Iterator[int]:
        """Every query's best passage before any query's second.

        Each kind is searched apart, so that a thousand products cannot bury the one answer in the FAQ.
        """
        indexes = [self.indexes()[kind] for kind in kinds if kind in self.outline.kinds]
        rankings = [
            self._merged(index.search(query) for index in indexes) for query in dict.fromkeys(queries)
        ]
        return (position for _, position in self._merged(rankings))

    def _merged(self, rankings: "Iterable[list[Hit]]") -> "list[Hit]":
        def best_first(hit: "Hit") -> tuple[float, str]:
            return -hit[0], self.passages[hit[1]].id

        return [hit for hits in zip_longest(*rankings) for hit in sorted(filter(None, hits), key=best_first)]


class _Bundle:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.positions: set[int] = set()
        self._passages = passages
        self._size = 0

    def fill(self, candidates: Iterable[int], limit: int) -> None:
        for position in candidates:
            size = _size(self._passages[position])
            if self._size + size <= limit and position not in self.positions:
                self.positions.add(position)
                self._size += size


def _size(passage: Passage) -> int:
    return len(passage.title) + len(passage.text)


def _in_reading_order(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Documents stay whole and in order. Among themselves they go by content, so renaming moves nothing."""
    documents: dict[str, list[Passage]] = {}
    for passage in passages:
        documents.setdefault(passage.path, []).append(passage)
    for document in sorted(documents.values(), key=_content):
        yield from document


def _content(document: list[Passage]) -> tuple[int, list[tuple[str, str]]]:
    return _KINDS.index(document[0].kind), [(passage.title, passage.text) for passage in document]
