"""What in a table of labels should make a reader trust the figures less."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from graph_engine.audits.example_turns import example_turns
from graph_engine.audits.fidelity.sample import Kinds, Sample
from graph_engine.audits.fidelity.scores import FEW, Score
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.graph import Graph
from graph_engine.logic.structure import beneath
from graph_engine.results.dominance import dominance_warning
from graph_engine.stats.clusters import cluster_sums, dominance, effective_clusters
from graph_engine.stats.confusion import Flags, Numbers
from graph_engine.store.database import Store
from graph_engine.store.label_uses import count_taught
from graph_engine.tables.columns import SAMPLE_WEIGHT
from graph_engine.tables.labels import Labels
from graph_engine.verdict import Verdict

_PLAINLY = 0.001
_FEWEST_EXPECTED = 5
_PATCHY = (
    "the labels of `{}` are not a random sample: the rows where it is filled in differ from the other "
    "conversations in {}. Its NDR, and the rates that its empty cells leave unlabelled, may be biased"
)


def label_warnings(sample: Sample) -> Iterator[str]:
    yield from sample.labels.warnings
    yield from _one_sided(sample.labels)
    if sample.repeats_weights:
        yield f"the labels' `{SAMPLE_WEIGHT}` repeats the conversations' own weights, so it is counted once"
    if (field := sample.result.options.cluster) and (
        few := dominance(cluster_sums(sample.weights, sample.clusters))
    ):
        yield dominance_warning(field, "the labels", few)
    if sample.unmatched:
        yield f"labels whose id has no verdicts are left out: {_some(sample.unmatched)}"
    if sample.uncounted:
        yield f"labels of conversations that no rate counts (not complete) are left out: {sample.uncounted:,}"
    if tied := sample.labels.tied():
        yield f"where raters tie there is no label, which flatters the judges: {_some(tied)}"
    impossible = sample.reference.contradictory(sample.rows.select(sample.labels.names))
    if ids := sample.rows["id"].filter(impossible).to_list():
        yield f"labels that contradict one another under this graph settle nothing else: {_some(ids)}"


def not_random(sample: Sample) -> str | None:
    """Says how the labelled conversations differ from the rest by more than chance would make them."""
    trait = _differing(sample, np.ones(len(sample), bool))
    return trait and (
        f"the labels are not a random sample: they differ from the other conversations in {trait}. "
        f"NDR and the corrected rates may be biased; add `{SAMPLE_WEIGHT}`. "
        "--golden is for a set that was picked by its true labels, and is wrong for one picked by verdict"
    )


def patchy_columns(sample: Sample) -> dict[str, str]:
    """A warning for each column that is filled in for a skewed part of the labelled conversations."""
    partial = {name: rows for name in sample.labels.names if not (rows := sample.filled([name])).all()}
    return {
        name: _PATCHY.format(name, trait)
        for name, rows in partial.items()
        if rows.any() and (trait := _differing(sample, rows))
    }


def partly_judged(sample: Sample, scores: Mapping[str, Score]) -> list[str]:
    """The names that skipped verdicts leave unknown. `--lazy` skips by what others said, not at random."""
    skipped = {one.name for one in sample.verdicts if (one == Verdict.SKIPPED.value).any()}
    reads = beneath(sample.graph)
    return [name for name, score in scores.items() if score.unknown and reads[name] & skipped]


def reversed_names(scores: Mapping[str, Score]) -> Iterator[str]:
    for name, score in scores.items():
        if not score.derived and score.counts.backwards:
            yield f"the NDR of `{name}` is below zero: check that its labels' yes and no are not reversed"


def judges_fitted_on(graph: Graph, labelled: Iterable[Conversation]) -> list[str]:
    """The judges whose examples hold more than a few of the labelled conversations, as after `fit`."""
    as_examples = [example_turns(conversation) for conversation in labelled]
    known = {name: {one.turns for one in judge.examples} for name, judge in graph.asked.items()}
    return [
        name
        for name, seen in known.items()
        if sum(one in seen for one in as_examples) > FEW * len(as_examples)
    ]


def rewritten_on(store: Store, graph: Graph, labelled: Iterable[Conversation]) -> Iterator[str]:
    """Warns of each judge whose guideline `improve` made from more than a few of these conversations."""
    digests = {conversation.digest for conversation in labelled}
    for name, count in count_taught(store, graph.asked, digests).items():
        if count > FEW * len(digests):
            yield (
                f"`improve` made the guideline of `{name}` in {graph.label} from {count:,} of these labelled "
                "conversations, so its NDR on them is overstated: measure it on others"
            )


def _one_sided(labels: Labels) -> Iterator[str]:
    """People often mark only the failures, and mean the empty cells as passes."""
    for name in labels.names:
        given = labels.rows[name].drop_nulls()
        if given.n_unique() == 1 and 2 * len(given) <= labels.rows.height:
            yield f"the labels' `{name}` is `{given[0]}` or empty: an empty cell is no label, so fill them in"


def _differing(sample: Sample, rows: Flags) -> str | None:
    """The trait in which these labelled rows most plainly differ from all the conversations, if any."""
    from scipy.special import chdtrc

    places, weights = sample.places[rows], sample.label_weights[rows]
    tests = {trait: _chi_square(kinds, places, weights) for trait, kinds in sample.traits.items()}
    chances = {trait: float(chdtrc(*test)) for trait, test in tests.items() if test[0]}
    if not chances or min(chances.values()) * len(chances) > _PLAINLY:
        return None
    return min(chances, key=chances.__getitem__)


def _chi_square(kinds: Kinds, places: NDArray[np.intp], weights: Numbers) -> tuple[int, float]:
    """Degrees of freedom, and Pearson's statistic at the labels' effective size. Rare values are pooled."""
    size = effective_clusters(weights)
    expected = np.bincount(kinds) / len(kinds) * size
    found = np.bincount(kinds[places], weights, len(expected)) / weights.sum() * size
    common = expected >= _FEWEST_EXPECTED
    expected, found = (np.append(counts[common], counts[~common].sum()) for counts in (expected, found))
    # The floor keeps one or two labels of a very rare kind from counting as proof.
    statistic = ((found - expected) ** 2 / np.maximum(expected, _FEWEST_EXPECTED)).sum()
    return int(np.count_nonzero(expected)) - 1, float(statistic)


def _some(ids: list[str]) -> str:
    return f"{len(ids):,} ({', '.join(ids[:5])}{', ...' if ids[5:] else ''})"
