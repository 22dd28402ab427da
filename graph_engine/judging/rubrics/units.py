"""A conversation split into levels: the agent's replies, topical sections, and the whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from graph_engine.conversations.transcript import Conversation, Role

_REPLIES_A_SECTION = 4
_TURNS_FOR_TWO_LEVELS, _TURNS_FOR_THREE_LEVELS = 4, 10


@dataclass(frozen=True, slots=True)
class Unit:
    """The turns from `first` to `last`, counted from 1."""

    level: str
    first: int
    last: int

    def seen_in(self, conversation: Conversation) -> Conversation:
        """A part is graded on what led up to it, and not on how things turned out."""
        if self.level == "conversation":
            return conversation
        return replace(conversation, turns=conversation.turns[: self.last], in_progress=True)


def split(conversation: Conversation, levels: int | None = None) -> list[Unit]:
    """The units of every level. There are none until the agent has spoken."""
    replies = _replies(conversation)
    if not replies:
        return []
    levels = levels or _levels_for(conversation)
    sections = _sections(conversation, replies) if levels >= 3 else []
    return [*(replies if levels >= 2 else []), *sections, Unit("conversation", 1, len(conversation.turns))]


def _levels_for(conversation: Conversation) -> int:
    messages = sum(
        turn.role in (Role.CUSTOMER, Role.AGENT) and bool(turn.text) for turn in conversation.turns
    )
    return 1 + (messages >= _TURNS_FOR_TWO_LEVELS) + (messages >= _TURNS_FOR_THREE_LEVELS)


def _replies(conversation: Conversation) -> list[Unit]:
    """Each runs from what prompted it to the agent's last words before somebody else speaks."""
    ends: list[int] = []
    replying = False
    for number, turn in enumerate(conversation.turns, 1):
        if turn.role is Role.AGENT and turn.text.strip():
            if replying:
                ends.pop()
            ends.append(number)
            replying = True
        elif turn.role in (Role.CUSTOMER, Role.HUMAN_AGENT):
            replying = False
    return [Unit("turn", before + 1, last) for before, last in pairwise([0, *ends])]


def _sections(conversation: Conversation, replies: Sequence[Unit]) -> list[Unit]:
    """Even parts, each cut moved by up to one reply to where the two sides share fewest words."""
    count = min(len(replies), max(2, round(len(replies) / _REPLIES_A_SECTION)))
    words = [_words(conversation, reply) for reply in replies]
    cuts = [0]
    for part in range(1, count):
        even = round(part * len(replies) / count)
        near = [cut for cut in (even, even - 1, even + 1) if cuts[-1] < cut < len(replies)]
        cuts.append(min(near, key=lambda cut: _overlap(words[cut - 1], words[cut])))
    spans = pairwise([*cuts, len(replies)])
    return [Unit("section", replies[start].first, replies[end - 1].last) for start, end in spans]


def _words(conversation: Conversation, unit: Unit) -> set[str]:
    turns = conversation.turns[unit.first - 1 : unit.last]
    messages = " ".join(turn.text for turn in turns if turn.role in (Role.CUSTOMER, Role.AGENT))
    return set(re.findall(r"\w{4,}", messages.casefold()))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
