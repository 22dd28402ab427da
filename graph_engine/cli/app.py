"""The commands, as one Typer app. Their modules import the heavy libraries only when they run."""

from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

# Each is a module here, with a function of the same name or, for a group of commands, an `app`.
_COMMANDS = {
    "Measure": ("demo", "run", "aggregate", "plan", "explain", "diff", "report"),
    "Author": ("init", "check", "test", "release"),
    "Audit": ("label", "fidelity", "improve", "fit", "review", "serve"),
    "Grade and simulate": ("score", "calibrate", "simulate"),
    "Data": ("context", "convert", "pull", "push", "runs", "forget"),
}
_PANELS = {name: panel for panel, names in _COMMANDS.items() for name in names}


def dispatch(words: list[str]) -> None:
    if words[:1] == ["runs"] and all(word[:1] == "-" and word != "--help" for word in words[1:2]):
        words = ["runs", "list", *words[1:]]
    _app([name for name in words[:1] if name in _PANELS] or _PANELS)(words, prog_name="graph-engine")


def _app(names: Collection[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_about)
    for name in names:
        module = import_module(f"{__package__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, rich_help_panel=_PANELS[name])
        else:
            app.command(name, rich_help_panel=_PANELS[name])(getattr(module, name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("agent-graph-engine"))
        raise typer.Exit


def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Measure how often a customer-facing AI agent succeeds, and whether the model or the data fails it."""
