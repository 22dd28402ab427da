"""Ranking passages for a query with BM25, in any language."""

import threading
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import bm25s
import numpy as np
import regex
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from numpy.typing import NDArray

from context_store.evidence import Passage

_HITS = 40
_SUBJECTS = 8
_PREFIX = 5
_SAMPLE_STEP = 16
_DENSE_SHARE = 0.06
"""A term in more of the passages than this is added faster as a whole column."""

# Scripts that put no spaces between words, or that join particles to them.
_UNSPACED = "".join(
    rf"\p{{scx={script}}}"
    for script in (
        "Han",
        "Hiragana",
        "Katakana",
        "Hangul",
        "Thai",
        "Lao",
        "Khmer",
        "Myanmar",
        "Tibetan",
        "Arabic",
        "Hebrew",
    )
)
_WORD = regex.compile(
    rf"([[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+)|([[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+)", regex.V1
)
_HAN = regex.compile(r"\p{Han}")
_ACCENTS = regex.compile("[\u0300-\u036f\u064b-\u065f]")
_STOPWORDS = frozenset(STOPWORDS_EN_PLUS)
_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()


Hit = tuple[float, int]
"""A score, and a passage's position in the corpus."""


class Postings(NamedTuple):
    """Each term's BM25 score in each passage that has it, as a sparse matrix with a column for each term."""

    positions: NDArray[np.int32]
    """Where each row's passage is in the corpus."""
    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    scores: NDArray[np.float32]


class Index:
    def __init__(self, passages: Sequence[Passage], terms: Mapping[str, int], postings: Postings) -> None:
        self.terms = terms
        self.postings = postings
        self._passages = passages
        self._dense: dict[str, NDArray[np.float32]] = {}

    @classmethod
    def of(cls, passages: Sequence[Passage], positions: Iterable[int]) -> Self:
        # In order of id, so that ties fall the same way however the files are named.
        ordered = sorted(positions, key=lambda position: passages[position].id)
        bm25 = bm25s.BM25(csc_backend="scipy")
        # The library cannot index a corpus with no terms at all.
        bm25.index([_passage_terms(passages[position]) or [""] for position in ordered], show_progress=False)
        matrix = bm25.scores
        postings = Postings(np.array(ordered, np.int32), matrix["indptr"], matrix["indices"], matrix["data"])
        return cls(passages, bm25.vocab_dict, postings)

    def search(self, query: str) -> list[Hit]:
        """Passages that share a term with the query, best first.

        One turn may name several things. So the best match for the terms that earlier matches lack comes
        before near copies of those matches.
        """
        wanted = [term for term in dict.fromkeys(terms(query)) if term and term in self.terms]
        if not wanted:
            return []
        ranked = self._top(wanted)
        leaders = {position: score for score, position in ranked[:1]}
        while 0 < len(leaders) < _SUBJECTS:
            covered = set(_passage_terms(self._passages[next(reversed(leaders))]))
            if not (wanted := [term for term in wanted if term not in covered]):
                break
            score, position = self._best(wanted)
            leaders[position] = score
        first = [(score, position) for position, score in leaders.items()]
        return first + [hit for hit in ranked if hit[1] not in leaders]

    def _top(self, wanted: list[str]) -> list[Hit]:
        scores = self._scores(wanted)
        # The last of a sample's best scores no more than the last of the best, which rules most rows out.
        sample = scores[::_SAMPLE_STEP]
        floor = np.sort(sample)[-_HITS] if len(sample) >= _HITS else 0
        found = np.flatnonzero(scores >= floor if floor else scores > 0)
        best = found[np.argsort(-scores[found], kind="stable")[:_HITS]]
        return list(zip(scores[best].tolist(), self.postings.positions[best].tolist(), strict=True))

    def _best(self, wanted: list[str]) -> Hit:
        scores = self._scores(wanted)
        row = scores.argmax()
        return float(scores[row]), int(self.postings.positions[row])

    def _scores(self, wanted: list[str]) -> NDArray[np.float32]:
        """Added up in the terms' order, since another order would round differently and could move a tie."""
        positions, starts, rows, scores = self.postings
        total = np.zeros(len(positions), np.float32)
        for term in wanted:
            if (dense := self._dense.get(term)) is not None:
                total += dense
                continue
            column = self.terms[term]
            span = slice(starts[column], starts[column + 1])
            np.add.at(total, rows[span], scores[span])
            if span.stop - span.start > len(total) * _DENSE_SHARE:
                dense = np.zeros_like(total)
                dense[rows[span]] = scores[span]
                self._dense[term] = dense
        return total


def _passage_terms(passage: Passage) -> list[str]:
    return terms(f"{passage.title}\n{passage.text}")


def terms(text: str) -> list[str]:
    return [term for chunk in text.split() for term in _chunk_terms(chunk)]


@lru_cache(maxsize=2**16)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", chunk).casefold()))
    words = _WORD.findall(folded)
    found = [term for run, word in words for term in (_run_terms(run) if run else _word_terms(word))]
    code = "".join(word for _, word in words)
    if len(words) > 1 and any(map(str.isdigit, code)):
        found.append(code)  # AB-123 is also typed as AB123.
    return tuple(found)


def _run_terms(run: str) -> list[str]:
    pairs = [run[n : n + 2] for n in range(max(len(run) - 1, 1))]
    return [*pairs, *_HAN.findall(run)]


def _word_terms(word: str) -> list[str]:
    if word in _STOPWORDS:
        return []
    if not word.isalpha():
        return [word]
    with _stemming:
        stem = _stemmer.stemWord(word)
    # A word's first letters stand in for its stem in languages other than English.
    return [stem, word[:_PREFIX] + "*"] if len(word) >= _PREFIX else [stem]
