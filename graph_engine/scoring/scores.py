"""A stored score run, read back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

import polars as pl

from context_store import Evidence
from graph_engine.conversations.native import to_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.criterion import LEVELS
from graph_engine.definitions.loading.calibration import CalibrationFile, OriginEntry
from graph_engine.definitions.rubric import Rubric
from graph_engine.definitions.stored import restore_rubric
from graph_engine.definitions.yaml.fields import fold
from graph_engine.errors import InputError, refuse
from graph_engine.judging.calls import Calls
from graph_engine.judging.rubrics.grade import STATES
from graph_engine.models.usage import Usage
from graph_engine.results.judged import read_judged
from graph_engine.results.run_info import RunInfo, stored_usage_by_judge
from graph_engine.scoring.score_run import SCORE_RUN
from graph_engine.scoring.scorecard import Scorecard, Status
from graph_engine.store.database import Store
from graph_engine.store.runs import RunRecord, find_run, run_definition
from graph_engine.tables.columns import OWN_WEIGHT, SAMPLE_WEIGHT, as_text, metadata_column
from graph_engine.tables.files import read_table, write_table
from graph_engine.tables.weights import as_weights, may_name_a_sample, multiplied, with_sample_columns
from graph_engine.verdict import Scope

_FAILED = "calls failed, so the means leave out some conversations, which need not be like the rest"
_COLUMNS = {
    **dict.fromkeys(("id", "criterion"), pl.String),
    **dict.fromkeys(("human", *LEVELS, "score", "spread", "trial_confidence"), pl.Float64),
    **dict.fromkeys(("state", "scope"), pl.String),
    "messages": pl.Int64,
    "overall": pl.Float64,
    **dict.fromkeys(("status", "critical_failures", "reason", "run"), pl.String),
}


@dataclass(frozen=True)
class CriterionSummary:
    states: dict[str, int]
    """Of all the conversations."""
    mean: float | None
    """This and the rest are of the complete conversations that were scored."""
    spread: float | None
    confidence: float | None
    calibrated: bool


@dataclass(frozen=True)
class Scores:
    rubric: Rubric
    run: RunInfo
    origin: OriginEntry
    calibration: CalibrationFile | None
    cards: Sequence[Scorecard]
    warnings: Sequence[str]

    @cached_property
    def criteria(self) -> dict[str, CriterionSummary]:
        return {name: self._summary(name) for name in self.rubric.by_name}

    @property
    def statuses(self) -> dict[str, int]:
        return _counts(get_args(Status), (card.overall.status for card in self.cards))

    @property
    def mean(self) -> float | None:
        """Of the final overall scores."""
        return _mean((card.overall.score, card) for card in self.cards)

    @property
    def critical_failures(self) -> dict[str, int]:
        return dict(sorted(Counter(name for card in self.cards for name in card.critical_failures).items()))

    @property
    def table(self) -> pl.DataFrame:
        """A row for each conversation and criterion. With `human` filled in, `calibrate` reads it."""
        rows = [self._row(card, name) for card in self.cards for name in card.grades]
        return pl.DataFrame(rows, _COLUMNS)

    def write(self, path: str | Path) -> None:
        require_no_ratings(Path(path))
        write_table(self.table, Path(path))

    def heading(self) -> dict[str, Any]:
        return {
            "run": self.run.id,
            "rubric": self.rubric.label,
            "fingerprint": self.rubric.fingerprint,
            "model": self.origin.model,
            "calibration": self.calibration and self.calibration.label,
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.heading(),
            **self.run.to_dict(),
            "conversations": len(self.cards),
            "overall": {"mean": self.mean, **self.statuses},
            "criteria": {name: asdict(summary) for name, summary in self.criteria.items()},
            "critical_failures": self.critical_failures,
            "results": [card.to_dict() for card in self.cards],
            "warnings": list(self.warnings),
        }

    def _summary(self, name: str) -> CriterionSummary:
        grades = [(card.grades[name], card) for card in self.cards]
        return CriterionSummary(
            _counts(STATES, (grade.state for grade, _ in grades)),
            _mean((grade.score, card) for grade, card in grades),
            _mean((grade.spread, card) for grade, card in grades),
            _mean((grade.confidence, card) for grade, card in grades),
            bool(self.calibration and name in self.calibration.criteria),
        )

    def _row(self, card: Scorecard, name: str) -> dict[str, Any]:
        grade = card.grades[name]
        return {
            "id": card.id,
            "criterion": name,
            **grade.levels,
            "score": grade.score,
            "spread": grade.spread,
            "trial_confidence": grade.confidence,  # `confidence` is a rater's, in a table of ratings.
            "state": grade.state,
            "scope": card.scope.value,
            "messages": card.messages,
            "overall": card.overall.score,
            "status": card.overall.status,
            "critical_failures": " ".join(card.critical_failures) or None,
            "reason": grade.reason,
            "run": self.run.id,
        }


@dataclass(frozen=True)
class ScoredConversation:
    """One result with the transcript and evidence that it rests on, however they have grown since."""

    scores: Scores
    conversation: Conversation
    evidence: Evidence | None

    @property
    def card(self) -> Scorecard:
        return self.scores.cards[0]

    def to_dict(self) -> dict[str, Any]:
        passages = [asdict(passage) for passage in self.evidence.passages] if self.evidence else []
        shown = {"transcript": to_record(self.conversation)["messages"], "passages": passages}
        return self.scores.heading() | self.card.to_dict() | shown


def require_no_ratings(path: Path) -> None:
    """A table that people have filled in is never written over."""
    try:
        table = read_table(path)
    except InputError:
        return
    if any(fold(column.name).startswith("human") and column.is_not_null().any() for column in table.frame):
        raise table.refuse("this table holds people's ratings, which writing it would lose", "name another")


def load_scores(store: Store, reference: str) -> Scores:
    record, rubric = _find(store, reference)
    cards: list[Scorecard] = []
    details: dict[str, str] = {}
    fields: list[dict[str, str | None]] = []
    for judged in read_judged(store, record.id):
        cards.append(Scorecard.of(judged, rubric).in_brief())
        fields.append(_sample_fields(judged.conversation))
        judgments = (judge_result.judgment for judge_result in judged.judge_results.values())
        details |= {judgment.cause: judgment.reason for judgment in judgments if judgment.cause}
    table, label_warnings = with_sample_columns(
        pl.DataFrame(fields, infer_schema_length=None), (), OWN_WEIGHT
    )
    if OWN_WEIGHT in table.columns:
        drawn = pl.Series([card.weight or 1.0 for card in cards], dtype=pl.Float64)
        weights = multiplied(drawn, as_weights(table[OWN_WEIGHT]).fill_null(0.0))
        cards = [replace(card, weight=weight) for card, weight in zip(cards, weights, strict=True)]
    scores = _scores(record, rubric, cards)
    run = replace(scores.run, failure_details=details)
    return replace(scores, run=run, warnings=[*scores.warnings, *label_warnings])


def _sample_fields(conversation: Conversation) -> dict[str, str | None]:
    return {"id": conversation.id, "scope": conversation.scope.value} | {
        metadata_column(field, [SAMPLE_WEIGHT]): as_text(value)
        for field, value in conversation.metadata.items()
        if may_name_a_sample(field)
    }


def load_scored(store: Store, reference: str, conversation: str) -> ScoredConversation:
    record, rubric = _find(store, reference)
    for judged in read_judged(store, record.id, [conversation]):
        scores = _scores(record, rubric, [Scorecard.of(judged, rubric)])
        return ScoredConversation(scores, judged.conversation, judged.evidence(store))
    fix = f"`graph-engine score --run {record.id} --out TABLE` lists its ids"
    raise refuse(f"{record.id} has no conversation `{conversation}`", fix)


def _find(store: Store, reference: str) -> tuple[RunRecord, Rubric]:
    record = find_run(store, reference, kind=SCORE_RUN, finished=False)
    if not record.finished_at:
        fix = "give the same `score` command again: it pays only for what is missing"
        raise refuse(f"{record.id} did not finish", fix)
    return record, restore_rubric(run_definition(store, record.id))


def _scores(record: RunRecord, rubric: Rubric, cards: Sequence[Scorecard]) -> Scores:
    setup, outcome = record.setup, record.outcome or {}
    spent = Calls(**outcome["calls"]), Usage(**outcome["usage"])
    counts = outcome["left_out"], outcome["disagreement"], outcome["failures"]
    run = RunInfo(
        record.id,
        record.started_at,
        setup["models"],
        *spent,
        *counts,
        setup["options"],
        usage_by_judge=stored_usage_by_judge(outcome),
    )
    calibration = setup["calibration"] and CalibrationFile(**setup["calibration"])
    warnings = [*outcome["warnings"], *([_FAILED] if run.calls.failed else [])]
    return Scores(rubric, run, OriginEntry(**setup["origin"]), calibration, cards, warnings)


def _counts(kinds: Iterable[str], found: Iterable[str]) -> dict[str, int]:
    return dict.fromkeys(kinds, 0) | Counter(found)


def _mean(values: Iterable[tuple[float | None, Scorecard]]) -> float | None:
    """Over the complete conversations that have a value, each weighted by how many it stands for."""
    known = [(v, card.weight) for v, card in values if v is not None and card.scope is Scope.COMPLETE]
    weights = [1 if weight is None else weight for _, weight in known]
    return fmean([value for value, _ in known], weights) if any(weights) else None
