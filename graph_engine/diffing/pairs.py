"""Two results, conversation beside conversation."""

from collections.abc import Iterator
from typing import Literal

import polars as pl

from graph_engine.diffing.diff import Method, Pairing
from graph_engine.diffing.meaning import Meaning
from graph_engine.errors import refuse
from graph_engine.options.settings import RateOptions, Settings
from graph_engine.results.deciding import private
from graph_engine.results.lost import LOSS_FIELDS, SIMULATION
from graph_engine.results.result import Result
from graph_engine.results.tally import CLUSTER, WEIGHT
from graph_engine.running.facts import WhatIf
from graph_engine.tables.columns import (
    COMPLETE,
    OWN_WEIGHT,
    SAMPLE_CLUSTER,
    SAMPLE_WEIGHT,
    taken_names,
    verdicts_or_minor,
)
from graph_engine.tables.fields import slice_values

SIDES = ("old", "new")
_NEARLY_ALL = 0.9

Choice = Literal["auto", "paired", "unpaired"]


class DiffOptions(Settings, WhatIf):
    pass


def column(side: str, kind: str, name: object = "") -> str:
    """The name of a column of `side_by_side`."""
    return private(f"{side} {kind}", name)


def choose_pairing(old: Result, new: Result, choice: Choice, same_transcripts: int) -> Pairing:
    before, after = (set(side.table["id"]) for side in (old, new))
    if choice == "unpaired":
        return Pairing("unpaired", 0, [], [])
    shared = len(before & after)
    if not shared:
        if choice == "paired":
            raise refuse("the two runs have no id in common, so they cannot be paired", "leave out --pairing")
        return Pairing("unpaired", 0, [], [])
    paired = choice == "paired" or _same_population(old, new, shared, same_transcripts)
    method: Method = "paired" if paired else "overlapping"
    return Pairing(method, shared, sorted(before - after), sorted(after - before))


def _same_population(old: Result, new: Result, shared: int, same_transcripts: int) -> bool:
    """Pairing leaves out what is not shared, which must not be where a change could hide."""
    smaller = min((old, new), key=lambda side: side.table.height)
    sampled = SAMPLE_WEIGHT in smaller.table.columns and _population(old) == _population(new)
    replayed = smaller is new and not same_transcripts
    return _nearly_all(old, new, shared) or (shared == smaller.table.height and (sampled or replayed))


def _nearly_all(old: Result, new: Result, shared: int) -> bool:
    return shared >= _NEARLY_ALL * max(old.table.height, new.table.height)


def _population(result: Result) -> int:
    """How many conversations a run stands for."""
    table = result.table
    return round(table[SAMPLE_WEIGHT].sum()) if SAMPLE_WEIGHT in table.columns else table.height


def drops_a_few(old: Result, new: Result, pairing: Pairing) -> bool:
    """Whether pairing leaves out a few, as opposed to what a sample or a replay never meant to hold."""
    return bool(pairing.only_old or pairing.only_new) and _nearly_all(old, new, pairing.shared)


def comparable(
    old: Result, new: Result, pairing: Pairing, options: DiffOptions, *, whole: bool = False
) -> tuple[Result, Result]:
    """The two results on the conversations that are compared (or `whole`), clustered alike.

    Each keeps its own weights, unless `options` names a field for both.
    """
    tables = old.table, new.table
    if pairing.method == "paired":
        tables = _with_missing_fields(old, new), _with_missing_fields(new, old)
        tables = tables if whole else _shared_tables(*tables)
    repeats = all(SAMPLE_CLUSTER in table.columns for table in tables)
    named = [side.options.cluster for side in (new, old) if side.options.cluster != SAMPLE_CLUSTER or repeats]
    cluster = options.cluster or next(filter(None, named), None)

    def compared(side: Result, table: pl.DataFrame) -> Result:
        weight = options.weight or side.options.weight
        design = RateOptions(weight=weight, cluster=cluster, by=options.by, min_slice=options.min_slice)
        return Result(side.decider, table, design, side.run, side.input_warnings)

    before, after = map(compared, (old, new), tables)
    return before, after


def _with_missing_fields(one: Result, other: Result) -> pl.DataFrame:
    """A side borrows the fields that only the other has, as a replay does from its original."""
    has = {*taken_names(one.graph), *taken_names(other.graph), OWN_WEIGHT, *one.table.columns}
    has |= {SIMULATION, *LOSS_FIELDS.values()}
    lent = [name for name in other.table.columns if name not in has]
    return one.table.join(other.table.select(pl.selectors.by_name("id", *lent)), on="id", how="left")


def _shared_tables(old: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    before, after = (
        one.join(other, on="id", how="semi").sort("id") for one, other in ((old, new), (new, old))
    )
    # The shared conversations are the smaller sample, so its weights are the ones that fit.
    for table in (before, after) if old.height <= new.height else (after, before):
        if SAMPLE_WEIGHT in table.columns:
            return before.with_columns(table[SAMPLE_WEIGHT]), after.with_columns(table[SAMPLE_WEIGHT])
    return before, after


def side_by_side(old: Result, new: Result, meaning: Meaning, pairing: Pairing) -> pl.DataFrame:
    """A row for each conversation that is complete on a side, with nulls for a side where it is not."""
    names = {name: meaning.old_name(name) for name in meaning.old.graph.asked}
    before = _side(old, "old", names, meaning.rates)
    after = _side(
        new, "new", {name: meaning.new_name(name) for name in meaning.new.graph.asked}, meaning.rates
    )
    if pairing.method == "unpaired":
        return pl.concat([before.sort("id"), after.sort("id")], how="diagonal")
    return before.join(after, on="id", how="full", coalesce=True).sort("id")


def _side(result: Result, side: str, judges: dict[str, str], rates: list[str]) -> pl.DataFrame:
    def columns() -> Iterator[pl.Expr]:
        yield pl.col("state").cast(pl.String).alias(column(side, "state"))
        yield pl.col(WEIGHT).alias(column(side, "weight"))
        cluster = pl.col(CLUSTER) if result.options.cluster else pl.lit(None, pl.String)
        yield cluster.alias(column(side, "cluster"))
        yield from (
            verdicts_or_minor(result.graph, own).alias(column(side, "verdict", name))
            for name, own in judges.items()
        )
        for kind in ("rate", "bounds"):
            yield from (pl.col(private(kind, rate)).alias(column(side, kind, rate)) for rate in rates)

    fields = {column(side, "by", field): slice_values(result.table, field) for field in result.options.by}
    rows = result.decided().collect().with_columns(**fields)
    return rows.filter(COMPLETE).select("id", *columns(), *map(pl.selectors.by_name, fields))


def on_side(side: str) -> pl.Expr:
    return pl.col(column(side, "weight")).is_not_null()


def on_both_sides() -> pl.Expr:
    return on_side("old") & on_side("new")
