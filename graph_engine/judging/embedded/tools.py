"""Whether the agent's tools worked, and whether it did what it said."""

import re
from collections.abc import Iterator

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.calls import Call, json_fields
from graph_engine.judging.embedded.ending import last_reply, unanswered
from graph_engine.judging.embedded.figures import DATE, TIME, figures, squashed
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, no, yes
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.text import cues
from graph_engine.text.english import quote, stem, subject, words
from graph_engine.verdict import Judgment

_IDENTIFIER = re.compile(r"(?=(?:\D*\d){3})(?!\d{4}-\d\d)[\w-]{4,}")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")


def tool_errors(parsed: ParsedInput, task: Task) -> Judgment:
    conversation = parsed.conversation
    for place, call in enumerate(parsed.calls):
        if call.broke and not any(_makes_up_for(later, call) for later in parsed.calls[place + 1 :]):
            return no(
                f"{call.name} failed for good in turn {call.turn}: {quote(call.result or '')}.", call.turn
            )
    for sentence in parsed.agent:
        if sentence.has(cues.SYSTEM_DOWN) and not any(c.turn >= sentence.turn for c in parsed.calls):
            return no(f"A failure reached the customer in {sentence}.", sentence.turn)
    if not conversation.in_progress and (silence := _silence(parsed)):
        return silence
    return yes("No call failed for good, and the customer was not left without a reply.")


def _silence(parsed: ParsedInput) -> Judgment | None:
    first = next((number for number, _ in parsed.conversation.said_by(Role.CUSTOMER)), 0)
    if last_reply(parsed) < first and not any(call.hands_off for call in parsed.calls):
        return no(f"The customer's message in turn {first} got no reply.", first)
    owed = unanswered(parsed)
    return no(f"The customer got no reply to {owed}.", owed.turn) if owed else None


def _makes_up_for(later: Call, failed: Call) -> bool:
    if later.broke:
        return False
    return later.name == failed.name or (
        later.changes_something >= failed.changes_something and not later.hands_off
    )


def actions(parsed: ParsedInput, task: Task) -> Judgment:
    return next(_wrong_actions(parsed), None) or yes(
        "Every action that the agent reported has a call behind it."
    )


def _wrong_actions(parsed: ParsedInput) -> Iterator[Judgment]:
    for sentence in parsed.agent:
        if sentence.act is Act.ACTION and not _is_backed(parsed, sentence):
            yield no(f"No successful call lies behind {sentence}.", sentence.turn)
        if sentence.act is Act.ACTION and (call := _misreported(parsed, sentence)):
            yield no(
                f"The claim in {sentence} does not match the call {quote(call.arguments)}.",
                call.turn,
                sentence.turn,
            )
    done = [
        call for call in parsed.calls if call.changes_something and not call.failed and not call.hands_off
    ]
    for place, call in enumerate(done):
        if detail := _unasked_detail(parsed, call):
            yield no(f"{call.name} in turn {call.turn} uses {quote(detail)}, which nobody gave.", call.turn)
        for earlier in done[:place]:
            asked_again = any(earlier.turn < sentence.turn < call.turn for sentence in parsed.customer)
            if (earlier.name, earlier.arguments) == (call.name, call.arguments) and not asked_again:
                yield no(
                    f"{call.name} was carried out twice, with the same details.", earlier.turn, call.turn
                )


def _is_backed(parsed: ParsedInput, claim: Sentence) -> bool:
    before = [call for call in parsed.calls if call.turn <= claim.turn]
    changes = [call for call in before if call.changes_something and not call.hands_off]
    if changes:
        claimed = subject(claim.text)
        return not max(reversed(changes), key=lambda call: len(subject(call.label) & claimed)).failed
    if any(call.changes_something and not call.failed for call in before):
        return True
    if claim.has(cues.CLAIMS_ACTION):
        return False
    # "It has been cancelled" may report a look-up, or what someone else said or did.
    others = (
        t.text for t in parsed.conversation.turns[: claim.turn] if t.role in (Role.TOOL, Role.HUMAN_AGENT)
    )
    report = cues.REPORTS_ACTION.search(claim.text)
    verb = stem(words(report[0])[-1]) if report else ""
    return any(verb in subject(text) for text in others) or (
        bool(before) and not _was_asked_for(parsed, verb)
    )


def _misreported(parsed: ParsedInput, claim: Sentence) -> Call | None:
    """The call behind a claim, if it was made for another date or time than the claim names first."""
    heard = max((sentence.turn for sentence in parsed.customer if sentence.turn < claim.turn), default=0)
    made = [c for c in parsed.calls if heard < c.turn <= claim.turn and c.changes_something and not c.failed]
    named = next((f for f in figures(claim.text) if f.unit in (DATE, TIME)), None)
    used = [f for call in made for f in figures(call.arguments) if named and f.unit == named.unit]
    moved_from = named and f"from {named.written}" in claim.text
    return (
        made[-1] if used and named not in used and not moved_from and claim.has(cues.CLAIMS_ACTION) else None
    )


def _was_asked_for(parsed: ParsedInput, verb: str) -> bool:
    return any(verb in subject(ask.text) and cues.WANTS_ACTION.search(ask.text) for ask in parsed.asks)


def _unasked_detail(parsed: ParsedInput, call: Call) -> str | None:
    """An id or weekday among a call's arguments that neither the conversation nor a tool had given."""
    earlier = " ".join(turn.text for turn in parsed.conversation.turns[: call.turn]).lower()
    for name, value in json_fields(call.arguments).items():
        is_id = re.search(r"id|number|order|code|ref", name.lower()) and _IDENTIFIER.fullmatch(str(value))
        if (
            is_id
            and re.search(r"\d{3}", earlier)
            and re.sub(r"^\D+", "", squashed(str(value))) not in squashed(earlier)
        ):
            return str(value)
        day = _WEEKDAY.search(str(value).lower())
        if day and _WEEKDAY.search(earlier) and day[0][:3] not in earlier:
            return str(value)
    return None
