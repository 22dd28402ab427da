"""YAML as a tree in which every scalar stays text and knows where it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from graph_engine.errors import InputError, Location, Problem, refuse

MAX_CHARACTERS = 2_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 32

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = ("", "~", "null", "Null", "NULL")
_QUOTE = "put the whole text in quotes"
_SYNTAX_FIXES = {
    "mapping values are not allowed": f"if the text holds `: `, {_QUOTE}; otherwise check the indentation",
    "expected ',' or": f"close the bracket; if the text holds `?`, `:` or a bracket, {_QUOTE}",
    "nesting depth": f"flatten it to at most {MAX_DEPTH} levels",
    "escape": "write `\\\\` for a backslash, or use single quotes",
    "end of stream": "close the quote that opens here",
}
_INTRUDERS = {
    "\t": ("a tab", "indent with spaces"),
    "```": ("a Markdown fence", "delete that line"),
}


@dataclass(frozen=True, slots=True)
class Element:
    value: "str | list[Element] | dict[str, Element] | None"
    location: Location
    key: Location | None = None
    """Where its key is, if it is the value of one."""

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        return [child.plain() for child in self.value] if isinstance(self.value, list) else self.value


def read_text(path: Path) -> str:
    where = Location(str(path))
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise refuse(f"cannot read this file: {error.strerror}", "check the path", where) from error
    except UnicodeDecodeError as error:
        raise refuse("this file is not UTF-8 text", "save it again as UTF-8", where) from error
    if len(text) > MAX_CHARACTERS:
        raise refuse(f"this file is longer than {MAX_CHARACTERS:,} characters", "split it", where)
    return text


def compose(text: str, file: str) -> tuple[Element, list[Problem]]:
    """The one document in `text`, and the problems that did not stop it from being read."""
    composer = _Composer(text, file)
    try:
        return composer.document(), composer.problems
    except yaml.MarkedYAMLError as error:
        raise InputError(*composer.problems, composer.syntax_problem(error)) from error
    except yaml.reader.ReaderError as error:
        before = text.partition(chr(int(error.character)))[0].split("\n")
        message = f"YAML does not allow the control character U+{int(error.character):04X}"
        raise refuse(message, "delete it", Location(file, len(before), len(before[-1]) + 1)) from error


class _Composer:
    """Builds from events, not from PyYAML's nodes, so that passing a limit stops the parser at once."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.lines = text.splitlines()
        self.events: Iterator[Any] = yaml.parse(text, _LOADER)
        self.anchors: dict[str, Element] = {}
        self.problems: list[Problem] = []
        self.values = 0
        self.characters = 0

    def document(self) -> Element:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        documents = (self._element(next(self.events), 0) for _ in starts)
        filled = (document for document in documents if document.value is not None)
        first, second = next(filled, None), next(filled, None)
        if first is None:
            raise refuse("this file is empty", "write its keys, as `key: value`", Location(self.file, 1, 1))
        if second is not None:
            fix = "remove the `---` above, or move what follows it to a file of its own"
            raise refuse("a second YAML document starts here", fix, second.location)
        return first

    def syntax_problem(self, error: yaml.MarkedYAMLError) -> Problem:
        what = error.problem or "it cannot be read"
        mark = error.context_mark if "end of stream" in what else error.problem_mark
        # The parser stumbles on this one only at a later line.
        for number, line in enumerate(self.lines[: mark.line + 1] if mark else [], 1):
            if key := re.match(r"[ -]*\w+:\xa0", line):
                where = Location(self.file, number, key.end())
                return Problem("a no-break space follows this key", "type an ordinary space", where)
        for sign, (name, fix) in _INTRUDERS.items():
            if mark and sign in self._line(mark)[: mark.column + len(sign)]:
                return Problem(f"YAML does not allow {name} here", fix, self._at(mark))
        otherwise = f"check the indentation; if a value starts with a symbol, {_QUOTE}"
        fix = next((fix for sign, fix in _SYNTAX_FIXES.items() if sign in what), otherwise)
        return Problem(f"this is not valid YAML: {what}", fix, self._at(mark or error.problem_mark))

    def _element(self, event: Any, depth: int) -> Element:
        where = self._at(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), where, depth)
        self._count(getattr(event, "value", ""), where, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            fix = f"write `not` for `!`; if it is text or an `assert`, keep the `!` and {_QUOTE}"
            self.problems.append(Problem("YAML reads a value that starts with `!` as a tag", fix, where))
        if isinstance(event, yaml.ScalarEvent):
            element = Element(self._scalar(event), where)
        elif isinstance(event, yaml.SequenceStartEvent):
            element = Element(list(self._children(depth)), where)
        else:
            element = Element(self._entries(self._children(depth)), where)
        if event.anchor:
            self.anchors[event.anchor] = element
        return element

    def _children(self, depth: int) -> Iterator[Element]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self._element(event, depth + 1)

    def _entries(self, children: Iterator[Element]) -> dict[str, Element]:
        entries: dict[str, Element] = {}
        for key, value in zip(children, children, strict=True):
            if not isinstance(key.value, str):
                fix = f"if the value starts with `{{` or `[`, {_QUOTE}"
                raise InputError(*self.problems, Problem("a key must be text", fix, key.location))
            if (first := entries.get(key.value)) and first.key:
                message = f"duplicate key `{key.value}`: it is already on line {first.key.line}"
                self.problems.append(Problem(message, "remove or rename one of the two", key.location))
            else:
                entries[key.value] = replace(value, key=key.location)
        return self._merged(entries.pop("<<")) | entries if "<<" in entries else entries

    def _merged(self, source: Element) -> dict[str, Element]:
        merged: dict[str, Element] = {}
        for part in source.value if isinstance(source.value, list) else [source]:
            if not isinstance(part.value, dict):
                raise refuse("`<<` merges only mappings", "give it an alias of a mapping", source.key)
            merged = part.value | merged
        return merged

    def _scalar(self, event: Any) -> str | None:
        text: str = event.value
        if event.style or event.tag:
            return text
        if _is_cut_short(text, self._rest(event)):
            message = f"YAML reads ` #` as the start of a comment, so this text stops at `{text[-40:]}`"
            fix = f"{_QUOTE}; if it is a comment, give it a line of its own"
            self.problems.append(Problem(message, fix, self._at(event.end_mark)))
        return None if text in _NOTHING else text

    def _rest(self, event: Any) -> str:
        """What follows a plain scalar on its line, or on the next if that is indented to continue it."""
        end = event.end_mark
        if rest := self._line(end)[end.column :].rstrip():
            return rest
        below = "".join(self.lines[end.line + 1 : end.line + 2])
        continues = event.value and _indent(below) > _indent(self._line(event.start_mark))
        return f" {below.strip()}" if continues else ""

    def _alias(self, anchor: str, where: Location, depth: int) -> Element:
        if anchor not in self.anchors:
            message = f"the alias `*{anchor}` names no anchor that ends above it"
            raise refuse(message, f"define `&{anchor}` first; if it is text, {_QUOTE}", where)
        self._count_again(self.anchors[anchor], where, depth)
        return self.anchors[anchor]

    def _count_again(self, element: Element, where: Location, depth: int) -> None:
        value = element.value
        self._count(value if isinstance(value, str) else "", where, depth)
        if isinstance(value, list | dict):
            for child in value.values() if isinstance(value, dict) else value:
                self._count_again(child, where, depth + 1)

    def _count(self, text: str, where: Location, depth: int) -> None:
        self.values += 1
        self.characters += len(text)
        if depth > MAX_DEPTH:
            raise refuse(f"this is nested more than {MAX_DEPTH} levels deep", "flatten it", where)
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            message = f"with its aliases expanded, this file holds more than {limits}"
            raise refuse(message, "use fewer aliases, or split the file", where)

    def _line(self, mark: Any) -> str:
        return "".join(self.lines[mark.line : mark.line + 1])

    def _at(self, mark: Any) -> Location:
        return Location(self.file, mark.line + 1, mark.column + 1) if mark else Location(self.file)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))


def _is_cut_short(text: str, rest: str) -> bool:
    """Whether what YAML took for a comment is the rest of a sentence, as in `Is order #12 refunded?`."""
    if re.match(r" #(\S*\d|\S.*\?$)", rest):
        return True
    unfinished_sentence = text[:1].isupper() and " " in text and text[-1] not in ".?!"
    return unfinished_sentence and bool(re.match(r" +#(\S|.*\?$)", rest))
