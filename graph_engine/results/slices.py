"""Slices of the conversations, by metadata or by time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from graph_engine.conversations.times import date_orders, parse_time
from graph_engine.errors import refuse
from graph_engine.results.summary import Summary
from graph_engine.tables.columns import META, PERIODS, find_column


@dataclass(frozen=True)
class Slice:
    values: Mapping[str, Any]
    summary: Summary
    small: bool
    """Whether it has too few complete conversations for its rates to be read."""

    def to_dict(self) -> dict[str, Any]:
        return {"by": dict(self.values), "small": self.small, **self.summary.to_dict()}


def slice_values(table: pl.DataFrame, field: str, flag: str = "--by") -> pl.Series:
    """Each row's value of a field. `day` and `week` (its Monday) come from `started_at`, in UTC."""
    if field in PERIODS and field not in table.columns and META + field not in table.columns:
        times = _times(table[find_column("started_at", table.columns, f"{flag} {field}")])
        return times.dt.truncate(PERIODS[field]).dt.strftime("%Y-%m-%d")
    values = table[find_column(field, table.columns, flag)]
    return values if values.dtype.is_integer() or values.dtype == pl.Boolean else _as_labels(values)


def _as_labels(values: pl.Series) -> pl.Series:
    """Values to group by: stray spaces, and how an accent is encoded, make no difference."""
    if values.dtype.is_nested():
        raise refuse(f"`{values.name}` holds {values.dtype}", "group by a field with one plain value")
    return values.cast(pl.String).str.strip_chars().str.normalize("NFC").replace("", None)


def case_warnings(slices: Sequence[Slice]) -> Iterator[str]:
    """Values that differ only in case may be ids, so they are kept apart, but never in silence."""
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for part in slices:
        for field, value in part.values.items():
            spellings[field, str(value).casefold()].add(str(value))
    for (field, _), alike in spellings.items():
        if len(alike) > 1:
            yield f"`{field}` has values that differ only in case, counted apart: {', '.join(sorted(alike))}"


def _times(values: pl.Series) -> pl.Series:
    if isinstance(values.dtype, pl.Datetime):
        return values.dt.convert_time_zone("UTC")
    texts = values.cast(pl.String)
    distinct = texts.drop_nulls().unique().sort()
    # One date such as 14/03/2026 settles the order of the whole column.
    orders = {order for text in distinct if len(fits := date_orders(text)) == 1 for order in fits}
    day_first = orders.pop() if len(orders) == 1 else None
    try:
        times = {text: parse_time(text, day_first=day_first) for text in distinct}
    except ValueError as error:
        raise refuse(f"cannot read `started_at`: {error}", "write times as ISO 8601") from error
    return texts.replace_strict(times, default=None, return_dtype=pl.Datetime("us", "UTC"))


def natural_order(key: tuple[Any, ...]) -> list[Any]:
    """Sorts `task 2` before `task 10`, and rows with no value last."""
    return [(value is None, _words_and_numbers(str(value)), str(value)) for value in key]


def _words_and_numbers(text: str) -> list[Any]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,18})", text))]
