"""Warnings that would otherwise be repeated for every record."""

from collections import Counter
from collections.abc import Iterator

from graph_engine.conversations.account import Fate
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import Location, Problem


class Notes:
    def __init__(self) -> None:
        self._single: list[Problem] = []
        self._counts: Counter[tuple[str, str]] = Counter()
        self._first: dict[tuple[str, str], Location | None] = {}

    def once(self, problem: Problem) -> None:
        self._single.append(problem)

    def count(self, what: str, fix: str, place: Location | None, number: int = 1) -> None:
        if number:
            self._counts[what, fix] += number
            self._first.setdefault((what, fix), place)

    def count_left_out(self, conversation: Conversation) -> None:
        for (fate, what), number in conversation.account.items():
            if fate is Fate.LEFT_OUT:
                self.count(what, "", conversation.source, number)

    def problems(self) -> Iterator[Problem]:
        """Each is placed at its first case."""
        yield from self._single
        for (what, fix), count in self._counts.items():
            yield Problem(f"{what}: {count}", fix, self._first[what, fix], warning=True)
