"""`graph-engine pull`"""

from pathlib import Path
from typing import Annotated, Any, cast

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.cli.progress import showing_progress
from graph_engine.report.text import counted

ServiceArgument = Annotated[str, typer.Argument(metavar="SERVICE", help="`langfuse` or `phoenix`.")]
SERVER = flags.group(
    "Options", url=(str, "URL", "The server. Default: $LANGFUSE_BASE_URL or $PHOENIX_ENDPOINT.")
)

_SOURCE = flags.group(
    "What to pull",
    project=(str, "NAME", "Phoenix's project. Default: $PHOENIX_PROJECT, or `default`."),
    since=(str, "TIME", "Only sessions that were active at or after this time (UTC)."),
    until=(str, "TIME", "Only those that were active before this time. A date includes its whole day."),
    update=(bool, None, "Go on from the last pull to this file, and add to it."),
    idle=(float, "MINUTES", "The silence after which a session has ended. Default: 30."),
    export=(Path, "DIR", "Read a copy of Langfuse's blob export, in place of the server."),
    labels=(Path, "TABLE", "Also save people's annotations, as a table of labels."),
)
_READING = {name: flags.READING[name] for name in ("map", "business", "skip_invalid")}


@command(SERVER, _SOURCE, _READING)
def pull(
    service: ServiceArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The file to write.")],
    *,
    options: dict[str, Any],
) -> Output:
    """Fetch whole sessions from Langfuse or Phoenix, as conversations."""
    from graph_engine.api import integrating

    with showing_progress("Pulling spans") as progress:
        data = integrating.pull(cast(Any, service), out, progress=progress, **options)
    more = f", which holds {data['conversations']:,} in all" * (data["conversations"] > data["pulled"])
    lines = ["Went on from a pull that did not finish."] * data["resumed"]
    lines.append(f"Pulled {counted(data['pulled'], 'conversation')} into {out}{more}.")
    if labels := data["labels"]:
        lines.append(
            f"Wrote people's labels of {counted(labels['conversations'], 'conversation')} to {labels['out']}."
        )
    return Output(data, "\n".join(lines), warnings=data["warnings"])
