"""`graph-engine runs`"""

from dataclasses import replace
from typing import Annotated, Any

import typer

import graph_engine
from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.results import present

app = typer.Typer(help="List the stored runs (the default), show one again, or delete one.")


@app.command("list")
@command(flags.STORE)
def list_runs(*, options: dict[str, Any]) -> Output:
    """List the runs, newest first."""
    from graph_engine.api import storage
    from graph_engine.report.listings import show_runs

    with storage.open_store(**options) as store:
        runs = storage.list_runs(store)
    return Output({"runs": runs}, show_runs(runs))


@app.command()
@command(flags.STORE, flags.RATES, flags.GATES)
def show(
    run: flags.RunArgument = "latest",
    out: flags.OutOption = None,
    full: flags.FullOption = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Show a run's end states and rates again, sliced or gated as you like."""
    output = present(graph_engine.load_run(run, out=out, **options), full=full)
    return replace(output, status=Status.FINE) if output.status is Status.FAILED_CALLS else output


@app.command()
@command(flags.STORE)
def delete(
    run: flags.RunArgument,
    with_labels: Annotated[
        bool, typer.Option("--with-labels", help="Also destroy people's labels on it.")
    ] = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Remove a run, with the transcripts and verdicts that no other run uses."""
    from graph_engine.api.storage import open_store
    from graph_engine.store.erasure import delete_run, run_named

    with open_store(**options) as store:
        found = run_named(store, run)
        labels = delete_run(store, found, with_labels=with_labels)
    also = f", with {labels:,} labels that people gave" if labels else ""
    return Output({"deleted": found, "labels": labels}, f"Deleted {found}{also}.")
