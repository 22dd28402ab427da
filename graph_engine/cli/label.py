"""`graph-engine label`"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Group

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.serve import PortOption, listen, require_web_extra, run_server

if TYPE_CHECKING:
    from graph_engine.api.labelling import Labelling

_SAMPLE = flags.group(
    "What to label",
    judge=(list[str], "NAME", "Answer this judge's question. Several may be given. Default: all."),
    state=(bool, None, "Choose each conversation's end state."),
    size=(int, "N", "How many conversations. You can stop sooner, or go on. Default: 100."),
)


@command(flags.STORE, _SAMPLE)
def label(
    run: flags.RunArgument = "latest",
    out: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Where the labels go. Default: labels-ID.csv.")
    ] = None,
    status: Annotated[bool, typer.Option("--status", help="Say how far you are, and open no page.")] = False,
    port: PortOption = 0,
    *,
    options: dict[str, Any],
) -> Output:
    """Label a sample of a run yourself, blind, in your browser. The same command resumes."""
    from graph_engine.api.labelling import Labelling
    from graph_engine.report.labelling import labelling_summary, next_command, precision_listing
    from graph_engine.report.reviews import show_listings
    from graph_engine.report.text import text

    with Labelling(run, out=out, **options) as labelling:
        if not status:
            _serve(labelling, port)
        found = labelling.status()
    summary = map(text, labelling_summary(found))
    details = [show_listings(precision_listing(found)), "", text(f"Next: {next_command(found)}")]
    return Output(found, Group(*summary, *(details if found["labelled"] else ())), warnings=found["warnings"])


def _serve(labelling: "Labelling", port: int) -> None:
    require_web_extra()
    from graph_engine.web.app import make_labelling_app

    app = make_labelling_app(labelling)
    with listen("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/{app.state.secret}/"
        message = f"Label at {address}\nEach label is saved at once, in {labelling.out}. Stop with Ctrl-C."
        print(message, file=sys.stderr, flush=True)
        with _opened_in_browser(address):
            run_server(app, listener)


@contextmanager
def _opened_in_browser(address: str) -> Iterator[None]:
    """Through a private file, because other users of the machine can read a program's arguments."""
    with TemporaryDirectory() as folder:
        page = Path(folder, "label.html")
        page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
        if sys.stderr.isatty():
            typer.launch(str(page))
        yield
