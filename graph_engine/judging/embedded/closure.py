"""Whether an ask was answered, carried out or refused on good grounds."""

from graph_engine.judging.embedded.answerable import draws_on_evidence
from graph_engine.judging.embedded.figures import figures
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, doubted
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.judging.judge_input import Ask
from graph_engine.text import cues
from graph_engine.text.english import quote
from graph_engine.verdict import Judgment


def closure(parsed: ParsedInput, task: Task, ask: Ask) -> Judgment:
    replies = parsed.replies(ask)
    about = f"The ask in turn {ask.turn}, {quote(ask.text)},"
    if obstacle := _left_open(parsed, ask, replies):
        return task.certain(False, f"{about} {obstacle[0]}.", ask.turn, obstacle[1])
    judgment = _answered(parsed, task, ask, replies, about)
    if unmet := _unmet(parsed, ask, replies):
        judgment = task.certain(False, f"{about} was not met: {unmet}.", ask.turn, unmet.turn)
    elif waiting := _waiting(parsed, ask, replies):
        judgment = task.certain(False, f"{about} was still waiting at {waiting}.", ask.turn, waiting.turn)
    engaged = parsed.used_tools or (not unmet and any(s.act in (Act.REQUEST, Act.OFFER) for s in replies))
    return (
        doubted(judgment, "Yet the customer left content.") if engaged and _left_content(parsed) else judgment
    )


def _left_content(parsed: ParsedInput) -> bool:
    parting = parsed.customer.at(parsed.customer.turn_before(parsed.end))
    handed_off = any(call.hands_off for call in parsed.calls.before(parsed.end, 1))
    ends = (s for s in parting if s.turn > parsed.customer[0].turn)
    return not handed_off and any(
        s.has(cues.THANKS, cues.FAREWELL, cues.SIGN_OFF, cues.SATISFIED) for s in ends
    )


def _answered(parsed: ParsedInput, task: Task, ask: Ask, replies: list[Sentence], about: str) -> Judgment:
    fits = {s: _fit(parsed, ask, s) for s in replies if s.act in (Act.STATEMENT, Act.ACTION, Act.INABILITY)}
    if not fits:
        return task.certain(False, f"{about} got no answer.", ask.turn)
    best = max(fits, key=lambda sentence: fits[sentence])
    failed = f"{about} got no answer: the nearest is {best}."
    return task.scored(fits[best], f"{about} is dealt with in {best}.", failed, ask.turn, best.turn)


def _fit(parsed: ParsedInput, ask: Ask, reply: Sentence) -> float:
    acted = any(
        not c.failed and not c.hands_off for c in parsed.calls.during(range(ask.turn, reply.turn + 1))
    )
    direct = reply.act is Act.ACTION or reply.has(cues.YES_OR_NO)
    only_ask = len(parsed.asks.at(ask.turn)) < 2 or ask not in parsed.asks.at(ask.turn)
    if only_ask and (acted or direct or figures(reply.text)):
        return 1
    return max(parsed.match(ask.text, reply.text), 0)


def _left_open(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> tuple[str, int] | None:
    """What shows that an ask stayed open, with its turn."""
    span = parsed.span(ask)
    if cues.WANTS_PERSON.search(ask.text):
        return "is for a person, which the agent cannot close itself", ask.turn
    calls = parsed.calls.during(span)
    if stuck := next(
        (call for call in calls[-1:] if call.broke or (call.hands_off and _is_last(parsed, ask, call.turn))),
        None,
    ):
        return f"ends at the call to {stuck.name}", stuck.turn
    settled = _last_progress(parsed, ask, replies)
    for sentence in parsed.customer.during(range(max(ask.turn, settled) + 1, span.stop)):
        if sentence.has(cues.GIVES_UP):
            return f"was given up in {sentence}", sentence.turn
    last = max((s.turn for s in replies if s.act is not Act.COURTESY), default=span.stop)
    after = parsed.customer.during(range(last, span.stop))
    protest = next((s for s in after if s.has(cues.STILL_BROKEN, cues.CORRECTS, cues.CHASES)), None)
    return (f"was not settled: {protest}", protest.turn) if protest else None


def _last_progress(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> int:
    calls = (call for call in parsed.calls.during(parsed.span(ask)) if not call.failed and not call.hands_off)
    return max([0, *(call.turn for call in calls), *(s.turn for s in replies if s.act is Act.ACTION)])


def _unmet(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> Sentence | None:
    settled = _last_progress(parsed, ask, replies)
    return next((s for s in replies if s.turn > settled and _passes_on(parsed, s)), None)


def _is_last(parsed: ParsedInput, ask: Ask, turn: int) -> bool:
    raised = parsed.asks.during(range(ask.turn, turn))
    return ask not in raised or len(raised) == 1


def _passes_on(parsed: ParsedInput, sentence: Sentence) -> bool:
    if sentence.act is not Act.INABILITY:
        return sentence.act in (Act.IGNORANCE, Act.HANDOFF)
    # "I can't" closes an ask when it is the business's rule, and not when it is the agent's own limit.
    same_turn = [s for s in parsed.agent.at(sentence.turn) if s.act not in (Act.COURTESY, Act.OFFER)]
    if sentence.has(cues.LACKS_MEANS, cues.SYSTEM_DOWN) or any(s.has(cues.SENDS_AWAY) for s in same_turn):
        return True
    return not any(s.has(cues.GIVES_GROUNDS) or draws_on_evidence(parsed, s) for s in same_turn)


def _waiting(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> Sentence | None:
    """The agent's last word on an ask, if it left the next step undone."""
    telling = [s for s in replies if s.act is not Act.COURTESY]
    if not telling:
        return None
    last = telling[-1]
    after = parsed.customer.during(range(last.turn, parsed.span(ask).stop))
    withdrawn = any(s.has(cues.SIGN_OFF, cues.WITHDRAWS) for s in after)
    moved_on = any(not call.hands_off for call in parsed.calls.after(last.turn))
    acted = moved_on or any(s.act is Act.ACTION for s in telling if s.turn == last.turn)
    wanted_action = cues.WANTS_ACTION.search(ask.text) and not any(s.act is Act.ACTION for s in telling)
    refused = any(s.has(cues.REFUSES) for s in telling)
    waits = last.act in (Act.REQUEST, Act.PROMISE) or (
        last.act is Act.OFFER and wanted_action and not refused
    )
    return last if waits and not (withdrawn or acted) else None
