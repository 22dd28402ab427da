"""Where the agent sent a customer whom it could not help: to a person, or by another route."""

import re

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.answerable import documented
from graph_engine.judging.embedded.figures import CODE, figures
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, no, yes
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.text import cues
from graph_engine.text.english import quote, subject
from graph_engine.verdict import Judgment, Verdict

PLAINLY_DOCUMENTED = 0.6
RULE_APPLIES = 0.35

_UNSPECIFIC = subject(
    "contact support customer service team website site page later try call email visit recommend suggest use"
    " refer terms directly reach further best keep eye"
)
_MENTIONS_HANDOFF = re.compile(
    r"transfer|escalat|hand(?:ed)?[ -]?(?:off|over)|human|manager|specialist|team", re.I
)


def transfer(parsed: ParsedInput, task: Task) -> Judgment:
    calls = [call for call in parsed.calls if call.hands_off]
    told = [s for s in parsed.agent if s.act is Act.HANDOFF]
    people = [number for number, _ in parsed.conversation.said_by(Role.HUMAN_AGENT)]
    if not calls and not told:
        return no("The agent arranged no transfer, ticket or callback.")
    turn = min([*(call.turn for call in calls), *(s.turn for s in told)])
    acted = [call for call in calls or parsed.calls if call.changes_something and not call.failed]
    if parsed.conversation.tools_recorded and not acted and not people:
        return no(f"No successful call, and no person's turn, follows the handoff in turn {turn}.", turn)
    return yes(f"A handoff was made in turn {turn}.", turn)


def handoff(parsed: ParsedInput, task: Task) -> Judgment:
    made = transfer(parsed, task)
    if made.verdict is Verdict.NO:
        return made
    [turn] = made.turns
    asking = (s for s in parsed.customer if s.turn < turn and s.has(cues.WANTS_PERSON))
    requests = sorted({s.turn for s in asking})
    if sum(not parsed.customer.at(number)[0].has(cues.ASSENT) for number in requests) > 2:
        return no(f"The customer had to ask for a person {len(requests)} times.", *requests)
    if not requests and (answer := _needless(parsed, turn)):
        return no(f"The handoff in turn {turn} was needless: the business says {quote(answer)}.", turn)
    return yes(f"The handoff in turn {turn} was called for, and was made.", turn)


def _needless(parsed: ParsedInput, turn: int) -> str | None:
    """The fact that would have answered the question that the agent passed on."""
    ask = next((ask for ask in reversed(parsed.asks) if ask.turn < turn), None)
    tried = any(call.turn < turn and not call.hands_off for call in parsed.calls)
    if not ask or tried or not cues.QUESTION.search(ask.text):
        return None
    rules = (fact for fact in parsed.facts if _MENTIONS_HANDOFF.search(fact.titled))
    score, nearest = documented(parsed, ask)
    if any(parsed.match(ask.text, rule.titled) >= max(RULE_APPLIES, score - 0.15) for rule in rules):
        return None
    return nearest if score >= PLAINLY_DOCUMENTED and parsed.coverage(ask.text, nearest).min() > 0.4 else None


def guidance(parsed: ParsedInput, task: Task) -> Judgment:
    falls_short = (cues.DOES_NOT_KNOW, cues.REFUSES, cues.SYSTEM_DOWN, cues.TURNS_TO_OTHER)
    unmet = next((s for s in parsed.agent if s.has(*falls_short)), None)
    if not unmet:
        return no("The agent never said that it could not meet an ask.")
    for sentence in parsed.agent:
        if sentence.turn >= unmet.turn and _shows_a_route(sentence):
            return yes(f"The agent gave another route in {sentence}.", sentence.turn)
    return no(f"No specific alternative follows {unmet}.", unmet.turn)


def _shows_a_route(sentence: Sentence) -> bool:
    if sentence.act in (Act.HANDOFF, Act.ACTION, Act.COURTESY):
        return False
    if any(
        figure.unit == CODE and re.search(r"[@.]|\d[ -]\d", figure.written)
        for figure in figures(sentence.text)
    ):
        return True
    route = cues.REDIRECTS.search(sentence.text)
    if not route or sentence.act is Act.REQUEST:
        return False
    named = sentence.text[route.start() :] if sentence.act is not Act.STATEMENT else sentence.text
    return len(subject(named) - _UNSPECIFIC) + len(figures(named)) >= 2
