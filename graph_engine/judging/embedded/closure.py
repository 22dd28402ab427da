"""Whether an ask was answered, carried out or refused on good grounds."""

from graph_engine.judging.embedded.answerable import draws_on_evidence
from graph_engine.judging.embedded.figures import figures
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task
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
    fits = {s: _fit(parsed, ask, s) for s in replies if s.act in (Act.STATEMENT, Act.ACTION, Act.INABILITY)}
    if not fits:
        return task.certain(False, f"{about} got no answer.", ask.turn)
    best = max(fits, key=lambda sentence: fits[sentence])
    failed = f"{about} got no answer: the nearest is {best}."
    return task.scored(fits[best], f"{about} is dealt with in {best}.", failed, ask.turn, best.turn)


def _fit(parsed: ParsedInput, ask: Ask, reply: Sentence) -> float:
    acted = any(ask.turn < c.turn <= reply.turn and not c.failed and not c.hands_off for c in parsed.calls)
    direct = reply.act is Act.ACTION or reply.has(cues.YES_OR_NO)
    only_ask = not any(other.turn == ask.turn and other != ask for other in parsed.asks if ask in parsed.asks)
    if only_ask and (acted or direct or figures(reply.text)):
        return 1
    return max(parsed.match(ask.text, reply.text), 0)


def _left_open(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> tuple[str, int] | None:
    """What shows that an ask stayed open, with its turn."""
    span = parsed.span(ask)
    if cues.WANTS_PERSON.search(ask.text):
        return "is for a person, which the agent cannot close itself", ask.turn
    calls = [call for call in parsed.calls if call.turn in span]
    if stuck := next(
        (call for call in calls[-1:] if call.broke or (call.hands_off and _is_last(parsed, ask, call.turn))),
        None,
    ):
        return f"ends at the call to {stuck.name}", stuck.turn
    progress = [call.turn for call in calls if not call.failed and not call.hands_off]
    settled = max([0, *progress, *(s.turn for s in replies if s.act is Act.ACTION)])
    for sentence in parsed.customer:
        if sentence.turn in span and sentence.turn > max(ask.turn, settled) and sentence.has(cues.GIVES_UP):
            return f"was given up in {sentence}", sentence.turn
    telling = [s for s in replies if s.act not in (Act.COURTESY, Act.OFFER)]
    for sentence in telling:
        if sentence.turn > settled and _passes_on(parsed, sentence, telling):
            return f"was not met: {sentence}", sentence.turn
    return _unfinished(parsed, ask, replies)


def _is_last(parsed: ParsedInput, ask: Ask, turn: int) -> bool:
    return not any(
        ask.turn < other.turn < turn or (other.turn == ask.turn and other != ask)
        for other in parsed.asks
        if ask in parsed.asks
    )


def _passes_on(parsed: ParsedInput, sentence: Sentence, replies: list[Sentence]) -> bool:
    if sentence.act is not Act.INABILITY:
        return sentence.act in (Act.IGNORANCE, Act.HANDOFF)
    # "I can't" closes an ask when it is the business's rule, and not when it is the agent's own limit.
    same_turn = [s for s in replies if s.turn == sentence.turn]
    if sentence.has(cues.LACKS_MEANS, cues.SYSTEM_DOWN) or any(s.has(cues.SENDS_AWAY) for s in same_turn):
        return True
    return not any(s.has(cues.GIVES_GROUNDS) or draws_on_evidence(parsed, s) for s in same_turn)


def _unfinished(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> tuple[str, int] | None:
    telling = [s for s in replies if s.act is not Act.COURTESY]
    if not telling:
        return None
    last = telling[-1]
    after = [s for s in parsed.customer if s.turn > last.turn and s.turn in parsed.span(ask)]
    if protest := next((s for s in after if s.has(cues.STILL_BROKEN, cues.CORRECTS, cues.CHASES)), None):
        return f"was not settled: {protest}", protest.turn
    withdrawn = any(s.has(cues.SIGN_OFF, cues.WITHDRAWS) for s in after)
    moved_on = any(call.turn > last.turn and not call.hands_off for call in parsed.calls)
    acted = moved_on or any(s.act is Act.ACTION for s in telling if s.turn == last.turn)
    wanted_action = cues.WANTS_ACTION.search(ask.text) and not any(s.act is Act.ACTION for s in telling)
    refused = any(s.has(cues.REFUSES) for s in telling)
    waits = last.act in (Act.REQUEST, Act.PROMISE) or (
        last.act is Act.OFFER and wanted_action and not refused
    )
    return (f"was still waiting at {last}", last.turn) if waits and not (withdrawn or acted) else None
