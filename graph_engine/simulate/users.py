"""The simulated user's part in a dialogue, and the two users that need no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from graph_engine.conversations.transcript import Role, Turn
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.simulate.scenarios import Intent, Scenario
from graph_engine.text.cues import OFFERS_MORE
from graph_engine.text.english import FUNCTION_WORDS, sentences, stems, words

VERSION = 2
"""Part of a simulator's identity. Raise it with any change to what a user says, or when."""

DOES_NOT_KNOW = "Sorry, I don't know."
REFUSAL = "I'm not telling you that."

_ASKS = re.compile(
    r"(?:^|, |\bjust )(?:(?:reply|respond|answer) (?:with|\W?yes)|type|enter|provide|share|confirm)\b"
    r"|\b(?:once|when|as soon as) i (?:have|get|know) (?:your|the)\b"
    r"|\b(?:could|can|would|will) you\b|\b(?:may|can|could) i (?:have|get)\b|^what(?:'s| is) your\b"
    r"|\N{FULLWIDTH QUESTION MARK}",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[,;] | (?=and )")


class Action(StrEnum):
    ANSWER = "answer"
    DO_NOT_KNOW = "do_not_know"
    NEXT_INTENT = "next_intent"
    STOP = "stop"


@dataclass(frozen=True)
class Move:
    action: Action
    message: str = ""


@dataclass(frozen=True)
class View:
    """All that a simulated user is given. It has no tool call, tool result or instruction of the agent's."""

    scenario: Scenario
    turns: tuple[Turn, ...]
    raised: int
    """How many intents have been raised."""
    must_move_on: bool
    """Whether this message has to raise the next intent."""

    @property
    def next_intent(self) -> Intent | None:
        return next(iter(self.scenario.intents[self.raised :]), None)

    @property
    def sent(self) -> list[str]:
        return [turn.text for turn in self.turns if turn.role is Role.CUSTOMER]


class User(Protocol):
    async def move(self, view: View) -> Move:
        """Raises CallFailed if there is no telling what the customer would do."""


class ReplayUser:
    """Sends the original messages in order, whatever the agent says."""

    async def move(self, view: View) -> Move:
        left = script(view.scenario)[len(view.sent) :]
        return Move(Action.ANSWER, left[0]) if left else Move(Action.STOP)


def script(scenario: Scenario) -> list[str]:
    return scenario.messages or [intent.said for intent in scenario.intents]


class RuleUser:
    """Answers a question with the facts whose names it mentions. English only."""

    async def move(self, view: View) -> Move:
        if not view.must_move_on and (reply := _reply(view)):
            return reply
        return Move(Action.NEXT_INTENT, view.next_intent.said) if view.next_intent else Move(Action.STOP)


def _reply(view: View) -> Move | None:
    if not (asked := questions_in(view.turns)):
        return None
    if known := list(dict.fromkeys(_facts_for(asked, view.scenario))):
        return Move(Action.ANSWER, ", ".join(one for one in known if not _is_within(one, known)))
    excuse = REFUSAL if view.scenario.uncooperative else DOES_NOT_KNOW
    return None if view.sent[-1:] == [excuse] else Move(Action.DO_NOT_KNOW, excuse)


def questions_in(turns: tuple[Turn, ...]) -> str:
    """What the customer has been asked or offered since they last wrote. "Anything else?" is neither."""
    last = max((index for index, turn in enumerate(turns) if turn.role is Role.CUSTOMER), default=-1)
    said = [text for turn in turns[last + 1 :] for text in sentences(turn.text)]
    asked = [text for text in map(_less_courtesy, said) if _asks(text)]
    # A colon asks only at the very end: elsewhere it opens a list.
    return " ".join(asked or [text for text in said[-1:] if text.endswith(":")])


def _less_courtesy(sentence: str) -> str:
    """The clauses before the one that offers more help."""
    if not (offer := OFFERS_MORE.search(sentence)):
        return sentence
    return sentence[: max((cut.start() for cut in _CLAUSE.finditer(sentence, 0, offer.start())), default=0)]


def _asks(text: str) -> bool:
    return Sentence(0, text).act in (Act.REQUEST, Act.OFFER) or bool(_ASKS.search(text))


def _facts_for(question: str, scenario: Scenario) -> Iterator[str]:
    asked = key_words(question)
    for name, fact in scenario.facts.items():
        wanted = key_words(name)
        if name == question or 2 * len(wanted & asked) > len(wanted):
            yield fact


def _is_within(fact: str, facts: list[str]) -> bool:
    return any(
        fact != other and f" {' '.join(words(fact))} " in f" {' '.join(words(other))} " for other in facts
    )


def key_words(text: str) -> frozenset[str]:
    return stems(word for word in words(text) if word not in FUNCTION_WORDS)
