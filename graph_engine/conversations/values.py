"""Values as they arrive in a record: made safe to store, and read as text or as yes and no."""

import ast
import json
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from context_store.sheets import plain_name
from graph_engine.conversations.limits import MAX_DEPTH, too_deep
from graph_engine.errors import refuse

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
PRINTED = re.compile(r"\s*\[?\{'")
"""How Python prints a dict, or a list of them."""
_plain_word = lru_cache(maxsize=1024)(plain_name)  # The same few keys and roles are in every record.
_LONGEST_WORD = 40
_LONGEST_PRINTED = 2**20
_FLAGS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


def clean(value: Any, depth: int = 0) -> Any:
    """Plain JSON, with lone surrogates and NUL replaced: databases and endpoints refuse both."""
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, Mapping):
        return {clean(str(key)): clean(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [clean(item, depth + 1) for item in value]
    return clean(str(value))


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_name(value: Any, field: str) -> str:
    """An id or a business. Data frames turn 17 into 17.0, which names the same thing."""
    if isinstance(value, bool | dict | list):
        raise refuse(f"`{field}` is {quoted(value)}", "make it text or a number")
    return as_text(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_flag(value: Any, field: str, default: bool) -> bool:
    word = as_text(value).strip().lower()
    if word and word not in _FLAGS:
        raise refuse(f"`{field}` is {quoted(value)}", "write true or false")
    return _FLAGS.get(word, default)


def decoded(value: Any) -> Any:
    """What a string holds as JSON, even if encoded twice. Anything else is returned as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[", '"{', '"[')):
        return value
    try:
        return decoded(clean(json.loads(value)))
    except (ValueError, RecursionError):
        return value


def unprinted(value: Any) -> Any:
    """The same, for a string that may also hold a dict as Python prints it."""
    if not isinstance(value, str) or not PRINTED.match(value) or len(value) > _LONGEST_PRINTED:
        return decoded(value)
    try:
        return clean(ast.literal_eval(value.strip()))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return value


def first(record: Mapping[str, Any], *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    for key in keys:
        if (value := record.get(key)) is not None and value != "":
            return value
    return None


def as_object(value: Any) -> dict[str, Any]:
    value = decoded(value)
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    value = decoded(value)
    if isinstance(value, list):
        return value
    return [] if value in (None, "") else [value]


def plain(value: Any) -> str:
    """A role or a type, less its letter case and separators."""
    text = as_text(value)
    return _plain_word(text) if len(text) <= _LONGEST_WORD else plain_name(text)


def quoted(value: Any) -> str:
    text = as_text(value)
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text[:60])
    return f"`{shown}{'…' if len(text) > 60 else ''}`"
