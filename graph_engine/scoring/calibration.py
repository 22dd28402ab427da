"""Fitting each criterion to people's ratings, and saying whether the judge is worth its calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from graph_engine.definitions.criterion import LEVELS, Scale
from graph_engine.definitions.loading.calibration import Bin, FitEntry, OriginEntry
from graph_engine.scoring.ratings import Rated, Ratings
from graph_engine.stats.alignment import TOLERANCE, Array, align, held_out, mean_error, surely_closer
from graph_engine.tables.weights import likely_name

LEFT_OUT = {
    "no_rating": "with no rating",
    "low_confidence": "of too low a confidence",
    "not_in_run": "of conversations that the run lacks",
    "not_scored": "that the judge did not score",
}
FEWEST, ENOUGH = 3, 30

_BINS = 8
_DIGITS = 6


@dataclass(frozen=True)
class Calibration:
    criteria: Mapping[str, FitEntry]
    left_out: Mapping[str, int]
    warnings: Sequence[str]
    fitted_for: OriginEntry | None = None
    """None for a table that does not say what scored it. Such a fit is not saved."""
    saved: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "criteria": {name: entry.model_dump() for name, entry in self.criteria.items()},
            "left_out": dict(self.left_out),
            "fitted_for": self.fitted_for and self.fitted_for.model_dump(),
            "saved": self.saved and str(self.saved),
            "warnings": list(self.warnings),
        }


def fit_ratings(ratings: Ratings) -> Calibration:
    criteria: dict[str, FitEntry] = {}
    warnings = [
        f"`{name}` is not read: call other raters' columns `human_2` and so on" for name in ratings.unread
    ]
    warnings += [
        f"`{name}` is not used: a calibration counts every rated conversation alike"
        for name in filter(likely_name, ratings.table.frame.columns)
    ]
    for name, rows in ratings.by_criterion().items():
        if len({row.id for row in rows}) < FEWEST:
            warnings.append(f"`{name}` is not fitted: it has ratings of fewer than {FEWEST} conversations")
            continue
        own = ratings.scales.get(name) or ratings.judge_scale
        sample = _Sample(rows, own or Scale(), ratings.scale or own or Scale())
        criteria[name] = sample.entry()
        warnings += sample.label_warnings(name, criteria[name], scales_known=own is not None)
    lost = "; ".join(f"{count:,} {LEFT_OUT[why]}" for why, count in ratings.left_out.items())
    if not criteria:
        message = f"no criterion has both ratings and scores for {FEWEST} conversations"
        raise ratings.table.refuse(message, f"left out: {lost}" if lost else "rate more conversations")
    if ratings.left_out["not_in_run"]:
        warnings.append(
            f"ratings {LEFT_OUT['not_in_run']}: {ratings.left_out['not_in_run']:,}; check the ids"
        )
    return Calibration(criteria, dict(sorted(ratings.left_out.items())), warnings)


class _Sample:
    """One criterion's rows, with the level scores moved onto the raters' scale."""

    def __init__(self, rows: Sequence[Rated], own: Scale, raters: Scale) -> None:
        scores = [{level: own.onto(raters, score) for level, score in row.levels} for row in rows]
        self._names = [level for level in LEVELS if any(level in one for one in scores)]
        # As when the fit is applied, a missing level counts as the mean of the others.
        self._levels = np.array([[one.get(n, fmean(one.values())) for n in self._names] for one in scores])
        self._human = np.array([row.human for row in rows])
        self._ids = [row.id for row in rows]
        self._alpha = raters.span / own.span
        self._predicted = held_out(self._levels, self._human, self._ids)

    def entry(self) -> FitEntry:
        joint, mae = align(self._levels, self._human), self._errors(0)
        return FitEntry.model_validate(
            {
                "weights": dict(zip(self._names, joint.weights.round(12).tolist(), strict=True)),
                "bias": round(joint.bias, 12),
                "alpha": self._alpha,
                "beats_constant": mae["both"] < mae["constant"],
                "conversations": len(set(self._ids)),
                "mae": mae,
                "tae": self._errors(TOLERANCE),
                "curve": list(self._curve()),
            }
        )

    def label_warnings(self, name: str, entry: FitEntry, *, scales_known: bool) -> Iterator[str]:
        errors = f"MAE {entry.mae['both']:.3f} against {entry.mae['constant']:.3f}"
        if not entry.beats_constant:
            yield (
                f"on `{name}` the judge does not beat a constant ({errors}): "
                "its grades tell these conversations apart no better than the raters' mean does"
            )
        elif not surely_closer(self._predicted["both"], self._predicted["constant"], self._human):
            yield f"on `{name}` the judge's lead over the raters' mean ({errors}) may be chance"
        if entry.conversations < ENOUGH:
            yield f"`{name}` is fitted on only {entry.conversations} conversations; rate {ENOUGH} or more"
        tops = sorted((float(self._levels.max()), float(self._human.max())))
        if not scales_known and tops[1] >= 1.75 * tops[0] and tops[1] > Scale().high:
            yield f"`{name}` seems to be rated on another scale than it is scored on; see --human-scale"

    def _errors(self, tolerance: float) -> dict[str, float]:
        return {
            name: round(mean_error(predicted, self._human, tolerance), _DIGITS)
            for name, predicted in self._predicted.items()
        }

    def _curve(self) -> Iterator[Bin]:
        raw = self._predicted["none"]
        bins = np.digitize(raw, np.quantile(raw, np.linspace(0, 1, _BINS + 1)[1:-1]))
        for inside in (bins == number for number in np.unique(bins)):
            means = (_mean(values[inside]) for values in (raw, self._predicted["both"], self._human))
            yield Bin(
                **dict(zip(("raw", "calibrated", "human"), means, strict=True)), count=int(inside.sum())
            )


def _mean(values: Array) -> float:
    return round(float(values.mean()), 3)
