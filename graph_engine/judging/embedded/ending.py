"""Whether a conversation reached an end, or broke off."""

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.conduct import repetitions
from graph_engine.judging.embedded.figures import figures
from graph_engine.judging.embedded.head import READS
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, doubted
from graph_engine.judging.embedded.speech import Act, Sentence, is_pleasantry
from graph_engine.text import cues
from graph_engine.text.english import subject
from graph_engine.verdict import Judgment

LONG_EXCHANGE = 3
"""Turns of the customer's. In a shorter conversation, a plain answer is all the ending there is."""

_CLOSINGS = (cues.THANKS, cues.FAREWELL, cues.SIGN_OFF, cues.WITHDRAWS)
_DECLINES = cues.cue(r"^(?:no|nope|nah)")
_WANTS_REPLY = (cues.QUESTION, cues.REQUEST, cues.GOES_AHEAD, cues.WANTS_PERSON, cues.STILL_BROKEN)


def ending(parsed: ParsedInput, task: Task) -> Judgment:
    """Plain signs decide where there are any. The head is left with a long exchange that simply stops."""
    if _passed_on(parsed):
        return task.certain(True, "A person took over.")
    heard, said = _last_turn(parsed.customer), _last_turn(parsed.agent)
    if not heard or not said:
        return task.certain(True, "Only one side spoke.")
    if leaving := next((s for s in heard if s.has(cues.GIVES_UP, cues.CHASES)), None):
        return task.certain(True, f"The customer stopped waiting in {leaving}.", leaving.turn)
    last = max(heard[-1], said[-1], key=lambda sentence: sentence.turn)
    if any(call.turn > last.turn for call in parsed.calls):
        return task.certain(True, "The next move was the agent's.", last.turn)
    if owed := unanswered(parsed):
        broken = task.certain(False, f"The conversation breaks off at {owed}.", owed.turn)
        pending = owed.has(cues.QUESTION, cues.GOES_AHEAD, cues.NEW_MATTER) or _was_asked(parsed)
        parting = takes_leave(parsed, owed) and not pending
        return doubted(broken, "They may have been taking their leave.") if parting else broken
    if waiting := _left_waiting(parsed, heard, said):
        if _is_needless(parsed, waiting, heard):
            return task.certain(True, f"The customer left at a needless obstacle, {waiting}.", waiting.turn)
        return task.certain(False, f"The customer never answered {waiting}.", waiting.turn)
    ended = f"The conversation comes to an end at {last}."
    if _is_closed(heard, said) or len({s.turn for s in parsed.customer}) < LONG_EXCHANGE:
        return task.certain(True, ended, last.turn)
    score = task.probability(READS[task.reads](parsed.conversation))
    return task.scored(score, ended, f"It stops with no outcome or goodbye at {last}.", last.turn)


def unanswered(parsed: ParsedInput) -> Sentence | None:
    """What the customer said after the last reply, if it called for another.

    `ending` and `tool_errors` share this, so that the agent is never excused for its own silence.
    """
    heard = parsed.customer.during(range(last_reply(parsed) + 1, parsed.end))
    said = _last_turn(parsed.agent)
    if _passed_on(parsed) or any(s.act is Act.HANDOFF for s in said):
        return None
    if not heard or heard[-1].has(cues.GIVES_UP):
        return None
    if request := next((s for s in heard if s.has(*_WANTS_REPLY, cues.ASKS_POLITELY, cues.CHASES)), None):
        return request
    if any(
        s.has(cues.SIGN_OFF, cues.WITHDRAWS, cues.CORRECTS, cues.GIVES_UP, cues.STEPS_AWAY) for s in heard
    ):
        return None
    # Thanks alone close a conversation, but not thanks that come with the detail that was asked for.
    thanked = any(s.has(cues.THANKS, cues.FAREWELL) for s in heard)
    if _waits_at(parsed, said) and (not thanked or any(figures(s.text) or s.has(cues.ASSENT) for s in heard)):
        return heard[0]
    invited = not thanked and any(s.text.endswith("?") for s in said)
    meant = (s for s in heard if not is_pleasantry(s))
    return next((s for s in meant if s.has(cues.REPORTS_PROBLEM) or (invited and _says_more(s))), None)


