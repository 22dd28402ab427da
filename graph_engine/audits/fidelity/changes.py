"""The change in NDR between two results that are scored on the same labelled conversations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import hypot

import numpy as np

from graph_engine.audits.fidelity.answers import NO
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import Score, score_names, score_rate
from graph_engine.results.ndr_change import NdrChange
from graph_engine.stats.confusion import Confusion, Flags, compare_ndr
from graph_engine.stats.proportions import Interval


def score_all(sample: Sample) -> dict[str, Score]:
    """The rates, the judges, and the nodes and end states that have labels of their own."""
    rates = {name: score_rate(sample, name) for name in sample.graph.rates}
    names = {name: s for name, s in score_names(sample).items() if s.kind == "judge" or not s.derived}
    return {name: score for name, score in rates.items() if score.reliable and score.counts.size} | names


def ndr_change(old: Score | None, new: Score | None, sample: Sample) -> NdrChange:
    """The scores are of samples with the same rows. `sample` is either, and gives weights and clusters."""
    either = new or old
    assert either
    change = NdrChange(either.kind, _ndr(old), _ndr(new))
    if not (old and new and old.reliable and new.reliable):
        return change
    both, ids = _counted(old) & _counted(new), sample.rows["id"]
    was_right, is_right = old.said == old.truth, new.said == new.truth
    fixed, broken = ids.filter(both & is_right & ~was_right), ids.filter(both & was_right & ~is_right)
    change = replace(change, fixed_ids=tuple(fixed), broken_ids=tuple(broken))
    if change.delta is None:
        return change
    ends = _unpaired(old.counts, new.counts) if _other_truth(old, new) else _paired(old, new, sample)
    return replace(change, interval=ends and (min(ends[0], change.delta), max(ends[1], change.delta)))


def change_warnings(scores: Mapping[str, tuple[Score, Score]]) -> Iterator[str]:
    if names := [name for name, (old, new) in scores.items() if _other_truth(old, new)]:
        yield (
            f"the two graphs read the labels differently for {', '.join(names)}, so each side's NDR is "
            "against its own reading, and the interval is not paired"
        )
    lone = {name: int((_counted(old) != _counted(new)).sum()) for name, (old, new) in scores.items()}
    if listed := ", ".join(f"{name} ({count:,})" for name, count in lone.items() if count):
        yield f"labelled conversations that count on one side only widen the interval of NDR: {listed}"


def _ndr(score: Score | None) -> float | None:
    return score.counts.ndr if score and score.reliable else None


def _counted(score: Score) -> Flags:
    return (score.said >= NO) & (score.truth >= NO)


def _other_truth(old: Score, new: Score) -> bool:
    return bool(((old.truth >= NO) & (new.truth >= NO) & (old.truth != new.truth)).any())


def _paired(old: Score, new: Score, sample: Sample) -> Interval | None:
    """A verdict that one side lacks is taken as right for one end and as wrong for the other, so that a
    judge cannot look better by failing on the hard conversations."""
    truth = np.maximum(old.truth, new.truth) > NO
    weights = sample.weights * (_counted(old) | _counted(new))

    def said(score: Score, lacking: Flags) -> Flags:
        return np.where(_counted(score), score.said > NO, lacking)

    worst = compare_ndr(said(new, ~truth), said(old, truth), truth, weights, sample.clusters)
    best = compare_ndr(said(new, truth), said(old, ~truth), truth, weights, sample.clusters)
    return (worst.interval[0], best.interval[1]) if worst and best else None


def _unpaired(old: Confusion, new: Confusion) -> Interval:
    """Newcombe's way of joining two intervals."""
    assert old.ndr is not None and new.ndr is not None and old.ndr_interval and new.ndr_interval
    (old_low, old_high), (new_low, new_high), delta = old.ndr_interval, new.ndr_interval, new.ndr - old.ndr
    return (
        delta - hypot(new.ndr - new_low, old_high - old.ndr),
        delta + hypot(new_high - new.ndr, old.ndr - old_low),
    )
