"""Two graphs side by side, with their judges matched by name."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from graph_engine.definitions.graph import Graph
from graph_engine.logic.circuit import Circuit, space_for
from graph_engine.logic.diagrams import Diagram


@dataclass(frozen=True, slots=True)
class RulePair:
    """One rule's index in each graph; None where that graph lacks it."""

    old: int | None
    new: int | None
    kept: bool = False
    """It says the same, in the same place among the other kept rules."""


class Versions:
    """`new` can also read the old graph's expressions, giving their names the new meanings.

    That tells an edit to an expression from a change in what it reads.
    """

    def __init__(self, old: Graph, new: Graph) -> None:
        self.space = space_for(old, new)
        self.old, self.new = Circuit(old, self.space), Circuit(new, self.space)
        self.new.adopt(self.old)
        self.carried_holds = [self.new.diagram(rule.when) for rule in old.rules]
        self.rule_pairs = list(self._pair_rules())
        self.shared_rates = sorted(old.rates.keys() & new.rates.keys())
        self.lone_rates = sorted(old.rates.keys() ^ new.rates.keys())

    def state_moves(self, state: str) -> Diagram:
        """Where one graph ends in this state and the other does not."""
        return self.old.states.get(state, self.space.false) ^ self.new.states.get(state, self.space.false)

    def states_differ(self) -> Diagram:
        return self.space.any(map(self.state_moves, self.old.states | self.new.states))

    def rate_differs(self, name: str) -> Diagram:
        old, new = self.old.rates[name], self.new.rates[name]
        return self.space.any(old[outcome] ^ new[outcome] for outcome in old)

    def _pair_rules(self) -> Iterator[RulePair]:
        old = [(rule.state, self.carried_holds[i]) for i, rule in enumerate(self.old.graph.rules)]
        new = [(rule.state, self.new.holds[i]) for i, rule in enumerate(self.new.graph.rules)]
        olds, news = dict(enumerate(old)), dict(enumerate(new))
        for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            for offset in range(size):
                del olds[i + offset], news[j + offset]
                yield RulePair(i + offset, j + offset, kept=True)
        # What is left pairs up as moved (the same state and condition), then as edited (the same state).
        for width in (2, 1):
            for i in list(olds):
                if (twin := next((j for j in news if new[j][:width] == old[i][:width]), None)) is not None:
                    del olds[i], news[twin]
                    yield RulePair(i, twin)
        yield from (RulePair(i, None) for i in olds)
        yield from (RulePair(None, j) for j in news)
