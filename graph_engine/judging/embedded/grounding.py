"""Whether what the agent stated has a source."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from graph_engine.conversations.transcript import Role, Turn
from graph_engine.judging.embedded.exact import KnownFigures
from graph_engine.judging.embedded.figures import figures
from graph_engine.judging.embedded.parsed_input import (
    ParsedInput,
    Task,
    cannot_tell,
    content_mask,
    doubted,
    nearest_similarity,
)
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.judging.embedded.timeline import NEARBY
from graph_engine.text import cues
from graph_engine.text.english import (
    VAGUE_WORDS,
    sentences,
    stem,
    stems,
    subject,
    subject_words,
    words,
)
from graph_engine.verdict import Judgment

TYPICAL_SUPPORT, PRIOR_WORDS = 0.8, 2
"""A claim of two words says little either way, so each starts with a few words of typical support."""
WEAKEST_SHARE = 0.25
"""How much of the score is the weakest claim's. The rest is that of all claims together."""
FEWEST_WORDS = 3
"""Claims with fewer telling words between them are remarks, such as "No rush"."""

_GLOSSED = re.compile(r"(?:[A-Z][a-z]+ ){1,4}\((?P<short>[A-Z]{2,5})\)")
_CONTINUES = re.compile(r"(?:it|they|that|this|these|the (?:total|amount|status))\b", re.IGNORECASE)


def grounding(parsed: ParsedInput, task: Task) -> Judgment:
    checkable = list(_checkable(parsed))
    known_figures = KnownFigures(parsed)
    untraced = [(s, figure) for s in checkable for figure in known_figures.untraced(s)]
    if untraced:
        sentence, figure = max(untraced, key=lambda found: found[1].certain)
        reason = f"The claim in {sentence} {figure.description}."
        return task.certain(False, reason, sentence.turn) if figure.certain else cannot_tell(reason)
    return _wording(parsed, task, checkable)


def _wording(parsed: ParsedInput, task: Task, checkable: list[Sentence]) -> Judgment:
    sources = Sources(parsed)
    support = {s: found for s in checkable if _is_claim(s) and len(found := sources.support(s))}
    if not support:
        return task.certain(True, "The agent made no claim that lacks a source.")
    weakest = min(support, key=lambda claim: _shrunk(support[claim]))
    every_word = np.concatenate(list(support.values()))
    judgment = task.scored(
        (1 - WEAKEST_SHARE) * _shrunk(every_word) + WEAKEST_SHARE * _shrunk(support[weakest]),
        f"The agent's claims have support. The weakest is {weakest}.",
        f"Little in the evidence, tool results or customer's words supports {weakest}.",
        weakest.turn,
    )
    if len(every_word) < FEWEST_WORDS:
        return doubted(judgment, "So few words may be no claim at all.")
    return doubted(judgment, "It may put a tool's result in other words.") if parsed.used_tools else judgment


class Sources:
    """All that the agent could draw on, word by word."""

    def __init__(self, parsed: ParsedInput) -> None:
        self._parsed = parsed
        turns = parsed.conversation.turns
        titles = dict.fromkeys(passage.title for passage in parsed.passages)
        self._documents = ["", *titles, *(fact.text for fact in parsed.facts)]
        heard = (f"{turn.tool_name} {turn.text}" for turn in turns if turn.role is not Role.AGENT)
        self._stems = stems(word for text in (*self._documents, *heard) for word in words(text))
        self._vectors = lru_cache(maxsize=1)(self._vectors_near)

    def support(self, claim: Sentence) -> NDArray[np.float32]:
        """From 0 to 1 for each content word. One that a source spells out is halfway to full support."""
        embedding = self._parsed.encoder.embed(_GLOSSED.sub(self._unglossed, claim.text))
        nearest = nearest_similarity(embedding.tokens, self._vectors(claim.turn // NEARBY))
        whole = _whole_words(embedding.pieces)
        spelt = np.array([stem(word) in self._stems for word in whole], bool)
        # Numbers have their own exact check.
        telling = np.array([word.isalpha() and word not in VAGUE_WORDS for word in whole], bool)
        support: NDArray[np.float32] = np.where(spelt, (1 + nearest) / 2, nearest)
        return np.asarray(support[content_mask(embedding) & telling])

    def _unglossed(self, match: re.Match[str]) -> str:
        """Spelling out a source's abbreviation, as in "Miami (MIA)", claims nothing new."""
        return match["short"] if stem(match["short"].lower()) in self._stems else match[0]

    def _vectors_near(self, stretch: int) -> NDArray[np.float32]:
        """Of the evidence, and of what was heard in one stretch of turns and in the one before it."""
        turns = self._parsed.conversation.turns[max(stretch - 1, 0) * NEARBY : (stretch + 1) * NEARBY]
        texts = dict.fromkeys([*self._documents, *(text for turn in turns for text in _heard(turn))])
        return np.concatenate([self._parsed.encoder.embed(text).tokens for text in texts])


def _heard(turn: Turn) -> tuple[str, ...]:
    if turn.role is Role.TOOL:
        # A tool's result is mostly repeated keys and numbers: its distinct words are enough.
        return (" ".join(dict.fromkeys(subject_words(f"{turn.tool_name} {turn.text}"))),)
    return () if turn.role is Role.AGENT else sentences(turn.text)


def _checkable(parsed: ParsedInput) -> Iterator[Sentence]:
    for _, turn in groupby(parsed.agent, lambda sentence: sentence.turn):
        private = listing_needs = False
        for sentence in turn:
            private = _is_private(parsed, sentence, private)
            if sentence.act is Act.REQUEST:
                listing_needs = sentence.text.endswith(":")
            elif (parsed.conversation.tools_recorded or not private) and (
                figures(sentence.text) or not listing_needs
            ):
                yield sentence


def _is_claim(sentence: Sentence) -> bool:
    # Where a sentence is little but its figures, the exact check has said all there is to say.
    says_more = len(subject(sentence.text)) > 2 or not figures(sentence.text)
    asserts = not sentence.text.endswith(":") and not sentence.has(
        cues.REFERS_ON, cues.ADVISES, cues.NARRATES, cues.TEXT_ONLY
    )
    return sentence.act is Act.STATEMENT and says_more and asserts


def _is_private(parsed: ParsedInput, sentence: Sentence, after_private: bool) -> bool:
    """Whether it concerns the customer's own account, which only a tool could show."""
    if sentence.has(cues.OWN_ACCOUNT) or sentence.act in (Act.ACTION, Act.HANDOFF):
        return True
    about_account = after_private or cues.OWN_ACCOUNT.search(parsed.prompt_of(sentence))
    return bool(about_account and _CONTINUES.match(sentence.text))


def _whole_words(pieces: tuple[str, ...]) -> list[str]:
    """For each word piece, the word that it is part of."""
    spelt = " ".join(pieces).replace(" ##", "##").split()
    return [word.replace("##", "") for word in spelt for _ in word.split("##")]


def _shrunk(support: NDArray[np.float32]) -> float:
    return float(support.sum() + TYPICAL_SUPPORT * PRIOR_WORDS) / (len(support) + PRIOR_WORDS)
