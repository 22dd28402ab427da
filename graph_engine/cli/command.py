"""What every command has in common: `--json`, errors without tracebacks, and the exit status."""

import inspect
import json
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from enum import IntEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import RenderableType

from graph_engine.cli.flags import Flags, as_options
from graph_engine.errors import (
    BatchPending,
    GraphEngineError,
    GraphEngineWarning,
    InputError,
    RunStopped,
    reported_as_input,
)
from graph_engine.files import require_not_input
from graph_engine.report.text import printable, show, terminal, text

_JSON = Annotated[bool, typer.Option("--json", help="Print one JSON object, and all else to stderr.")]
_OUTPUTS = ("out", "html")
_INTERRUPTED = "interrupted; the work so far is kept: give the same command again to go on"


class Status(IntEnum):
    FINE = 0
    FAILED = 1
    BAD_INPUT = 2
    FAILED_CALLS = 3
    WAITING = 4
    INTERRUPTED = 130


@dataclass(frozen=True)
class Output:
    data: Mapping[str, Any]
    view: RenderableType
    """A plain string is printed as it is, with no wrapping."""
    status: Status = Status.FINE
    warnings: Sequence[object] = ()
    json_warnings: Sequence[object] | None = None
    """In place of `warnings` under `--json`, where the view itself gives some of them."""


def command(*groups: Flags) -> Callable[[Callable[..., Output]], Callable[..., None]]:
    """Make a command of a function. The shared flags that were given reach it as its `options`."""
    shared = {name: flag for flags in groups for name, flag in flags.items()}

    def decorate(function: Callable[..., Output]) -> Callable[..., None]:
        @wraps(function)
        def invoke(*, as_json: bool, **given: Any) -> None:
            # What a user's rule, model or agent prints must not get into `--json` or `--markdown`.
            aside = redirect_stdout(sys.stderr)
            with _errors_printed(as_json), _warnings_printed(), reported_as_input(), aside:
                options = as_options({name: given.pop(name) for name in shared})
                _protect_inputs(given)
                _load_rules(options.pop("rules", ()))
                try:
                    output = function(**given, **({"options": options} if shared.keys() - {"rules"} else {}))
                except BatchPending as batch:
                    output = Output(batch.to_dict(), str(batch), Status.WAITING, batch.warnings)
            _print(output, as_json)
            raise typer.Exit(output.status)

        _add_flags(invoke, shared)
        return invoke

    return decorate


def _load_rules(files: Sequence[Path]) -> None:
    if files:
        from graph_engine.judging.rule_files import load_rules

        load_rules(*files)


def _protect_inputs(given: Mapping[str, Any]) -> None:
    """Refuse an output that is one of the command's own input files."""
    inputs = [value for name, value in given.items() if name not in _OUTPUTS and not isinstance(value, str)]
    for out in filter(None, map(given.get, _OUTPUTS)):
        require_not_input(out, *inputs)


def _add_flags(function: Any, shared: Flags) -> None:
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = [one for one in inspect.signature(function).parameters.values() if one.name != "options"]
    added = [inspect.Parameter(name, keyword, default=None, annotation=flag) for name, flag in shared.items()]
    parameters = [*own, inspect.Parameter("as_json", keyword, default=False, annotation=_JSON), *added]
    function.__signature__ = inspect.Signature(parameters)
    function.__annotations__ = {one.name: one.annotation for one in parameters}


def _print(output: Output, as_json: bool) -> None:
    if as_json:
        _print_json(output.data)
    elif isinstance(output.view, str):
        print(printable(output.view))
    else:
        show(output.view)
    for warning in (as_json and output.json_warnings) or output.warnings:
        _warn(warning)


def _warn(warning: object) -> None:
    terminal(stderr=True).print(text(f"warning: {warning}", "yellow"), soft_wrap=True)


@contextmanager
def _warnings_printed() -> Iterator[None]:
    """As the command's other warnings are, with no line of source."""
    usual = warnings.showwarning

    def shown(message: Warning | str, *rest: Any, **named: Any) -> None:
        if isinstance(message, GraphEngineWarning):
            _warn(message)
        else:
            usual(message, *rest, **named)

    with warnings.catch_warnings(action="always", category=GraphEngineWarning):
        warnings.showwarning = shown
        yield


def _print_json(data: Mapping[str, Any]) -> None:
    print(json.dumps(data, indent=2, default=lambda time: time.isoformat(), allow_nan=False))


@contextmanager
def _errors_printed(as_json: bool) -> Iterator[None]:
    try:
        yield
    except (GraphEngineError, KeyboardInterrupt) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        message = _INTERRUPTED if interrupted else str(error)
        print(printable(message), file=sys.stderr)
        if as_json:
            problems = error.problems if isinstance(error, InputError) else ()
            stopped = interrupted or isinstance(error, RunStopped)
            _print_json(
                {
                    "error": message,
                    "problems": [problem.to_dict() for problem in problems],
                    "resumable": stopped,
                    **({"usage": error.usage} if isinstance(error, RunStopped) else {}),
                }
            )
        raise typer.Exit(Status.INTERRUPTED if interrupted else Status.BAD_INPUT) from None
