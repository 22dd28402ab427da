"""Each rate's change, with what the unknown verdicts of the two sides allow together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graph_engine.definitions.graph import RateDefinition
from graph_engine.diffing.flips import verdicts_of
from graph_engine.diffing.inputs import Inputs
from graph_engine.diffing.meaning import Meaning
from graph_engine.diffing.pairs import SIDES, column
from graph_engine.diffing.rate_change import RateChange
from graph_engine.logic.assumptions import VerdictValues
from graph_engine.logic.decision import Outcome
from graph_engine.logic.diagrams import within_limits
from graph_engine.logic.versions import Versions
from graph_engine.stats.changes import Floats, Integers, Observations, estimate_change
from graph_engine.verdict import Verdicts

_OUTCOMES = (Outcome.HIT, Outcome.MISS, Outcome.OUTSIDE)


@dataclass(frozen=True)
class Share:
    """The weight of a rate's hits, and of all that it counts, among conversations where it is known."""

    hits: float
    counted: float

    @property
    def value(self) -> float | None:
        return round(self.hits / self.counted, 12) if self.counted else None


def doubly_unknown(meaning: Meaning) -> pl.Expr:
    """Rows where some rate is unknown on both sides."""
    unknown = [
        pl.all_horizontal(pl.col(column(side, "bounds", rate)).bitwise_count_ones() > 1 for side in SIDES)
        for rate in meaning.rates
    ]
    return pl.any_horizontal(pl.lit(False), *unknown).fill_null(False)


class Changes:
    """The changes in the rates, over all rows of `side_by_side` or some of them."""

    def __init__(self, pairs: pl.DataFrame, meaning: Meaning, inputs: Mapping[str, Inputs]) -> None:
        self.rates: dict[str, RateDefinition] = {r: meaning.new.graph.rates[r] for r in meaning.rates}
        self._weights: dict[str, Floats] = {
            side: pairs[column(side, "weight")].fill_null(0).to_numpy() for side in SIDES
        }
        self._known = {(s, r): _outcomes(pairs, s, "rate", r) for s in SIDES for r in self.rates}
        self._units = _units(pairs)
        self._possible = {rate: _apart(pairs, rate) for rate in self.rates}
        joint = _Joint(meaning)
        for row in pairs.with_row_index("row").filter(doubly_unknown(meaning)).iter_rows(named=True):
            for rate, possible in joint.possible(row, inputs.get(row["id"], {})).items():
                self._possible[rate][row["row"]] = possible

    def share(self, rate: str, side: str, rows: Integers) -> Share:
        outcomes, weights = self._known[side, rate][rows], self._weights[side][rows]
        hits, misses = (float(weights @ (outcomes == one.value)) for one in (Outcome.HIT, Outcome.MISS))
        return Share(hits, hits + misses)

    def change(self, rate: str, rows: Integers) -> RateChange:
        old, new = (self.share(rate, side, rows).value for side in SIDES)
        delta = None if old is None or new is None else round(new - old, 12)
        units = np.unique(self._units[rows], return_inverse=True)[1]
        weights = self._weights["old"][rows], self._weights["new"][rows]
        found = estimate_change(Observations(self._possible[rate][rows], *weights, units))
        better = self.rates[rate].better
        if found is None:
            return RateChange(old, new, delta, None, None, None, better)
        # `delta` leaves the unknowns out, so it can lie beyond what they allow for all conversations.
        ends = [*found.interval, *([] if delta is None else [delta])]
        return RateChange(old, new, delta, found.bounds, (min(ends), max(ends)), found.p_value, better)


def _outcomes(pairs: pl.DataFrame, side: str, kind: str, rate: str) -> NDArray[np.uint8]:
    return pairs[column(side, kind, rate)].fill_null(Outcome.OUTSIDE.value).to_numpy()


def _apart(pairs: pl.DataFrame, rate: str) -> NDArray[np.bool_]:
    """What is possible if the two sides' unknowns have nothing to do with one another."""
    bits = np.array([outcome.value for outcome in _OUTCOMES])
    old, new = (_outcomes(pairs, side, "bounds", rate)[:, None] & bits > 0 for side in SIDES)
    return np.asarray(old[:, :, None] & new[:, None, :])


def _units(pairs: pl.DataFrame) -> Integers:
    cluster = pl.coalesce(pl.col(column(side, "cluster")) for side in SIDES).rank("dense").cast(pl.Int64)
    return pairs.select(pl.coalesce(cluster, -pl.int_range(pl.len()))).to_series().to_numpy()


class _Joint:
    """An unknown answer to the same question on the same conversation is one unknown, not two."""

    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning
        self._versions = Versions(meaning.old.graph, meaning.new.graph)
        self._readings = [VerdictValues(side.graph, for_bounds=True) for side in (meaning.old, meaning.new)]
        self._known: dict[object, dict[str, NDArray[np.bool_]]] = {}

    def possible(self, row: Mapping[str, Any], inputs: Inputs) -> dict[str, NDArray[np.bool_]]:
        meaning = self._meaning
        old, new = verdicts_of(row, "old", meaning.old), verdicts_of(row, "new", meaning.new)
        separate = [name for name, differences in inputs.items() if not differences.same_question]
        key = (*old.values(), *new.values(), *separate)
        if key not in self._known:
            with within_limits(meaning.new.graph):
                self._known[key] = self._work_out(old, new, separate)
        return self._known[key]

    def _work_out(self, old: Verdicts, new: Verdicts, separate: list[str]) -> dict[str, NDArray[np.bool_]]:
        versions, space = self._versions, self._versions.space
        before, after = (space.given(r.values(v)) for r, v in zip(self._readings, (old, new), strict=True))
        free = space.cube(separate)
        found = {}
        for rate in self._meaning.rates:
            was = [before(versions.old.rates[rate][outcome]).exists(free) for outcome in _OUTCOMES]
            now = [after(versions.new.rates[rate][outcome]) for outcome in _OUTCOMES]
            found[rate] = np.array([[(one & other).satisfiable() for other in now] for one in was])
        return found
