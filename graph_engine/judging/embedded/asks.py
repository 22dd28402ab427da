"""The distinct things that a customer wanted."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from graph_engine.judging.embedded.speech import Act, Sentence, is_pleasantry
from graph_engine.judging.embedded.timeline import NEARBY, Timeline
from graph_engine.judging.judge_input import Ask
from graph_engine.models.encoder import Encoder
from graph_engine.text import cues
from graph_engine.text.english import subject

SAME_ASK = 0.6
"""The similarity from which a request restates or refines an earlier one."""
SAME_MATTER = 0.35
"""The similarity from which it carries on the same matter, as a plea after a refusal does."""


def find_asks(customer: Timeline[Sentence], agent: Timeline[Sentence], encoder: Encoder) -> tuple[Ask, ...]:
    meant = [sentence for sentence in customer if not is_pleasantry(sentence)]
    asks: list[Ask] = []
    for turn, group in groupby(meant, lambda sentence: sentence.turn):
        said, before = list(group), agent.during(range(customer.turn_before(turn), turn))
        pressing = any(s.has(cues.REFUSES) for s in before) and not any(s.has(cues.NEW_MATTER) for s in said)
        if asks and not _raises_more(said, before, pressing):
            continue
        # What comes with a later request for a person is the reason for it.
        escalates = asks and any(s.has(cues.WANTS_PERSON) for s in said)
        for text in [_joined(said)] if escalates else _parts(said, encoder):
            if _is_new(text, asks[-NEARBY:], pressing, encoder):
                asks.append(Ask(text, turn))
    return tuple(asks)


def _raises_more(said: Sequence[Sentence], before: Sequence[Sentence], pressing: bool) -> bool:
    """Whether a later turn holds a request, and is not an answer, a protest, a plea or a go-ahead."""
    if any(s.has(cues.GIVES_UP) for s in said):
        return False
    if any(s.has(cues.WANTS_PERSON) for s in said):
        return True
    not_asks = (cues.SAID_BEFORE, cues.CORRECTS, cues.PLEADS, cues.STEPS_AWAY)
    requests = [s for s in said if _requests(s) and not s.has(*not_asks)]
    if any(s.has(cues.NEW_MATTER) for s in requests):
        return True
    if any(s.has(cues.LACKS_DETAIL) or (pressing and s.has(cues.PLEADS)) for s in said):
        return False
    if said[0].has(cues.ASSENT) or any(s.act in (Act.REQUEST, Act.OFFER) for s in before):
        # After the agent's question, "Could you make it Tuesday?" is an answer, and "Is it free?" is not.
        return any(s.has(cues.QUESTION) and not s.has(cues.ASKS_POLITELY, cues.ASSENT) for s in requests)
    # After a refusal, "I really need a solution" presses the old ask.
    return any(
        s.has(cues.QUESTION, cues.WANTS_ACTION) or (not pressing and len(subject(s.text)) > 2)
        for s in requests
    )


def _requests(sentence: Sentence) -> bool:
    return sentence.has(cues.QUESTION, cues.REQUEST, cues.WANTS_ACTION) and bool(subject(sentence.text))


def _parts(said: Sequence[Sentence], encoder: Encoder) -> Iterator[str]:
    """One turn's requests, each with the sentences that explain it."""
    part: list[Sentence] = []
    for sentence in said:
        if any(map(_requests, part)) and _stands_alone(sentence, _joined(part), encoder):
            yield _joined(part)
            part = []
        part.append(sentence)
    yield _joined(part)


def _stands_alone(sentence: Sentence, before: str, encoder: Encoder) -> bool:
    if not _requests(sentence):
        return False
    if sentence.has(cues.NEW_MATTER) or sentence.text.lower().startswith("and "):
        return True
    complete = len(subject(sentence.text)) >= 2 and not sentence.has(cues.REFERS_BACK)
    return complete and encoder.similarity(sentence.text, before) < SAME_MATTER


def _is_new(text: str, asks: Sequence[Ask], pressing: bool, encoder: Encoder) -> bool:
    if cues.WANTS_PERSON.search(text):
        return not any(cues.WANTS_PERSON.search(ask.text) for ask in asks)
    if pressing and any(encoder.similarity(text, ask.text) >= SAME_MATTER for ask in asks):
        return False
    distinct = (encoder.similarity(text, ask.text) < SAME_ASK or _names_more(text, ask) for ask in asks)
    return bool(subject(text)) and all(distinct)


def _names_more(text: str, ask: Ask) -> bool:
    """A second question on the same product is similar to the first, but asks for something else."""
    return bool(cues.QUESTION.search(text)) and 2 * len(subject(text) - subject(ask.text)) > len(
        subject(text)
    )


def _joined(said: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in said)
