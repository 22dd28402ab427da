"""Running a graph's given/expect cases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading.cases import GraphCase
from graph_engine.errors import Problem
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision
from graph_engine.logic.explanation import Explanation, explain
from graph_engine.logic.proofs import rule_title, spell_witness
from graph_engine.verdict import to_columns

_TRUTHS = {True: "true", False: "false", None: "unknown"}


@dataclass(frozen=True, slots=True)
class CaseResults:
    passed: int
    failures: tuple[Problem, ...]
    """One for each case that failed."""
    unexercised: tuple[Problem, ...]
    """A warning for each rule that wins in no case."""


def run_cases(decider: Decider, cases: Iterable[GraphCase]) -> CaseResults:
    graph = decider.graph
    ran = [(case, explain(decider, case.verdicts)) for case in cases]
    failures = tuple(problem for case, explanation in ran if (problem := _failure(graph, case, explanation)))
    winners = {explanation.decision.rule for _, explanation in ran}
    unexercised = tuple(
        _unexercised(graph, index) for index in range(len(graph.rules)) if index not in winners
    )
    return CaseResults(len(ran) - len(failures), failures, unexercised)


def _failure(graph: Graph, case: GraphCase, explanation: Explanation) -> Problem | None:
    mismatches = "; ".join(_mismatches(graph, case, explanation.decision))
    if not mismatches:
        return None
    return Problem(f"the case `{case.name}` fails: {mismatches}", _hint(explanation), case.location, "case")


def _mismatches(graph: Graph, case: GraphCase, decision: Decision) -> Iterator[str]:
    if (case.state or case.undecided) and case.state != decision.state:
        yield f"expected `{case.state or 'undecided'}`, got `{decision.state or 'undecided'}`"
    if case.rule is not None and case.rule != decision.rule:
        got = "no rule is sure to" if decision.rule is None else f"{rule_title(graph, decision.rule)} does"
        yield f"expected {rule_title(graph, case.rule)} to win, but {got}"
    for name, expected in case.nodes.items():
        if decision.nodes[name] != expected:
            yield f"expected `{name}` to be {_TRUTHS[expected]}, got {_TRUTHS[decision.nodes[name]]}"


def _hint(explanation: Explanation) -> str:
    fix = "correct the case or the graph"
    if state := explanation.decision.state:
        return f"{fix}: it gives `{state}` {spell_witness(to_columns(explanation.forcing))}"
    if explanation.settling:
        return f"{fix}: the state waits on {', '.join(f'`{name}`' for name in explanation.settling)}"
    return fix


def _unexercised(graph: Graph, index: int) -> Problem:
    message = f"no case exercises {rule_title(graph, index)}"
    fix = "add a case in which it wins"
    return Problem(message, fix, graph.rules[index].location, "unexercised-rule", warning=True)
