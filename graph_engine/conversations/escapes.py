"""Letters that a tool's JSON spells as escapes, which a judge cannot match with the conversation's words."""

import json
import re
from dataclasses import replace

from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.conversations.values import decoded

_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)")


def with_letters(conversation: Conversation) -> Conversation:
    """For new input only: a stored transcript must keep its digest."""
    if not any(map(_has_escapes, conversation.turns)):
        return conversation
    return replace(
        conversation, turns=tuple(_turn(turn) if _has_escapes(turn) else turn for turn in conversation.turns)
    )


def _has_escapes(turn: Turn) -> bool:
    return "\\u" in turn.text or any("\\u" in call.arguments for call in turn.tool_calls)


def _turn(turn: Turn) -> Turn:
    calls = tuple(replace(call, arguments=_unescaped(call.arguments)) for call in turn.tool_calls)
    return replace(
        turn, tool_calls=calls, text=_unescaped(turn.text) if turn.role is Role.TOOL else turn.text
    )


def _unescaped(text: str) -> str:
    is_json = "\\u" in text and decoded(f"[{text}]") != f"[{text}]"
    return _ESCAPES.sub(_letters, text) if is_json else text


def _letters(found: re.Match[str]) -> str:
    letters: str = json.loads(f'"{found[0]}"')
    return letters if found[1] and letters.isprintable() else found[0]
