"""`graph-engine calibrate`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.score import ENDPOINT, METHOD

_RATINGS = flags.group(
    "Ratings",
    human_scale=(str, "LOW-HIGH", "The raters' scale, if it is not the judge's."),
    scale=(str, "LOW-HIGH", "The scale of a table's own level scores, where no rubric gives it."),
    min_confidence=(float, "X", "Leave out ratings with a lower `confidence`."),
)
_MODEL = {name: ENDPOINT[name] for name in ("model", "provider", "base_url", "parameters", "mode")}


@command(flags.STORE, _RATINGS, _MODEL, METHOD)
def calibrate(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="`id`, `criterion`, `human`, and perhaps level scores.")
    ],
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="The score run that was rated. Default: the latest.")
    ] = None,
    rubric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --model: what made a table's own scores, to save the fit."),
    ] = None,
    save: Annotated[bool, typer.Option(help="Write the next version in calibrations/.")] = True,
    *,
    options: dict[str, Any],
) -> Output:
    """Fit level weights and a bias to people's ratings, and say whether the judge beats a constant."""
    from graph_engine.api import scoring
    from graph_engine.report.grades import show_calibration

    fitted = scoring.calibrate(table, run=run, rubric=rubric, save=save, **options)
    return Output(fitted.to_dict(), show_calibration(fitted), warnings=fitted.warnings)
