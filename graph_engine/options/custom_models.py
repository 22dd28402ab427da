"""A user's own objects in `model=` and `models=`. Each becomes a named model that carries its object."""

from collections.abc import Iterator, Mapping
from inspect import signature
from typing import Any

from graph_engine.errors import InputError, Problem, refuse
from graph_engine.options.settings import EMBEDDED, NamedModel

_PARAMETERS = {"answer": ["question"], "asks": ["turns"], "complete": ["prompt", "schema"]}
_LABELS = {
    "name": 'set it to what runs should call the model, such as "my-classifier"',
    "version": 'set it to a text such as "1", and change that whenever its answers could change',
}


def take_custom_models(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, NamedModel]]:
    """The options without the objects, and the objects by name."""
    plain, custom = dict(given), {}
    if isinstance(models := given.get("models"), Mapping):
        custom = {name: _named(one) for name, one in models.items() if _is_object(one)}
        plain["models"] = {name: one for name, one in models.items() if name not in custom}
    if "model" in given and _is_object(model := given["model"]):
        named = _named(model)
        if isinstance(models, Mapping) and models.get(named.model, model) is not model:
            raise refuse(f"`model` and one of `models` are both named `{named.model}`", "rename one")
        plain["model"], custom[named.model] = named.model, named
    if EMBEDDED in custom:
        raise refuse(f"`{EMBEDDED}` is the name of the built-in model", "give yours another name")
    _require_distinct([named.custom for named in custom.values()])
    return plain, custom


def _require_distinct(objects: list[Any]) -> None:
    first: dict[tuple[str, ...], Any] = {}
    for one in objects:
        if first.setdefault((one.name, one.version, type(one).__name__), one) is not one:
            message = f"two models are `{one.name}`, version `{one.version}`, and would share their answers"
            raise refuse(message, "give each its own `name` or `version`")


def _is_object(value: object) -> bool:
    """Plain data is left for the options' own checks."""
    return not isinstance(value, str | int | float | list | Mapping | NamedModel | None)


def _named(custom: Any) -> NamedModel:
    if isinstance(custom, type):
        raise refuse(f"the model `{custom.__name__}` is a class", f"give an object: {custom.__name__}()")
    subject = f"the model `{type(custom).__name__}`"
    if problems := [Problem(f"{subject} {what}", fix) for what, fix in _faults(custom)]:
        raise InputError(*problems)
    # One call at a time unless it says otherwise, since its code may not be safe in threads.
    named = NamedModel(model=custom.name, concurrency=getattr(custom, "concurrency", 1))
    named._custom = custom
    return named


def _faults(custom: object) -> Iterator[tuple[str, str]]:
    for label, fix in _LABELS.items():
        if not (isinstance(value := getattr(custom, label, None), str) and value.strip()):
            yield f"needs a `{label}` that is text", fix
    if getattr(custom, "name", None) == EMBEDDED:
        yield f"is named `{EMBEDDED}`, as the built-in one is", "give it another name"
    if not (isinstance(concurrency := getattr(custom, "concurrency", 1), int) and concurrency > 0):
        yield f"has a `concurrency` of {concurrency!r}", "give a whole number above 0"
    methods = [method for method in _PARAMETERS if hasattr(custom, method)]
    if "complete" in methods and methods[1:]:
        yield f"has both `{methods[0]}` and `complete`", "keep the one that should be used"
    elif "complete" not in methods and "answer" not in methods:
        yield "has no method to call", "add `answer(self, question)` or `complete(self, prompt, schema)`"
    for method in methods:
        if not _takes(getattr(custom, method), _PARAMETERS[method]):
            form = f"{method}(self, {', '.join(_PARAMETERS[method])})"
            yield f"has a `{method}` that cannot be called as it will be", f"write it as `{form}`"


def _takes(method: Any, arguments: list[str]) -> bool:
    try:
        signature(method).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # Compiled code may publish no signature.
        pass
    return True
