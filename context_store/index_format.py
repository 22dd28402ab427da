"""An indexed corpus as bytes: NumPy arrays of numbers, and JSON. Reading them runs no code."""

import io
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from context_store.evidence import Passage
from context_store.search import Index, Postings
from context_store.selection import Corpus, Outline

_DECODED_PASSAGES = 2**14


def encode(corpus: Corpus) -> bytes:
    records = [json.dumps([p.id, p.kind, p.path, p.line, p.title, p.text]).encode() for p in corpus.passages]
    indexes = corpus.indexes()
    header = {"outline": corpus.outline, "terms": {kind: index.terms for kind, index in indexes.items()}}
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "records": np.frombuffer(b"".join(records), np.uint8),
        "starts": np.cumsum([0, *map(len, records)]),
    }
    for kind, index in indexes.items():
        arrays |= {f"{kind}.{name}": array for name, array in index.postings._asdict().items()}
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def decode(snapshot: str, data: bytes) -> Corpus:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        header = json.loads(arrays["header"].tobytes())
        passages = _EncodedPassages(arrays["records"], arrays["starts"])
        indexes = {
            kind: Index(passages, terms, Postings(*(arrays[f"{kind}.{name}"] for name in Postings._fields)))
            for kind, terms in header["terms"].items()
        }
    return Corpus(snapshot, passages, Outline(*header["outline"]), indexes)


class _EncodedPassages(Sequence[Passage]):
    """A run looks at few of a large catalogue's passages, so each is decoded when it is wanted."""

    def __init__(self, records: NDArray[np.uint8], starts: NDArray[np.int64]) -> None:
        @lru_cache(_DECODED_PASSAGES)
        def decoded(position: int) -> Passage:
            return Passage(*json.loads(str(records.data[starts[position] : starts[position + 1]], "ascii")))

        self._decoded = decoded
        self._length = len(starts) - 1

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: Any) -> Any:
        return self._decoded(position)
