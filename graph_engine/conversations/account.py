"""What became of each message, part and step of a conversation's input."""

import re
from collections import Counter
from enum import StrEnum
from typing import NamedTuple


class Fate(StrEnum):
    READ = "read"
    DUPLICATE = "duplicate"
    EMPTY = "empty"
    LEFT_OUT = "left_out"
    """It held something that the transcript lacks, so a warning counts it."""


class Entry(NamedTuple):
    fate: Fate
    what: str
    """A plural. For what is left out, these are the words of the warning."""


Account = Counter[Entry]

MESSAGES = Entry(Fate.READ, "messages")
REPEATS = Entry(Fate.DUPLICATE, "messages that repeat an earlier one")
EVENTS = Entry(Fate.EMPTY, "events and markers")
REASONING = Entry(Fate.LEFT_OUT, "parts left out, as the model's hidden reasoning")
OTHER_CHOICES = Entry(Fate.LEFT_OUT, "replies left out, as choices after the first")

_KIND = re.compile(r"[\w.:-]{1,40}")


def left_out(things: str, kind: str) -> Entry:
    """Warnings are stored with a run, so a kind that could be somebody's words is not quoted."""
    return Entry(
        Fate.LEFT_OUT, f"{things} left out, of the kind `{kind if _KIND.fullmatch(kind) else 'other'}`"
    )
