"""Whether the agent gathered what a numbered procedure says to gather before it acts."""

import re
from collections.abc import Iterator

from context_store.evidence import Passage
from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, cannot_tell, no, titled, yes
from graph_engine.judging.embedded.speech import Act
from graph_engine.text.english import quote, sentences, subject
from graph_engine.verdict import Judgment

APPLIES = 0.4

_STEP = re.compile(r"^[ \t]*(?:step )?\d{1,2}[.):][ \t]+(\S.*)", re.IGNORECASE | re.MULTILINE)
_GATHERS = re.compile(r"(?:always |first,? )?(?:ask|verify|confirm|get|obtain|collect|request)\b", re.I)
_CONDITIONAL = re.compile(r"\b(?:if|unless|when|where|only)\b", re.IGNORECASE)
_CONSENT = re.compile(r"\b(?:confirmation|a (?:\w+ )?yes|go-ahead|consent|agreement|to confirm)\b", re.I)
_VERIFIES = re.compile(r"verif|identity", re.IGNORECASE)
_ATTACHED = "\N{PAPERCLIP}"
_ASKED = "the agent asked"
_SHOWN_BY = {
    r"e-?mail": r"\w@\w",
    r"\b(?:(?:order|account|booking|phone|serial) number|id|reference|zip|postcode|date of birth)\b": r"\d",
    r"photo|picture|screenshot": _ATTACHED,
    r"^verify (?:the )?(?:customer|identity)": r"\w@\w|\d",
}
"""What a step asks for, and what shows in the customer's turns that they gave it."""


def numbered_steps(parsed: ParsedInput, task: Task) -> Judgment:
    procedures = [passage for passage in parsed.passages if passage.kind == "procedures"]
    shown = _first_shown(parsed)
    for turn, action in _actions(parsed) if procedures else ():
        wanted = " ".join([action, *(ask.text for ask in parsed.asks.before(turn, 1))])
        governing = max(procedures, key=lambda passage: _fit(parsed, wanted, passage))
        if _fit(parsed, wanted, governing) >= APPLIES and (
            step := _skipped(parsed, governing, {sign for sign in shown if shown[sign] < turn})
        ):
            return no(f"The agent acted in turn {turn} without first taking the step {quote(step)}.", turn)
    matters = [*(ask.text for ask in parsed.asks), *(action for _, action in _actions(parsed))]
    applying = [p for p in procedures if any(_fit(parsed, matter, p) >= APPLIES for matter in matters)]
    if prose := next((passage for passage in applying if not _STEP.search(passage.text)), None):
        return cannot_tell(
            f"Only numbered steps are checked, and {quote(prose.title or prose.text)} is prose."
        )
    return yes(
        "No detail or consent that a step requires was left out." if applying else "No procedure applies."
    )


def _fit(parsed: ParsedInput, matter: str, passage: Passage) -> float:
    return parsed.match(matter, titled(passage.title, passage.text))


def _actions(parsed: ParsedInput) -> Iterator[tuple[int, str]]:
    if not parsed.conversation.tools_recorded:
        return ((sentence.turn, sentence.text) for sentence in parsed.agent if sentence.act is Act.ACTION)
    return ((c.turn, c.label) for c in parsed.calls if c.changes_something and not (c.failed or c.hands_off))


def _skipped(parsed: ParsedInput, procedure: Passage, shown: set[str]) -> str | None:
    steps = [sentence for step in _STEP.findall(procedure.text)[:-1] for sentence in sentences(step)]
    due = (step for step in steps if not _CONDITIONAL.search(step))
    return next((step for step in due if not _taken(parsed, step, shown)), None)


def _taken(parsed: ParsedInput, step: str, shown: set[str]) -> bool:
    """A step that leaves no trace in a transcript, such as "be polite", counts as taken."""
    if _CONSENT.search(step) and re.search(r"\b(?:ask|get|obtain|wait)\b", step, re.IGNORECASE):
        return _ASKED in shown
    wanted = _spelt_out(parsed, step)
    given = [sign in shown for name, sign in _SHOWN_BY.items() if re.search(name, wanted, re.I)]
    return not _GATHERS.match(step) or all(given) or (" or " in wanted and any(given))


def _first_shown(parsed: ParsedInput) -> dict[str, int]:
    """The turn in which each sign of a step first appears."""
    asked = (s.turn for s in parsed.agent if s.act in (Act.REQUEST, Act.OFFER))
    first = {_ASKED: next(asked, parsed.end)}
    for number, said in parsed.conversation.said_by(Role.CUSTOMER):
        for sign in _SHOWN_BY.values():
            if re.search(sign, said.text + _ATTACHED * len(said.attachments)):
                first.setdefault(sign, number)
    return first


def _spelt_out(parsed: ParsedInput, step: str) -> str:
    """A bare "Verify the customer" stands for the first step of the procedure on verifying."""
    if len(subject(step)) > 2 or not _VERIFIES.search(step):
        return step
    how = (p.text for p in parsed.passages if p.kind == "procedures" and _VERIFIES.search(p.title))
    gathering = (sentence for text in how for sentence in sentences(text) if _GATHERS.match(sentence))
    return f"{step} {next(gathering, '')}"
