"""`graph-engine aggregate`"""

from pathlib import Path
from typing import Annotated, Any

import typer

import graph_engine
from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.results import present


@command(flags.RATES, flags.GATES)
def aggregate(
    graph: flags.GraphArgument,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="`id` and a column for each judge.")],
    out: flags.OutOption = None,
    full: flags.FullOption = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Give the end states and rates of a table of verdicts, with no model."""
    return present(graph_engine.aggregate(graph, table, out=out, **options), full=full)
