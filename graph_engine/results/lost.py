"""Conversations that should be in a result and are not. The hard ones are the likeliest to be lost."""

from collections.abc import Mapping

import polars as pl

from graph_engine.results.run_info import LEFT_OUT

SCENARIO, SIMULATION = "simulation.scenario", "simulation.run"
LOSS_FIELDS = {cause: f"simulation.{cause}" for cause in ("outage", "spoiled", "unchecked")}
"""A simulation writes what it set apart on each conversation that it kept, beside its own id.

The counts therefore survive any file, table or selection that the conversations pass through.
"""

_PHRASES = LEFT_OUT | {
    "outage": "where the agent crashed or could not be reached",
    "spoiled": "spoiled by the simulated user",
    "unchecked": "whose simulated user could not be checked",
    "missing": "that only the old run has in full",
}
_NOT_LOST = ("no_ai_agent", "outside_period", "not_sampled")


def lost_in_reading(left_out: Mapping[str, int]) -> dict[str, int]:
    return {cause: count for cause, count in left_out.items() if cause not in _NOT_LOST}


def lost_in_simulation(table: pl.DataFrame) -> dict[str, int]:
    fields = {cause: field for cause, field in LOSS_FIELDS.items() if field in table.columns}
    if SIMULATION not in table.columns or not fields:
        return {}
    counts = {c: pl.col(f).cast(pl.Float64, strict=False).cast(pl.Int64).sum() for c, f in fields.items()}
    totals = table.unique(SIMULATION).select(**counts).row(0, named=True)
    return {cause: count for cause, count in totals.items() if count}


def spell_lost(lost: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {_PHRASES.get(cause, cause)}" for cause, count in lost.items())


def lost_warnings(table: pl.DataFrame) -> list[str]:
    """Bad records have a warning of their own, from when they were read."""
    lost = lost_in_simulation(table)
    return [f"the rates leave out conversations that the simulation lost: {spell_lost(lost)}"] if lost else []
