"""`graph-engine explain`"""

from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command


@command(flags.STORE)
def explain(
    run: flags.RunArgument,
    conversation: Annotated[str, typer.Argument(metavar="ID", help="The conversation's id.")],
    prompt: Annotated[
        str | None, typer.Option(metavar="JUDGE", help="Print exactly what was sent for this judge.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Give every verdict's reasons and every passage, uncut.")
    ] = False,
    *,
    options: dict[str, Any],
) -> Output:
    """Say why a conversation ended where it did: the rule, the verdicts, their reasons and the evidence."""
    from graph_engine.api import explaining
    from graph_engine.report.explanation import show_explanation
    from graph_engine.report.requests import show_requests

    if prompt is not None:
        sent = explaining.sent_for(run, conversation, prompt, **options)
        return Output(sent.to_dict(), show_requests(sent))
    explained = explaining.explain(run, conversation, **options)
    return Output(explained.to_dict(), show_explanation(explained, full=full))
