"""The project file, and the options that a caller lays over it."""

import os
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from graph_engine.definitions.yaml.fields import Section
from graph_engine.definitions.yaml.located import read_yaml
from graph_engine.errors import IgnoredOptionWarning, InputError, Problem, did_you_mean, refuse
from graph_engine.options.custom_models import take_custom_models
from graph_engine.options.settings import EMBEDDED, BatchOptions, JudgingOptions, ModelOptions, Settings

PROJECT_FILES = (Path("graph-engine.yaml"), Path("graph-engine.yml"))

Options = TypeVar("Options", bound=Section)

_SERVER_OPTIONS = ModelOptions.model_fields.keys() - {"model"}
_FOR_ANY_MODEL = {"encoder", "concurrency"}
_OF_ONE_PROVIDER = {"base_url", "api_key_env", "parameters", "price"}
_RIVALS = {"context": "as_of", "as_of": "context"}


def resolve(
    kind: type[Options], given: Mapping[str, Any], gates: Collection[str] = ("fail_under", "fail_over")
) -> Options:
    """What the caller gave, then `GRAPH_ENGINE_STORE`, then the project file, then the defaults.

    `gates` are the limits that the command tries.
    """
    given, custom = take_custom_models({name: value for name, value in given.items() if value is not None})
    chosen = validate(kind, given)
    defaults = _project_defaults()
    if store := os.environ.get("GRAPH_ENGINE_STORE"):
        defaults["store"] = store
    if "model" in given:
        defaults = _less_other_models(defaults, given["model"])
    elif issubclass(kind, JudgingOptions) and not issubclass(kind, BatchOptions):
        _require_sending_allowed(defaults)
    if "provider" in given and getattr(chosen, "provider", None) != defaults.get("provider", "openai"):
        # One provider's key must not go to another's server.
        defaults = {name: value for name, value in defaults.items() if name not in _OF_ONE_PROVIDER}
    beaten = {*given, *(_RIVALS.get(name) for name in given)}
    inherited = {name: defaults[name] for name in defaults.keys() & kind.model_fields.keys() - beaten}
    for name, qualified in {"gate_slices": gates, "stratify": ["sample"]}.items():
        if not any(inherited.get(one) or given.get(one) for one in qualified):
            inherited.pop(name, None)
    options = chosen.model_copy(update=inherited)
    if custom:
        options = options.model_copy(update={"models": getattr(options, "models", {}) | custom})
    return _applied_to_named_model(options, given.keys() & _SERVER_OPTIONS)


def validate(kind: type[Options], given: Mapping[str, Any]) -> Options:
    try:
        return kind.model_validate(dict(given))
    except ValidationError as error:
        raise InputError(*(_problem(fault, kind) for fault in error.errors())) from None


def warn_ignored(given: Mapping[str, Any], ignored: Collection[str], when: str) -> None:
    """Call it from the exported function itself, so that the warning points at the caller's line."""
    for name in sorted(name for name in ignored if given.get(name) is not None):
        message = f"the option `{name}` has no effect {when}: leave it out"
        warnings.warn(message, IgnoredOptionWarning, stacklevel=3)


def _project_defaults() -> dict[str, Any]:
    files = [file for file in PROJECT_FILES if file.is_file()]
    if not files:
        return {}
    if files[1:]:
        raise refuse(f"there are two project files, {files[0]} and {files[1]}", "keep one")
    project = read_yaml(files[0], Settings).value
    return {name: getattr(project, name) for name in project.model_fields_set}


def _require_sending_allowed(project: Mapping[str, Any]) -> None:
    """`batch_dir` alone promises that nothing is sent, and its model may have no endpoint at all."""
    model = project.get("model", EMBEDDED)
    if project.get("batch_dir") and not project.get("batch") and (model != EMBEDDED or project.get("judges")):
        message = (
            "the project file has `batch_dir`, which sends nothing, but this command cannot use request files"
        )
        raise refuse(message, "to call a model directly, name it with --model")


def _less_other_models(defaults: dict[str, Any], model: str) -> dict[str, Any]:
    """A model that is asked for by name answers every judge: `--model embedded` sends nothing anywhere."""
    same = model == defaults.get("model", model) and model != "embedded"
    dropped = {"judges", *(() if same else _SERVER_OPTIONS - _FOR_ANY_MODEL)}
    if model == "embedded":
        dropped |= {"batch", "batch_dir"}
    return {name: value for name, value in defaults.items() if name not in dropped}


def _applied_to_named_model(options: Options, flags: set[str]) -> Options:
    """Flags such as `--concurrency` hold for the default model also where the project file names it."""
    name, models = getattr(options, "model", None), getattr(options, "models", {})
    if name not in models:
        return options
    if models[name].custom is not None and (unused := sorted(flags - _FOR_ANY_MODEL)):
        raise refuse(f"`{unused[0]}` is for an endpoint, and `{name}` is your own model", "leave it out")
    if "provider" in flags and vars(options)["provider"] != models[name].provider:
        raise refuse(f"`{name}` has its own provider, `{models[name].provider}`", "leave out --provider")
    changed = models[name].model_copy(update={flag: getattr(options, flag) for flag in flags})
    return options.model_copy(update={"models": models | {name: changed}})


def _problem(fault: ErrorDetails, kind: type[Section]) -> Problem:
    name = ".".join(str(step) for step in fault["loc"] if "[" not in str(step))
    if fault["type"] == "extra_forbidden":
        return Problem(f"there is no option `{name}` here", did_you_mean(name, kind.model_fields))
    if fault["type"] == "invalid":
        return Problem(f"`{name}`: {fault['ctx']['message']}", fault["ctx"]["fix"])
    return Problem(
        f"`{name}` cannot be `{fault['input']}`", fault["msg"].replace("Input should", "it should")
    )
