"""What differs between two graphs, before any conversation is looked at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from graph_engine.definitions.expression import And, AtLeast, Expression, Name, Not, Or
from graph_engine.definitions.graph import Graph
from graph_engine.diffing.diff import Diff
from graph_engine.logic.changes import Change
from graph_engine.logic.comparison import Comparison, compare
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision, Outcome
from graph_engine.verdict import from_columns

_OUTCOMES = {Outcome.HIT: "yes", Outcome.MISS: "no", Outcome.OUTSIDE: "left out"}


class Meaning:
    """`old` decides as the old graph does, but calls each renamed judge by its new name.

    Both ask a judge that has several names under one that they share, so that its verdict is matched.
    """

    def __init__(self, old: Decider, new: Decider) -> None:
        self._written, self._written_new = old.graph, new.graph
        self.renames = renamed_judges(old.graph, new.graph)
        renamed = _renamed(old.graph, self.renames)
        shared = [name for name in new.graph.judges if name in renamed.judges]
        self.old, self.new = _asking(old, renamed, shared), _asking(new, new.graph, shared)
        self.comparison = compare(self.old.graph, self.new.graph)
        self.judges = sorted(self.old.graph.asked.keys() & self.new.graph.asked.keys())
        self.rates = [name for name in new.graph.rates if name in old.graph.rates]

    @cached_property
    def of_states(self) -> Comparison:
        """The comparison of the end states alone."""
        return compare(replace(self.old.graph, rates={}), replace(self.new.graph, rates={}))

    def old_name(self, judge: str) -> str:
        """The name under which the old side holds this judge's verdict."""
        return self._written.asked_as[next((old for old, new in self.renames.items() if new == judge), judge)]

    def new_name(self, judge: str) -> str:
        return self._written_new.asked_as[judge]

    def diff(self) -> Diff:
        found = self.comparison
        renamed = [
            Change("judge", new, "moved", f"renamed from `{old}`") for old, new in self.renames.items()
        ]
        consequences = tuple(self._consequences(found.witness)) if found.witness else ()
        edits = (*renamed, *found.changes)
        return Diff(self._written, self._written_new, edits, found.witness, found.decisive, consequences)

    def _consequences(self, witness: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
        verdicts = from_columns(witness)
        old, new = (_results(side.decide(verdicts)) for side in (self.old, self.new))
        for name in old | new:
            if old.get(name) != new.get(name):
                yield name, old.get(name, "(no such rate)"), new.get(name, "(no such rate)")


def _asking(decider: Decider, graph: Graph, first: Sequence[str]) -> Decider:
    """A decider for the graph that asks each judge under one of these names, where it has one."""
    graph = replace(graph, judges={name: graph.judges[name] for name in (*first, *graph.judges)})
    return decider if graph.asked_as == decider.graph.asked_as else Decider(graph)


def _results(decision: Decision) -> dict[str, str]:
    rates = {name: _OUTCOMES.get(outcome, "unknown") for name, outcome in decision.rates.items()}
    return {"end state": decision.state or "(undecided)", **rates}


def renamed_judges(old: Graph, new: Graph) -> dict[str, str]:
    """Judges that mean the same under another name."""
    fresh = sorted(new.judges.keys() - {*old.judges, *old.nodes, *old.states})
    renames: dict[str, str] = {}
    for name in sorted(old.judges.keys() - new.judges.keys()):
        meaning = old.judges[name].judge.fingerprint
        alike = [one for one in fresh if new.judges[one].judge.fingerprint == meaning]
        if twin := min(
            alike, key=lambda one: new.judges[one].counts != old.judges[name].counts, default=None
        ):
            renames[name] = twin
            fresh.remove(twin)
    return renames


def _renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    def spelt(expression: Expression) -> Expression:
        match expression:
            case Name(name):
                return replace(expression, name=names.get(name, name))
            case Not(term):
                return Not(spelt(term))
            case And() | Or() | AtLeast():
                return replace(expression, terms=tuple(map(spelt, expression.terms)))
        return expression

    return replace(
        graph,
        judges={names.get(name, name): use for name, use in graph.judges.items()},
        nodes={name: replace(node, when=spelt(node.when)) for name, node in graph.nodes.items()},
        rules=tuple(replace(rule, when=spelt(rule.when)) for rule in graph.rules),
        rates={
            n: replace(r, of=spelt(r.of), among=r.among and spelt(r.among)) for n, r in graph.rates.items()
        },
        invariants={name: replace(one, holds=spelt(one.holds)) for name, one in graph.invariants.items()},
    )
