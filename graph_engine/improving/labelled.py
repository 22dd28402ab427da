"""The labelled conversations of one judge, and a guideline's score on some of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graph_engine.audits.fidelity.answers import NO, UNKNOWN, UNLABELLED
from graph_engine.audits.fidelity.changes import ndr_change
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import Score, score_codes, score_names
from graph_engine.errors import refuse
from graph_engine.improving.target import Target
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.references import reference_for
from graph_engine.logic.assumptions import readings
from graph_engine.results.judged import read_judged
from graph_engine.results.ndr_change import NdrChange
from graph_engine.running.facts import needs_facts
from graph_engine.store.database import Store
from graph_engine.tables.labels import STATE
from graph_engine.verdict import MINOR, Judgment

Judgments = Mapping[str, Judgment]
"""One guideline's, by the conversation's id."""


@dataclass(frozen=True)
class Labelled:
    input: JudgeInput
    row: int
    """Its place in the sample."""
    label: bool
    """What the judge's name should read as."""
    cluster: int | None = None
    minor: bool = False
    note: str | None = None

    @property
    def id(self) -> str:
        return self.input.conversation.id

    @property
    def digest(self) -> str:
        return self.input.conversation.digest


class Scoring:
    """Reads verdicts as the graph does, and scores them with the sample's weights and clusters."""

    def __init__(self, target: Target, sample: Sample) -> None:
        self._sample = sample
        self._readings = readings(target.use, for_bounds=True)
        self._positive = target.judge.measures == "success"

    def is_wrong(self, one: Labelled, judgments: Judgments) -> bool:
        return self._readings.get(judgments[one.id].verdict_or_minor, one.label) != one.label

    def score(self, part: Sequence[Labelled], judgments: Judgments) -> Score:
        said, truth = (np.full(len(self._sample), code, np.int8) for code in (UNKNOWN, UNLABELLED))
        for one in part:
            said[one.row] = self._readings.get(judgments[one.id].verdict_or_minor, UNKNOWN)
            truth[one.row] = one.label
        return score_codes(self._sample, "judge", said, truth, self._positive)

    def change(self, old: Score, new: Score) -> NdrChange:
        return ndr_change(old, new, self._sample)


def read_labelled(store: Store, run: str, target: Target, sample: Sample) -> list[Labelled]:
    """Those that a model is asked about. No guideline changes a verdict that code gives."""
    rows = {id_: row for row, id_ in enumerate(sample.rows["id"])}
    truth, found = _truth(target, sample), []
    for judged in read_judged(store, run, [id_ for id_, row in rows.items() if truth[row] >= NO]):
        if needs_facts([target.judge]) and not judged.bundle:
            raise refuse(f"{run} has no evidence, which this version needs", "run a graph that uses it first")
        judge_input, row = (
            JudgeInput(judged.conversation, judged.evidence(store)),
            rows[judged.conversation.id],
        )
        if _reaches_model(target, judge_input):
            cluster = None if sample.clusters is None else int(sample.clusters[row])
            minor = sample.rows.row(row, named=True).get(target.asked_as) == MINOR.value
            note = sample.labels.note(judged.conversation.id, _noted(target))
            found.append(Labelled(judge_input, row, bool(truth[row]), cluster, minor, note))
    return found


def _truth(target: Target, sample: Sample) -> list[int]:
    """Labels of a node or an end state count where they settle the judge, in whichever sense they are."""
    score = score_names(sample).get(target.name)
    if score is None or not score.reliable:
        message = f"these labels do not say what `{target.name}` should have answered"
        raise refuse(message, f"add a column `{target.asked_as}`, or label it with `graph-engine label`")
    return list(map(int, score.truth))


def _reaches_model(target: Target, judge_input: JudgeInput) -> bool:
    judge, conversation = target.judge, judge_input.conversation
    lacks_reference = judge.reference and not reference_for(judge, conversation)
    return not (lacks_reference or ruled_out(judge.requires, observed(judge_input), conversation.scope))


def _noted(target: Target) -> Iterator[str]:
    yield from (*target.readers, *target.graph.nodes, *target.graph.states, STATE)
