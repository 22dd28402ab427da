"""Exact decisions under unknown verdicts."""

from collections.abc import Mapping
from functools import lru_cache

from graph_engine.definitions.graph import Graph
from graph_engine.logic.assumptions import VerdictValues, assumed_values
from graph_engine.logic.causes import cause_diagrams
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.decision import Decision
from graph_engine.logic.diagrams import truth, within_limits
from graph_engine.logic.lazy import Ranking, choose
from graph_engine.verdict import Verdicts

REMEMBERED_PATTERNS = 4096


class Decider:
    """A graph made ready to decide. Build it once and ask it many times."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.circuit = Circuit(graph)
        self.reading = VerdictValues(graph)
        self._bounds_reading = VerdictValues(graph, for_bounds=True)
        # Prices differ from one conversation to the next, so they stay out of what is remembered.
        self._decisiveness = lru_cache(REMEMBERED_PATTERNS)(Ranking(self.circuit).shares)
        with within_limits(graph):
            self.causes = cause_diagrams(self.circuit)

    def decide(self, verdicts: Verdicts) -> Decision:
        """What every way of filling in the unknowns agrees on. A judge that is left out is unknown."""
        with within_limits(self.graph):
            return self._decide(verdicts)

    def next_judges(self, verdicts: Verdicts, prices: Mapping[str, float]) -> tuple[str, ...]:
        """The judges to ask now; none once no answer could change the state, or a rate's value or bounds.

        The verdicts given are final, even the unknown ones. A judge with no price costs 1.
        """
        with within_limits(self.graph):
            return choose(self._decisiveness(frozenset(verdicts.items())), prices)

    def _decide(self, verdicts: Verdicts) -> Decision:
        circuit = self.circuit
        values, certain = self.reading.values(verdicts), self._bounds_reading.values(verdicts)
        left = circuit.space.given(values)
        rates = circuit.possible_outcomes(left)
        return Decision(
            state=circuit.state(left),
            possible_states=tuple(
                name for name, where in circuit.states.items() if left(where).satisfiable()
            ),
            rule=next((index for index, wins in enumerate(circuit.wins) if left(wins).valid()), None),
            nodes={name: truth(left(circuit.named[name])) for name in self.graph.nodes},
            rates=rates,
            bounds=rates if certain == values else circuit.possible_outcomes(circuit.space.given(certain)),
            assumed=assumed_values(self.graph, verdicts),
            blocking=circuit.unknowns_behind(circuit.results, values, left),
            causes=tuple(name for name, at_fault in self.causes.items() if left(at_fault).valid()),
        )
