"""Which questions ask the same thing.

The encoder alone cannot tell: it puts "ship to Austria" nearer to "ship to Australia" than to many true
rewordings. So it proposes, and each word that only one of the two questions has may object.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from graph_engine.errors import InputError
from graph_engine.judging.embedded.language import is_foreign
from graph_engine.models.encoder import Encoder
from graph_engine.text.masking import mask
from graph_engine.worklists.questions import Question, parse_question

SAME_MEANING = 0.7
"""The least similarity of two questions."""
CENTRAL = 0.45
"""The similarity of a word to its own question, from which the other question must convey it."""
LOST = 0.2
"""The other question does not convey a word that is less similar to it by this much."""
MOST_COMPARED = 2000
"""A wording is compared with this many of the commonest gaps, so that time grows only with the wordings."""

_NEAREST = 5
_HIDDEN = re.compile(r"\[\w+\]")


class QuestionGrouper:
    """Groups by meaning where the encoder can read a question, and by shared words elsewhere."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.failure: str | None = None
        """Why the encoder could not be loaded, once it has been needed."""

    @cached_property
    def _encoder(self) -> Encoder | None:
        encoder = Encoder(self._folder)
        try:
            encoder.embed("")
        except InputError as error:
            self.failure = str(error)
            return None
        return encoder

    def group(self, texts: Sequence[str], catalogue: Collection[str] = ()) -> list[list[str]]:
        """Give the commonest first: a group is named by its first, which later texts are compared with."""
        groups: list[list[str]] = []
        known: dict[object, int] = {}
        firsts = _Firsts()
        for text in texts:
            question = parse_question(_HIDDEN.sub("", mask(text, catalogue=catalogue)))
            key = (frozenset(question.words), question.sought) if question.words else text.casefold()
            if key not in known:
                readable = len(texts) > 1 and question.words and not is_foreign(question.text)
                known[key] = firsts.match_or_add(question, self._encoder if readable else None, len(groups))
            if known[key] == len(groups):
                groups.append([])
            groups[known[key]].append(text)
        return groups


class _Firsts:
    """The first question of each group, by its vector or, if the encoder cannot read it, by its words."""

    def __init__(self) -> None:
        self._questions: list[Question] = []
        self._vectors: np.ndarray | None = None
        self._holding: dict[str, list[int]] = defaultdict(list)

    def match_or_add(self, question: Question, encoder: Encoder | None, new: int) -> int:
        matches = self._by_meaning(question, encoder) if encoder else self._by_words(question)
        found = next(matches, new)
        if found == new < MOST_COMPARED:
            self._questions.append(question)
            if encoder:
                vector = encoder.embed(question.text).sentence
                if self._vectors is None:
                    self._vectors = np.zeros((MOST_COMPARED, len(vector)), vector.dtype)
                self._vectors[new] = vector
            for word in question.words:
                self._holding[word].append(new)
        return found

    def _by_meaning(self, question: Question, encoder: Encoder) -> Iterator[int]:
        if self._vectors is None:
            return
        scores = self._vectors[: len(self._questions)] @ encoder.embed(question.text).sentence
        near = [n for n in np.argsort(-scores, kind="stable").tolist() if scores[n] >= SAME_MEANING]
        for number in [n for n in near if _may_join(question, self._questions[n])][:_NEAREST]:
            first = self._questions[number]
            if _conveys(first, question, encoder) and _conveys(question, first, encoder):
                yield number

    def _by_words(self, question: Question) -> Iterator[int]:
        for number in sorted({number for word in question.words for number in self._holding[word]}):
            first = self._questions[number]
            fewer, more = sorted((first.words.keys(), question.words.keys()), key=len)
            if fewer <= more and 3 * len(fewer) >= 2 * len(more) and _may_join(question, first):
                yield number


def _may_join(one: Question, other: Question) -> bool:
    if not (one.particulars <= other.words.keys() and other.particulars <= one.words.keys()):
        return False
    if one.sought and other.sought and one.sought != other.sought:
        return False
    # Words that differ in their beginnings are opposites, as indoor and outdoor, which the encoder confuses.
    swapped = product(one.words.keys() - other.words, other.words.keys() - one.words)
    return not any(ours[-3:] == theirs[-3:] for ours, theirs in swapped)


def _conveys(one: Question, other: Question, encoder: Encoder) -> bool:
    """Whether `one` conveys every central word of `other` that it does not have."""
    for stem in sorted(other.words.keys() - one.words):
        central = encoder.similarity(other.words[stem], other.text)
        if central >= CENTRAL and central - encoder.similarity(other.words[stem], one.text) >= LOST:
            return False
    return True
