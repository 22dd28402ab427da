"""A program written against a release keeps working, so no name that the release offered may go."""

import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer
import yaml

from graph_engine.cli.app import _PANELS, _app

RELEASED = yaml.safe_load(Path(__file__).with_name("released_names.yaml").read_text())


def has_member(owner, name):
    if hasattr(owner, name):
        return True
    return inspect.isclass(owner) and (
        any(name in inspect.get_annotations(base) for base in owner.__mro__)
        or (inspect.isfunction(owner.__init__) and name in owner.__init__.__code__.co_names)
    )


def takes(function, released):
    """Whether the old parameters keep their names and places, and every new one is optional."""
    now = {name: one for name, one in inspect.signature(function).parameters.items() if name != "self"}
    positional = [name for name, one in now.items() if one.kind <= one.POSITIONAL_OR_KEYWORD]
    variadic = {name for name, one in now.items() if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}
    required = {name for name, one in now.items() if one.default is one.empty} - variadic
    in_order = [name for name in released if not name.endswith("=")]
    names = {name.removesuffix("=") for name in released}
    return positional[: len(in_order)] == in_order and required <= names <= now.keys()


def still_offered(owner, member):
    name, called, parameters = member.removesuffix(")").partition("(")
    if not has_member(owner, name):
        return False
    return not called or takes(getattr(owner, name), parameters.split(",") if parameters else [])


@pytest.mark.parametrize("path", RELEASED["members"])
def test_released_members_and_their_parameters_keep_their_names(path):
    owner = resolve_name(path)
    assert [one for one in RELEASED["members"][path].split() if not still_offered(owner, one)] == []


def test_released_commands_keep_their_flags():
    root, gone = typer.main.get_command(_app(_PANELS)), []
    for words, flags in RELEASED["flags"].items():
        command = root
        for word in words.split():
            command = command.commands[word]
        offered = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        gone += [f"{words} {flag}" for flag in flags.split() if flag not in offered]
    assert gone == []
