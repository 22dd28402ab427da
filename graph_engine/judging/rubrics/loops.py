"""Loops that code can see, whatever a model makes of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.text.english import subject
from graph_engine.verdict import Judgment, Verdict

_TIMES, _WITHIN = 3, 5
_ALIKE = 0.85
_FEWEST_LETTERS = 12  # "OK" and "Got it" are rightly said often.


@dataclass(frozen=True)
class _Reply:
    turn: int
    words: frozenset[str]
    asked_about: frozenset[str]
    """The subject of what the customer had just written."""


def find_loop(conversation: Conversation) -> Judgment:
    """`yes` where three of five successive replies, or messages within one reply, say nearly the same."""
    replies = list(_replies(conversation))
    wholes = [_Reply(turns[0][0], _words(*(turn for _, turn in turns)), about) for about, turns in replies]
    # Within a reply, "Let me check" before each tool call is no loop.
    parts = (
        [_Reply(number, _words(turn), about) for number, turn in turns if not turn.tool_calls]
        for about, turns in replies
    )
    if turns := next(filter(None, map(_repeated, (wholes, *parts))), ()):
        listed = ", ".join(map(str, turns))
        return Judgment(Verdict.YES, f"The agent said nearly the same in turns {listed}.", turns)
    return Judgment(Verdict.NO, "The agent did not keep repeating itself.")


def _replies(conversation: Conversation) -> Iterator[tuple[frozenset[str], list[tuple[int, Turn]]]]:
    """All that the agent says before the customer writes again, with the subject that it answers."""
    prompt = ""
    turns: list[tuple[int, Turn]] = []
    for number, turn in enumerate((*conversation.turns, Turn(Role.CUSTOMER)), 1):
        if turn.role is Role.AGENT and turn.text.strip():
            turns.append((number, turn))
        elif turn.role is Role.CUSTOMER:
            if turns:
                yield subject(prompt), turns
                prompt, turns = "", []
            prompt += f" {turn.text}"


def _words(*turns: Turn) -> frozenset[str]:
    return frozenset(word for turn in turns for word in re.findall(r"\w+", turn.text.casefold()))


def _repeated(said: Sequence[_Reply]) -> tuple[int, ...]:
    for index, one in enumerate(said):
        turns = tuple(other.turn for other in said[index : index + _WITHIN] if _alike(one, other))
        if len(turns) >= _TIMES and sum(map(len, one.words)) >= _FEWEST_LETTERS:
            return turns
    return ()


def _alike(one: _Reply, other: _Reply) -> bool:
    """The same words with another figure, or about another thing that was asked for, are not a repeat."""
    if len(one.words & other.words) < _ALIKE * len(one.words | other.words):
        return False
    differing = " ".join(one.words ^ other.words)
    return not (re.search(r"\d", differing) or subject(differing) & (one.asked_about ^ other.asked_about))
