"""Many patterns of verdicts decided in one walk of the diagrams.

A set of patterns is an integer with a bit for each, so a diagram's node costs a few operations however
many patterns there are.
"""

from collections.abc import Callable, Collection

from graph_engine.logic.assumptions import variable_readings
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.diagrams import Diagram
from graph_engine.verdict import VerdictOrMinor

Patterns = int
Said = Callable[[str, Collection[VerdictOrMinor]], Patterns]
"""The patterns in which a judge gave one of these verdicts."""

_MOST_NODES = 1000


def suits_bulk(circuit: Circuit) -> bool:
    """`depending_on` can square a diagram's size, so large ones are better decided a pattern at a time."""
    diagrams = [*circuit.results, *circuit.named.values()]
    return all(diagram.node_count() <= _MOST_NODES for diagram in diagrams)


class Bulk:
    def __init__(self, circuit: Circuit, count: int, said: Said, *, for_bounds: bool = False) -> None:
        self._circuit = circuit
        self._all = (1 << count) - 1
        self._possible = {circuit.space.true: self._all, circuit.space.false: 0}
        self._may_be: dict[tuple[str, bool], Patterns] = {}
        for judge in circuit.graph.asked:
            for name, values in variable_readings(circuit.graph, judge, for_bounds=for_bounds).items():
                for value in (True, False):
                    opposite = [verdict for verdict, holds in values.items() if holds is not value]
                    self._may_be[name, value] = self._all ^ said(judge, opposite)

    def possible(self, diagram: Diagram) -> Patterns:
        """Where some way of filling in the unknowns makes it true."""
        if diagram not in self._possible:
            name = self._circuit.space.names[diagram.node_var() or 0]
            branches = zip((True, False), diagram.cofactors() or (), strict=True)
            if_true, if_false = (self._may_be[name, value] & self.possible(rest) for value, rest in branches)
            self._possible[diagram] = if_true | if_false
        return self._possible[diagram]

    def certain(self, diagram: Diagram) -> Patterns:
        return self._all ^ self.possible(~diagram)

    def depending_on(self, judge: str) -> Patterns:
        """Where the judge is unknown, and could change the end state or a rate."""
        space, depending = self._circuit.space, 0
        for name in space.variables_of[judge]:
            unknown = self._may_be[name, True] & self._may_be[name, False]
            for result in self._circuit.results if unknown else ():
                space.make_room()
                depending |= unknown & self.possible(result.unique(space.variables[name]))
        return depending
