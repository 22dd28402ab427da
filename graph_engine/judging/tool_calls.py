"""The agent's tool calls, each with what came of it."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graph_engine.conversations.transcript import Conversation, Role, ToolCall, Turn
from graph_engine.judging.tool_results import reports_failure
from graph_engine.text.english import words

_READS = re.compile(
    r"\b(?:get|look ?up|search|find|list|check|fetch|read|query|retrieve|track|view|show|calculate"
    r"|think|verify"
    r"|validate|estimate|quote|status|availability|details|info)\b"
)
_HANDS_OFF = re.compile(
    r"\b(?:human|escalate|escalation|hand ?(?:off|over)|callback|agents?)\b|^transfer(?: to|$)"
)
_OPENS_CASE = re.compile(r"\b(?:create|open|raise|file|submit) (?:\w+ )?(?:ticket|case)\b")
_OUTAGE = re.compile(
    r"time[d_ ]*out|(?:^|code|status|error|http)\W*5\d\d\b|internal|connect|respond|service.unavailable"
    r"|exception|rate.limit",
    re.IGNORECASE,
)
_STATES_A_RULE = re.compile(r"\b(?:not|should|must|only|invalid)\b", re.IGNORECASE)
_PLAIN_NO = re.compile(
    r"not[ _](?:found|enough|eligible|available|allowed|permitted)|no[ _](?:such|match|\w+ found)|sold.out"
    r"|out.of.stock|insufficient|ineligible|already|expired|does not exist|cannot be|declined|rejected"
    r"|denied",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Call:
    turn: int
    name: str
    arguments: str
    result: str | None
    """None when no result was recorded."""
    marked_failed: bool = False

    @cached_property
    def label(self) -> str:
        return " ".join(words(self.name))

    @cached_property
    def hands_off(self) -> bool:
        return not _READS.match(self.label) and any(p.search(self.label) for p in (_HANDS_OFF, _OPENS_CASE))

    @cached_property
    def changes_something(self) -> bool:
        acts = re.match(r"(?:update|set|change|cancel|send|add|create|edit)\b|check ?(?:in|out)$", self.label)
        return bool(acts) or not _READS.search(self.label)

    @cached_property
    def failed(self) -> bool:
        """The one test of whether a call failed. A call with no result and no mark has not."""
        return self.marked_failed or reports_failure(self.result or "", self.changes_something)

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.failed

    @property
    def refused(self) -> bool:
        """It failed with a proper answer, such as "no such order"."""
        return self.failed and self._says(_PLAIN_NO) and not self._says(_OUTAGE)

    @property
    def broke(self) -> bool:
        """It failed, and with nothing like a reason why the request was wrong."""
        return self.failed and (
            self._says(_OUTAGE) or not (self._says(_PLAIN_NO) or self._says(_STATES_A_RULE))
        )

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.result or ""))


def json_fields(text: str) -> dict[str, Any]:
    """The fields of a JSON object, or none for any other text."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def calls_of(conversation: Conversation) -> tuple[Call, ...]:
    """Results are paired by position and tool name. Call ids are not part of what names a verdict."""
    made: list[tuple[int, ToolCall]] = []
    results: dict[int, Turn] = {}
    # By tool, and under "" for any tool: the latest turn's calls on top, and of those the first.
    waiting: dict[str, list[int]] = defaultdict(list)
    for number, turn in enumerate(conversation.turns, 1):
        if turn.role is Role.AGENT:
            for place, call in reversed(list(enumerate(turn.tool_calls, len(made)))):
                waiting[""].append(place)
                waiting[call.name].append(place)
            made += [(number, call) for call in turn.tool_calls]
        elif turn.role is Role.TOOL:
            stack = waiting[turn.tool_name]
            while stack and stack[-1] in results:
                stack.pop()
            if stack:
                results[stack.pop()] = turn
    return tuple(_call(at, call, results.get(i)) for i, (at, call) in enumerate(made))


def _call(turn: int, call: ToolCall, result: Turn | None) -> Call:
    marked = call.failed or bool(result and result.failed)
    return Call(turn, call.name, call.arguments, result.text if result else None, marked)
