"""`graph-engine check`"""

import sys

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.errors import InputError
from graph_engine.report.text import printable


@command(flags.RULES)
def check(graph: flags.GraphArgument) -> Output:
    """Prove a graph sound over every combination of verdicts, and list the rules that overlap."""
    from graph_engine.api import authoring
    from graph_engine.report.authoring import show_check

    try:
        checked = authoring.check(graph)
    except InputError as error:
        return _unreadable(error)
    return Output(checked.to_dict(), show_check(checked), Status.FINE if checked.ok else Status.FAILED)


def _unreadable(error: InputError) -> Output:
    """As any command reports bad input, but with `ok`, which those who call `check` read first."""
    print(printable(error), file=sys.stderr)
    data = {"ok": False, "error": str(error), "problems": [problem.to_dict() for problem in error.problems]}
    return Output(data, "Nothing was checked.", Status.BAD_INPUT)
