"""`graph-engine score`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress
from graph_engine.errors import refuse

METHOD = flags.group(
    "Scoring",
    levels=(int, "N", "1: the whole; 2: turns too; 3: sections too. Default: by length."),
    relevance=(str, "KIND", "Weigh turns and sections: `off` (the default), `binary` or `continuous`."),
    audit=(bool, None, "Have the model check each score. It doubles the calls, and seldom helps."),
)
TRIALS = flags.group("Scoring", trials=(int, "N", "Score each unit this many times. Default: 3."))
ALIGNMENT = flags.group(
    "Scoring",
    calibration=(str, "FILE", "A file, `name@version` or `none`. Default: the rubric's newest."),
    bias=(float, "POINTS", "Add this to uncalibrated grades. Default: 0; MELISSA suggests 0.5."),
)
ENDPOINT = {
    **{name: flag for name, flag in flags.MODEL.items() if name != "encoder"},
    **flags.group("Model", model=(str, "NAME", "An endpoint's model, or a model of the project file.")),
}


@command(
    flags.STORE, METHOD, ALIGNMENT, flags.READING, flags.SELECTING, flags.FACTS, ENDPOINT, flags.BATCH, TRIALS
)
def score(
    rubric: Annotated[
        str | None, typer.Argument(metavar="RUBRIC", help="A file, `name@version` or `name`.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Conversations: files, folders, or - for standard input."),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Score this run's conversations. With no rubric, show it again."),
    ] = None,
    show: Annotated[
        str | None,
        typer.Option(metavar="CONVERSATION", help="Show one stored result, of --run or of the latest."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Save a row for each grade, in the shape that `calibrate` reads."),
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Grade conversations by a rubric, on what they show. It needs an endpoint."""
    from graph_engine.api import scoring
    from graph_engine.report.grades import show_scored, show_scores

    if show:
        if rubric or out:
            raise refuse("--show reads one stored result", "leave out the rubric, the files and --out")
        scored = scoring.show_score(show, run or "latest", **options)
        return Output(scored.to_dict(), show_scored(scored), warnings=scored.scores.warnings)
    with showing_progress("Scoring") as progress:
        scores = scoring.score(rubric, files or None, run=run, out=out, progress=progress, **options)
    status = Status.FAILED_CALLS if rubric and scores.run.calls.failed else Status.FINE
    return Output(scores.to_dict(), show_scores(scores), status, scores.warnings)
