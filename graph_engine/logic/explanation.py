"""Why a conversation ended where it did."""

from dataclasses import dataclass

from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision
from graph_engine.logic.diagrams import within_limits
from graph_engine.logic.forcing import Forcing
from graph_engine.verdict import Verdicts


@dataclass(frozen=True, slots=True)
class Explanation:
    decision: Decision
    """It holds the state, the winning rule and the possible states."""
    overridden: tuple[int, ...]
    """The indexes of the rules that hold too, but lose to an earlier one."""
    forcing: Verdicts
    """The fewest of the verdicts that force the state, whatever the rest say. Empty when undecided."""
    settling: tuple[str, ...]
    """When undecided, the unknown judges on which the state depends: their verdicts would settle it."""


def explain(decider: Decider, verdicts: Verdicts) -> Explanation:
    circuit, decision = decider.circuit, decider.decide(verdicts)
    values = decider.reading.values(verdicts)
    with within_limits(decider.graph):
        left = circuit.space.given(values)
        state = circuit.states[decision.state] if decision.state else circuit.space.true
        forcing = Forcing(circuit.space, values).smallest(state) or ()
        return Explanation(
            decision,
            overridden=tuple(
                index
                for index, (holds, wins) in enumerate(zip(circuit.holds, circuit.wins, strict=True))
                if left(holds).valid() and not left(wins).satisfiable()
            ),
            forcing={judge: verdicts[judge] for judge in map(circuit.space.judge_of.__getitem__, forcing)},
            settling=circuit.unknowns_behind(circuit.states.values(), values, left),
        )
