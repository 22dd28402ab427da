"""One transcript from many model calls, each of which may repeat all, some or none of the history."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from graph_engine.conversations.transcript import Role, ToolCall, Turn
from graph_engine.conversations.values import decoded
from graph_engine.fingerprint import canonical_json

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def identity(turn: Turn) -> Hashable:
    """What stays the same when an application sends a turn again."""
    if turn.role is Role.TOOL and turn.tool_call_id:
        return turn.role, turn.tool_call_id
    return turn.role, turn.text.strip(), tuple(map(call_identity, turn.tool_calls))


def call_identity(call: ToolCall) -> Hashable:
    return call.name, canonical_json(decoded(call.arguments))


def is_reply(turn: Turn) -> bool:
    return turn.role is Role.AGENT and not turn.tool_calls


class History:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.trace_start = 0
        self._system: list[Turn] = []
        self._told: set[str] = set()
        self._positions: dict[Hashable, int] = {}

    def whole(self) -> tuple[Turn, ...]:
        """A result that was sent without its call is named here."""
        names: dict[str, str] = {}
        turns = list(self._system)
        for turn in self.turns:
            names |= {call.id: call.name for call in turn.tool_calls if call.id}
            name = "" if turn.tool_name else names.get(turn.tool_call_id)
            turns.append(replace(turn, tool_name=name) if name else turn)
        return tuple(turns)

    def start_trace(self) -> None:
        self.trace_start = len(self.turns)

    def add_call(self, sent: Sequence[Turn], received: Sequence[Turn]) -> None:
        prompt = [turn for turn in sent if turn.role is Role.SYSTEM]
        if not self.turns and prompt:
            self._system, self._told = prompt, set(_paragraphs(prompt))
        sent = [turn for turn in sent if turn.role is not Role.SYSTEM]
        rest, since = self._after_overlap(sent)
        seen = Counter(map(identity, self.turns[since:]))
        new = self._fitted(sent[: len(sent) - len(rest)], _unseen(rest, seen))
        said = received if new or not sent else _unseen(received, seen)
        self.rewrite(len(self.turns), [*new, *(self._news(prompt) if said else []), *said])

    def rewrite(self, start: int, turns: Sequence[Turn]) -> None:
        """Puts these turns in place of those from `start` on."""
        self.turns[start:] = turns
        self._positions |= {identity(turn): position for position, turn in enumerate(turns, start)}

    def _fitted(self, known: list[Turn], new: list[Turn]) -> list[Turn]:
        """Parallel calls may be sent again in other groups, or with each result beside its call."""
        recent = self.turns[self.trace_start :]
        made = {call.id: call.name for turn in recent for call in turn.tool_calls if call.id}
        waiting = made.keys() - {turn.tool_call_id for turn in recent}
        if not waiting:
            return new
        texts = {"", *(turn.text.strip() for turn in recent if turn.role is Role.AGENT)}

        def is_regrouped(turn: Turn) -> bool:
            is_made = (call.id in waiting and made[call.id] == call.name for call in turn.tool_calls)
            return bool(turn.tool_calls) and all(is_made) and turn.text.strip() in texts

        passed = [
            turn for turn in known if turn.tool_call_id in waiting and identity(turn) not in self._positions
        ]
        return passed + [turn for turn in new if not is_regrouped(turn)]

    def _news(self, prompt: list[Turn]) -> list[Turn]:
        """What a later prompt adds, such as search results. Without it, a true claim would look invented."""
        news = [paragraph for paragraph in _paragraphs(prompt) if paragraph not in self._told]
        self._told.update(news)
        return [Turn(Role.SYSTEM, "\n\n".join(news))] if news else []

    def _after_overlap(self, sent: list[Turn]) -> tuple[list[Turn], int]:
        """The sent turns after the last one that is known, and where the history goes on from it.

        What follows the agent's last turn is never the overlap: a customer may well say "yes" twice.
        """
        answered = max((n for n, turn in enumerate(sent, 1) if turn.role is Role.AGENT), default=0)
        for index in reversed(range(answered)):
            if (position := self._positions.get(identity(sent[index]))) is not None:
                rest = sent[index + 1 :]
                reworded = sent[index].role is not Role.AGENT and is_reply(rest[0])
                already = reworded and any(map(is_reply, self.turns[position + 1 :]))
                return rest[1:] if already else rest, position + 1
        return sent, self._open_exchange()

    def _open_exchange(self) -> int:
        """Where the customer's turns begin that are still being answered."""
        position = len(self.turns)
        while position > self.trace_start and self.turns[position - 1].role is not Role.CUSTOMER:
            position -= 1
        while position and self.turns[position - 1].role is Role.CUSTOMER:
            position -= 1
        return position


def _paragraphs(prompt: list[Turn]) -> list[str]:
    return [part.strip() for turn in prompt for part in _PARAGRAPH_BREAK.split(turn.text) if part.strip()]


def _unseen(turns: Sequence[Turn], seen: Counter[Hashable]) -> list[Turn]:
    unseen = []
    for turn in turns:
        if seen[key := identity(turn)] > 0:
            seen[key] -= 1
        else:
            unseen.append(turn)
    return unseen
