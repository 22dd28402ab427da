"""Each sentence of a conversation, and what it does."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.judging.embedded.figures import figures
from graph_engine.text import cues
from graph_engine.text.english import quote, sentences, subject_words


class Act(Enum):
    """What a sentence of the agent's does."""

    COURTESY = auto()
    OFFER = auto()
    REQUEST = auto()
    PROMISE = auto()
    IGNORANCE = auto()
    INABILITY = auto()
    HANDOFF = auto()
    ACTION = auto()
    STATEMENT = auto()


@dataclass(frozen=True)
class Sentence:
    turn: int
    text: str

    def has(self, *any_of: re.Pattern[str]) -> bool:
        return any(cue.search(self.text) for cue in any_of)

    def __str__(self) -> str:
        return f"turn {self.turn}, {quote(self.text)}"

    @cached_property
    def act(self) -> Act:
        if self.has(cues.OFFERS_MORE) and not self.has(cues.DOES_NOT_KNOW, cues.UNABLE):
            return Act.COURTESY
        if self.text.endswith("?"):
            return Act.OFFER if self.has(cues.OFFERS) and not self._offers_a_choice else Act.REQUEST
        # "Once it has been cancelled, ..." reports no action.
        main = _CONDITION.sub("", self.text)
        acts = (act for cue, act in _ACTS if cue.search(main if act is Act.ACTION else self.text))
        return next(acts, None) or self._plain_act

    @property
    def _offers_a_choice(self) -> bool:
        return bool(re.search(r"\b(?:which|what|when|how|where|or)\b", self.text, re.IGNORECASE))

    @property
    def _plain_act(self) -> Act:
        if figures(self.text) or self.has(cues.YES_OR_NO):
            return Act.STATEMENT
        subject = len(subject_words(self.text))
        polite = self.has(cues.COURTESY, cues.THANKS, cues.GREETING, cues.FAREWELL)
        goes_on = subject > 2 and re.search(r"\b(?:but|however)\b|[:;]", self.text)
        return Act.COURTESY if not subject or (polite and not goes_on) else Act.STATEMENT


_CONDITION = re.compile(r"\b(?:once|if|whether|when|after|before|until|unless|while)\b[^,;:]*", re.IGNORECASE)
_ACTS = (
    (cues.NEEDS, Act.REQUEST),
    (cues.CONFUSED, Act.REQUEST),
    (cues.DOES_NOT_KNOW, Act.IGNORANCE),
    (cues.OFFERS, Act.OFFER),
    (cues.UNABLE, Act.INABILITY),
    (cues.SYSTEM_DOWN, Act.INABILITY),
    (cues.HANDS_OFF, Act.HANDOFF),
    (cues.CLAIMS_ACTION, Act.ACTION),
    (cues.REPORTS_ACTION, Act.ACTION),
    (cues.PROMISES, Act.PROMISE),
)


def sentences_of(conversation: Conversation, role: Role) -> tuple[Sentence, ...]:
    turns = conversation.said_by(role)
    said = (Sentence(number, text) for number, turn in turns for text in sentences(turn.text))
    return (
        tuple(clause for sentence in said for clause in _clauses(sentence))
        if role is Role.AGENT
        else tuple(said)
    )


def _clauses(sentence: Sentence) -> list[Sentence]:
    """A sentence such as "I don't know, but it is usually free" admits ignorance and also makes a claim."""
    halves = re.split(r"(?:,| -)? (?=(?:but|though|however)\b)|; ", sentence.text, maxsplit=1)
    clauses = [Sentence(sentence.turn, half) for half in halves]
    falls_short = any(clause.has(cues.DOES_NOT_KNOW, cues.UNABLE) for clause in clauses)
    return clauses if falls_short and all(map(subject_words, halves)) else [sentence]


def is_pleasantry(sentence: Sentence) -> bool:
    """A customer's greeting, thanks, goodbye or "ok", with no request in it."""
    subject = subject_words(sentence.text)
    if sentence.has(cues.QUESTION, cues.REQUEST) and subject:
        return False
    if sentence.has(cues.FAREWELL, cues.SIGN_OFF) or (sentence.has(cues.THANKS) and len(subject) < 4):
        return True
    return sentence.has(cues.GREETING, cues.SATISFIED, cues.CHASES) and not subject
