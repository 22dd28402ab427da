"""The conversations that a side of a diff lost, whether it recorded that or only lacks them."""

import polars as pl

from graph_engine.diffing.diff import Pairing
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.results.lost import SCENARIO
from graph_engine.results.outcomes import case_of
from graph_engine.results.result import Result
from graph_engine.tables.columns import COMPLETE, SAMPLE_WEIGHT


def missing_cases(old: Result, new: Result, pairing: Pairing, options: DiffOptions, same: int) -> list[str]:
    """What is complete in the old run and should be in the new. `same` ids have one transcript in both."""
    if not pairing.shared or options.pairing == "paired":
        return []
    before = old.table.filter(COMPLETE)
    if _chose_others(old, new, pairing, same):
        before = before.filter(~pl.col("id").is_in(list(pairing.only_old)))
    # A simulation counts its own lost repeats, and may have been asked for fewer.
    was, now = (
        table.select(case_of(table.columns if _simulated(new) else ["id"]))["case"]
        for table in (before, new.table.filter(COMPLETE))
    )
    return sorted(set(was) - set(now))


def losses(old: Result, new: Result, missing: list[str]) -> dict[str, dict[str, int]]:
    unexplained = len(missing) - sum(new.lost.values())
    sides = {"old": old.lost, "new": new.lost | ({"missing": unexplained} if unexplained > 0 else {})}
    return {side: lost for side, lost in sides.items() if lost}


def _chose_others(old: Result, new: Result, pairing: Pairing, same: int) -> bool:
    """Whether the new run is a sample, a replay of some real conversations, or another period of traffic."""
    if SAMPLE_WEIGHT in new.table.columns:
        return True
    if _simulated(new):
        return not _simulated(old)
    period = new.run is not None and "outside_period" in new.run.left_out
    return period or (bool(pairing.only_new) and 2 * same >= pairing.shared)


def _simulated(result: Result) -> bool:
    return SCENARIO in result.table.columns
