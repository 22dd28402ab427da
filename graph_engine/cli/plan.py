"""`graph-engine plan`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.progress import showing_progress
from graph_engine.cli.score import ALIGNMENT, METHOD
from graph_engine.errors import InputError


@command(*flags.JUDGING, flags.RATES, flags.GATES, METHOD, ALIGNMENT)
def plan(
    graph: Annotated[
        str, typer.Argument(metavar="GRAPH", help="A graph, a run, or a rubric to plan `score`.")
    ],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Conversations: files, folders, or - for standard input."),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="NEW", help="Plan the diff of GRAPH with this graph.")
    ] = None,
    conversations: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="As `diff` takes them: `plan OLD NEW --conversations FILE`."),
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Say what a run or a diff would take in calls, tokens and dollars, and what it reuses. Send nothing."""
    from graph_engine.api import planning
    from graph_engine.report.plan import show_plan

    if files and not against and _is_side(files[0], options.get("store")):
        against, files = str(files[0]), files[1:]
    sources = [*(conversations or ()), *(files or ())] or None
    with showing_progress("Planning") as progress:
        made = planning.plan(graph, sources, against=against, progress=progress, **options)
    return Output(made.to_dict(), show_plan(made), warnings=made.warnings)


def _is_side(word: Path, store: object) -> bool:
    """Whether it names a graph or a run, as the second argument of `diff` does."""
    from graph_engine.api.diffing import is_run
    from graph_engine.api.tags import resolve_tag
    from graph_engine.definitions.yaml.references import find

    if word.exists():
        return word.suffix.lower() in (".yaml", ".yml")
    try:
        return is_run(resolve_tag(str(word), store)) or bool(find(str(word), "graphs"))
    except InputError:
        return False
