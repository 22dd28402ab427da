"""A quick estimate of how much each judge bears on the results, for graphs too large to work it out.

The graph is rewritten as `and` gates, whose inputs are taken to be independent. One pass up gives each
gate's chance of holding, and one pass down gives the chance that a change in it reaches a result. This
is the COP measure from the testing of circuits.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import prod

from graph_engine.definitions.expression import And, AtLeast, Constant, Expression, Name, Not, Or
from graph_engine.logic.circuit import Circuit
from graph_engine.verdict import severity_column

Wire = int
"""An even number is a variable or a gate, and the next number is its negation."""

_TRUE, _FALSE = 0, 1
_UNKNOWN_CHANCE = 0.5
_MOST_UNLESS_SURE = 0.99


class Influence:
    def __init__(self, circuit: Circuit) -> None:
        graph = circuit.graph
        self._judge_of = circuit.space.judge_of
        self._variables = {name: 2 * number for number, name in enumerate(circuit.space.names, 1)}
        self._gates: dict[Wire, tuple[Wire, ...]] = {}
        self._named: dict[str, Wire] = {}
        for name, use in graph.judges.items():
            asked = graph.asked_as[name]
            read = (asked, severity_column(asked)) if use.counts == "major" else (asked,)
            self._named[name] = self._any(self._variables[variable] for variable in read)
        for name, expression in circuit.definitions.items():
            self._named[name] = self._wire(expression)
        self._results = [self._named[state] for state in graph.states]
        for rate in graph.rates.values():
            among = self._wire(rate.among or Constant(True))
            self._results += [among, self._all([among, self._wire(rate.of)])]

    def shares(self, values: Mapping[str, bool], judges: Iterable[str]) -> dict[str, float]:
        """In proportion to each judge's influence. It is 1 for a judge that a result hangs on alone."""
        chances = self._chances(values)
        weights, sure = self._weights(chances), set(self._sure(chances))
        scale = _MOST_UNLESS_SURE / (max(weights) or 1) / 2
        shares = dict.fromkeys(judges, 0.0)
        for name, wire in self._variables.items():
            if (judge := self._judge_of[name]) in shares:
                share = 1.0 if wire in sure else shares[judge] + weights[wire] * scale
                shares[judge] = min(share, 1.0)
        return shares

    def _chances(self, values: Mapping[str, bool]) -> list[float]:
        chances = [1.0, 0.0]
        for name in self._variables:
            chance = float(values.get(name, _UNKNOWN_CHANCE))
            chances += (chance, 1 - chance)
        for inputs in self._gates.values():
            chance = prod(map(chances.__getitem__, inputs))
            chances += (chance, 1 - chance)
        return chances

    def _weights(self, chances: list[float]) -> list[float]:
        weights = [0.0] * len(chances)
        for result in self._results:
            weights[result & ~1] += 1
        for gate, inputs in reversed(self._gates.items()):
            if passed := weights[gate] * chances[gate]:
                for wire in inputs:
                    weights[wire & ~1] += passed / chances[wire]
        return weights

    def _sure(self, chances: list[float]) -> Iterator[Wire]:
        """Follows each result down through the gates that wait on one input alone."""
        for wire in self._results:
            while chances[gate := wire & ~1] and gate in self._gates:
                waiting = [one for one in self._gates[gate] if chances[one] < 1]
                if len(waiting) != 1:
                    break
                [wire] = waiting
            yield wire & ~1

    def _wire(self, expression: Expression) -> Wire:
        match expression:
            case Name(name):
                return self._named[name]
            case Constant(value):
                return _TRUE if value else _FALSE
            case Not(term):
                return self._wire(term) ^ 1
            case And(terms):
                return self._all(map(self._wire, terms))
            case Or(terms):
                return self._any(map(self._wire, terms))
            case AtLeast(count, terms):
                return self._at_least(count, map(self._wire, terms)) if count <= len(terms) else _FALSE

    def _at_least(self, count: int, wires: Iterable[Wire]) -> Wire:
        reached = [_TRUE] + [_FALSE] * count
        for wire in wires:
            reached[1:] = [self._any([same, self._all([fewer, wire])]) for fewer, same in pairwise(reached)]
        return reached[-1]

    def _any(self, wires: Iterable[Wire]) -> Wire:
        return self._all(wire ^ 1 for wire in wires) ^ 1

    def _all(self, wires: Iterable[Wire]) -> Wire:
        inputs = tuple(sorted(set(wires) - {_TRUE})) or (_TRUE,)
        if len(inputs) == 1 or inputs[0] == _FALSE:
            return inputs[0]
        gate = 2 * (1 + len(self._variables) + len(self._gates))
        self._gates[gate] = inputs
        return gate
