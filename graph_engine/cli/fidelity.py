"""`graph-engine fidelity`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.errors import refuse

_AUDIT = flags.group(
    "Audit",
    verdicts=(Path, "TABLE", "`id` and a column for each judge."),
    run=(str, "ID", "A stored run: its id, `latest` or `latest~N`. Its audit is stored."),
    labels=(Path, "TABLE", "`id` and a column for any judge or node, or `state`."),
    golden=(bool, None, "The labels are a golden set, not a random sample of these conversations."),
    not_blind=(bool, None, "The labellers saw the verdicts, so fidelity is recorded as unmeasurable."),
    precision=(str, "X", "Say how many labels an interval of plus or minus X needs. Default: 0.05."),
    min_ndr=(list[str], "[NAME=]X", "Exit with 1 if the NDR of anything labelled, or of NAME, is under X."),
    disagreements=(bool, None, "List each miss and false alarm, with the reason, the turns and the note."),
)
_DESIGN = {name: flags.RATES[name] for name in ("weight", "cluster")}


@command(flags.STORE, _AUDIT, _DESIGN)
def fidelity(
    graph: Annotated[
        str | None,
        typer.Argument(metavar="GRAPH", help="A file, `name@version` or `name`. Default: the run's."),
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Show the stored audits over time.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Save the disagreements: .csv, .jsonl or .parquet.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report with the disagreements.")
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Measure the judges against labels, and correct the rates for their errors."""
    from graph_engine.api import auditing
    from graph_engine.report.fidelity import show_fidelity

    if history:
        return _history(
            graph, options | {name: path for name, path in (("out", out), ("html", html)) if path}
        )
    if "labels" not in options:
        raise refuse("an audit needs labels", "write: fidelity --run latest --labels TABLE")
    options |= {"disagreements": True} if html else {}
    found = auditing.fidelity(graph, out=out, **options)
    if html:
        from graph_engine.api.reporting import write_report

        write_report(found, html, store=options.get("store"))
    status = Status.FINE if found.passed else Status.FAILED
    return Output(found.to_dict(), show_fidelity(found), status, found.warnings)


def _history(graph: str | None, options: dict[str, Any]) -> Output:
    from graph_engine.api.graphs import load_graph
    from graph_engine.api.storage import open_store
    from graph_engine.audits.fidelity.records import audit_history
    from graph_engine.report.audits import show_history

    if options.keys() - {"store"}:
        raise refuse("--history shows the audits that are stored", "give it no flag but --store and --json")
    name = graph and load_graph(graph).name
    with open_store(options.get("store")) as store:
        points = [point for point in audit_history(store) if name in (None, point.graph.rpartition("@")[0])]
    return Output({"history": list(map(asdict, points))}, show_history(points))
