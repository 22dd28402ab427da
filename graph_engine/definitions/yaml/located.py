"""Read a YAML file into a pydantic model, with errors that say where."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from graph_engine.definitions.yaml.elements import Element, compose, read_text
from graph_engine.definitions.yaml.fields import choices, fold
from graph_engine.errors import InputError, Location, Problem, did_you_mean

Model = TypeVar("Model", bound=BaseModel)
Step = str | int

_EXPECTED = {
    "string": ("text", "if it starts with `[` or `{`, or holds `: `, put the whole text in quotes"),
    "int": ("a whole number", "write it in digits, such as `1`"),
    "float": ("a number", "write it with a point, such as `0.5`"),
    "bool": ("true or false", "write `true` or `false`"),
    "list": ("a list", "start each item with `- `"),
    "tuple": ("a list", "start each item with `- `"),
    "dict": ("a mapping", "write each entry as `key: value`"),
    "model": ("a mapping", "write each entry as `key: value`"),
}


@dataclass(frozen=True)
class Place:
    """A part of a file. `place / "nodes" / name` goes down as far as the file does."""

    element: Element
    lines: Sequence[str]

    def __truediv__(self, step: Step) -> "Place":
        found = _step_into(self.element, step)
        return self if found is None else Place(_child(self.element, found), self.lines)

    @property
    def location(self) -> Location:
        return self.element.location

    @property
    def key(self) -> Location:
        """Where its key is; for an item of a list, where the item is."""
        return self.element.key or self.element.location

    def find(self, word: str) -> Location:
        """Where a word of this text is, even if the text runs over several lines."""
        start = self.location
        if not word:
            return start
        pattern, offset = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)"), (start.column or 1) - 1
        for number in range(start.line or 1, len(self.lines) + 1):
            if match := pattern.search(self.lines[number - 1], offset):
                return Location(start.file, number, match.start() + 1)
            offset = 0
        return start


@dataclass(frozen=True)
class Document(Generic[Model]):
    value: Model
    place: Place
    problems: tuple[Problem, ...] = ()
    dropped: tuple[tuple[tuple[Step, ...], Any], ...] = ()
    """The path and content of each part that was too faulty to be in `value`."""

    def at(self, *path: Step) -> Location:
        """Where the value at this path is, or the nearest one above it."""
        return _descend(self.place, path).location


def read_yaml(path: Path, model: type[Model]) -> Document[Model]:
    """Read a file, or raise `InputError` with all that is wrong with it. The model is given text only."""
    document = salvage_yaml(path, model)
    raise_if_any(document.problems)
    return document


def salvage_yaml(path: Path, model: type[Model]) -> Document[Model]:
    """Read all that is sound in a file, so that later checks can add their problems to the same report."""
    text = read_text(path)
    root, problems = compose(text, str(path))
    place = Place(root, text.splitlines())
    dropped: list[tuple[tuple[Step, ...], Any]] = []
    while True:
        try:
            value = model.model_validate(root.plain(), extra="forbid")
        except ValidationError as error:
            faults = error.errors()
            if not dropped:
                problems += [_problem(fault, model, place) for fault in faults]
            dropped += _drop(root, [fault["loc"] for fault in faults], problems)
        else:
            return Document(value, place, tuple(problems), tuple(dropped))


def raise_if_any(problems: Iterable[Problem]) -> None:
    """Raise the problems, each once, in the order of their files and lines."""
    distinct = {str(problem): problem for problem in problems}
    if distinct:
        raise InputError(*sorted(distinct.values(), key=_position))


def _position(problem: Problem) -> tuple[str, int, int]:
    where = problem.location or Location("")
    return where.file, where.line or 0, where.column or 0


def _step_into(element: Element, step: Step) -> Step | None:
    """The key or index as the file has it."""
    if isinstance(element.value, list):
        return step if isinstance(step, int) and step < len(element.value) else None
    if not isinstance(element.value, dict) or not isinstance(step, str):
        return None
    return step if step in element.value else next((key for key in element.value if fold(key) == step), None)


def _child(element: Element, step: Step) -> Element:
    children: Any = element.value
    child: Element = children[step]
    return child


def _descend(place: Place, path: Iterable[Step]) -> Place:
    for step in path:
        place /= step
    return place


def _drop(
    root: Element, paths: list[tuple[Step, ...]], problems: list[Problem]
) -> list[tuple[tuple[Step, ...], Any]]:
    """Take the faulty parts out of the tree. Raises if the fault is the whole file's."""
    parents: dict[tuple[Step, ...], Any] = {}
    for path in paths:
        parent, element, taken = root, root, []
        for step in path:
            if (found := _step_into(element, step)) is not None:
                parent, element = element, _child(element, found)
                taken.append(found)
        if not taken:
            raise_if_any(problems)
        parents[tuple(taken)] = parent.value
    # An alias puts one part at several paths. Later items go first, so that indexes stay true.
    parts = {(id(children), path[-1]): (path, children) for path, children in parents.items()}
    ordered = sorted(parts.values(), key=lambda part: -part[0][-1] if isinstance(part[0][-1], int) else 0)
    return [(path, children.pop(path[-1]).plain()) for path, children in ordered]


