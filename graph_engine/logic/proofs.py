"""What holds of a graph for every combination of verdicts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from graph_engine.definitions.expression import names_in, spell
from graph_engine.definitions.graph import Graph
from graph_engine.errors import InputError, Problem
from graph_engine.logic.causes import cause_diagrams
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.decider import Decider
from graph_engine.logic.diagrams import within_limits
from graph_engine.logic.forcing import Forcing
from graph_engine.logic.structure import written_expressions


@dataclass(frozen=True, slots=True)
class Overlap:
    """Two rules, by index, that can both hold: precedence decides for the earlier."""

    earlier: int
    later: int
    witness: Mapping[str, str]


def check(graph: Graph) -> list[Problem]:
    """Every problem of logic. A witness is the fewest verdicts that force its problem."""
    circuit = Decider(graph).circuit
    forcing = Forcing(circuit.space)
    with within_limits(graph):
        return [
            *_uncovered(circuit, forcing),
            *_dead_rules(circuit, forcing),
            *_broken_invariants(circuit, forcing),
            *_unused_judges(circuit),
            *_never_causes(circuit),
        ]


def require_sound(decider: Decider) -> None:
    """Refuses a graph that leaves some combination of verdicts without an end state."""
    with within_limits(decider.graph):
        if problems := list(_uncovered(decider.circuit, Forcing(decider.circuit.space))):
            raise InputError(*problems)


def overlaps(graph: Graph) -> list[Overlap]:
    circuit = Circuit(graph)
    forcing = Forcing(circuit.space)
    with within_limits(graph):
        return [
            Overlap(earlier, later, witness)
            for earlier, later in combinations(range(len(graph.rules)), 2)
            if (witness := forcing.witness(circuit.holds[earlier] & circuit.holds[later])) is not None
        ]


def spell_witness(witness: Mapping[str, str]) -> str:
    """A witness as the end of a sentence."""
    verdicts = " and ".join(f"`{name}` is {verdict}" for name, verdict in witness.items())
    return f"when {verdicts}" if witness else "whatever the verdicts"


def rule_title(graph: Graph, index: int) -> str:
    """A rule as people count it, from 1."""
    return f"rule {index + 1} (`{graph.rules[index].state}`)"


def _uncovered(circuit: Circuit, forcing: Forcing) -> Iterator[Problem]:
    rules = circuit.graph.rules
    if rules and (witness := forcing.witness(~circuit.space.any(circuit.holds))) is not None:
        yield Problem(
            f"no end state is reached {spell_witness(witness)}",
            "add a rule for that case, or end with one that has `when: true`",
            rules[-1].location,
            "uncovered",
            witness=witness,
        )


def _dead_rules(circuit: Circuit, forcing: Forcing) -> Iterator[Problem]:
    for index, rule in enumerate(circuit.graph.rules):
        if circuit.wins[index].satisfiable():
            continue
        witness = forcing.witness(circuit.holds[index])
        if witness is None:
            why, fix = f"`{spell(rule.when)}` is never true", "correct its condition, or remove it"
        else:
            why = f"wherever it holds, {_overriding(circuit, index)} wins first"
            fix = "move it up, narrow what comes before it, or remove it"
        message = f"{rule_title(circuit.graph, index)} can never win: {why}"
        yield Problem(message, fix, rule.location, "dead-rule", witness=witness)


def _overriding(circuit: Circuit, index: int) -> str:
    winners = [i for i in range(index) if (circuit.wins[i] & circuit.holds[index]).satisfiable()]
    return " or ".join(rule_title(circuit.graph, winner) for winner in winners)


def _broken_invariants(circuit: Circuit, forcing: Forcing) -> Iterator[Problem]:
    for name, invariant in sorted(circuit.graph.invariants.items()):
        if (witness := forcing.witness(~circuit.diagram(invariant.holds))) is not None:
            yield Problem(
                f"the invariant `{name}` is broken {spell_witness(witness)}",
                f"change the nodes or rules so that `{spell(invariant.holds)}` holds, or correct it",
                invariant.location,
                "invariant",
                witness=witness,
            )


def _never_causes(circuit: Circuit) -> Iterator[Problem]:
    for name, at_fault in cause_diagrams(circuit).items():
        use = circuit.graph.judges.get(name)
        if (
            use
            and not at_fault.satisfiable()
            and any(circuit.space.depends_on(r, circuit.graph.asked_as[name]) for r in circuit.results)
        ):
            yield Problem(
                f"the judge `{name}` can never be a root cause: its `no` makes no rate worse",
                f"ask it so that `yes` is the good answer, or move its `level` to a node with `when: {name}`",
                use.location,
                "never-a-cause",
                warning=True,
            )


def _unused_judges(circuit: Circuit) -> Iterator[Problem]:
    graph = circuit.graph
    # A graph with neither states nor rates reports its nodes; with no nodes either, its bare verdicts.
    results = circuit.results or [circuit.named[name] for name in graph.nodes]
    kinds = "end state or rate" if graph.rules or graph.rates else "node"
    read = frozenset().union(*map(names_in, written_expressions(graph)))
    for name in sorted(graph.asked):
        if results and not any(circuit.space.depends_on(result, name) for result in results):
            why = (
                f"its verdict can change no {kinds}" if read & {*graph.readers[name]} else "nothing reads it"
            )
            fix = "use it in a rule or a rate, or remove it and save its calls"
            yield Problem(
                f"the judge `{name}` is unused: {why}",
                fix,
                graph.judges[name].location,
                "unused-judge",
                warning=True,
            )
