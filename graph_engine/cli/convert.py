"""`graph-engine convert`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.report.text import counted


@command(flags.READING)
def convert(
    files: flags.FilesArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.jsonl", help="The file to write.")] = None,
    account: Annotated[
        str | None, typer.Option(metavar="ID", help="Show what became of one conversation's input.")
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Write conversations, from any format that can be read, in the native one."""
    from graph_engine.api.converting import convert as write_native

    data = write_native(files, out, account=account, **options)
    lines = [f"Wrote {counted(data['conversations'], 'conversation')} to {out}."] if out else []
    lines += _account_lines(data["account"]) if "account" in data else []
    return Output(data, "\n".join(lines), warnings=data["warnings"])


def _account_lines(account: dict[str, Any]) -> list[str]:
    turns, calls = (
        counted(sum(account["turns"].values()), "turn"),
        counted(account["tool_calls"], "tool call"),
    )
    rows = (
        f"  {row['fate'].replace('_', ' '):<9} {row['count']:>6,}  {row['what']}" for row in account["input"]
    )
    return [f"The conversation has {turns} and {calls}. This is what became of its input:", *rows]
