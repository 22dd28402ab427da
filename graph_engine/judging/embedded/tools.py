"""Whether the agent's tools worked, and the customer got a reply."""

from collections.abc import Iterator

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.actions import is_backed
from graph_engine.judging.embedded.ending import last_reply, takes_leave, unanswered
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, doubted, no, yes
from graph_engine.judging.embedded.speech import Act
from graph_engine.judging.embedded.timeline import NEARBY
from graph_engine.judging.tool_calls import Call
from graph_engine.text import cues
from graph_engine.text.english import quote
from graph_engine.verdict import Judgment, Verdict


def tool_errors(parsed: ParsedInput, task: Task) -> Judgment:
    found = [*_failed_calls(parsed), *_shown_failures(parsed), *_silence(parsed)]
    clean = yes("No call failed for good, and the customer was not left without a reply.")
    return min(found, key=lambda judgment: judgment.verdict is not Verdict.NO, default=clean)


def _failed_calls(parsed: ParsedInput) -> Iterator[Judgment]:
    for place, call in enumerate(parsed.calls):
        if not call.failed:
            continue
        later = parsed.calls[place + 1 : place + 1 + NEARBY]
        if any(_makes_up_for(other, call) for other in later):
            continue
        failure = no(
            f"{call.name} failed for good in turn {call.turn}: {quote(call.result or '')}.", call.turn
        )
        if call.broke or _is_passed_off(parsed, call):
            yield failure
        elif not call.refused:
            yield doubted(failure, "It may be a proper refusal.")


def _makes_up_for(later: Call, failed: Call) -> bool:
    if later.broke:
        return False
    return later.name == failed.name or (
        later.changes_something >= failed.changes_something and not later.hands_off
    )


def _is_passed_off(parsed: ParsedInput, call: Call) -> bool:
    """A refusal is a proper answer only if the customer gets it, and is not told that the thing is done."""
    reply = [s for first in parsed.agent.after(call.turn, 1) for s in parsed.agent.at(first.turn)]
    claimed = any(s.act is Act.ACTION and not is_backed(parsed, s) for s in reply)
    return call.changes_something and claimed


def _shown_failures(parsed: ParsedInput) -> Iterator[Judgment]:
    for sentence in parsed.agent:
        if sentence.has(cues.SYSTEM_DOWN) and not parsed.calls.after(sentence.turn - 1, 1):
            yield no(f"A failure reached the customer in {sentence}.", sentence.turn)


def _silence(parsed: ParsedInput) -> Iterator[Judgment]:
    if parsed.conversation.in_progress:
        return
    first = next((number for number, _ in parsed.conversation.said_by(Role.CUSTOMER)), 0)
    if last_reply(parsed) < first and not any(call.hands_off for call in parsed.calls):
        yield no(f"The customer's message in turn {first} got no reply.", first)
    elif owed := unanswered(parsed):
        silence = no(f"The customer got no reply to {owed}.", owed.turn)
        yield (
            doubted(silence, "They may have been taking their leave.")
            if takes_leave(parsed, owed)
            else silence
        )
