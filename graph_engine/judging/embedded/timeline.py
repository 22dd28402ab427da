"""Things in the order of their turns, found without reading them all."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

NEARBY = 20
"""How many earlier things one is compared with. All pairs would take time by the square of the length."""


class InTurn(Protocol):
    @property
    def turn(self) -> int: ...


Item = TypeVar("Item", bound=InTurn)


class Timeline(tuple[Item, ...], Generic[Item]):
    def __new__(cls, items: Iterable[Item]) -> "Timeline[Item]":
        return super().__new__(cls, items)

    def during(self, turns: range) -> tuple[Item, ...]:
        return self[self._place(turns.start) : self._place(turns.stop)]

    def at(self, turn: int) -> tuple[Item, ...]:
        return self.during(range(turn, turn + 1))

    def before(self, turn: int, most: int = NEARBY) -> tuple[Item, ...]:
        end = self._place(turn)
        return self[max(end - most, 0) : end]

    def after(self, turn: int, most: int = NEARBY) -> tuple[Item, ...]:
        start = self._place(turn + 1)
        return self[start : start + most]

    def turn_before(self, turn: int) -> int:
        """The last earlier turn that has anything, or 0."""
        return next((item.turn for item in self.before(turn, 1)), 0)

    def _place(self, turn: int) -> int:
        return bisect_left(self, turn, key=attrgetter("turn"))
