"""Warnings about the weights and clusters of the two sides of a diff."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from graph_engine.diffing.diff import Pairing
from graph_engine.diffing.pairs import SIDES, column, on_both_sides
from graph_engine.results.result import Result
from graph_engine.results.summary import Rate
from graph_engine.tables.columns import META, SAMPLE_WEIGHT


def changed_design_warnings(runs: Sequence[Result], compared: Sequence[Result]) -> Iterator[str]:
    """A run that the diff weights or clusters otherwise than it was run is given with its own figures."""
    for side, own, here in zip(SIDES, runs, compared, strict=True):
        reclustered = own.options.cluster not in (None, here.options.cluster)
        if own.run and (reclustered or own.weight_columns != here.weight_columns):
            figures = ", ".join(f"{name} is {_figure(rate)}" for name, rate in own.rates.items())
            yield f"here the {side} run is {_design(here)}; it was run {_design(own)}, and so {figures}"


def weight_warnings(old: Result, new: Result, pairing: Pairing, pairs: pl.DataFrame) -> Iterator[str]:
    # A draw's weights only make a sample stand for its whole, so they may differ freely.
    before, after = ([name for name in side.weight_columns if name != SAMPLE_WEIGHT] for side in (old, new))
    caveat = "so a change may come from the weights and not from the agent"
    if before != after:
        yield (
            f"the old run is {_weighting(old)} and the new run {_weighting(new)}, {caveat}; "
            "each keeps its own, unless --weight names a field for both"
        )
    elif pairing.method == "paired" and not _proportional(pairs):
        yield f"the same conversations have other weights in the new run, {caveat}"


def _proportional(pairs: pl.DataFrame) -> bool:
    old, new = (pairs.filter(on_both_sides())[column(side, "weight")].to_numpy() for side in SIDES)
    return bool(np.allclose(old / (old.sum() or 1), new / (new.sum() or 1), atol=0))


def _weighting(result: Result) -> str:
    fields = [
        "its sampling" if name == SAMPLE_WEIGHT else f"`{name.removeprefix(META)}`"
        for name in result.weight_columns
    ]
    return f"weighted by {' and '.join(fields)}" if fields else "unweighted"


def _design(result: Result) -> str:
    cluster = result.options.cluster
    return _weighting(result) + (f", in clusters of `{cluster}`" if cluster else "")


def _figure(rate: Rate) -> str:
    value = "unknown" if rate.value is None else f"{rate.value:.1%}"
    return value + (f" ({rate.interval[0]:.1%} to {rate.interval[1]:.1%})" if rate.interval else "")
