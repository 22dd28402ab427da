"""Whether the business's data gives two figures for one thing that the customer raised."""

import re
from collections.abc import Iterator
from itertools import combinations

from graph_engine.judging.embedded.figures import BARE, CODE, MONEY, Figure, figures, without_figures
from graph_engine.judging.embedded.parsed_input import Fact, ParsedInput, Task
from graph_engine.judging.embedded.speech import Act
from graph_engine.text.english import quote, subject
from graph_engine.verdict import Judgment

RELEVANT = 0.45
SHORTLIST = 8

_MEASURING = subject("cost price within take every per")
_POINTS_BACK = re.compile(r"(?:it|they|this|that|these)\b", re.IGNORECASE)
_CONTRASTS = [
    re.compile(rf"\b(?:{words})", re.IGNORECASE)
    for words in (
        r"mon(?=day|\b)|tue|wed(?=nesday|\b)|thu(?=r|\b)|fri(?=day|\b)|sat(?=urday|\b)|sun(?=day|\b)"
        r"|week(?:day|end)|holiday",
        r"express|overnight|next.day|priority|international|abroad|overseas",
        r"small|medium|large|adult|child|student|senior|member|annual|basic|premium",
        r"except|unless|used to|previously|until further|damaged|faulty|defective|sale\b|clearance",
    )
]
"""Words that mark a special case: two statements that differ in them may both be true."""


def facts_disagree(parsed: ParsedInput, task: Task) -> Judgment:
    pairs = {pair: _sameness(parsed, *pair) for pair in _candidates(parsed)}
    passed = "No two facts on the customer's asks give different figures."
    if not pairs:
        return task.scored(1, passed, passed)
    one, other = max(pairs, key=lambda pair: pairs[pair])
    failed = f"The business says both {quote(one.titled)} and {quote(other.titled)}."
    return task.scored(1 - pairs[one, other], passed, failed)


def _candidates(parsed: ParsedInput) -> Iterator[tuple[Fact, Fact]]:
    with_figures = [fact for fact in parsed.facts if _values(fact)]
    for ask in parsed.asks:
        needs = [
            ask.text,
            *(s.text for s in parsed.replies(ask) if s.act is Act.STATEMENT and figures(s.text)),
        ]
        fits = {fact: max(parsed.match(need, fact.titled) for need in needs) for fact in with_figures}
        nearest = sorted(fits, key=lambda fact: -fits[fact])[:SHORTLIST]
        for one, other in combinations((fact for fact in nearest if fits[fact] >= RELEVANT), 2):
            if _differ(one, other) and not (
                _different_cases(one, other) or _is_a_variants_figure(parsed, one, other)
            ):
                yield one, other


def _values(fact: Fact) -> dict[str, set[float | str]]:
    values: dict[str, set[float | str]] = {}
    for figure in figures(fact.text):
        if figure.unit not in (BARE, CODE):
            values.setdefault(figure.unit, set()).add(figure.value)
    return values


def _differ(one: Fact, other: Fact) -> bool:
    ours, theirs = _values(one), _values(other)
    return any(
        ours[unit] - theirs[unit] and theirs[unit] - ours[unit] for unit in ours.keys() & theirs.keys()
    )


def _different_cases(one: Fact, other: Fact) -> bool:
    # Entries of a catalogue, and sentences of one passage, were written side by side to be told apart.
    if one.passage.kind == other.passage.kind == "catalog":
        return _unpriced(one) != _unpriced(other)
    if one.passage == other.passage and subject(one.text) != subject(other.text):
        return True
    ours, theirs = one.text.lower(), other.text.lower()
    if "catalog" not in (one.passage.kind, other.passage.kind) and any(
        set(contrast.findall(ours)) != set(contrast.findall(theirs)) for contrast in _CONTRASTS
    ):
        return True
    return bool(_names(one) - subject(other.titled) and _names(other) - subject(one.titled))


def _unpriced(entry: Fact) -> tuple[frozenset[str], set[Figure]]:
    """What tells a catalogue's entry from its variants, which may be no more than a size or an id."""
    return subject(entry.titled), {figure for figure in figures(entry.titled) if figure.unit != MONEY}


def _is_a_variants_figure(parsed: ParsedInput, one: Fact, other: Fact) -> bool:
    """A document may quote one variant of a product, and so differ from all the others."""
    entry, prose = (one, other) if one.passage.kind == "catalog" else (other, one)
    if entry.passage.kind != "catalog" or prose.passage.kind == "catalog":
        return False
    product = (subject(entry.titled) & subject(prose.titled)) - _MEASURING
    variants = (f for f in parsed.facts if f.passage.kind == "catalog" and product <= subject(f.titled))
    return any(_values(f).keys() & _values(prose).keys() and not _differ(f, prose) for f in variants)


def _names(fact: Fact) -> frozenset[str]:
    """Capitalised words within a sentence, which name a product, plan or place."""
    return subject(" ".join(re.findall(r"(?<=[\w:] )[A-Z][a-z]+", fact.text)))


def _sameness(parsed: ParsedInput, one: Fact, other: Fact) -> float:
    """How fully the shorter statement is said by the longer one, figures apart: in words, and in meaning."""
    shorter, longer = sorted((one, other), key=lambda fact: len(_topic(fact.text)))
    topic = _topic(shorter.text)
    if not topic or _POINTS_BACK.match(shorter.text):
        topic = _topic(shorter.titled)
    shared = len(topic & _topic(longer.titled)) / max(len(topic), 1)
    return (shared + parsed.match(without_figures(shorter.text), without_figures(longer.titled))) / 2


def _topic(text: str) -> frozenset[str]:
    return subject(without_figures(text)) - _MEASURING
