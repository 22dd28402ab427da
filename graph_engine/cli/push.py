"""`graph-engine push`"""

from collections.abc import Iterator
from typing import Annotated, Any, cast

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress
from graph_engine.cli.pull import SERVER, ServiceArgument
from graph_engine.report.text import counted

_SHOWN = 20
_LEFT_OUT = {"in_progress": "may not be whole", "opening": "hold no word from the customer"}


@command(SERVER, flags.STORE)
def push(
    run: flags.RunArgument,
    service: ServiceArgument,
    verdicts: Annotated[bool, typer.Option("--verdicts", help="Also each verdict, with its reason.")] = False,
    on_traces: Annotated[
        bool, typer.Option("--on-traces", help="Put them on each trace, and not on the session.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count what would be sent, and send nothing.")
    ] = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Show a run's end states and rates in Langfuse or Phoenix."""
    from graph_engine.api import integrating

    chosen = {"verdicts": verdicts, "on_traces": on_traces, "dry_run": dry_run, **options}
    with showing_progress("Pushing") as progress:
        data = integrating.push(run, cast(Any, service), progress=progress, **chosen)
    return Output(data, "\n".join(_lines(data)), Status.FAILED if data["refused"] else Status.FINE)


def _lines(data: dict[str, Any]) -> Iterator[str]:
    what = f"{counted(data['scores'], 'score')} for {counted(data['conversations'], 'conversation')}"
    where = f" to {data['url']}" if data["url"] else ""
    yield f"Would push {what}{where}. Nothing was sent." if data["dry_run"] else f"Pushed {what}{where}."
    for name, counts in data["values"].items():
        commonest = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        yield f"  {name}: {', '.join(f'{label} {count:,}' for label, count in commonest)}"
    for scope, count in data["left_out"].items():
        yield f"Left out, as they {_LEFT_OUT[scope]}: {count:,}."
    if refused := data["refused"]:
        more = f", the first {_SHOWN} shown (--json has all)" if refused[_SHOWN:] else ""
        yield f"Refused: {counted(len(refused), 'conversation')}{more}."
        yield from (f"  {one['id']}: {one['reason']}" for one in refused[:_SHOWN])
