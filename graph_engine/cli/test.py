"""`graph-engine test`"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress
from graph_engine.errors import refuse

if TYPE_CHECKING:
    from graph_engine.definitions.graph import Graph


@command(flags.STORE, flags.RULES, flags.MODEL)
def test(
    graph: flags.GraphArgument,
    judges: Annotated[
        bool, typer.Option("--judges", help="Also run each judge's examples on the chosen model.")
    ] = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Run a graph's given/expect cases, with no model, and name the rules that no case exercises."""
    from graph_engine.api.authoring import require_cases
    from graph_engine.api.graphs import load_graph

    loaded = load_graph(_graph_of(graph))
    if judges:
        return _with_examples(_cases(loaded), loaded, options)
    if options.keys() - {"store"}:
        raise refuse("a graph's cases need no model", "add --judges to run the judges' examples on it")
    require_cases(loaded)
    return _cases(loaded)


def _graph_of(reference: str) -> str:
    """A file of tests stands for the graph beside it."""
    stem = re.sub(r"\.tests\.ya?ml$", "", reference)
    beside = (f"{stem}{suffix}" for suffix in (".yaml", ".yml", ".json") if stem != reference)
    return next((file for file in beside if Path(file).is_file() and Path(reference).is_file()), reference)


def _cases(graph: "Graph") -> Output:
    from graph_engine.api.authoring import run_tests
    from graph_engine.report.authoring import show_cases

    results = run_tests(graph)
    data = {
        "ok": not results.failures,
        "graph": graph.label,
        "fingerprint": graph.fingerprint,
        "passed": results.passed,
        "failed": len(results.failures),
        "problems": [problem.to_dict() for problem in [*results.failures, *results.unexercised]],
    }
    status = Status.FAILED if results.failures else Status.FINE
    return Output(data, show_cases(graph, results), status, graph.warnings)


def _with_examples(cases: Output, graph: "Graph", options: dict[str, Any]) -> Output:
    from rich.console import Group

    from graph_engine.api.testing_judges import try_judges
    from graph_engine.report.example_results import show_example_results
    from graph_engine.report.text import text

    with showing_progress() as progress:
        examples = try_judges(graph, progress=progress, **options)
    ok = cases.data["ok"] and examples.ok
    only_calls_failed = cases.data["ok"] and examples.count("error") and not examples.count("failed")
    status = Status.FINE if ok else Status.FAILED_CALLS if only_calls_failed else Status.FAILED
    view = Group(text(cases.view), show_example_results(examples))
    return Output(
        {**cases.data, **examples.to_dict(), "ok": ok}, view, status, [*cases.warnings, *examples.warnings]
    )
