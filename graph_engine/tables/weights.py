"""What a weight may be, and which of a user's fields are `sample.weight` and `sample.cluster`."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from math import inf

import polars as pl

from context_store.sheets import plain_name
from graph_engine.errors import did_you_mean, refuse
from graph_engine.tables.columns import COMPLETE, META, OWN_WEIGHT, SAMPLE_CLUSTER, SAMPLE_WEIGHT

WEIGHT_RULE = "a weight is a number, 0 or more, written with a decimal point"

_NAMES = {plain_name(name): name for name in (SAMPLE_WEIGHT, SAMPLE_CLUSTER)}


def is_weight(text: str | None) -> bool:
    try:
        weight = float(text or "")
    except ValueError:
        return False
    return 0 <= weight < inf


def as_weights(values: pl.Series) -> pl.Series:
    """Null where a value is no weight."""
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Object):
        return pl.Series(values.name, [None] * len(values), pl.Float64)
    if values.dtype != pl.Float64:
        values = values.cast(pl.String).str.strip_chars().cast(pl.Float64, strict=False)
    return values.set(~(values.is_finite() & (values >= 0)).fill_null(False), None)


def multiplied(*factors: pl.Series) -> pl.Series:
    """Each row's product of weights. A total that overflows, or a product that vanishes, is refused."""
    weights = pl.DataFrame({str(n): factor for n, factor in enumerate(factors)})
    product = weights.fold(pl.Series.__mul__)
    if not product.sum() < inf or ((product == 0) & (weights.min_horizontal() > 0)).any():
        message = "the weights multiply or add up to a number too large or too small to hold"
        raise refuse(message, "scale them nearer to 1: only their ratios change a rate")
    return product


def first_unusable(table: pl.DataFrame, column: str) -> str | None:
    """Says which complete conversation has no weight in a column, if any has none."""
    rows = table.filter(COMPLETE & as_weights(table[column]).is_null())
    return has_weight(rows["id"][0], rows[column].head(1).to_list()[0], column) if rows.height else None


def has_weight(conversation: str, value: object, column: str) -> str:
    what = "no weight" if value is None else f"the weight `{str(value)[:60]}`"
    return f"conversation `{conversation}` has {what} in `{column.removeprefix(META)}`"


def with_sample_columns(
    table: pl.DataFrame, taken: Collection[str | None], weight_column: str
) -> tuple[pl.DataFrame, list[str]]:
    """Give `sample.weight` and `sample.cluster` their names, however case and punctuation differ.

    Also returns a warning for each column that is read so, or looks as if it should be and is not.
    Columns that are `taken`, by a judge or by a flag, have a known use and are left alone.
    """
    warnings = []
    if OWN_WEIGHT in table.columns and (unusable := first_unusable(table, OWN_WEIGHT)):
        table = table.rename({OWN_WEIGHT: META + OWN_WEIGHT})
        warnings.append(f"`{SAMPLE_WEIGHT}` is not used: {unusable}")
    known = {*taken, SAMPLE_WEIGHT, SAMPLE_CLUSTER, OWN_WEIGHT, META + OWN_WEIGHT}
    for column in sorted(set(table.columns) - known):
        name = _NAMES.get(plain_name(column))
        target = weight_column if name == SAMPLE_WEIGHT else name
        if not target or target in table.columns or table[column].dtype.is_nested():
            warnings += _near_misses(table[column])
        elif name == SAMPLE_WEIGHT and (unusable := first_unusable(table, column)):
            warnings.append(f"`{column}` is not used as `{name}`: {unusable}")
        else:
            table = table.rename({column: target})
            if name == SAMPLE_WEIGHT:
                table = table.with_columns(as_weights(table[target]).fill_null(0.0))
            warnings.append(f"`{column}` is read as `{name}`; rename it if it means something else")
    return table, warnings


@lru_cache
def may_name_a_sample(field: str) -> bool:
    """Whether `with_sample_columns` could have anything to say of a field."""
    return plain_name(field) == "sample" or likely_name(field) is not None


def _near_misses(values: pl.Series) -> Iterator[str]:
    if name := likely_name(values.name):
        yield f"`{values.name}` is not used as `{name}`; if it is meant to be, give it alone that name"
    if plain_name(values.name) == "sample" and values.dtype in (pl.String, pl.Struct):
        texts = values if values.dtype == pl.String else values.struct.json_encode()
        for key in ("weight", "cluster"):
            if texts.str.contains(f'(?i)"{key}":').any():
                yield f"`{key}` inside `{values.name}` is not used; write one field named `sample.{key}`"


def likely_name(field: str) -> str | None:
    """`sample.weight` or `sample.cluster`, where a field is named nearly so."""
    plain = plain_name(field)
    alike = (
        name
        for folded, name in _NAMES.items()
        if folded in plain or did_you_mean(plain, [folded], cutoff=0.8)
    )
    return next(alike, None)
