"""Checks and tests of a graph, in the terminal."""

from collections.abc import Iterable, Iterator

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.rubric import Rubric
from graph_engine.errors import Problem
from graph_engine.fingerprint import short
from graph_engine.logic.cases import CaseResults
from graph_engine.logic.check_result import CheckResult
from graph_engine.logic.proofs import Overlap, rule_title, spell_witness
from graph_engine.report.text import counted

_MOST_OVERLAPS = 10


def problem_lines(problems: Iterable[Problem]) -> Iterator[str]:
    """Each starts with its place, so that an editor can jump to it."""
    for problem in problems:
        where = f"{problem.location}: " if problem.location else ""
        yield f"{where}{'warning: ' * problem.warning}{problem.message} [{problem.code}]"
        if problem.fix:
            yield f"  {problem.fix}"


def graph_title(graph: Graph | Rubric) -> str:
    return f"{graph.label} ({short(graph.fingerprint)})"


def show_check(checked: CheckResult) -> str:
    lines = list(problem_lines(checked.problems))
    graph = checked.graph
    if graph and checked.ok:
        lines += [f"{graph_title(graph)} is sound.", *_proved(graph), *_overlaps(graph, checked.overlaps)]
    else:
        errors = sum(not problem.warning for problem in checked.problems)
        lines.append(f"{counted(errors, 'problem')}{f' in {graph.label}' if graph else ''}.")
    return "\n".join(lines)


def _proved(graph: Graph) -> Iterator[str]:
    if graph.rules:
        yield "  Every combination of verdicts reaches an end state, and every rule can win."
    if graph.invariants:
        yield f"  Proved: {', '.join(graph.invariants)}."


def _overlaps(graph: Graph, overlaps: tuple[Overlap, ...]) -> Iterator[str]:
    if overlaps:
        yield f"\nPrecedence decides between {counted(len(overlaps), 'pair')} of rules:"
    for one in overlaps[:_MOST_OVERLAPS]:
        earlier, later = rule_title(graph, one.earlier), rule_title(graph, one.later)
        yield f"  {earlier} outranks {later}; both hold {spell_witness(one.witness)}"
    if len(overlaps) > _MOST_OVERLAPS:
        yield f"  and {len(overlaps) - _MOST_OVERLAPS:,} more, which --json lists"


def show_cases(graph: Graph, results: CaseResults) -> str:
    total = f"{graph.label}: {counted(results.passed, 'case')} passed, {len(results.failures):,} failed."
    return "\n".join([*problem_lines([*results.failures, *results.unexercised]), total])
