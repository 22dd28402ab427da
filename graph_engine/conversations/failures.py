"""Tool calls that a source, or a project's own pattern, marks as failed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import plain

_FLAGS = ("failed", "is_error", "isError", "error", "errorText")
_NOTHING = {"", "0", "false", "no", "none", "null", "nil", "na", "ok", "success", "noerror", "noerrors"}
_FAILED_STATES = {"error", "errored", "failed", "failure", "outputerror"}


def is_set(flag: Any) -> bool:
    """Whether the value of a field such as `error` holds anything: `"none"` and `{"code": 0}` do not."""
    if isinstance(flag, dict | list):
        return any(map(is_set, flag.values() if isinstance(flag, dict) else flag))
    return bool(flag) and plain(flag) not in _NOTHING


def is_marked_failed(frame: Mapping[str, Any]) -> bool:
    """For the object that a format puts around a call or a result, not for what the tool returned."""
    return (
        any(is_set(frame.get(key)) for key in _FLAGS)
        or any(plain(frame[key]) in _FAILED_STATES for key in ("status", "state") if key in frame)
        or frame.get("success") is False
    )


def marked_by(pattern: re.Pattern[str], conversation: Conversation) -> Conversation:
    turns = (
        replace(turn, failed=True) if turn.role is Role.TOOL and pattern.search(turn.text) else turn
        for turn in conversation.turns
    )
    return replace(conversation, turns=tuple(turns))
