"""`graph-engine diff`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress
from graph_engine.errors import refuse

if TYPE_CHECKING:
    from graph_engine.diffing.diff import Diff

_SIDE = "A graph (a file or `name@version`) or a run (an id, a tag, `latest` or `latest~N`)."
_DATA = flags.group(
    "Comparing",
    verdicts=(Path, "TABLE", "Decide this table of verdicts with both graphs."),
    conversations=(list[Path], "FILE", "Judge these with both graphs. May be given several times."),
    labels=(Path, "TABLE", "Score both sides against these labels, as `fidelity` does."),
    pairing=(str, "HOW", "For two runs: `auto` (the default), `paired` or `unpaired`."),
)
_GATES = flags.group(
    "Gates",
    max_drop=(
        list[str],
        "RATE=X",
        "Exit with 1 unless the rate is shown to worsen by no more than X. NAME.ndr=X limits an NDR.",
    ),
    max_broken=(list[str], "RATE=N", "Exit with 1 if more than N cases went from good to bad."),
    inconclusive=(str, "RESULT", "What an inconclusive gate counts as: `fail` (the default) or `pass`."),
    junit=(Path, "FILE", "Also write the gates as JUnit XML."),
    gate_slices=(bool, None, "Also try the gates on each slice of --by that is large enough."),
)


@command(_DATA, _GATES, flags.LOST, flags.RATES, *flags.JUDGING)
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_SIDE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Likewise.")],
    more: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", hidden=True)] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Save the flips: .csv, .jsonl or .parquet.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a pull-request comment.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Also show bounds, p-values and every edit.")] = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Compare two graphs or runs: what changed, by how much, and why."""
    from graph_engine.api import diffing
    from graph_engine.report.diff_opening import other_warnings
    from graph_engine.report.diff_terminal import show_diff
    from graph_engine.report.markdown import diff_markdown

    with showing_progress() as progress:
        found = diffing.diff(old, new, out=out, progress=progress, **_keywords(options, more or []))
    if html:
        from graph_engine.api.reporting import write_report

        write_report(found, html, store=options.get("store"), encoder=options.get("encoder"))
    view = diff_markdown(found) if markdown else show_diff(found, full=full)
    return Output(found.to_dict(), view, _status(found), other_warnings(found), found.warnings)


def _keywords(options: dict[str, Any], more: list[Path]) -> dict[str, Any]:
    """`more` is what a shell makes of `--conversations *.jsonl`, after the first file."""
    if more and "conversations" not in options:
        raise refuse(f"`{more[0]}` follows OLD and NEW", "put --conversations or --verdicts before it")
    files = {"conversations": [*options["conversations"], *more]} if more else {}
    drops = {"max_drop": flags.pairs("--max-drop", options["max_drop"])} if "max_drop" in options else {}
    return options | files | drops


def _status(found: "Diff") -> Status:
    if not found.passed:
        return Status.FAILED
    return Status.FAILED_CALLS if found.failed_calls else Status.FINE
