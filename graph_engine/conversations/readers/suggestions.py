"""A `--map` for a record that could not be read. One is suggested only if it reads that record."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from graph_engine.conversations.readers.dialects import Record, as_conversation
from graph_engine.conversations.readers.mapping import FieldMap, lifted
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.roles import ROLES
from graph_engine.conversations.transcript import Role
from graph_engine.conversations.values import decoded, plain
from graph_engine.errors import InputError, Location

_DEEPEST = 3
_MOST_TRIES = 20


def working_map(record: Record, fields: FieldMap, place: Location) -> str | None:
    """The flags to add. With them, both the customer and the agent have something to say."""
    for guess in islice(_guesses(record), _MOST_TRIES):
        added = {field: key for field, key in guess.items() if field not in fields.columns}
        tried = FieldMap({**fields.columns, **added}, fields.speakers, fields.day_first)
        with suppress(InputError):
            turns = as_conversation(lifted(record, tried.columns.values()), tried, Notes(), place).turns
            if added and {turn.role for turn in turns if turn.text} >= {Role.CUSTOMER, Role.AGENT}:
                return " ".join(f"--map {shlex.quote(f'{field}={key}')}" for field, key in added.items())
    return None


def _guesses(record: Record) -> Iterator[dict[str, str]]:
    """The fewest flags first. The text is taken to be under the key that holds the most words."""
    for path, value in _leaves(record):
        if not isinstance(value, list):
            continue
        texts: dict[str, list[str]] = {}
        for key, text in (leaf for item in value if isinstance(item, dict) for leaf in _leaves(item)):
            texts.setdefault(key, []).extend([text] if isinstance(text, str) else [])
        roles = [key for key in texts if texts[key] and all(plain(text) in ROLES for text in texts[key])]
        wordiest = sorted(texts.keys() - roles, key=lambda key: (-"".join(texts[key]).count(" "), key))
        for text, role in product([None, *wordiest[:1]], [None, *roles]):
            guess = {"messages": None if path == "messages" else path, "role": role, "text": text}
            yield {field: key for field, key in guess.items() if key}


def _leaves(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        value = decoded(value)
        if isinstance(value, dict) and prefix.count(".") < _DEEPEST:
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
