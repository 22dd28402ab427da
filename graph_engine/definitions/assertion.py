"""An `assert`: its CEL text, and what can be told from that without compiling it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path

from graph_engine.definitions.yaml.elements import read_text
from graph_engine.errors import InputError, Location

STRING = (
    r"""(?:[bB]?[rR](?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*')"""
    r"""|[bB]?(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'))"""
)
NUMBER = r"0[xX][\da-fA-F]+[uU]?|(?:\d+\.\d+|\.\d+|\d+)(?:[eE][-+]?\d+)?[uU]?"
_TOKEN = re.compile(rf"//.*|{STRING}|{NUMBER}|\w+|[=!<>]=|&&|\|\||\S")


@dataclass(frozen=True, eq=False)
class Assertion:
    text: str
    location: Location | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assertion) and self.tokens == other.tokens

    def __hash__(self) -> int:
        return hash(self.tokens)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """What it means: the text less its layout and comments."""
        return tuple(token for token in _TOKEN.findall(self.text) if not token.startswith("//"))

    @cached_property
    def reads(self) -> frozenset[str]:
        """Which of `calls`, `turns`, `meta` and `facts` it names."""
        names = {
            token for before, token in zip(("", *self.tokens), self.tokens, strict=False) if before != "."
        }
        return frozenset(names & {"calls", "turns", "meta", "facts"})

    @cached_property
    def paths(self) -> tuple[tuple[str, ...], ...]:
        """What it reads of `meta` and `facts`, each as far as the text spells its keys."""
        step = r""" \. (?:\? )?\w+\b(?! \()| \[ (?:"[^"\\]*"|'[^'\\]*') \]"""
        found = re.findall(rf"{STRING}|(?<!\. )\b((?:meta|facts)\b(?:{step})*)", " ".join(self.tokens))
        keys = (re.findall(r""""[^"]*"|'[^']*'|\w+""", path) for path in found if path)
        return tuple(dict.fromkeys(tuple(map(_unquoted, path)) for path in keys))

    def values_read(self, variable: str, whole: object) -> dict[str, object]:
        """What is at each of its paths into `meta` or `facts`, or None."""
        return {".".join(path): reduce(_part, path[1:], whole) for path in self.paths if path[0] == variable}

    def compared_with(self, items: str, key: str) -> list[str]:
        """The texts in `c.name == "refund"` and `c.name in ["a", "b"]`, where `c` ranges over `items`."""
        text = " ".join(self.tokens)
        names = "|".join(re.findall(rf"(?<!\. )\b{items} \. \w+ \( (\w+) ,", text))
        pattern = rf"(?<!\. )\b(?:{names}) \. {key} (?:[=!]= ({STRING})(?! [.+])|in \[ ([^\]]*) \])"
        sides = map("".join, re.findall(pattern, text)) if names else ()
        return list(dict.fromkeys(_unquoted(word) for side in sides for word in re.findall(STRING, side)))

    def place(self, offset: int) -> Location | None:
        """Where a character of the text is in the YAML file, through any quoting and folding of lines."""
        start = self.location
        if start is None or start.line is None:
            return start
        wanted = "".join(self.text[:offset].split()) + self.text[offset:].lstrip()[:1]
        with suppress(InputError):
            lines = read_text(Path(start.file)).splitlines()[start.line - 1 :]
            for letter, where in _letters(lines, start):
                wanted = wanted.removeprefix(letter)
                if not wanted:
                    return where
        return start


def _letters(lines: list[str], start: Location) -> list[tuple[str, Location]]:
    """From the start of a YAML value on, less its opening quote or the line that opens its block."""
    column = (start.column or 1) - 1
    opening = "".join(lines[:1])[column : column + 1]
    skipped = len(lines[0]) if opening in ("|", ">") else column + (opening in ("'", '"'))
    return [
        (letter, Location(start.file, (start.line or 1) + row, at + 1))
        for row, line in enumerate(lines)
        for at, letter in enumerate(line)
        if row or at >= skipped
    ]


def _part(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, Mapping) else None


def _unquoted(token: str) -> str:
    return token[1:-1] if token[0] in "\"'" else token