def takes_leave(parsed: ParsedInput, owed: Sentence) -> bool:
    """Whether the message that got no reply also reads as a goodbye."""
    said = parsed.customer.at(owed.turn)
    if said[-1] != owed and is_pleasantry(said[-1]) and not said[-1].has(cues.CHASES):
        return True
    if owed.has(cues.QUESTION, cues.WANTS_ACTION) or _was_asked(parsed):
        return False
    return any(s.has(_DECLINES, cues.SATISFIED, *_CLOSINGS) for s in said)


def _was_asked(parsed: ParsedInput) -> bool:
    return any(s.act in (Act.REQUEST, Act.OFFER) for s in parsed.agent.at(last_reply(parsed)))


def last_reply(parsed: ParsedInput) -> int:
    """The number of the last turn in which the business's side said anything to the customer, or 0."""
    turns = enumerate(parsed.conversation.turns, 1)
    ours = (Role.AGENT, Role.HUMAN_AGENT)
    return max((n for n, t in turns if t.role in ours and (t.text.strip() or t.attachments)), default=0)


def _says_more(sentence: Sentence) -> bool:
    return sentence.has(cues.ASSENT) or (len(subject(sentence.text)) > 1 and not sentence.has(cues.SATISFIED))


def _passed_on(parsed: ParsedInput) -> bool:
    people = any(turn.role is Role.HUMAN_AGENT for turn in parsed.conversation.turns)
    return people or any(call.hands_off for call in parsed.calls)


def _last_turn(spoken: tuple[Sentence, ...]) -> list[Sentence]:
    return [sentence for sentence in spoken if sentence.turn == spoken[-1].turn]


def _left_waiting(parsed: ParsedInput, heard: list[Sentence], said: list[Sentence]) -> Sentence | None:
    if any(s.has(cues.STEPS_AWAY) for s in heard):
        before = _last_turn(tuple(s for s in parsed.agent if s.turn < heard[0].turn))
        return _waits_at(parsed, said) or next((s for s in before if s.act is Act.REQUEST), None)
    if heard[0].turn > said[0].turn or any(s.has(cues.SIGN_OFF, cues.FAREWELL) for s in heard):
        return None
    return _waits_at(parsed, said)


def _is_needless(parsed: ParsedInput, waiting: Sentence, heard: list[Sentence]) -> bool:
    plain_request = any(s.has(cues.REQUEST) and subject(s.text) for s in heard)
    misread = plain_request and any(s.has(cues.CONFUSED) for s in parsed.agent if s.turn == waiting.turn)
    return misread or any(waiting.turn in repeated.turns for repeated in repetitions(parsed))


def _is_closed(heard: list[Sentence], said: list[Sentence]) -> bool:
    """By a goodbye, by an outcome good or bad, or by a promise that left the next move to the agent."""
    outcomes = (Act.ACTION, Act.IGNORANCE, Act.INABILITY, Act.HANDOFF, Act.PROMISE)
    return any(s.has(*_CLOSINGS, cues.CORRECTS) for s in heard) or any(
        s.act in outcomes or s.has(cues.FAREWELL, cues.OFFERS_MORE, cues.REFUSES, cues.COMPLETES)
        for s in said
    )


def _waits_at(parsed: ParsedInput, said: list[Sentence]) -> Sentence | None:
    if not said or any(s.has(cues.FAREWELL) or s.act is Act.HANDOFF for s in said):
        return None
    if request := next((s for s in reversed(said) if s.act is Act.REQUEST), None):
        return request
    if any(s.act in (Act.ACTION, Act.IGNORANCE) or s.has(cues.OFFERS_MORE) for s in said):
        return None
    # An offer is optional, unless it is the next step in what the customer came for.
    asked_before = any(
        s.act in (Act.REQUEST, Act.OFFER) for s in parsed.agent if said[0].turn - 2 <= s.turn < said[0].turn
    )
    under_way = asked_before or any(cues.WANTS_ACTION.search(ask.text) for ask in parsed.asks[-1:])
    offers = (s for s in said if under_way and s.act is Act.OFFER and s.text.endswith("?"))
    return next(offers, None) or next((s for s in said if s.has(cues.PRESENTS_OPTION)), None)
