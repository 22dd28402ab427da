"""`graph-engine demo`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Group

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.progress import showing_progress
from graph_engine.cli.results import present
from graph_engine.report.text import counted, heading, indented

_Pages = Annotated[Path, typer.Option(metavar="DIR", help="Where to write the two reports.")]
_Copy = Annotated[Path | None, typer.Option(metavar="DIR", help="Only copy the example here, to work on.")]


@command(flags.STORE)
def demo(pages: _Pages = Path("demo-reports"), copy: _Copy = None, *, options: dict[str, Any]) -> Output:
    """Judge the example businesses' conversations with the embedded model. It needs no key."""
    from graph_engine.api.demo import copy_example, run_example

    if copy:
        copy_example(copy)
        return Output({"copied": str(copy)}, f"Copied the example to {copy}.")
    with showing_progress() as progress:
        shown = run_example(pages, options.get("store"), progress)
    moved = counted(len(shown.diff.flips), "conversation")
    notes = [
        "The conversations are invented, and the labels are model-labelled.",
        f"The judges agree with {shown.matched} of the {shown.labelled} labelled end states.",
        f"Open {shown.pages[0]} for the conversations, and the lists of what to fix.",
        f"{shown.pages[1]} compares this graph with {shown.diff.old_graph.label}: {moved} moved.",
    ]
    data = {
        "expected_states": {"matched": shown.matched, "labelled": shown.labelled},
        "reports": list(map(str, shown.pages)),
    }
    output = present(shown.result)
    view = Group(output.view, heading("The example"), *map(indented, notes))
    return replace(output, data={**output.data, **data}, view=view)
