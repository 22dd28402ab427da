"""What the commands that end in a result do with it."""

from typing import TYPE_CHECKING

from graph_engine.cli.command import Output, Status

if TYPE_CHECKING:
    from graph_engine.results.result import Result


def present(result: "Result", *, full: bool = False) -> Output:
    from graph_engine.report.opening import other_warnings
    from graph_engine.report.terminal import show_result

    view = show_result(result, full=full)
    return Output(result.to_dict(), view, _status(result), other_warnings(result), result.warnings)


def _status(result: "Result") -> Status:
    if not result.passed:
        return Status.FAILED
    return Status.FAILED_CALLS if result.run and result.run.calls.failed else Status.FINE
