"""Ranking passages for a query with BM25, in any language."""

import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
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
_ROUNDING = 4 * np.finfo(np.float32).eps
"""More than one term can move two scores apart, over the highest score."""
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


_Scores = NDArray[np.float32]
Hit = tuple[float, int]
"""A score, and a passage's position in the corpus."""


class Postings(NamedTuple):
    """Each term's BM25 score in each passage that has it, as a sparse matrix with a column for each term."""

    positions: NDArray[np.int32]
    """Where each row's passage is in the corpus."""
    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    """In rising order within each column."""
    scores: _Scores


class Index:
    def __init__(self, passages: Sequence[Passage], terms: Mapping[str, int], postings: Postings) -> None:
        self.terms = terms
        self.postings = postings
        self._passages = passages
        self._dense: dict[str, _Scores] = {}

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
        scores = self._scores(wanted)
        rows = _top(scores)
        ranked = list(zip(scores[rows].tolist(), self.postings.positions[rows].tolist(), strict=True))
        leaders = list(islice(self._leaders(wanted, scores), _SUBJECTS))
        leading = {position for _, position in leaders}
        return leaders + [hit for hit in ranked if hit[1] not in leading]

    def _leaders(self, wanted: list[str], scores: _Scores) -> Iterator[Hit]:
        """Taking the matched terms off the scores is faster than adding up the rest, but it rounds."""
        rounding = scores.max() * len(wanted) * _ROUNDING
        while wanted:
            row = int(scores.argmax())
            if np.count_nonzero(scores >= scores[row] - rounding) > 1:
                scores = self._scores(wanted)
                row = int(scores.argmax())
            position = int(self.postings.positions[row])
            held = set(_passage_terms(self._passages[position]))
            matched = [term for term in wanted if term in held]
            yield float(sum(self._score(term, row) for term in matched)), position
            wanted = [term for term in wanted if term not in held]
            self._apply(np.subtract, scores, matched)

    def _scores(self, wanted: list[str]) -> _Scores:
        """Added up in the terms' order, since another order would round differently and could move a tie."""
        scores = np.zeros(len(self.postings.positions), np.float32)
        self._apply(np.add, scores, wanted)
        return scores

    def _apply(self, operation: np.ufunc, total: _Scores, wanted: list[str]) -> None:
        for term in wanted:
            if (dense := self._dense.get(term)) is not None:
                operation(total, dense, out=total)
                continue
            rows, scores = self._column(term)
            operation.at(total, rows, scores)
            if len(rows) > len(total) * _DENSE_SHARE:
                dense = np.zeros_like(total)
                dense[rows] = scores
                self._dense[term] = dense

    def _score(self, term: str, row: int) -> np.float32:
        rows, scores = self._column(term)
        return np.float32(scores[rows.searchsorted(rows.dtype.type(row))])

    def _column(self, term: str) -> tuple[NDArray[np.int32], _Scores]:
        _, starts, rows, scores = self.postings
        column = self.terms[term]
        span = slice(starts[column], starts[column + 1])
        return rows[span], scores[span]


def _top(scores: _Scores) -> NDArray[np.intp]:
    # The last of a sample's best scores no more than the last of the best, which rules most rows out.
    sample = scores[::_SAMPLE_STEP]
    floor = np.sort(sample)[-_HITS] if len(sample) >= _HITS else 0
    found = np.flatnonzero(scores >= floor if floor else scores > 0)
    return found[np.argsort(-scores[found], kind="stable")[:_HITS]]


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
