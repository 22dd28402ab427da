"""Slices of the conversations, by metadata or by time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graph_engine.results.summary import Summary


@dataclass(frozen=True)
class Slice:
    values: Mapping[str, Any]
    summary: Summary
    small: bool
    """Whether it has too few complete conversations for its rates to be read."""

    def to_dict(self) -> dict[str, Any]:
        return {"by": dict(self.values), "small": self.small, **self.summary.to_dict()}


def letter_case_warnings(slices: Sequence[Slice]) -> Iterator[str]:
    """Values that differ only in case may be ids, so they are kept apart, but never in silence."""
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for part in slices:
        for field, value in part.values.items():
            spellings[field, str(value).casefold()].add(str(value))
    for (field, _), alike in spellings.items():
        if len(alike) > 1:
            yield f"`{field}` has values that differ only in case, counted apart: {', '.join(sorted(alike))}"


def natural_order(key: tuple[Any, ...]) -> list[Any]:
    """Sorts `task 2` before `task 10`, and rows with no value last."""
    return [(value is None, _words_and_numbers(str(value)), str(value)) for value in key]


def _words_and_numbers(text: str) -> list[Any]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,18})", text))]
