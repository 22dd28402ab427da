"""Both sides of a diff, scored against one table of labels."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from graph_engine.audits.fidelity.changes import change_warnings, ndr_change, score_all
from graph_engine.audits.fidelity.label_warnings import (
    judges_fitted_on,
    label_warnings,
    not_random,
    patchy_columns,
    reversed_names,
    rewritten_on,
)
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.definitions.graph import Graph
from graph_engine.errors import refuse
from graph_engine.logic.structure import beneath, beneath_rates
from graph_engine.results.judged import read_judged
from graph_engine.results.ndr_change import NdrChange
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.tables.labels import Labels, LabelSource, read_labels

_SKEWED = (
    "the labels are not a random sample, so NDR may be biased: if they were picked by verdict, "
    "add `sample.weight`"
)


def read_for_both(source: LabelSource, old: Graph, new: Graph, renames: Mapping[str, str]) -> list[Labels]:
    """The labels as each graph reads them. A renamed judge may be labelled under either name."""
    before, after = read_labels(source, old, other=new), read_labels(source, new, other=old)
    if not (before.names or after.names):
        read_labels(source, new)  # Its refusal says what to fill in.
    twins = [(old.asked_as[was], new.asked_as[now]) for was, now in renames.items()]
    return [_borrowing(before, after, dict(twins)), _borrowing(after, before, {b: a for a, b in twins})]


def _borrowing(labels: Labels, other: Labels, twins: Mapping[str, str]) -> Labels:
    lent = [
        other.rows[t].alias(own) for own, t in twins.items() if own not in labels.names and t in other.names
    ]
    return replace(
        labels, rows=labels.rows.with_columns(lent), names=(*labels.names, *(c.name for c in lent))
    )


class LabelComparison:
    """`changes` has each name's NDR on both sides, on the labelled conversations that they share."""

    def __init__(
        self, old: Result, new: Result, labels: list[Labels], renames: Mapping[str, str], store: Store | None
    ) -> None:
        self.warnings: list[str] = []
        self.taught: set[str] = set()
        """The names whose NDR is overstated, because a judge has these conversations as examples."""
        sides = list(zip((old, new), labels, strict=True))
        ids = self._shared(old, new, labels)
        if store and old.run and new.run:
            ids = self._same_transcripts(store, old.run.id, new.run.id, ids)
            for side in (old, new):
                self._find_taught(store, side, ids)
        if not ids:
            fix = "compare two runs of the conversations that were labelled, and check the labels' ids"
            raise refuse("no labelled conversation is complete, and the same, on both sides", fix)
        self.labelled = len(ids)
        samples = [Sample(side, own, ids) if own.names else None for side, own in sides]
        before, after = (score_all(sample) if sample else {} for sample in samples)
        before = {renames.get(n, n) if score.kind == "judge" else n: score for n, score in before.items()}
        last = samples[1] or samples[0]
        assert last
        had, has = {*_names(old.graph), *renames.values()}, _names(new.graph)
        self.changes: dict[str, NdrChange] = {
            name: replace(
                ndr_change(before.get(name), after.get(name), last),
                only="new" if name not in had else "old" if name not in has else None,
            )
            for name in after | before
        }
        self.warnings += [line for sample in samples if sample for line in _sample_warnings(sample)]
        self.warnings += reversed_names(before | after)
        self.warnings += change_warnings({n: (before[n], after[n]) for n in after if n in before})

    def _shared(self, old: Result, new: Result, labels: list[Labels]) -> set[str]:
        labelled = {name for own in labels for name in _labelled(own)}
        before, after = (labelled.intersection(Sample.counted(side)["id"]) for side in (old, new))
        if lone := before ^ after:
            self.warnings.append(f"labels of conversations that one side lacks are left out: {len(lone):,}")
        return before & after

    def _same_transcripts(self, store: Store, old: str, new: str, ids: set[str]) -> set[str]:
        """A label is of one transcript, so it cannot also speak for a replay."""
        before, after = (
            {(one.conversation.id, one.conversation.digest) for one in read_judged(store, run, ids)}
            for run in (old, new)
        )
        same = {name for name, _ in before & after}
        if other := ids - same:
            self.warnings.append(
                f"labels whose transcript differs between the runs are left out: {len(other):,}"
            )
        return same

    def _find_taught(self, store: Store, side: Result, ids: set[str]) -> None:
        assert side.run
        conversations = [judged.conversation for judged in read_judged(store, side.run.id, ids)]
        self.warnings += rewritten_on(store, side.graph, conversations)
        reads = beneath_rates(side.graph) | beneath(side.graph)
        for judge in judges_fitted_on(side.graph, conversations):
            self.taught |= {name for name in reads if judge in reads[name]}
            self.warnings.append(
                f"labelled conversations are among the examples of `{judge}` in {side.graph.label}, so the "
                "NDR of all that reads it is overstated: compare on other conversations"
            )


def _names(graph: Graph) -> set[str]:
    return {*graph.judges, *graph.nodes, *graph.states, *graph.rates}


def _labelled(labels: Labels) -> list[str]:
    given = [pl.col(name).is_not_null() for name in labels.names]
    return labels.settled().filter(pl.any_horizontal(given))["id"].to_list() if given else []


def _sample_warnings(sample: Sample) -> Iterator[str]:
    yield from label_warnings(sample)
    yield from [_SKEWED] if not_random(sample) else patchy_columns(sample).values()
