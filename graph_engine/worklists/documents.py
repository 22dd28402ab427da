"""Where in a business's documents a gap is to be mended, and whether it has been."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from context_store import Passage
from context_store.search import terms
from graph_engine.worklists.questions import Question, parse_question
from graph_engine.worklists.similarity import figures, topic

NEW_FAQ = "faq/faq.md"
ON_TOPIC = 0.6
"""The share of a question's words that a passage must have to be about it."""

_PAIRS = {"in": "out", "on": "off", "up": "down", "to": "from", "before": "after", "with": "without"}
_OPPOSITE = _PAIRS | {second: first for first, second in _PAIRS.items()}
_DIRECTED = re.compile(rf"(\w+)[ -]({'|'.join(_OPPOSITE)})\b")


class PassageIndex:
    """A snapshot's passages, by their words and figures."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.faq = min((passage.path for passage in passages if passage.kind == "faq"), default=NEW_FAQ)
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, passage in enumerate(passages):
            for mark in _marks(passage):
                self._holding[mark].append(number)

    def nearest(self, question: str) -> tuple[float, str]:
        """The largest share of the question's words that one passage has, and its file."""
        words = sorted(topic(question))
        found = Counter(number for word in words for number in self._holding[word]).most_common(1)
        return (found[0][1] / len(words), self.passages[found[0][0]].path) if found else (0, self.faq)

    def with_all_of(self, question: Question) -> list[Passage]:
        """The passages that have every word of the question, whole: Austria is not Australia."""
        holding = (self._holding[mark] for mark in topic(" ".join(question.words.values())))
        likely = (self.passages[n] for n in min(holding, key=len, default=range(len(self.passages))))
        worded = (passage for passage in likely if question.words.keys() <= _stems(passage))
        return [passage for passage in worded if _same_way(question, passage)]

    def ranked(self, wanted: frozenset[str]) -> list[Passage]:
        """The passages with any of these marks, best first. A rare mark is worth more."""
        worth: dict[int, float] = defaultdict(float)
        for mark in sorted(wanted):
            for number in self._holding[mark]:
                worth[number] += math.log(1 + len(self.passages) / len(self._holding[mark]))
        return [self.passages[number] for number in sorted(worth, key=lambda n: (-worth[n], n))]


def file_for(question: str, index: PassageIndex) -> str:
    """The file that is already about the question, or else the FAQ."""
    fit, path = index.nearest(question)
    return path if fit >= ON_TOPIC else index.faq


def answered_in(wording: str, then: PassageIndex, now: PassageIndex) -> str | None:
    """The file that has since gained a passage with every word of the question."""
    question = parse_question(wording)
    found = now.with_all_of(question) if question.words else []
    return found[0].path if found and not then.with_all_of(question) else None


def _stems(passage: Passage) -> set[str]:
    return set(terms(f"{passage.title}\n{passage.text}"))


def _same_way(question: Question, passage: Passage) -> bool:
    """A search ignores the small words that tell check-in from check-out, and "ship to" from "ship from"."""
    said = _directions(f"{passage.title}\n{passage.text}")
    compounds = _directions(" ".join(word for word in question.text.split() if "-" in word))
    opposites = {(stem, _OPPOSITE[way]) for stem, way in _directions(question.text) - said}
    return compounds <= said and not opposites & said


def _directions(text: str) -> set[tuple[str, str]]:
    return {(stem, way) for word, way in _DIRECTED.findall(text.lower()) for stem in terms(word)[:1]}


def sides_of(reason: str, index: PassageIndex) -> tuple[Passage, ...]:
    """The one or two passages that a conflict's reason speaks of: the second has what the first lacks."""
    wanted = topic(reason) | figures(reason)
    ranked = index.ranked(wanted)
    first = _marks(ranked[0]) & wanted if ranked else frozenset()
    if len(first) < 2:
        return ()
    lacking = (figures(reason) or wanted) - first
    others = (passage for passage in ranked if _marks(passage) & lacking and _marks(passage) & first)
    second = next(others, None) if lacking else None
    return (ranked[0], second) if second else (ranked[0],)


def reconciled_in(reason: str, sides: Sequence[Passage], now: PassageIndex) -> str | None:
    """The file in which one side of a conflict is gone, or has come to agree with the other."""
    current = [_current_version(side, now) for side in sides]
    had = [figures(side.text) for side in sides]
    disputed = figures(reason) - (had[0] & had[1] if had[1:] else frozenset())
    # What each side says of the matter today: its figures, less those that were never in dispute.
    claims = [figures(p.text if p else "") - (was - disputed) for p, was in zip(current, had, strict=True)]
    for n, (side, latest) in enumerate(zip(sides, current, strict=True)):
        claimed, others = had[n] & disputed, claims[1 - n] if claims[1:] else disputed - had[n]
        conceded = claimed - claims[n] and (claims[n] < claimed or claims[n] & others)
        texts = [one and one.text for one in current]
        now_identical = latest and latest.text != side.text and texts == [latest.text] * 2
        if latest is None or conceded or now_identical:
            return side.path
    return None


def _current_version(side: Passage, now: PassageIndex) -> Passage | None:
    """What has become of a passage: the closest under its heading, or else one with most of its words."""
    words = topic(side.text)
    like = now.ranked(_marks(side))
    in_place = (one for one in like if (one.path, one.title) == (side.path, side.title))
    moved = (one for one in like if len(words & _marks(one)) >= ON_TOPIC * len(words))
    return next(in_place, None) or next(moved, None)


def _marks(passage: Passage) -> frozenset[str]:
    return topic(f"{passage.title}\n{passage.text}") | figures(passage.text)
