"""What an assertion sees of a conversation."""

from collections.abc import Mapping
from typing import Any

from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import clean, decoded
from graph_engine.definitions.assertion import Assertion
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.tool_calls import Call, calls_of


def values_for(assertion: Assertion, judge_input: JudgeInput) -> dict[str, Any]:
    """Only what it reads. Text is cleaned, since the library cuts it at a NUL and refuses a surrogate."""
    conversation, values = judge_input.conversation, dict[str, Any]()
    if "calls" in assertion.reads:
        values["calls"] = [_call(call, assertion.text) for call in calls_of(conversation)]
    if "turns" in assertion.reads:
        values["turns"] = _turns(conversation)
    if "meta" in assertion.reads:
        fields = _named(assertion, "meta", conversation.metadata)
        values["meta"] = {name: decoded(value) for name, value in clean(fields).items()}
    if "facts" in assertion.reads:
        values["facts"] = clean(_named(assertion, "facts", judge_input.facts()))
    return values


def _call(call: Call, text: str) -> dict[str, Any]:
    """Parsing and looking for failure take most of the time, so each is done only if the text asks for it."""
    seen = {"args": clean(call.arguments.strip() or "{}"), "result": clean(call.result)}
    seen |= {key: decoded(value) for key, value in seen.items() if key in text}
    if "ok" in text:
        seen["ok"] = None if call.result is None and not call.failed else not call.failed
    return seen | {"name": clean(call.name), "turn": call.turn}


def _turns(conversation: Conversation) -> list[dict[str, Any]]:
    turns = enumerate(conversation.turns, 1)
    return [{"role": turn.role.value, "text": clean(turn.text), "turn": number} for number, turn in turns]


def _named(assertion: Assertion, variable: str, whole: Mapping[str, Any]) -> Mapping[str, Any]:
    """The library copies all that it is given, each time, so an unread catalogue is left out."""
    paths = [path for path in assertion.paths if path[0] == variable]
    if any(len(path) == 1 for path in paths):
        return whole
    return {path[1]: whole[path[1]] for path in paths if path[1] in whole}
