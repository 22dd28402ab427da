"""What a text is about, by its words and figures, and which conflicts are the same."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from context_store.search import terms
from graph_engine.text.english import FUNCTION_WORDS, VAGUE_WORDS
from graph_engine.text.masking import mask
from graph_engine.worklists.questions import parse_question

SAME_CONFLICT = 0.5
"""The cosine of two texts' sets of words. It is low, because the figures must agree too."""

_LETTERS = 4  # So few that "rent" meets "rentals", in any language that inflects at the end.
_FRAMING = "find learn whether customer business shop store offer available states says both conflict"
_EMPTY = frozenset(terms(" ".join([*FUNCTION_WORDS, *VAGUE_WORDS, _FRAMING])))
_HIDDEN = re.compile(r"\[\w+\]")
_TURN = re.compile(r"\bturns? \d+", re.IGNORECASE)


@lru_cache(maxsize=2**14)
def topic(text: str) -> frozenset[str]:
    """The beginnings of the words that say what a text is about."""
    return frozenset(term[:_LETTERS] for term in terms(text) if term.isalpha() and term not in _EMPTY)


def figures(text: str) -> frozenset[str]:
    numbers = re.findall(r"\d+(?:[.,:]\d+)*", _TURN.sub("", text))
    return frozenset(re.sub(r"[.,:]00$", "", number) for number in numbers)


def _same_figures(one: str, other: str) -> bool:
    fewer, more = sorted((figures(one), figures(other)), key=len)
    return fewer <= more and bool(fewer) == bool(more)


def _other_names(one: str, other: str) -> bool:
    """Whether each names a place or a product that the other does not."""
    ours, theirs = (parse_question(_TURN.sub("", text)) for text in (one, other))
    only = (ours.particulars - theirs.words.keys(), theirs.particulars - ours.words.keys())
    return all(any(map(str.isalpha, names)) for names in only)


def _same_conflict(one: str, other: str) -> bool:
    return _same_figures(one, other) and not _other_names(one, other)


def group_conflicts(texts: Sequence[str]) -> list[list[str]]:
    """Each text joins the likest group before it. Give the commonest first: a group is named by its first."""
    groups: list[list[str]] = []
    sizes: list[int] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for text in texts:
        words = topic(_HIDDEN.sub("", mask(text)))
        shared = Counter(number for word in words for number in holding[word])
        scores = ((count / math.sqrt(len(words) * sizes[n]), -n) for n, count in shared.items())
        near = [
            (score, n)
            for score, n in scores
            if score >= SAME_CONFLICT and _same_conflict(text, groups[-n][0])
        ]
        if near:
            groups[-max(near)[1]].append(text)
            continue
        for word in words:
            holding[word].append(len(groups))
        groups.append([text])
        sizes.append(len(words))
    return groups
