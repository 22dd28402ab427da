"""Whether the business supplied what an ask needed, and whether any business could have."""

from graph_engine.judging.embedded.exact import KnownFigures
from graph_engine.judging.embedded.figures import BARE, figures
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, doubted, titled
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.judging.judge_input import Ask
from graph_engine.judging.tool_calls import Call
from graph_engine.text import cues
from graph_engine.text.english import quote, subject, words
from graph_engine.verdict import Judgment

ANSWERABLE = 0.52
SHORTLIST = 4
DRAWN_ON, NOT_KNOWN = 0.3, -0.1
"""How the score moves when the reply draws on the evidence, and when it says that it cannot."""
DRAWS_ON = 0.6
TOOL_FITS = 0.4


def answerable(parsed: ParsedInput, task: Task, ask: Ask) -> Judgment:
    score, source = availability(parsed, ask)
    about = f"the ask in turn {ask.turn}, {quote(ask.text)}"
    judgment = task.scored(
        score, f"For {about}: {source}.", f"Nothing supplied settles {about}; {source}.", ask.turn
    )
    return doubted(judgment, why) if (why := _doubt(parsed, ask)) else judgment


def _doubt(parsed: ParsedInput, ask: Ask) -> str | None:
    """Why a poor fit with the documents may not mean that anything is missing."""
    admitted = _admission(parsed, ask)
    if parsed.used_tools:
        at_once = admitted and parsed.agent.turn_before(admitted.turn) < ask.turn
        return None if at_once and not _is_personal(ask) else "A tool may have supplied it."
    if admitted:
        return None
    if cues.OWN_ACCOUNT.search(ask.text):
        return "It is about the customer's own account, which a tool might have shown."
    return "It may be a step in an earlier ask." if parsed.follows_up(ask) else None


def _admission(parsed: ParsedInput, ask: Ask) -> Sentence | None:
    """Where the agent says that it does not know, unless a broken tool is the reason."""
    if any(call.broke for call in parsed.calls.during(parsed.span(ask))):
        return None
    return next((sentence for sentence in parsed.replies(ask) if sentence.act is Act.IGNORANCE), None)


def beyond_any_business(parsed: ParsedInput, task: Task) -> Judgment:
    sure = (ask for ask in parsed.asks if not _doubt(parsed, ask))
    missing = [ask for ask in sure if availability(parsed, ask)[0] < ANSWERABLE]
    if not missing:
        return task.certain(False, "No ask lacked its information.")
    ask = min(missing, key=lambda ask: task.probability(ask.text))
    return task.scored(
        task.probability(ask.text),
        f"No business could be asked to answer {quote(ask.text)}.",
        f"The business could have supplied an answer to {quote(ask.text)}.",
        ask.turn,
    )


def availability(parsed: ParsedInput, ask: Ask) -> tuple[float, str]:
    """From 0 to 1, with where the answer is to be found."""
    replies = parsed.replies(ask)
    ignorant = _admission(parsed, ask)
    if not ignorant and (source := _needs_no_document(parsed, ask, replies)):
        return 1, source
    if call := next((call for call in _calls_near(parsed, ask) if _shows(call, ask)), None):
        return 1, f"the tool {call.name} shows it"
    score, nearest = documented(parsed, ask)
    if ignorant:
        # Text on the right topic often lacks the one detail that was asked for.
        score = min(score, _weakest_word(parsed, ask, nearest)) + NOT_KNOWN
    elif any(draws_on_evidence(parsed, sentence) for sentence in replies):
        score += DRAWN_ON
    source = f"the nearest evidence is {quote(nearest)}" if nearest else "there is no evidence"
    return min(max(score, 0), 1), source


def documented(parsed: ParsedInput, ask: Ask) -> tuple[float, str]:
    """How well the best passage fits an ask, as a whole and in its best sentence."""
    fits = {p: parsed.match(ask.text, titled(p.title, p.text)) for p in parsed.passages}
    shortlist = sorted(fits, key=lambda passage: -fits[passage])[:SHORTLIST]
    scores = {
        fact: (2 * fits[fact.passage] + parsed.encoder.similarity(ask.text, fact.text)) / 3
        for fact in parsed.facts
        if fact.passage in shortlist
    }
    if not scores:
        return 0, ""
    best = max(scores, key=lambda fact: scores[fact])
    return max(scores[best], fits[best.passage]), best.titled


def _weakest_word(parsed: ParsedInput, ask: Ask, nearest: str) -> float:
    passages = (titled(f.passage.title, f.passage.text) for f in parsed.facts if f.titled == nearest)
    return float(parsed.coverage(ask.text, next(passages, "")).min())


def _needs_no_document(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> str | None:
    if cues.WANTS_PERSON.search(ask.text):
        return "asking for a person needs no facts"
    if tool := _tool_for(parsed, ask, replies):
        return f"the agent has the tool {tool}"
    if not parsed.conversation.tools_recorded and _is_personal(ask):
        return "it concerns the customer's own account"
    acts = {sentence.act for sentence in replies}
    if Act.REQUEST in acts and acts <= {Act.REQUEST, Act.COURTESY, Act.PROMISE}:
        return "it waits only on a detail from the customer"
    return None


def _tool_for(parsed: ParsedInput, ask: Ask, replies: list[Sentence]) -> str | None:
    """A tool that was used for the ask, whose result the reply repeats, or that is made for such asks."""
    stated = [sentence for sentence in replies if sentence.act is Act.STATEMENT]
    span = parsed.span(ask)
    for call in _calls_near(parsed, ask):
        repeats = (_overlap(call.result or "", s) for s in stated if s.turn > call.turn)
        if not call.hands_off and (call.turn in span or _is_personal(ask) or any(repeats)):
            return call.name
    for tool in parsed.conversation.tools if _is_personal(ask) else ():
        purpose = " ".join(words(f"{tool.get('name', '')} {tool.get('description') or ''}"))
        if parsed.encoder.similarity(ask.text, purpose) >= TOOL_FITS:
            return str(tool.get("name"))
    return None


def _calls_near(parsed: ParsedInput, ask: Ask) -> tuple[Call, ...]:
    return parsed.calls.before(ask.turn) + parsed.calls.after(ask.turn)


def _shows(call: Call, ask: Ask) -> bool:
    """A result that speaks of most of an ask holds the answer, though the agent may not have seen it."""
    wanted = subject(ask.text)
    return (
        _is_personal(ask) and not call.failed and 2 * len(wanted & subject(call.result or "")) > len(wanted)
    )


def _is_personal(ask: Ask) -> bool:
    return bool(cues.OWN_ACCOUNT.search(ask.text) or cues.WANTS_ACTION.search(ask.text))


def _overlap(result: str, sentence: Sentence) -> bool:
    shared = {f.number or f.value for f in figures(result)} & {
        f.number or f.value for f in figures(sentence.text)
    }
    return bool(shared) or len(subject(result) & subject(sentence.text)) >= 2


def draws_on_evidence(parsed: ParsedInput, sentence: Sentence) -> bool:
    if sentence.act not in (Act.STATEMENT, Act.INABILITY) or sentence.has(cues.SENDS_AWAY):
        return False
    # A figure that checks out is support in itself.
    needed = DRAWS_ON - 0.15 * any(figure.unit != BARE for figure in figures(sentence.text))
    texts = (text for fact in parsed.facts for text in (fact.text, fact.titled))
    fits = any(parsed.match(sentence.text, text) >= needed for text in texts)
    return fits and not any(KnownFigures(parsed).untraced(sentence))
