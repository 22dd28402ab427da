"""What the labels say of one rate: its fidelity, its correction, and where to work."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from graph_engine.audits.fidelity.answers import UNLABELLED, from_verdicts
from graph_engine.audits.fidelity.correction import Correction, by_error_rates, by_sample
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import Score, score_rate
from graph_engine.logic.structure import beneath_rates
from graph_engine.stats.corrections import detectable_change
from graph_engine.stats.proportions import Interval, Proportion


@dataclass(frozen=True)
class AuditedRate:
    raw: float | None
    labels: int
    correction: Correction
    score: Score | None = None
    """None where the labels settle the rate too seldom to measure its NDR."""
    labels_needed: int | None = None
    """For the wanted precision. It can exceed the conversations that there are."""
    detectable_change: float | None = None

    @property
    def ndr(self) -> float | None:
        return self.score.counts.ndr if self.score else None

    @property
    def ndr_interval(self) -> Interval | None:
        return self.score.counts.ndr_interval if self.score else None

    def to_dict(self) -> dict[str, Any]:
        correction, interval = self.correction, self.ndr_interval
        return {
            "raw": self.raw,
            "corrected": correction.value,
            "interval": correction.interval and list(correction.interval),
            "method": correction.method,
            "reason": correction.reason or None,
            "ndr": self.ndr,
            "ndr_interval": interval and list(interval),
            "labels": self.labels,
            "labels_needed": self.labels_needed,
            "detectable_change": self.detectable_change,
        }


@dataclass(frozen=True)
class Gain:
    """A rate's NDR if one judge alone were always right."""

    judge: str
    ndr: float
    gain: float


def audit_rate(sample: Sample, name: str, *, golden: bool, precision: float) -> AuditedRate:
    rate, labels = sample.result.rates[name], int((sample.truth.rates[name] != UNLABELLED).sum())
    if not labels:
        return AuditedRate(rate.value, 0, Correction(reason="nothing that it reads is labelled"))
    score = score_rate(sample, name)
    # Where every conversation is labelled there is nothing to infer from error rates.
    inferred = golden and labels < sample.population.height
    correction = _by_golden_set(sample, name, score) if inferred else by_sample(sample, name)
    most = None if inferred else sample.population.height
    needed = correction.estimate.labels_needed(labels, precision, most) if correction.estimate else None
    if not score.reliable:
        return AuditedRate(rate.value, labels, correction, labels_needed=needed)
    ndr, interval, change = score.counts.ndr, score.counts.ndr_interval, None
    if ndr and interval and interval[0] > 0 and rate.value is not None:
        change = detectable_change(Proportion(rate.value, rate.effective_size), ndr)
    return AuditedRate(rate.value, labels, correction, score, needed, change)


def rank_judges(sample: Sample, rates: dict[str, AuditedRate]) -> dict[str, list[Gain]]:
    """For each rate with an NDR, the labelled judges that it reads, the most rewarding to mend first."""
    measured = {name: rate.ndr for name, rate in rates.items() if rate.ndr is not None}
    reads = beneath_rates(sample.graph)
    gains: dict[str, list[Gain]] = {name: [] for name in measured}
    for judge in sorted(sample.graph.judges.keys() & sample.labels.names) if measured else ():
        mended = sample.verdicts.with_columns(pl.coalesce(sample.rows[judge], sample.verdicts[judge]))
        said = from_verdicts(sample.result.decider.circuit, mended, rates_only=True)
        for name, before in measured.items():
            after = score_rate(sample, name, said.rates[name]).counts.ndr
            if judge in reads[name] and after is not None:
                gains[name].append(Gain(judge, after, after - before))
    return {name: sorted(found, key=lambda one: -one.gain) for name, found in gains.items() if found}


def _by_golden_set(sample: Sample, name: str, score: Score) -> Correction:
    if not score.reliable:
        return Correction(reason=f"{score.unsettled:,} of the labels leave it open: label what it reads")
    among = sample.graph.rates[name].among is not None
    return by_error_rates(sample.result.rates[name], score.counts, among=among)
