"""What the methods share: one case, read once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from context_store.evidence import Passage
from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.asks import find_asks
from graph_engine.judging.embedded.heard import Heard
from graph_engine.judging.embedded.language import is_english
from graph_engine.judging.embedded.speech import Act, Sentence, sentences_of
from graph_engine.judging.embedded.timeline import Timeline
from graph_engine.judging.judge_input import Ask, JudgeInput
from graph_engine.judging.tool_calls import Call, calls_of
from graph_engine.models.encoder import Embedding, Encoder
from graph_engine.text import cues
from graph_engine.text.english import FUNCTION_WORDS, sentences
from graph_engine.verdict import Judgment, Verdict

MOST_OVERLAPPING = 8
"""Later asks that the turns of one ask can take in, so that no turn is read for every ask."""


@dataclass(frozen=True)
class Fact:
    """A sentence of the evidence, or a whole catalogue entry."""

    passage: Passage
    text: str

    @property
    def titled(self) -> str:
        return titled(self.passage.title, self.text)


class ParsedInput:
    def __init__(self, judge_input: JudgeInput, encoder: Encoder) -> None:
        self.judge_input = judge_input
        self.conversation = judge_input.conversation
        self.encoder = encoder
        self.passages = judge_input.evidence.passages if judge_input.evidence else ()
        self.customer = Timeline(sentences_of(judge_input.conversation, Role.CUSTOMER))
        self.agent = Timeline(sentences_of(judge_input.conversation, Role.AGENT))
        self.end = len(judge_input.conversation.turns) + 1

    @cached_property
    def english(self) -> bool:
        return is_english(self.conversation)

    @cached_property
    def asks(self) -> Timeline[Ask]:
        return Timeline(find_asks(self.customer, self.agent, self.encoder))

    @cached_property
    def calls(self) -> Timeline[Call]:
        return Timeline(calls_of(self.conversation))

    @cached_property
    def used_tools(self) -> bool:
        """Whether a tool gave the agent something to go on. The encoder makes little of such records."""
        return any(call.succeeded and not call.hands_off for call in self.calls)

    @cached_property
    def first_change(self) -> int:
        """The turn of the first call that changed something, or 0."""
        return next((call.turn for call in self.calls if call.changes_something and not call.failed), 0)

    @cached_property
    def heard(self) -> Heard:
        return Heard(self.conversation, self.calls)

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(Fact(passage, text) for passage in self.passages for text in _statements(passage))

    def span(self, ask: Ask) -> range:
        """The turns that deal with an ask: up to the first new ask after the agent has stopped asking."""
        later = self.asks.after(ask.turn, MOST_OVERLAPPING + 1)
        for turn in (other.turn for other in later):
            replied = self.agent.turn_before(turn)
            if replied > ask.turn and not any(s.act is Act.REQUEST for s in self.agent.at(replied)):
                return range(ask.turn, turn)
        return range(ask.turn, later[-1].turn if len(later) > MOST_OVERLAPPING else self.end)

    def follows_up(self, ask: Ask) -> bool:
        """A later request is often a step in an earlier one, and means little when it is read alone."""
        return bool(self.asks.before(ask.turn, 1)) and not cues.NEW_MATTER.search(ask.text)

    def replies(self, ask: Ask) -> list[Sentence]:
        """The agent's sentences on an ask. Where asks overlap, a sentence goes to those it fits best."""
        span = self.span(ask)
        rivals = [other for other in self.asks.during(span) if other.text != ask.text]
        return [s for s in self.agent.during(span) if not self._belongs_elsewhere(s, ask, rivals)]

    def _belongs_elsewhere(self, sentence: Sentence, ask: Ask, rivals: list[Ask]) -> bool:
        fits = [self.encoder.similarity(sentence.text, r.text) for r in rivals if r.turn < sentence.turn]
        return bool(fits) and max(fits) > self.encoder.similarity(sentence.text, ask.text) + 0.2

    def prompt_of(self, sentence: Sentence) -> str:
        """What the customer last said before a sentence."""
        return joined(self.customer.at(self.customer.turn_before(sentence.turn)))

    def coverage(self, text: str, source: str) -> NDArray[np.float32]:
        """For each content word of a text, its similarity to the nearest word of a source."""
        wanted, offered = self.encoder.embed(text), self.encoder.embed(source)
        nearest = nearest_similarity(wanted.tokens, offered.tokens)
        content = content_mask(wanted)
        return nearest[content] if content.any() else np.zeros(1, np.float32)

    def match(self, text: str, source: str) -> float:
        """How well a source speaks to a text: as a whole, and word by word."""
        return (self.encoder.similarity(text, source) + float(self.coverage(text, source).mean())) / 2


@dataclass(frozen=True)
class Task:
    """What a method is asked."""

    threshold: float
    ask: Ask | None
    reads: str
    """Which turns the head was fitted on."""
    probability: Callable[[str], float]
    """Of `yes` for a text, by the head fitted on the judge's examples."""
    options: Mapping[str, str] = field(default_factory=dict)

    def certain(self, holds: bool, reason: str, *turns: int) -> Judgment:
        """A finding that no threshold can change."""
        return self.scored(int(holds), reason, reason, *turns)

    def scored(self, score: float, passed: str, failed: str, *turns: int) -> Judgment:
        """The verdict always follows from the score, so that a threshold can be refitted on stored scores."""
        score = round(score, 4)
        holds = score >= self.threshold
        return Judgment(Verdict.of(holds), passed if holds else failed, _cited(turns), score)


def yes(reason: str, *turns: int) -> Judgment:
    return Judgment(Verdict.YES, reason, _cited(turns))


def no(reason: str, *turns: int) -> Judgment:
    return Judgment(Verdict.NO, reason, _cited(turns))


def cannot_tell(reason: str) -> Judgment:
    return Judgment(Verdict.NOT_ASSESSED, reason)


def doubted(judgment: Judgment, why: str) -> Judgment:
    """A `no` that rests on a weak sign is no verdict."""
    if judgment.verdict is not Verdict.NO:
        return judgment
    return Judgment(Verdict.NOT_ASSESSED, f"Cannot tell. {judgment.reason} {why}", judgment.turns)


def joined(said: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in said)


def titled(title: str, text: str) -> str:
    return text if title in text else f"{title}: {text}"


def nearest_similarity(wanted: NDArray[np.float32], offered: NDArray[np.float32]) -> NDArray[np.float32]:
    # A matrix product would start threads of its own, which spin against the callers' and halve the speed.
    return np.asarray(np.vecdot(offered[:, None], wanted).max(axis=0, initial=0))


def content_mask(embedding: Embedding) -> NDArray[np.bool_]:
    return np.array([p.lstrip("#").isalnum() and p not in FUNCTION_WORDS for p in embedding.pieces], bool)


def _cited(turns: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(turns)))


def _statements(passage: Passage) -> tuple[str, ...]:
    lines = passage.text.strip().splitlines()
    is_record = passage.kind == "catalog" and all(": " in line for line in lines)
    return (passage.text,) if is_record else sentences(passage.text)
