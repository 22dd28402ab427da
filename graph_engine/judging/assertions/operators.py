"""Operators for business data, where a number may be whole, a decimal, or written as text.

In plain CEL `3 / 2` is 1, `1.5 + 1` is an error, and `"2" == 2` and `"150" <= "1000"` are quietly false.
"""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d+)?")
_FLAGS = {"true": True, "false": False}


def _number(value: Any) -> int | float | None:
    if isinstance(value, str):
        match = _NUMBER.fullmatch(value.strip())
        return None if match is None else float(value) if match[1] else int(value)
    return value if type(value) in (int, float) else None


def _same_number(left: float, right: float) -> bool:
    """Fractions may differ by the rounding of binary arithmetic, so that 0.1 + 0.2 is 0.3."""
    fraction = left % 1 or right % 1
    return left == right or (bool(fraction) and math.isclose(left, right, rel_tol=1e-14, abs_tol=1e-12))


def equal(left: Any, right: Any) -> bool:
    match left, right:
        case str(), str():
            return bool(left == right)
        case list(), list():
            return len(left) == len(right) and all(map(equal, left, right))
        case dict(), dict():
            return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
        case (bool(flag), str(word)) | (str(word), bool(flag)):
            return _FLAGS.get(word.strip().lower()) is flag
    first, second = _number(left), _number(right)
    if first is None or second is None:
        return type(left) is type(right) and bool(left == right)
    return _same_number(first, second)


def _contains(item: Any, collection: Any) -> bool:
    if not isinstance(collection, list | dict):
        raise TypeError("`in` needs a list or a map: for text, write `text.contains(part)`")
    return any(equal(item, other) for other in collection)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def ordered(left: Any, right: Any) -> bool:
        first, second = _number(left), _number(right)
        if first is not None and second is not None:
            return compare(first, first if _same_number(first, second) else second)
        if first is not None or second is not None or type(left) is not type(right) or _is_compound(left):
            raise TypeError(f"{_brief(left)} cannot be compared with {_brief(right)}")
        return compare(left, right)

    return ordered


def _is_compound(value: Any) -> bool:
    return value is None or isinstance(value, list | dict)


def _arithmetic(compute: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def computed(left: Any, right: Any) -> Any:
        first, second = _number(left), _number(right)
        if first is not None and second is not None:
            if compute is operator.add and isinstance(left, str) and isinstance(right, str):
                raise TypeError(f"{left!r} + {right!r} could add or join: write `double(x) + double(y)`")
            return compute(first, second)
        if compute not in (operator.add, operator.sub):
            raise TypeError(f"{_brief(left)} and {_brief(right)} are not both numbers")
        return compute(left, right)  # Texts, lists, times and durations.

    return computed


def _brief(value: Any) -> str:
    return "null" if value is None else repr(value)[:60]


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": equal,
    "!=": lambda left, right: not equal(left, right),
    "in": _contains,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
}
