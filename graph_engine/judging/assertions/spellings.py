"""Logs spell one value as `7` and as `"7"`, which CEL compares as different without a word."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

from graph_engine.definitions.assertion import NUMBER, STRING, Assertion

_SPELT = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?|true|false")
_LITERAL = rf"{STRING}|(?:- )?(?:{NUMBER})|true\b|false\b"
_SIDE = rf"{_LITERAL}|\w+(?: \. \w+)+|\[[^\]]*\]"
_COMPARISON = re.compile(rf"({_SIDE}) ([=!<>]=|[<>]|in) ({_SIDE})|{STRING}")


def same(left: Any, right: Any) -> bool:
    """Equality, where a text also equals the number or the truth value that it spells."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, str) != isinstance(right, str):
        left, right = _spelt(left), _spelt(right)
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def misleading_comparison(assertion: Assertion, values: Mapping[str, Any]) -> str | None:
    """What is wrong with the first comparison whose answer turns on a spelling."""
    for left, sign, right in _comparisons(assertion):
        for one, other in product(_values_of(left, values), _values_of(right, values)):
            if sign[0] in "<>":
                texts = isinstance(one, str) and isinstance(other, str)
                if texts and _SPELT.fullmatch(one) and _SPELT.fullmatch(other):
                    return f'"{one}" and "{other}" would be ordered as words; write `double(x)` for each'
            elif one != other and same(one, other):
                pair = " and ".join(json.dumps(value)[:60] for value in (one, other))
                return f"{pair} differ only in that one is text; write `same(x, y)`, or convert one"
    return None


def _spelt(value: Any) -> Any:
    if isinstance(value, str) and _SPELT.fullmatch(word := value.strip().lower()):
        return json.loads(word)
    return value


@lru_cache(maxsize=1024)
def _comparisons(assertion: Assertion) -> list[tuple[str, str, str]]:
    found = _COMPARISON.findall(" ".join(assertion.tokens))
    return [one for one in found if any(map(_path, one))]


@lru_cache(maxsize=1024)
def _path(side: str) -> tuple[str, ...]:
    """The keys that lead from `meta`, `facts` or `calls` to a value, if the side is such a path."""
    first, *keys = side.split(" . ")
    if first in ("meta", "facts"):
        return first, *keys
    return ("calls", *keys) if keys and keys[0] in ("args", "result") else ()


def _values_of(side: str, values: Mapping[str, Any]) -> Iterator[Any]:
    if path := _path(side):
        found: list[Any] = [values]
        for key in path:
            found = [one[key] for one in found if isinstance(one, Mapping) and key in one]
            found = [item for one in found for item in (one if isinstance(one, list) else [one])]
        yield from found
        return
    for literal in re.findall(_LITERAL, side):
        with suppress(ValueError):
            yield literal[1:-1] if literal[0] in "'\"" else json.loads(literal.replace(" ", ""))
