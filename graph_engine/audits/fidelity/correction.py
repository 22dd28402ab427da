"""A rate corrected for judge error, by a random sample of labels or by a golden set."""

from dataclasses import dataclass, replace

import numpy as np

from graph_engine.audits.fidelity.answers import UNLABELLED, Codes
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import FEW
from graph_engine.logic.decision import Outcome
from graph_engine.logic.structure import beneath_rates
from graph_engine.results.deciding import private
from graph_engine.results.summary import Rate
from graph_engine.stats.confusion import Confusion, Flags, weighted_share
from graph_engine.stats.corrections import Clusters, Estimate, Strata, rogan_gladen, stratified
from graph_engine.stats.proportions import Interval, Proportion

STRATIFIED, ROGAN_GLADEN = "stratified", "rogan_gladen"
_SETTLE_IT = "label what it reads, and `assume` a value for any `not_applicable`"

_HIT, _MISS, _ANY = Outcome.HIT.value, Outcome.MISS.value, (~Outcome(0)).value
_MOST_UNSEEN = 0.1


@dataclass(frozen=True)
class Correction:
    method: str | None = None
    value: float | None = None
    interval: Interval | None = None
    """95%, and wide enough for every way in which what is unknown could fall."""
    reason: str = ""
    """Why there is no value, or what the value takes on trust."""
    estimate: Estimate | None = None


def by_sample(sample: Sample, rate: str) -> Correction:
    """Each kind of verdict, unknown ones too, is a stratum, and the labels say what is true within it."""
    truth = _truth(sample, rate)
    labelled = truth != UNLABELLED
    strata, unseen = _strata(sample, rate, labelled)
    truth = truth[labelled]
    # A stratum with no label keeps its verdict in the value, and could be anything in the interval.
    guessed, unknown = np.append(truth, unseen), np.append(truth, np.full(len(unseen), _ANY))
    low, high = _side(strata, unknown, open_to=_MISS), _side(strata, unknown, open_to=_HIT)
    low, high = low or high, high or low
    if not (low and high):
        return Correction(reason="no labelled conversation is among those that it counts")
    estimate = _side(strata, guessed)
    found = Correction(STRATIFIED, interval=(low.interval[0], high.interval[1]))
    if reason := _too_little(strata, truth):
        return replace(found, reason=reason)
    return replace(found, value=estimate.value if estimate else None, estimate=estimate)


def by_error_rates(rate: Rate, counts: Confusion, *, among: bool) -> Correction:
    """Rogan and Gladen's correction, which holds while the judges err as they did on the labelled set."""
    if not (counts.tpr and counts.fpr and counts.ndr_interval):
        return Correction(reason="NDR cannot be measured: the labels need both a yes and a no, with verdicts")
    low, high = counts.ndr_interval
    if low <= 0:
        verdict = "is below zero" if high < 0 else "cannot be told from zero"
        return Correction(reason=f"NDR {verdict} ({low:.2f} to {high:.2f}), and the correction divides by it")
    if rate.value is None or rate.bounds is None:
        return Correction(reason="no conversation has a verdict for it")
    estimate = rogan_gladen(Proportion(rate.value, rate.effective_size), counts.tpr, counts.fpr)
    if estimate is None:
        return Correction(reason="no true rate gives this raw one at the labelled set's error rates")
    unknown = rate.bounds[1] - rate.bounds[0]
    interval = estimate.interval[0] * (1 - unknown), estimate.interval[1] * (1 - unknown) + unknown
    reason = "errors in `among` are not corrected" if among else ""
    return Correction(ROGAN_GLADEN, estimate.value, interval, reason, estimate)


def _truth(sample: Sample, rate: str) -> Codes:
    """A label with no value in the graph leaves a rate open. Dropped, the rest would speak for it."""
    outcomes, answered = sample.truth.rates[rate], sample.filled(beneath_rates(sample.graph)[rate])
    return np.where(answered & (outcomes == UNLABELLED), np.int8(_ANY), outcomes)


def _strata(sample: Sample, rate: str, labelled: Flags) -> tuple[Strata, Codes]:
    """With the outcomes that no label covers. Each has a placeholder, after the labelled conversations."""
    outcomes, weights = sample.population[private("rate", rate)].to_numpy(), sample.population_weights
    kinds, stratum = np.unique(outcomes, return_inverse=True)
    members = stratum[sample.places[labelled]]
    unseen = np.setdiff1d(np.arange(len(kinds)), members)
    # Where all are labelled, any weights of the labels tell of other traffic than this.
    stands_for = weights if len(members) == len(outcomes) else sample.weights[labelled]
    whole = weighted_share(outcomes == _HIT, weights)
    clusters = None
    if (of_all := sample.population_clusters) is not None:
        clusters = Clusters(np.append(of_all[sample.places[labelled]], -1 - unseen), of_all, stratum, weights)
    strata = Strata(
        shares=np.bincount(stratum, weights) / weights.sum(),
        size=whole.size if whole else 0,
        labelled=len(members) / len(outcomes),
        members=np.append(members, unseen),
        weights=np.append(stands_for, np.ones(len(unseen))),
        clusters=clusters,
    )
    return strata, kinds[unseen]


def _side(strata: Strata, outcomes: Codes, open_to: int = 0) -> Estimate | None:
    """An unsettled conversation that could fall `open_to` does; one that could not is left out."""
    fallen = np.where(outcomes & open_to, open_to, outcomes)
    return stratified(strata, fallen == _HIT, (fallen == _HIT) | (fallen == _MISS))


def _too_little(strata: Strata, truth: Codes) -> str:
    """Why the labels cannot give one figure, if they cannot."""
    members, weights = strata.members, strata.weights
    stands_for = strata.shares[members] * weights / np.bincount(members, weights)[members]
    if (unseen := stands_for[len(truth) :].sum()) > _MOST_UNSEEN:
        return f"{unseen:.0%} of conversations have a verdict that no labelled conversation has"
    if (unsettled := stands_for[: len(truth)][np.bitwise_count(truth) > 1].sum()) > FEW:
        return f"the labels leave it open in {unsettled:.0%} of conversations: {_SETTLE_IT}"
    return ""
