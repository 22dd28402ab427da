"""`graph-engine run`"""

from typing import Annotated, Any

import typer

import graph_engine
from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.progress import showing_progress
from graph_engine.cli.results import present


@command(*flags.JUDGING, flags.RATES, flags.GATES)
def run(
    graph: flags.GraphArgument,
    files: flags.FilesArgument,
    out: flags.OutOption = None,
    tag: Annotated[
        str | None, typer.Option(metavar="NAME", help="Name the run. NAME then means the newest that has it.")
    ] = None,
    full: flags.FullOption = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Judge conversations, and give their end states and rates."""
    with showing_progress() as progress:
        result = graph_engine.run(graph, files, out=out, tag=tag, progress=progress, **options)
    return present(result, full=full)
