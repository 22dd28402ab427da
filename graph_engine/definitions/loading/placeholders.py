"""Template syntax in wording, which nothing fills in."""

import re
from collections.abc import Iterable, Iterator

from graph_engine.errors import Location, Problem

_PLACEHOLDER = re.compile(r"\{\{[^{}]+\}\}|\{%[^{}]+%\}|\$\{[^{}]+\}|\{[^\W\d][\w.]*(?:\[[^\[\]{}]+\])*\}")
_FIX = "a model sees no metadata: write the words out, or read the field with a `column` judge or a `rule`"


def placeholder_warnings(name: str, wording: Iterable[str], where: Location | None) -> Iterator[Problem]:
    found = dict.fromkeys(" ".join(one.split()) for text in wording for one in _PLACEHOLDER.findall(text))
    if found:
        listed = ", ".join(f"`{one}`" for one in found)
        message = f"the wording of `{name}` holds {listed}, which is not filled in: a model reads it as typed"
        yield Problem(message, _FIX, where, "placeholder", warning=True)
