"""A field's values, in the form that rows are grouped by."""

import polars as pl

from graph_engine.conversations.times import date_orders, parse_time
from graph_engine.errors import refuse
from graph_engine.tables.columns import META, PERIODS, find_column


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
