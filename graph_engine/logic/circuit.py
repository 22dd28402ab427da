"""A graph as decision diagrams."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_

from graph_engine.definitions.expression import And, AtLeast, Constant, Expression, Name, Not, Or
from graph_engine.definitions.graph import Graph, RateDefinition
from graph_engine.logic.decision import Outcome
from graph_engine.logic.diagrams import Diagram, Restriction, Space, truth, within_limits
from graph_engine.logic.structure import definitions, judge_order, wins
from graph_engine.verdict import severity_column


def space_for(*graphs: Graph) -> Space:
    return Space(judge_order(*graphs), {name for graph in graphs for name in graph.with_severity})


class Circuit:
    """Where each name, rule and rate of a graph holds, over the values of its judges."""

    def __init__(self, graph: Graph, space: Space | None = None) -> None:
        self.graph = graph
        self.space = space or space_for(graph)
        self.definitions = definitions(graph)
        self.named = {name: self._judge(name) for name in graph.judges}
        self._built: dict[Expression, Diagram] = {}
        with within_limits(graph):
            for name, expression in self.definitions.items():
                self.named[name] = self.diagram(expression)
            self.holds = [self.diagram(rule.when) for rule in graph.rules]
            self.wins = [self.diagram(wins(graph, index)) for index in range(len(graph.rules))]
            self.states = {state: self.named[state] for state in graph.states}
            self.rates = {name: self.outcomes_of(rate) for name, rate in graph.rates.items()}

    def diagram(self, expression: Expression) -> Diagram:
        if (built := self._built.get(expression)) is None:
            self.space.make_room()
            built = self._built[expression] = self._build(expression)
        return built

    def outcomes_of(self, rate: RateDefinition) -> Mapping[Outcome, Diagram]:
        of, among = self.diagram(rate.of), self.diagram(rate.among or Constant(True))
        return {Outcome.HIT: among & of, Outcome.MISS: among & ~of, Outcome.OUTSIDE: ~among}

    @property
    def outcomes(self) -> list[Diagram]:
        """Every outcome of every rate."""
        return [where for outcomes in self.rates.values() for where in outcomes.values()]

    @property
    def results(self) -> list[Diagram]:
        """All that is counted: the end states and the rates' outcomes."""
        return [*self.states.values(), *self.outcomes]

    def state(self, left: Restriction) -> str | None:
        return next((state for state, where in self.states.items() if left(where).valid()), None)

    def possible_outcomes(self, left: Restriction) -> dict[str, Outcome]:
        return {
            name: reduce(or_, (outcome for outcome, where in outcomes.items() if left(where).satisfiable()))
            for name, outcomes in self.rates.items()
        }

    def unknowns_behind(
        self, diagrams: Iterable[Diagram], values: Mapping[str, bool], left: Restriction
    ) -> tuple[str, ...]:
        """The judges without a value on which any of the diagrams still depends."""
        unknown = sorted({judge for name, judge in self.space.judge_of.items() if name not in values})
        unsettled = [rest for rest in map(left, diagrams) if truth(rest) is None] if unknown else []
        return tuple(name for name in unknown if any(self.space.depends_on(rest, name) for rest in unsettled))

    def adopt(self, other: "Circuit") -> None:
        """Learns the names that only the other has, so that its expressions can be read here too."""
        self.named = {name: other.named[name] for name in other.graph.judges} | self.named
        for name, expression in other.definitions.items():
            if name not in self.named:
                self.named[name] = self.diagram(expression)

    def _judge(self, name: str) -> Diagram:
        asked, variables = self.graph.asked_as[name], self.space.variables
        if self.graph.judges[name].counts == "major":
            return variables[asked] | variables[severity_column(asked)]
        return variables[asked]

    def _build(self, expression: Expression) -> Diagram:
        match expression:
            case Name(name):
                return self.named[name]
            case Constant(value):
                return self.space.true if value else self.space.false
            case Not(term):
                return ~self.diagram(term)
            case And(terms):
                return self.space.all(map(self.diagram, terms))
            case Or(terms):
                return self.space.any(map(self.diagram, terms))
            case AtLeast(count, terms):
                return self.space.at_least(count, [self.diagram(term) for term in terms])
