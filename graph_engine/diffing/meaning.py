"""What differs between two graphs, before any conversation is looked at."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from graph_engine.definitions.expression import And, AtLeast, Expression, Name, Not, Or
from graph_engine.definitions.graph import Graph
from graph_engine.diffing.diff import Diff
from graph_engine.logic.changes import Change
from graph_engine.logic.comparison import Comparison, compare
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision, Outcome
from graph_engine.verdict import Verdict

_OUTCOMES = {Outcome.HIT: "yes", Outcome.MISS: "no", Outcome.OUTSIDE: "left out"}


class Meaning:
    """`old` decides as the old graph does, but calls each renamed judge by its new name."""

    def __init__(self, old: Decider, new: Decider) -> None:
        self._written = old.graph
        self.renames = _renames(old.graph, new.graph)
        self.old = Decider(_renamed(old.graph, self.renames)) if self.renames else old
        self.new = new
        self.comparison = compare(self.old.graph, new.graph)
        self.judges = sorted(self.old.graph.judges.keys() & new.graph.judges.keys())
        self.rates = [name for name in new.graph.rates if name in old.graph.rates]

    @cached_property
    def of_states(self) -> Comparison:
        """The comparison of the end states alone."""
        return compare(replace(self.old.graph, rates={}), replace(self.new.graph, rates={}))

    def old_name(self, judge: str) -> str:
        return next((old for old, new in self.renames.items() if new == judge), judge)

    def diff(self) -> Diff:
        found = self.comparison
        renamed = [
            Change("judge", new, "moved", f"renamed from `{old}`") for old, new in self.renames.items()
        ]
        consequences = tuple(self._consequences(found.witness)) if found.witness else ()
        edits = (*renamed, *found.changes)
        return Diff(self._written, self.new.graph, edits, found.witness, found.decisive, consequences)

    def _consequences(self, witness: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
        verdicts = {name: Verdict(word) for name, word in witness.items()}
        old, new = (_results(side.decide(verdicts)) for side in (self.old, self.new))
        for name in old | new:
            if old.get(name) != new.get(name):
                yield name, old.get(name, "(no such rate)"), new.get(name, "(no such rate)")


def _results(decision: Decision) -> dict[str, str]:
    rates = {name: _OUTCOMES.get(outcome, "unknown") for name, outcome in decision.rates.items()}
    return {"end state": decision.state or "(undecided)", **rates}


def _renames(old: Graph, new: Graph) -> dict[str, str]:
    """Judges that mean the same under another name."""
    fresh = sorted(new.judges.keys() - {*old.judges, *old.nodes, *old.states})
    renames: dict[str, str] = {}
    for name in sorted(old.judges.keys() - new.judges.keys()):
        meaning = old.judges[name].judge.fingerprint
        if twin := next((one for one in fresh if new.judges[one].judge.fingerprint == meaning), None):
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
