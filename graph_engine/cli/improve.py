"""`graph-engine improve`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import graph_engine
from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress

_IMPROVING = flags.group(
    "Improving",
    run=(str, "RUN", "The stored run that has the labelled conversations. Default: latest."),
    rounds=(int, "N", "Rounds of rewriting, each of which tries two rewrites. Default: 2."),
    rewriter=(str, "NAME", "The model that rewrites the guideline. Default: the judge's own."),
    cluster=(str, "FIELD", "Keep conversations with one value of it in one part. Default: the run's."),
)
_MODEL = {name: flag for name, flag in flags.MODEL.items() if name != "encoder"}


@command(flags.STORE, _IMPROVING, _MODEL, flags.BATCH)
def improve(
    judge: Annotated[
        str, typer.Argument(metavar="JUDGE", help="Its name in the run's graph, a file or `name@version`.")
    ],
    labels: Annotated[Path, typer.Option(metavar="TABLE", help="`id` and a column for the judge.")],
    *,
    options: dict[str, Any],
) -> Output:
    """Have a model rewrite a judge's guideline from your labels, as a new version in judges/."""
    from graph_engine.report.improvements import most_cost, show_improvement

    with showing_progress() as progress:
        found = graph_engine.improve(
            judge,
            labels=labels,
            announce=lambda need: print(most_cost(need), file=sys.stderr, flush=True),
            progress=progress,
            **options,
        )
    status = Status.FAILED_CALLS if found.calls.failed else Status.FINE
    return Output(found.to_dict(), show_improvement(found), status, found.warnings)
