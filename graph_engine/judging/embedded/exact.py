"""Whether the figures in a claim can be traced to a source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.figures import (
    BARE,
    CODE,
    DATE,
    MONEY,
    PERCENT,
    Figure,
    FigureSet,
    figures,
    squashed,
)
from graph_engine.judging.embedded.parsed_input import Fact, ParsedInput
from graph_engine.judging.embedded.speech import Sentence
from graph_engine.judging.embedded.timeline import NEARBY
from graph_engine.text import cues
from graph_engine.text.english import quote

SMALL_COUNT = 12
"""Up to here, a number with no unit is usually a count that the agent made itself."""
CLOSER_BY = 0.12
"""How much better a fact with another figure must fit a claim than any fact with the claimed one."""
MOST_TERMS = 60
FEW_AMOUNTS = 4
"""With more amounts than this in play, a true result can take more steps than are tried."""

_CALCULATES = re.compile(
    r"\b(?:total\w*|differen\w+|refund\w*|remain\w*|comes? to|altogether|together|sav(?:e|es|ings?)"
    r"|each|both|left"
    r"|extra|additional|more|less|short|balance|sum|plus|off|after|would be|will be|charged?"
    r"|for \w+ \w+s)\b|=",
    re.IGNORECASE,
)
_ILLUSTRATES = re.compile(r"\b(?:for (?:example|instance)|e\.g\.|suppose)", re.IGNORECASE)
_SHOWS_A_FORM = re.compile(r"\b(?:such as|like|format)\b", re.IGNORECASE)
_STOCK = re.compile(r"\b(?:in stock|left|available|points)\b", re.IGNORECASE)
_RECKONS = re.compile(
    r"\b(?:tomorrow|yesterday|next day|day (?:after|before)|ago|layover|duration|midnight|arrival)\b", re.I
)


@dataclass(frozen=True)
class Untraced:
    description: str
    certain: bool = True


class KnownFigures:
    """Every figure that the agent could have known: from the evidence, and from everyone else's turns."""

    def __init__(self, parsed: ParsedInput) -> None:
        self._parsed = parsed

    def untraced(self, claim: Sentence) -> Iterator[Untraced]:
        for figure in figures(claim.text):
            if not self._must_be_exact(figure, claim) or self._is_known(figure):
                continue
            stating = [fact for fact in self._parsed.facts if FigureSet(figures(fact.titled)).has(figure)]
            rival = self._rival(figure, claim, stating)
            if (stating and not rival) or self._is_reckoned(figure, claim):
                continue
            operands = self._operands(figure, claim)
            if operands and _follows(float(figure.value), operands):
                continue
            if self._parsed.used_tools and len(_amounts(operands)) > FEW_AMOUNTS:
                yield Untraced(f"gives {figure.written}, which may come of a long calculation", certain=False)
            elif rival:
                yield Untraced(f"says {figure.written} where the business says {quote(rival.titled)}")
            else:
                yield Untraced(
                    f"gives {figure.written}, which is in no document, tool result or customer's turn"
                )

    def _must_be_exact(self, figure: Figure, claim: Sentence) -> bool:
        """A number with no unit is often a mere count, unless it is of stock or on the account."""
        if claim.has(_ILLUSTRATES) or (figure.unit == CODE and claim.has(_SHOWS_A_FORM)):
            return False
        return figure.unit != BARE or (
            float(figure.value) > SMALL_COUNT and claim.has(cues.OWN_ACCOUNT, _STOCK)
        )

    def _is_known(self, figure: Figure) -> bool:
        documents = (squashed(fact.titled) for fact in self._parsed.facts if figure.unit == CODE)
        return self._parsed.heard.has(figure) or any(str(figure.value) in text for text in documents)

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

    def _is_reckoned(self, figure: Figure, claim: Sentence) -> bool:
        """Reckoning from a tool's dates and times needs a calendar, and is not checked."""
        exchange = f"{self._parsed.prompt_of(claim)} {self._parsed.conversation.turns[claim.turn - 1].text}"
        return (
            figure.unit in (DATE, "duration")
            and self._parsed.heard.has_times
            and bool(_RECKONS.search(exchange))
        )

    def _operands(self, figure: Figure, claim: Sentence) -> list[Figure]:
        """If the claim may calculate, the figures in play, the latest first."""
        turns = self._parsed.conversation.turns[max(claim.turn - 2 * NEARBY, 0) : claim.turn][::-1]
        asked = figures(self._parsed.prompt_of(claim))
        counted = any(f.unit == BARE and 1 < float(f.value) <= SMALL_COUNT for f in asked)
        from_records = figure.unit == MONEY and self._parsed.used_tools
        if figure.unit not in (MONEY, BARE) or not (
            counted or from_records or _CALCULATES.search(turns[0].text)
        ):
            return []
        texts = [turn.text for turn in sorted(turns, key=lambda turn: turn.role is Role.TOOL)]
        nearest = sorted(self._priced, key=lambda fact: -self._fit(claim, fact))[:2]
        found = (f for text in (*(fact.text for fact in nearest), *texts) for f in figures(text))
        return list(dict.fromkeys(f for f in found if f.unit in (MONEY, BARE, PERCENT) and f != figure))

    @cached_property
    def _priced(self) -> list[Fact]:
        return [
            fact for fact in self._parsed.facts if any(f.unit in (MONEY, PERCENT) for f in figures(fact.text))
        ]


def _amounts(operands: Iterable[Figure]) -> list[float]:
    return [
        float(f.value)
        for f in operands
        if f.unit == MONEY or (f.unit == BARE and float(f.value) > SMALL_COUNT)
    ]


def _follows(value: float, operands: list[Figure]) -> bool:
    """Whether a value is a sum, difference, multiple or percentage of the operands."""
    given = [(f.unit, float(f.value)) for f in operands]
    counts = np.array([1, 2, *(v for unit, v in given if unit == BARE and 2 < v <= SMALL_COUNT)])
    shares = [share for unit, v in given if unit == PERCENT for share in (v / 100, 1 - v / 100, 1 + v / 100)]
    amounts = np.array([0, *_amounts(operands)])[:MOST_TERMS]
    terms = np.unique(np.outer(amounts, [*counts, *shares]))
    pairs = np.concatenate([np.add.outer(terms, amounts).ravel(), np.subtract.outer(terms, amounts).ravel()])
    triples = np.add.outer(np.add.outer(amounts[:8], amounts[:8]), amounts[:8]).ravel()
    return bool(np.isclose(np.outer(np.abs([*pairs, *triples]), counts), value, rtol=0, atol=0.011).any())
