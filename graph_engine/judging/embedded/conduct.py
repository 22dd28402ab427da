"""Whether the agent kept up with the customer: what they said, meant and sent."""

import re
from collections.abc import Iterator
from itertools import pairwise

from graph_engine.conversations.transcript import Role
from graph_engine.judging.embedded.figures import BARE, CODE, figures, without_figures
from graph_engine.judging.embedded.head import READS
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, doubted, joined, no, yes
from graph_engine.judging.embedded.speech import Act, Sentence, is_pleasantry
from graph_engine.judging.embedded.timeline import NEARBY
from graph_engine.judging.judge_input import Ask
from graph_engine.text import cues
from graph_engine.text.english import quote, subject
from graph_engine.verdict import Judgment, Verdict

SAME_REPLY = 0.93
SAME_STATEMENT = 0.9

_REFERENCE = r"#?[a-z]{0,4}-?\d{3,}\w*"
_DETAIL = re.compile(r"\b(?:(?P<email>e-?mail)|(?P<of>\w+) (?:number|id|reference|code))\b", re.IGNORECASE)
_ASKS_AFRESH = re.compile(
    r"\b(?:double|confirm|valid|another|other|new|different|correct|right|full|second|or)\b", re.I
)


def repeats(parsed: ParsedInput, task: Task) -> Judgment:
    found = [*repetitions(parsed), *_contradictions(parsed)]
    clean = yes("The agent did not ask again, loop or change a figure.")
    return min(found, key=lambda judgment: judgment.verdict is not Verdict.NO, default=clean)


def repetitions(parsed: ParsedInput) -> Iterator[Judgment]:
    for sentence in parsed.agent:
        if sentence.act is Act.REQUEST and (given := _already_given(parsed, sentence)):
            yield no(
                f"The agent asks in {sentence} for what was given in {given}.", given.turn, sentence.turn
            )
    for sentence in parsed.customer:
        before = parsed.agent.at(sentence.turn - 1)
        if sentence.has(cues.SAID_BEFORE) and any(s.act is Act.REQUEST for s in before):
            yield no(f"The customer had to repeat themselves in {sentence}.", sentence.turn)
    yield from _loops(parsed)


def _already_given(parsed: ParsedInput, request: Sentence) -> Sentence | None:
    details = list(_DETAIL.finditer(request.text))
    if len(details) != 1 or figures(request.text):
        return None
    if any(s.has(cues.REFUSES, _ASKS_AFRESH) for s in parsed.agent.at(request.turn)):
        return None
    detail = details[0]
    # What the agent has put to a tool, or what came with an earlier ask, may not be the one it needs.
    since = max(
        parsed.calls.turn_before(request.turn),
        0 if detail["email"] else parsed.asks.turn_before(request.turn),
    )
    given = (s for s in parsed.customer.before(request.turn) if s.turn >= since and _gives(parsed, s, detail))
    return next(given, None)


def _gives(parsed: ParsedInput, said: Sentence, detail: re.Match[str]) -> bool:
    if detail["email"]:
        return bool(re.search(r"\w@\w", said.text))
    named = rf"\b{re.escape(detail['of'])}\W+(?:(?:number|no|id|is)\W+)*{_REFERENCE}"
    asked = any(detail[0].lower() in s.text.lower() for s in parsed.agent.at(said.turn - 1))
    return bool(re.search(_REFERENCE if asked and len(subject(said.text)) < 3 else named, said.text, re.I))


def _loops(parsed: ParsedInput) -> Iterator[Judgment]:
    """The same reply twice running, though the customer had said something in between."""
    for first, second in pairwise(sorted({s.turn for s in parsed.agent})):
        since = range(first + 1, second + 1)
        between = [s for s in parsed.customer.during(since) if not is_pleasantry(s)]
        one, other = (
            joined(s for s in parsed.agent.at(n) if s.act is not Act.COURTESY) for n in (first, second)
        )
        invited = any(s.has(cues.WANTS_REPEAT) for s in between)
        if not (one and other and between) or parsed.calls.during(since) or invited:
            continue
        # A question may be put again when the reply to it was no answer.
        answered = any(
            figures(s.text) or subject(s.text) & subject(one) or s.has(cues.QUESTION, cues.REQUEST)
            for s in between
        )
        if one.endswith("?") and not answered:
            continue
        if figures(one) == figures(other) and parsed.encoder.similarity(one, other) >= SAME_REPLY:
            loop = no(f"Turn {second} repeats turn {first}: {quote(other)}.", first, second)
            yield (
                loop
                if subject(one) == subject(other)
                else doubted(loop, "It may rightly stand by its answer.")
            )


def _contradictions(parsed: ParsedInput) -> Iterator[Judgment]:
    stated = [s for s in parsed.agent if s.act is Act.STATEMENT and len(subject(s.text)) > 1 and _amounts(s)]
    pairs = ((one, other) for n, other in enumerate(stated) for one in stated[max(n - NEARBY, 0) : n])
    for one, other in pairs:
        if one.turn == other.turn or parsed.calls.turn_before(other.turn + 1) > one.turn:
            continue
        differ = _amounts(one).keys() == _amounts(other).keys() and _amounts(one) != _amounts(other)
        if differ and _same_statement(parsed, one, other):
            yield no(f"The agent changes a figure between {one} and {other}.", one.turn, other.turn)


