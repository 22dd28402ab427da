"""Scenarios from real conversations: by a chat model, or by the embedded model and code."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from pydantic import BaseModel

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.judge_input import Ask, JudgeInput
from graph_engine.judging.model import ChatModel, Model
from graph_engine.judging.prompts import Prompts
from graph_engine.models.usage import CallFailed
from graph_engine.simulate.checks import invented_ids
from graph_engine.simulate.dialogue import MOST_FOLLOW_UPS, visible
from graph_engine.simulate.scenarios import Intent, Scenario
from graph_engine.simulate.users import DOES_NOT_KNOW, REFUSAL, questions_in
from graph_engine.store.answers import AnswerCache
from graph_engine.verdict import VERDICT_WORDS, Judgment

_QUESTION = """\
Describe the customer, so that an actor can play them against another agent. Use only what they said.
"intents": each distinct thing that they wanted, in order, without greetings or answers to the agent. \
"goal" says it so that it stands alone, and "wording" quotes exactly the words in which they raised it.
"facts": each detail, choice or consent that they gave. "name" is what an agent would ask for, such as \
"order number" or "confirm the cancellation", and "value" is their answer. Keep redactions such as [EMAIL].
"persona": one sentence on their tone and way of writing."""

_DETAILS = {
    "email": r"([\w.+-]+@[\w-]+(?:\.[\w-]+)+|[\[<]\w*EMAIL\w*[\]>])",
    "order number": r"(?:\border(?: number| no\.?)?(?: is|:)? ?#?([a-z]*-?\d{3,})|([\[<]\w*ORDER\w*[\]>]))",
    "zip code": r"\bzip(?: code)?(?: is|:)? ?(\d{5})",
}
_MANNERS: dict[str, Callable[[str], object]] = {
    "in lower case": lambda text: text == text.lower() != text.upper(),
    "with words in capitals": lambda text: len(re.findall(r"\b[A-Z]{4,}\b(?![\]>_])", text)) > 1,
    "emphatically": lambda text: text.count("!") > 1 or "??" in text,
    "politely": lambda text: re.search(r"\b(?:please|thank)", text, re.IGNORECASE),
}
_BRIEF = 12


class IntentReply(BaseModel):
    goal: str
    wording: str


class FactReply(BaseModel):
    name: str
    value: str


class CustomerReply(BaseModel):
    intents: list[IntentReply]
    facts: list[FactReply]
    persona: str


def as_the_customer_saw(conversation: Conversation) -> Conversation:
    """Up to where a person took over: what was said to them was never said to the agent."""
    turns = tuple(takewhile(lambda turn: turn.role is not Role.HUMAN_AGENT, conversation.turns))
    return replace(conversation, turns=visible(turns), tools=(), tools_recorded=True)


async def scenario_of(seen: Conversation, model: Model, cache: AnswerCache) -> Scenario:
    """Raises CallFailed. The conversation must have a customer's message."""
    messages = [turn.text for _, turn in seen.said_by(Role.CUSTOMER)]
    if model.chat:
        intents, facts, persona = await _by_model(seen, messages, model.chat, cache)
    else:
        intents, facts, persona = await _by_code(seen, messages, model)
    intents = intents or [Intent(goal=messages[0], wording=messages[0])]
    usual: int = Scenario.model_fields["max_turns"].default
    return Scenario(
        id=seen.id,
        business=seen.business,
        persona=persona,
        uncooperative=REFUSAL in messages,
        intents=intents,
        facts=facts,
        messages=messages,
        max_turns=max(usual, max(len(messages), len(intents)) + MOST_FOLLOW_UPS),
        metadata=dict(_metadata(seen)),
    )


Part = tuple[list[Intent], dict[str, str], str]
"""Intents, facts and persona."""


async def _by_model(seen: Conversation, messages: list[str], model: ChatModel, cache: AnswerCache) -> Part:
    prompts = Prompts(model.templates, JudgeInput(seen))
    prompt = prompts.ending_with(f"[{prompts.mark} question]\n{_QUESTION}", evidence=False)
    key = fingerprint("customer", [model.endpoint.identity, prompt.text])
    stored = cache.get(key)
    reply = CustomerReply(**stored) if stored else await model.endpoint.complete(prompt, CustomerReply)
    said = "\n".join(messages)
    written = [reply.persona, *(one.goal for one in reply.intents), *(one.value for one in reply.facts)]
    # What a scenario holds is trusted from here on, so a made-up number must not get into one.
    if invented := invented_ids("\n".join(written), "\n".join(turn.text for turn in seen.turns)):
        raise CallFailed("invented", f"the model wrote {', '.join(invented)}, which nobody said")
    cache.put(key, reply.model_dump())
    intents = [
        Intent(goal=one.goal, wording=one.wording if one.wording in said else "")
        for one in reply.intents
        if one.goal.strip()
    ]
    return intents, _gathered([(one.name, one.value) for one in reply.facts]), reply.persona


async def _by_code(seen: Conversation, messages: list[str], model: Model) -> Part:
    asks = await model.asks(JudgeInput(seen))
    if isinstance(asks, Judgment):
        raise CallFailed(asks.cause or "error", asks.reason)
    intents = [Intent(goal=ask.text, wording=_wording(ask, asks, seen)) for ask in asks]
    facts = _gathered([*_answers(seen, {ask.turn for ask in asks}), *_details("\n".join(messages))])
    return intents, facts, _manner(messages)


def _wording(ask: Ask, asks: Sequence[Ask], seen: Conversation) -> str:
    alone = sum(other.turn == ask.turn for other in asks) == 1
    return seen.turns[ask.turn - 1].text if alone else ask.text


def _answers(seen: Conversation, raising: set[int]) -> Iterator[tuple[str, str]]:
    """Each question of the agent's, with the message that answered it."""
    for number, turn in seen.said_by(Role.CUSTOMER):
        if number not in raising and turn.text not in (DOES_NOT_KNOW, REFUSAL):
            yield questions_in(seen.turns[: number - 1]), turn.text


def _details(said: str) -> Iterator[tuple[str, str]]:
    """Details under their usual names, for an agent that asks for them at another point."""
    for name, pattern in _DETAILS.items():
        if matches := list(re.finditer(pattern, said, re.IGNORECASE)):
            yield name, next(filter(None, matches[-1].groups()))


def _gathered(facts: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Two answers under one name are both kept."""
    values: dict[str, dict[str, None]] = {}
    for name, value in facts:
        if name.strip() and value.strip():
            values.setdefault(name.strip(), {})[value.strip()] = None
    return {name: "; ".join(answers) for name, answers in values.items()}


def _manner(messages: Sequence[str]) -> str:
    text = " ".join(messages)
    length = "briefly" if len(text.split()) < _BRIEF * len(messages) else "at length"
    return f"Writes {', '.join([length, *(manner for manner, shows in _MANNERS.items() if shows(text))])}."


def _metadata(conversation: Conversation) -> Iterator[tuple[str, str]]:
    """Text only: a number or a flag, such as a rating or `refunded`, is likely about how it went then."""
    for name, value in conversation.metadata.items():
        is_label = isinstance(value, str) and value.strip().lower() not in ("", *VERDICT_WORDS)
        if is_label and not name.startswith(("sample.", "simulation.", "source.")):
            yield name, value
