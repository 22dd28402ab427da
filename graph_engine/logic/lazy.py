"""Which judges are still worth asking."""

from collections.abc import Mapping, Set

from graph_engine.logic.assumptions import VerdictValues
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.diagrams import Diagram, truth
from graph_engine.verdict import VerdictOrMinor


def decisiveness(circuit: Circuit, pattern: frozenset[tuple[str, VerdictOrMinor]]) -> dict[str, float]:
    """For each unasked judge that can change a result, the share of the others' answers for which it does."""
    verdicts = dict(pattern)
    asked = verdicts.keys()
    values = VerdictValues(circuit.graph).values(verdicts)
    certain = VerdictValues(circuit.graph, for_bounds=True).values(verdicts)
    space, outcomes = circuit.space, circuit.outcomes
    ruled_out = [~where for where in circuit.states.values()]
    questions = _still_open(circuit, asked, values, ruled_out + outcomes)
    if certain != values:
        questions |= _still_open(circuit, asked, certain, outcomes)
    shares = {
        name: space.share(space.pivotal(questions, name)) for name in circuit.graph.asked.keys() - asked
    }
    return {name: share for name, share in shares.items() if share}


def choose(shares: Mapping[str, float], prices: Mapping[str, float]) -> tuple[str, ...]:
    """All that are free or needed whatever the others say; failing those, the most decisive for its price."""
    ranked = sorted(shares, key=lambda name: (prices.get(name, 1) / shares[name], name))
    at_once = [name for name in ranked if shares[name] == 1 or prices.get(name) == 0]
    return tuple(at_once or ranked[:1])


def _still_open(
    circuit: Circuit, asked: Set[str], values: Mapping[str, bool], conditions: list[Diagram]
) -> set[Diagram]:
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
    return {question for question in possible if truth(question) is None}
