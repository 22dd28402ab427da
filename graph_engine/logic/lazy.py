"""Which judges are still worth asking."""

from collections.abc import Iterator, Mapping, Set
from itertools import chain

from graph_engine.logic.assumptions import VerdictValues
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.diagrams import Diagram, truth
from graph_engine.logic.influence import Influence
from graph_engine.verdict import VerdictOrMinor

MOST_JUDGES_RANKED_EXACTLY = 24
_LEAST_SHARE = 1e-300


class Ranking:
    """Which judges can still change a result. Whether any can is always exact; the order may be estimated."""

    def __init__(self, circuit: Circuit) -> None:
        graph = circuit.graph
        self._circuit = circuit
        self._reading = VerdictValues(graph)
        self._bounds_reading = VerdictValues(graph, for_bounds=True)
        self._influence = Influence(circuit) if len(graph.asked) > MOST_JUDGES_RANKED_EXACTLY else None
        # The smallest first, since one open question is often all that is looked for.
        self._outcomes = sorted(circuit.outcomes, key=Diagram.node_count)
        ruled_out = [~where for where in circuit.states.values()]
        self._conditions = sorted(ruled_out + self._outcomes, key=Diagram.node_count)

    def shares(self, pattern: frozenset[tuple[str, VerdictOrMinor]]) -> dict[str, float]:
        """For each unasked judge that matters, the share of the others' answers for which it does."""
        circuit, verdicts = self._circuit, dict(pattern)
        asked, space = verdicts.keys(), circuit.space
        unasked = circuit.graph.asked.keys() - asked
        values, certain = self._reading.values(verdicts), self._bounds_reading.values(verdicts)
        questions = _still_open(circuit, asked, values, self._conditions)
        if certain != values:
            questions = chain(questions, _still_open(circuit, asked, certain, self._outcomes))
        if self._influence is None:
            distinct = set(questions)
            return _positive({name: space.share(space.pivotal(distinct, name)) for name in unasked})
        if next(questions, None) is None:
            return {}
        # Rounding can hide a very small influence, and a question is open, so some judge must be asked.
        return _positive(self._influence.shares(certain, unasked)) or dict.fromkeys(unasked, _LEAST_SHARE)


def choose(shares: Mapping[str, float], prices: Mapping[str, float]) -> tuple[str, ...]:
    """All that are free or needed whatever the others say; failing those, the most decisive for its price."""
    ranked = sorted(shares, key=lambda name: (prices.get(name, 1) / shares[name], name))
    at_once = [name for name in ranked if shares[name] == 1 or prices.get(name) == 0]
    return tuple(at_once or ranked[:1])


def _positive(shares: Mapping[str, float]) -> dict[str, float]:
    return {name: share for name, share in shares.items() if share}


def _still_open(
    circuit: Circuit, asked: Set[str], values: Mapping[str, bool], conditions: list[Diagram]
) -> Iterator[Diagram]:
    """Whether each condition stays possible, as a function of the unasked judges, where that is not settled.

    A result is made only of such possibilities: a rate's outcomes, and a state's failing to hold.
    One that is the same for every yes and no is also the same when a judge comes back unknown.
    """
    space = circuit.space
    left = space.given(values)
    lost = space.all(
        space.variables[name]
        for name, judge in space.judge_of.items()
        if judge in asked and name not in values
    )
    possible = (left(condition).exists(lost) for condition in conditions)
    return (question for question in possible if truth(question) is None)
