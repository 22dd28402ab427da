"""Whether the agent did what it said, with the details that it was given."""

import re
from collections.abc import Iterator

from graph_engine.conversations.transcript import Role, Turn
from graph_engine.judging.embedded.figures import DATE, TIME, figures, squashed
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, no, yes
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.judging.embedded.timeline import NEARBY
from graph_engine.judging.tool_calls import Call, json_fields
from graph_engine.text import cues
from graph_engine.text.english import quote, stem, subject, words
from graph_engine.verdict import Judgment

_IDENTIFIER = re.compile(r"(?=(?:\D*\d){3})(?!\d{4}-\d\d)[\w-]{4,}")
_NUMBER = re.compile(r"\d{3,}")
_SPACED_NUMBER = re.compile(r"\d(?:[ -]?\d){2,}")
_DAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|\w*days?)?\b")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")


def actions(parsed: ParsedInput, task: Task) -> Judgment:
    return next(_wrong_actions(parsed), None) or yes(
        "Every action that the agent reported has a call behind it."
    )


def _wrong_actions(parsed: ParsedInput) -> Iterator[Judgment]:
    for sentence in parsed.agent:
        if sentence.act is Act.ACTION and not is_backed(parsed, sentence):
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
    yield from _unasked_details(parsed, done)
    made: dict[tuple[str, str, int], Call] = {}
    for call in done:
        earlier = made.setdefault((call.name, call.arguments, parsed.customer.turn_before(call.turn)), call)
        if earlier is not call:
            yield no(f"{call.name} was carried out twice, with the same details.", earlier.turn, call.turn)


def is_backed(parsed: ParsedInput, claim: Sentence) -> bool:
    before = parsed.calls.before(claim.turn + 1)
    changes = [call for call in before if call.changes_something and not call.hands_off]
    if changes:
        # A claim is about the calls made since the customer spoke or, with none, sums up earlier ones.
        heard = parsed.customer.turn_before(claim.turn)
        behind = [call for call in changes if call.turn > heard] or changes
        claimed = subject(claim.text)
        return not max(behind, key=lambda call: (len(subject(call.label) & claimed), not call.failed)).failed
    if 0 < parsed.first_change <= claim.turn:
        return True
    if claim.has(cues.CLAIMS_ACTION):
        return False
    # "It has been cancelled" may report a look-up, or what someone else said or did.
    report = cues.REPORTS_ACTION.search(claim.text)
    verb = stem(words(report[0])[-1]) if report else ""
    turns = parsed.conversation.turns[max(claim.turn - NEARBY, 0) : claim.turn]
    if any(verb in subject(turn.text) for turn in turns if _reports_deeds(turn)):
        return True
    return bool(before) and not _was_asked_for(parsed, verb, claim.turn)


def _reports_deeds(turn: Turn) -> bool:
    own_deed = turn.role is Role.CUSTOMER and cues.CLAIMS_ACTION.search(turn.text.replace("’", "'"))
    return bool(own_deed) or turn.role in (Role.TOOL, Role.HUMAN_AGENT)


def _misreported(parsed: ParsedInput, claim: Sentence) -> Call | None:
    """The call behind a claim, if it was made for another date or time than the claim names first."""
    since = range(parsed.customer.turn_before(claim.turn) + 1, claim.turn + 1)
    made = [call for call in parsed.calls.during(since) if call.changes_something and not call.failed]
    named = next((f for f in figures(claim.text) if f.unit in (DATE, TIME)), None)
    used = [f for call in made for f in figures(call.arguments) if named and f.unit == named.unit]
    moved_from = named and f"from {named.written}" in claim.text
    return (
        made[-1] if used and named not in used and not moved_from and claim.has(cues.CLAIMS_ACTION) else None
    )


def _was_asked_for(parsed: ParsedInput, verb: str, turn: int) -> bool:
    return any(
        verb in subject(ask.text) and cues.WANTS_ACTION.search(ask.text) for ask in parsed.asks.before(turn)
    )


def _unasked_details(parsed: ParsedInput, done: list[Call]) -> Iterator[Judgment]:
    """An id or weekday among a call's arguments that neither the conversation nor a tool had given."""
    numbers: set[str] = set()
    days: set[str] = set()
    read = 0
    for call in done:
        earlier = " ".join(turn.text for turn in parsed.conversation.turns[read : call.turn]).lower()
        read = call.turn
        numbers |= {*_NUMBER.findall(earlier), *map(squashed, _SPACED_NUMBER.findall(earlier))}
        days |= set(_DAY.findall(earlier))
        for name, value in json_fields(call.arguments).items():
            is_id = re.search(r"id|number|order|code|ref", name.lower()) and _IDENTIFIER.fullmatch(str(value))
            wrong_id = is_id and numbers and not _is_among(str(value), numbers)
            day = _WEEKDAY.search(str(value).lower())
            if wrong_id or (day and days and day[0][:3] not in days):
                yield no(
                    f"{call.name} in turn {call.turn} uses {quote(str(value))}, which nobody gave.", call.turn
                )


def _is_among(identifier: str, numbers: set[str]) -> bool:
    """Only the digits count, since customers leave out prefixes and punctuation."""
    return re.sub(r"\D", "", identifier) in numbers or numbers >= set(_NUMBER.findall(identifier))
