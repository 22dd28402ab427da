"""A tool's arguments or result, laid out for a person to read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[{]\s*[\]}]|[\[\]{},:]|[^\s\[\]{},:]+')
_MOST_LINES, _MOST_CHARACTERS, _PREVIEW = 10, 700, 90


@dataclass(frozen=True)
class ToolText:
    text: str
    preview: str | None
    """One line to show while the text is folded. None if the text is short enough to show whole."""


def tool_text(raw: str) -> ToolText:
    """JSON is decoded and indented. Any other text stays as it is."""
    text = _readable(raw)
    lines = text.count("\n") + 1
    if lines <= _MOST_LINES and len(text) <= _MOST_CHARACTERS:
        return ToolText(text, None)
    start = " ".join(text[: 10 * _PREVIEW].split())[:_PREVIEW]
    return ToolText(text, f"{start} …" + (f" ({lines:,} lines)" if lines > 1 else ""))


def _readable(raw: str) -> str:
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError):
        return raw
    # Tools often encode their JSON twice.
    return _readable(value) if isinstance(value, str) else "".join(_indented(raw))


def _indented(raw: str) -> Iterator[str]:
    """Token by token: writing the parsed value would turn 1.10 into 1.1, and drop a repeated key."""
    depth = 0
    for token in _TOKEN.findall(raw):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        line = "\n" + "  " * depth
        if token in ("[", "{", ","):
            yield token + line
        elif token in ("]", "}"):
            yield line + token
        else:
            yield ": " if token == ":" else _decoded(token) if token[0] == '"' else token


def _decoded(string: str) -> str:
    """A character that cannot be seen stays escaped."""
    text = json.dumps(json.loads(string), ensure_ascii=False)
    return (
        text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    )
