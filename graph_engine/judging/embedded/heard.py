"""The figures that reached the agent in a conversation: from everyone's turns but its own."""

from collections.abc import Iterable
from functools import cached_property

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.judging.embedded.figures import (
    BARE,
    CODE,
    DATE,
    MONEY,
    TIME,
    Figure,
    FigureSet,
    figures,
    squashed,
)
from graph_engine.judging.tool_calls import Call


class Heard:
    def __init__(self, conversation: Conversation, calls: Iterable[Call]) -> None:
        self._texts = [turn.text for turn in conversation.turns if turn.role is not Role.AGENT]
        # A search's results often leave out the date that was searched for.
        searched = (f for call in calls for f in figures(call.arguments) if f.unit == DATE)
        found = [*(f for text in self._texts for f in figures(text)), *searched]
        self._figures = FigureSet(found)
        self.has_times = any(figure.unit == TIME for figure in found)

    def has(self, figure: Figure) -> bool:
        if self._figures.has(figure):
            return True
        if figure.unit == MONEY:
            cents = round(float(figure.value) * 100)
            return self._figures.has(Figure(BARE, cents, ""))
        is_code = figure.unit == CODE or (figure.unit == BARE and len(figure.written) > 3)
        return (
            is_code
            and squashed(str(figure.value) if figure.unit == CODE else figure.written) in self._squashed
        )

    @cached_property
    def _squashed(self) -> str:
        return squashed(" ".join(self._texts))
