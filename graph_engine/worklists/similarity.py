"""Which texts say the same thing in different words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from context_store.search import terms
from graph_engine.text.english import FUNCTION_WORDS, VAGUE_WORDS
from graph_engine.text.masking import mask

SAME_QUESTION = 0.7
SAME_CONFLICT = 0.5
"""The cosine of two texts' sets of words. A conflict needs less, because its figures must agree too."""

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


def group_questions(texts: Sequence[str]) -> list[list[str]]:
    """Each text joins the likest group before it. Give the commonest first: a group is named by its first."""
    return _by_words(texts, SAME_QUESTION, lambda one, other: True)


def group_conflicts(texts: Sequence[str]) -> list[list[str]]:
    return _by_words(texts, SAME_CONFLICT, _same_figures)


def _same_figures(one: str, other: str) -> bool:
    fewer, more = sorted((figures(one), figures(other)), key=len)
    return fewer <= more and bool(fewer) == bool(more)


def _by_words(texts: Sequence[str], least: float, may_join: Callable[[str, str], bool]) -> list[list[str]]:
    groups: list[list[str]] = []
    sizes: list[int] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for text in texts:
        words = topic(_HIDDEN.sub("", mask(text)))
        shared = Counter(number for word in words for number in holding[word])
        scores = ((count / math.sqrt(len(words) * sizes[n]), -n) for n, count in shared.items())
        near = [(score, n) for score, n in scores if score >= least and may_join(text, groups[-n][0])]
        if near:
            groups[-max(near)[1]].append(text)
            continue
        for word in words:
            holding[word].append(len(groups))
        groups.append([text])
        sizes.append(len(words))
    return groups
