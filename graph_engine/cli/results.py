"""What the commands that end in a result do with it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from graph_engine.cli.command import Output, Status

if TYPE_CHECKING:
    from graph_engine.results.result import Result


def present(measure: Callable[[], "Result"], out: Path | None) -> Output:
    from graph_engine.report.terminal import show_result
    from graph_engine.tables.files import require_writable

    if out:
        require_writable(out)
    result = measure()
    if out:
        result.write(out)
    return Output(result.to_dict(), show_result(result), _status(result), result.warnings)


def _status(result: "Result") -> Status:
    if not result.passed:
        return Status.FAILED
    return Status.FAILED_CALLS if result.run and result.run.calls.failed else Status.FINE
