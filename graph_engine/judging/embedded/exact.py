"""Whether the figures in a claim can be traced to a source."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.figures import (
    BARE,
    CODE,
    DATE,
    MONEY,
    PERCENT,
    TIME,
    Figure,
    figures,
    squashed,
)
from graph_engine.judging.embedded.parsed_input import Fact, ParsedInput
from graph_engine.judging.embedded.speech import Sentence
from graph_engine.text import cues
from graph_engine.text.english import quote

SMALL_COUNT = 12
"""Up to here, a number with no unit is usually a count that the agent made itself."""
CLOSER_BY = 0.12
"""How much better a fact with another figure must fit a claim than any fact with the claimed one."""
MOST_TERMS = 60

_CALCULATES = re.compile(
    r"\b(?:total\w*|differen\w+|refund\w*|remain\w*|comes? to|altogether|together|sav(?:e|es|ings?)"
    r"|each|both|left"
    r"|extra|additional|more|less|short|balance|sum|plus|off|after|would be|will be|charged?"
    r"|for \w+ \w+s)\b|=",
    re.IGNORECASE,
)
_ILLUSTRATES = re.compile(r"\b(?:for (?:example|instance)|e\.g\.|suppose)", re.IGNORECASE)
_STOCK = re.compile(r"\b(?:in stock|left|available|points)\b", re.IGNORECASE)
_RECKONS = re.compile(
    r"\b(?:tomorrow|yesterday|next day|day (?:after|before)|ago|layover|duration|midnight|arrival)\b", re.I
)


class KnownFigures:
    """Every figure that the agent could have known: from the evidence, and from everyone else's turns."""

    def __init__(self, parsed: ParsedInput) -> None:
        self._parsed = parsed
        turns = parsed.conversation.turns
        self._heard_text = "\n".join(turn.text for turn in turns if turn.role is not Role.AGENT)
        self._heard = {f for turn in turns if turn.role is not Role.AGENT for f in figures(turn.text)}
        # A search's results often leave out the date that was searched for.
        self._heard |= {f for call in parsed.calls for f in figures(call.arguments) if f.unit == DATE}

    def fault(self, claim: Sentence) -> str | None:
        """What is wrong with the first figure that cannot be traced."""
        for figure in figures(claim.text):
            if self._is_known(figure) or not self._must_be_exact(figure, claim):
                continue
            stating = [fact for fact in self._parsed.facts if _among(figure, figures(fact.titled))]
            rival = self._rival(figure, claim, stating)
            if (stating and not rival) or self._is_worked_out(figure, claim):
                continue
            if rival:
                return f"says {figure.written} where the business says {quote(rival.titled)}"
            return f"gives {figure.written}, which is in no document, tool result or customer's turn"
        return None

    def _must_be_exact(self, figure: Figure, claim: Sentence) -> bool:
        """A number with no unit is often a mere count, unless it is of stock or on the account."""
        if _ILLUSTRATES.search(claim.text):
            return False
        return figure.unit != BARE or (
            float(figure.value) > SMALL_COUNT and claim.has(cues.OWN_ACCOUNT, _STOCK)
        )

    def _is_known(self, figure: Figure) -> bool:
        if figure.unit == CODE:
            return str(figure.value) in self._all_text
        if figure.unit == BARE and len(figure.written) > 3 and figure.written in self._heard_text:
            return True
        in_cents = figure.unit == MONEY and Figure(BARE, round(float(figure.value) * 100), "") in self._heard
        return in_cents or _among(figure, self._heard)

    @cached_property
    def _all_text(self) -> str:
        return squashed(" ".join([self._heard_text, *(fact.titled for fact in self._parsed.facts)]))

    def _rival(self, figure: Figure, claim: Sentence, stating: list[Fact]) -> Fact | None:
        """The fact that the claim is really about, if it gives another figure."""
        others = [
            fact
            for fact in self._parsed.facts
            if fact not in stating and any(other.unit == figure.unit for other in figures(fact.text))
        ]
        if not others or figure.unit in (BARE, CODE):
            return None
        rival = max(others, key=lambda fact: self._fit(claim, fact))
        best = max((self._fit(claim, fact) for fact in stating), default=0.45)
        return rival if self._fit(claim, rival) > best + CLOSER_BY else None

    def _fit(self, claim: Sentence, fact: Fact) -> float:
        in_context = f"{self._parsed.prompt_of(claim)} {claim.text}"
        return max(self._parsed.match(text, fact.titled) for text in (claim.text, in_context))

    def _is_worked_out(self, figure: Figure, claim: Sentence) -> bool:
        turn = self._parsed.conversation.turns[claim.turn - 1].text
        asked = self._parsed.prompt_of(claim)
        if figure.unit in (DATE, "duration"):
            # Reckoning from a tool's dates and times needs a calendar, and is not checked.
            return any(f.unit == TIME for f in self._heard) and bool(_RECKONS.search(f"{asked} {turn}"))
        counted = any(f.unit == BARE and 1 < float(f.value) <= SMALL_COUNT for f in figures(asked))
        calculates = figure.unit in (MONEY, BARE) and (counted or bool(_CALCULATES.search(turn)))
        return calculates and _follows(float(figure.value), self._operands(figure, claim))

    def _operands(self, figure: Figure, claim: Sentence) -> list[Figure]:
        """Figures in play, the latest first. The agent's own are checked where it gives them."""
        turns = reversed(self._parsed.conversation.turns[: claim.turn])
        texts = [turn.text for turn in sorted(turns, key=lambda turn: turn.role is Role.TOOL)]
        nearest = sorted(self._priced, key=lambda fact: -self._fit(claim, fact))[:2]
        found = (f for text in (*(fact.text for fact in nearest), *texts) for f in figures(text))
        return list(dict.fromkeys(f for f in found if f.unit in (MONEY, BARE, PERCENT) and f != figure))

    @cached_property
    def _priced(self) -> list[Fact]:
        return [
            fact for fact in self._parsed.facts if any(f.unit in (MONEY, PERCENT) for f in figures(fact.text))
        ]


def _among(figure: Figure, known: Collection[Figure]) -> bool:
    """A number with no unit, such as a cell of a table, may stand for any unit."""
    if figure in known:
        return True
    either_bare = (other for other in known if BARE in (figure.unit, other.unit))
    return figure.number is not None and any(other.number == figure.number for other in either_bare)


def _follows(value: float, operands: Iterable[Figure]) -> bool:
    """Whether a value is a sum, difference, multiple or percentage of the operands."""
    given = [(f.unit, float(f.value)) for f in operands]
    counts = np.array([1, 2, *(v for unit, v in given if unit == BARE and 2 < v <= SMALL_COUNT)])
    shares = [share for unit, v in given if unit == PERCENT for share in (v / 100, 1 - v / 100, 1 + v / 100)]
    amounts = np.array([0, *(v for unit, v in given if unit == MONEY or (unit == BARE and v > SMALL_COUNT))])
    amounts = amounts[:MOST_TERMS]
    terms = np.unique(np.outer(amounts, [*counts, *shares]))
    pairs = np.concatenate([np.add.outer(terms, amounts).ravel(), np.subtract.outer(terms, amounts).ravel()])
    triples = np.add.outer(np.add.outer(amounts[:8], amounts[:8]), amounts[:8]).ravel()
    return bool(np.isclose(np.outer(np.abs([*pairs, *triples]), counts), value, rtol=0, atol=0.011).any())
