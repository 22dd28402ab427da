"""`graph-engine report`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command

_NewRun = Annotated[
    str | None, typer.Argument(metavar="[NEW_RUN]", help="A second run: the page is then of their diff.")
]
_Out = Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")]
_Business = Annotated[
    str | None, typer.Option(metavar="NAME", help="Write a page to send this business: its own gaps.")
]
_Transcripts = Annotated[
    bool, typer.Option("--transcripts", help="Put the conversations behind its gaps in a business's page.")
]
_Lists = Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the work lists here, as CSV.")]


@command(flags.STORE, flags.RATES, {"encoder": flags.MODEL["encoder"]})
def report(
    run: flags.RunArgument = "latest",
    new_run: _NewRun = None,
    out: _Out = Path("report.html"),
    business: _Business = None,
    transcripts: _Transcripts = False,
    lists: _Lists = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Write a run, or the diff of two, as one HTML page that needs no network."""
    from graph_engine.api.diffing import diff
    from graph_engine.api.reporting import Subject, write_report

    subject: Subject = run
    if new_run:
        encoder = options.pop("encoder", None)  # It groups the page's gaps, and a diff has no use for it.
        subject = diff(run, new_run, **options)
        options = {"store": options.get("store"), "encoder": encoder}
    written = write_report(subject, out, business=business, transcripts=transcripts, lists=lists, **options)
    page, *tables = map(str, written)
    return Output({"report": page, "lists": tables}, "\n".join(f"Wrote {path}" for path in (page, *tables)))