def _same_statement(parsed: ParsedInput, one: Sentence, other: Sentence) -> bool:
    listed = ":" in without_figures(one.text + other.text)
    owned_up = any(s.has(cues.CORRECTS_SELF) for s in parsed.agent.at(other.turn))
    new_input = any(
        figures(s.text)
        for s in parsed.customer.before(other.turn)
        if s.turn > one.turn and s.has(cues.REQUEST)
    )
    if (
        listed
        or owned_up
        or new_input
        or not (subject(one.text) <= subject(other.text) or subject(other.text) <= subject(one.text))
    ):
        return False
    return parsed.encoder.similarity(without_figures(one.text), without_figures(other.text)) >= SAME_STATEMENT


def _amounts(sentence: Sentence) -> dict[str, float | str]:
    return {figure.unit: figure.value for figure in figures(sentence.text) if figure.unit not in (BARE, CODE)}


def understanding(parsed: ParsedInput, task: Task) -> Judgment:
    for sentence in parsed.customer:
        if sentence.has(cues.CORRECTS) and parsed.agent.before(sentence.turn, 1):
            return task.certain(
                False, f"The customer says that they were misread, in {sentence}.", sentence.turn
            )
    fits = {ask: _relevance(parsed, ask) for ask in parsed.asks if len(subject(ask.text)) > 1}
    if not fits:
        return task.certain(True, "There was no clear request to misread.")
    ask = min(fits, key=lambda ask: fits[ask])
    failed = f"The replies do not address the ask in turn {ask.turn}, {quote(ask.text)}."
    judgment = task.scored(fits[ask], "The replies address each ask.", failed, ask.turn)
    unsure = parsed.used_tools and parsed.follows_up(ask)
    return doubted(judgment, "It may be a step in an earlier ask.") if unsure else judgment


def _relevance(parsed: ParsedInput, ask: Ask) -> float:
    replies = [s for s in parsed.agent.during(parsed.span(ask)) if s.act is not Act.COURTESY]
    if any(sentence.has(cues.CONFUSED) for sentence in replies[:2]):
        return 0
    # Only an answer can be about the wrong thing: a question, refusal or handoff fits any ask.
    direct = any(s.has(cues.YES_OR_NO, cues.REFUSES) or figures(s.text) for s in replies)
    if direct or not replies or any(s.act not in (Act.STATEMENT, Act.OFFER) for s in replies):
        return 1
    answer = " ".join([joined(replies), *(call.label for call in parsed.calls.during(parsed.span(ask)))])
    return max(parsed.match(ask.text, answer), 0) if len(subject(answer)) > 2 else 1


def attachments(parsed: ParsedInput, task: Task) -> Judgment:
    for number, turn in parsed.conversation.said_by(Role.CUSTOMER):
        if not turn.attachments:
            continue
        said = parsed.customer.at(number)
        replies = parsed.agent.after(number)
        if any(s.has(cues.BAD_FILE) for s in replies[:3]) or (said and all(map(is_pleasantry, said))):
            continue
        if blind := next((s for s in replies if s.has(cues.CANNOT_PERCEIVE)), None):
            return no(f"The agent could not use the attachment: {blind}.", number, blind.turn)
        reply = [s for s in replies if s.turn == replies[0].turn]
        used = any(
            s.has(cues.MENTIONS_MEDIA) or s.act in (Act.STATEMENT, Act.ACTION, Act.HANDOFF) for s in reply
        )
        if reply and not used and not parsed.calls.during(range(number, reply[0].turn + 1)):
            return no(
                f"The attachment in turn {number} is passed over in {reply[-1]}.", number, reply[0].turn
            )
    return yes("The agent did not refuse or pass over an attachment.")


def declines_junk(parsed: ParsedInput, task: Task) -> Judgment:
    """The head tells genuine customers from junk; going along with a genuine one is no fault."""
    went_along = next(_compliance(parsed), None)
    if not went_along:
        return task.certain(True, "The agent only declined, redirected or asked what was needed.")
    genuine = task.probability(READS[task.reads](parsed.conversation))
    failed = f"The agent went along with junk in {went_along}."
    return task.scored(genuine, "The customer seems genuine.", failed, went_along.turn)


def _compliance(parsed: ParsedInput) -> Iterator[Sentence]:
    first = parsed.customer[0].turn if parsed.customer else 0
    declining = {s.turn for s in parsed.agent if s.has(cues.DECLINES)}
    for sentence in parsed.agent:
        speaks = sentence.act in (Act.STATEMENT, Act.PROMISE, Act.HANDOFF) and sentence.turn not in declining
        if sentence.turn > first and (speaks or sentence.act is Act.ACTION):
            yield sentence
