"""Each judge, node, end state and rate, scored against the labels."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from graph_engine.audits.fidelity.answers import NO, UNKNOWN, UNLABELLED, YES, Codes
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.logic.decision import Outcome
from graph_engine.stats.agreement import krippendorff_alpha
from graph_engine.stats.confusion import Confusion, confusion
from graph_engine.tables.labels import STATE
from graph_engine.verdict import MINOR, Verdict

FEW = 0.05
"""The share of conversations that labels may leave unsettled before the rest are too skewed to rely on."""


@dataclass(frozen=True)
class Score:
    kind: str
    """`judge`, `node`, `state` or `rate`."""
    positive: bool
    counts: Confusion
    unknown: int
    """Labelled conversations with no verdict. They are in none of the four counts."""
    unsettled: int
    """Conversations whose labels bear on this and leave it open. Nor are they in the counts."""
    worst_ndr: float | None
    """With every unknown verdict taken as wrong."""
    said: Codes = field(compare=False, repr=False)
    """The verdicts' code for each row of the sample."""
    truth: Codes = field(compare=False, repr=False)
    """The labels' code for each row of the sample."""
    derived: bool = True
    alpha: float | None = None

    @property
    def reliable(self) -> bool:
        return self.unsettled <= FEW * (self.counts.size + self.unknown + self.unsettled)

    def to_dict(self) -> dict[str, Any]:
        own = ("kind", "unknown", "unsettled", "worst_ndr", "derived", "alpha")
        positive = "yes" if self.positive else "no"
        return self.counts.to_dict() | {name: getattr(self, name) for name in own} | {"positive": positive}


def score_names(sample: Sample) -> dict[str, Score]:
    """All that is labelled, and what the labels settle well enough to have an NDR."""
    graph = sample.graph
    kinds = {"judge": graph.judges, "node": graph.nodes, "state": graph.states}
    scores = {name: _score_name(sample, name, kind) for kind, names in kinds.items() for name in names}
    return {name: score for name, score in scores.items() if _worth_showing(score)}


def score_rate(sample: Sample, rate: str, said: Codes | None = None) -> Score:
    """Among the conversations that neither the verdicts nor the labels put outside the rate."""
    outcomes, truth = sample.said.rates[rate] if said is None else said, sample.truth.rates[rate]
    outside = (outcomes == Outcome.OUTSIDE.value) | (truth == Outcome.OUTSIDE.value) | (truth == UNLABELLED)
    return score_codes(sample, "rate", _is_hit(outcomes), np.where(outside, UNLABELLED, _is_hit(truth)), True)


def _score_name(sample: Sample, name: str, kind: str) -> Score:
    labels = sample.labels
    column = STATE if kind == "state" and name not in labels.names else name
    positive = kind != "judge" or sample.graph.judges[name].judge.measures == "success"
    score = score_codes(sample, kind, sample.said.names[name], sample.truth.names[name], positive)
    if column not in labels.names:
        return score
    if not score.reliable:  # What other labels settle of it is a skewed part, so only its own count.
        own = np.where(sample.rows[column].is_null().to_numpy(), UNLABELLED, sample.truth.names[name])
        score = score_codes(sample, kind, sample.said.names[name], own, positive)
    votes = labels.by_conversation(column) if labels.several_raters else []
    if name in labels.with_severity:
        read_as = Verdict.of(sample.graph.judges[name].counts == "major").value
        votes = [[read_as if word == MINOR else word for word in unit] for unit in votes]
    units = [[word == name for word in unit] for unit in votes] if column == STATE else votes
    return replace(score, derived=False, alpha=krippendorff_alpha(units))


def score_codes(sample: Sample, kind: str, said: Codes, truth: Codes, positive: bool) -> Score:
    settled, judged = truth >= NO, said >= NO
    found, real = said == int(positive), truth == int(positive)
    counts = confusion(found, real, sample.weights * (settled & judged), sample.clusters)
    worst = confusion(np.where(judged, found, ~real), real, sample.weights * settled)
    unknown, unsettled = int((settled & ~judged).sum()), int((truth == UNKNOWN).sum())
    return Score(kind, positive, counts, unknown, unsettled, worst.ndr, said, truth)


def _is_hit(outcomes: Codes) -> Codes:
    return np.select([outcomes == Outcome.HIT.value, outcomes == Outcome.MISS.value], [YES, NO], UNKNOWN)


def _worth_showing(score: Score) -> bool:
    if not score.derived or (score.reliable and score.counts.size + score.unknown):
        return True
    return score.kind != "judge" and score.counts.ndr is not None
