"""A change in a rate, split into traffic mix and change within slices, after Kitagawa (1955)."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from graph_engine.diffing.pairs import SIDES, column, on_side
from graph_engine.diffing.rate_change import SliceChange, Split
from graph_engine.diffing.rates import Changes, Share
from graph_engine.results.slices import natural_order


def slice_changes(
    pairs: pl.DataFrame, changes: Changes, fields: Sequence[str], min_slice: int
) -> Iterator[SliceChange]:
    keys = [_value(pairs, field).alias(f"key {n}") for n, field in enumerate(fields)]
    sizes = [on_side(side).sum().alias(side) for side in SIDES]
    groups = pairs.with_row_index("rows").group_by(keys).agg("rows", *sizes).rows()
    groups.sort(key=lambda group: natural_order(group[: len(fields)]))
    members = [np.array(group[len(fields)]) for group in groups]
    parts = {
        rate: _parts([[changes.share(rate, side, rows) for side in SIDES] for rows in members])
        for rate in changes.rates
    }
    for n, (*key, _, old, new) in enumerate(groups):
        rates = {rate: changes.change(rate, members[n]) for rate in changes.rates}
        own = {rate: found[n] for rate, found in parts.items() if found}
        yield SliceChange(
            dict(zip(fields, key, strict=True)), old, new, min(old, new) < min_slice, rates, own
        )


def _value(pairs: pl.DataFrame, field: str) -> pl.Expr:
    """A conversation on both sides stays in its old slice, so that it is compared with itself."""
    old, new = (pairs[column(side, "by", field)] for side in SIDES)
    if old.dtype != new.dtype:
        old, new = old.cast(pl.String), new.cast(pl.String)
    return pl.when(on_side("old")).then(old).otherwise(new)


def _parts(slices: Sequence[Sequence[Share]]) -> list[Split]:
    """Each slice's part of the change. With no slice on both sides, nothing can be attributed."""
    shared = [own for own in slices if all(side.counted for side in own)]
    if not shared:
        return []
    whole, common = _totals(slices), _totals(shared)
    return [_part(own, common, whole) for own in slices]


def _totals(slices: Sequence[Sequence[Share]]) -> list[Share]:
    return [
        Share(sum(one.hits for one in side), sum(one.counted for one in side))
        for side in zip(*slices, strict=True)
    ]


def _part(own: Sequence[Share], common: Sequence[Share], whole: Sequence[Share]) -> Split:
    """Mix and change are found among the `common` slices, and count for as much as those do."""
    # Taking off the usual rate leaves the sum as it is, and credits a slice only for being unusual.
    usual = sum(side.hits / side.counted for side in common) / 2
    if not all(side.counted for side in own):
        was, now = ((s.hits - usual * s.counted) / total.counted for s, total in zip(own, whole, strict=True))
        return Split(unshared=now - was)
    old, new = (side.hits / side.counted for side in own)
    reach = sum(_sizes(common, whole)) / 2
    was, now = (size * reach for size in _sizes(own, common))
    return Split((now - was) * ((old + new) / 2 - usual) + 0.0, (was + now) / 2 * (new - old))


def _sizes(parts: Sequence[Share], totals: Sequence[Share]) -> list[float]:
    return [part.counted / total.counted for part, total in zip(parts, totals, strict=True)]