def _problem(fault: ErrorDetails, model: type[BaseModel], root: Place) -> Problem:
    path = [step for step in fault["loc"] if step != "[key]"]
    place = _descend(root, path)
    match fault["type"]:
        case _ if _is_split_off(path, place):
            fix = "inside `{ }` a comma ends the text: put the whole text in quotes"
            return Problem(f"unknown key `{path[-1]}`", fix, place.key)
        case "invalid":
            where = place.key if "[key]" in fault["loc"] else place.location
            return Problem(fault["ctx"]["message"], fault["ctx"]["fix"], where)
        case "extra_forbidden":
            return _unknown_key(path, _keys_at(model, path[:-1]), place)
        case "missing":
            return Problem(f"{_subject(path[:-1])} has no `{path[-1]}`", f"add `{path[-1]}: ...`", place.key)
    return _wrong_value(fault, _subject(path), place)


def _is_split_off(path: list[Step], place: Place) -> bool:
    """Whether a key is only what followed a comma, as `Jo` is in `{agent: Hello, Jo}`."""
    if place.element.value is not None or place.element.key is None:
        return False
    line, start = place.lines[(place.key.line or 1) - 1], (place.key.column or 1) - 1
    return line[:start].rstrip().endswith(",") and not line[start:].startswith(f"{path[-1]}:")


def _unknown_key(path: list[Step], known: list[str], place: Place) -> Problem:
    key = str(path[-1])
    if fold(key) in known:
        return Problem(
            f"duplicate key `{key}`: letter case does not count", "remove one of the two", place.key
        )
    fix = did_you_mean(fold(key), known, choices(known))
    return Problem(f"unknown key `{key}` in {_subject(path[:-1])}", fix, place.key)


def _wrong_value(fault: ErrorDetails, subject: str, place: Place) -> Problem:
    given = fault["input"]
    if given is None:
        return Problem(f"{subject} has no value", "give it one, or remove it", place.key)
    found = (
        f"`{given[:60]}`" if isinstance(given, str) else "a list" if isinstance(given, list) else "a mapping"
    )
    kind, _, failure = fault["type"].partition("_")
    if kind in _EXPECTED and failure in ("type", "parsing"):
        expected, fix = _EXPECTED[kind]
        return Problem(f"{subject} must be {expected}, not {found}", fix, place.location)
    rule = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return Problem(f"{subject} cannot be {found}", rule, place.location)


def _subject(path: Sequence[Step]) -> str:
    if not path:
        return "this file"
    return f"item {path[-1] + 1} of {_subject(path[:-1])}" if isinstance(path[-1], int) else f"`{path[-1]}`"


def _keys_at(annotation: Any, path: Sequence[Step]) -> list[str]:
    """The keys that the model allows at a path."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
        return _keys_at(fields.get(str(path[0])), path[1:]) if path else list(fields)
    origin = get_origin(annotation)
    is_container = isinstance(origin, type) and issubclass(origin, Mapping | Sequence)
    return [
        key for part in get_args(annotation) for key in _keys_at(part, path[1:] if is_container else path)
    ]
