"""A criterion's grade, made of its units' scores by equations 4 and 5 of MELISSA."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, stdev
from typing import Any

from graph_engine.definitions.criterion import LEVELS, Fit, Scale
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.verdict import Verdict

SCORED = "scored"
STATES = (SCORED, Verdict.INSUFFICIENT_EVIDENCE.value, Verdict.NOT_APPLICABLE.value, Verdict.ERROR.value)


@dataclass(frozen=True, slots=True)
class UnitScores:
    level: str
    first: int
    last: int
    relevance: float
    scores: Sequence[float]
    """One for each trial. A unit of no relevance has none."""
    reason: str = ""
    turns: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Grade:
    state: str
    reason: str
    turns: Sequence[int] = ()
    score: float | None = None
    spread: float | None = None
    """The standard deviation of the grade over the trials. One trial has none."""
    confidence: float | None = None
    """1 where the trials agree, and 0 where the spread is half the scale."""
    levels: Mapping[str, float] = field(default_factory=dict)
    units: Sequence[UnitScores] = ()

    @classmethod
    def of(cls, judge_result: JudgeResult) -> "Grade":
        if judge_result.grade is None:
            return cls(judge_result.judgment.verdict.value, judge_result.judgment.reason)
        parts: dict[str, Any] = {
            **judge_result.grade,
            "units": [UnitScores(**u) for u in judge_result.grade["units"]],
        }
        return cls(**parts)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def combine(units: Sequence[UnitScores], fit: Fit, scale: Scale) -> Grade:
    """The last unit is the whole conversation."""
    whole = units[-1]
    levels = _level_scores(units, fmean)
    by_trial = [fit.combine(_level_scores(units, _trial(n))) for n in range(len(whole.scores))]
    spread = stdev(by_trial) if len(by_trial) > 1 else None
    confidence = None if spread is None else max(0.0, 1 - 2 * spread / scale.span)
    # Rounded, so that weights which add up to 0.999... cannot take a grade of 4 under a threshold of 4.
    score = scale.clip(round(fit.combine(levels), 9))
    return Grade(SCORED, whole.reason, whole.turns, score, spread, confidence, levels, units)


def _trial(number: int) -> Callable[[Sequence[float]], float]:
    return lambda scores: scores[number]


def _level_scores(units: Sequence[UnitScores], pick: Callable[[Sequence[float]], float]) -> dict[str, float]:
    """Equation 4. A level with no relevant unit has no score."""
    relevant = {level: [unit for unit in units if unit.level == level and unit.relevance] for level in LEVELS}
    return {
        level: fmean([pick(unit.scores) for unit in some], [unit.relevance for unit in some])
        for level, some in relevant.items()
        if some
    }
