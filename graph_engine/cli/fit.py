"""`graph-engine fit`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command

_FITTING = flags.group(
    "Fitting",
    run=(str, "ID", "A stored run in which the embedded model answered this judge."),
    conversations=(list[Path], "FILE", "Conversations to judge for the fit, in place of a run."),
    refit=(str, "PART", "`head` (the default for a classifier) or `threshold`."),
)
_BORROWED = {"cluster": flags.RATES["cluster"], "encoder": flags.MODEL["encoder"]}


@command(flags.STORE, _FITTING, flags.READING, flags.FACTS, _BORROWED)
def fit(
    judge: Annotated[str, typer.Argument(metavar="JUDGE", help="A file, `name@version` or `name`.")],
    labels: Annotated[Path, typer.Option(metavar="TABLE", help="`id` and a column for the judge.")],
    *,
    options: dict[str, Any],
) -> Output:
    """Refit an embedded judge on your labels, as a new version in judges/."""
    from graph_engine.api import fitting
    from graph_engine.report.fits import show_fit

    found = fitting.fit(judge, labels=labels, **options)
    return Output(found.to_dict(), show_fit(found), warnings=found.warnings)
