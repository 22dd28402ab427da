"""The labelled conversations that an embedded judge is refitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from graph_engine.audits.example_turns import example_turns
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Example
from graph_engine.errors import refuse
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.logic.assumptions import JUDGED, readings
from graph_engine.results.judged import Judged
from graph_engine.verdict import Judgment, Verdict, verdict_or_minor

FOLDS = 5


@dataclass(frozen=True)
class TrainingExample:
    conversation: Conversation
    label: bool
    weight: float
    said: bool
    score: float
    """Infinite where a check decided, which no threshold can change."""
    cluster: int | None = None


def training_examples(
    judged: Iterable[Judged], sample: Sample, name: str, own: Sequence[Example]
) -> list[TrainingExample]:
    """Those with a yes or a no from both the labels and the judge. Its `own` examples are no test of it."""
    rows = zip(sample.rows["id"], sample.rows[name], map(float, sample.weights), strict=True)
    reading = readings(sample.graph.judges[name])
    known = {id_: (reading.get(verdict_or_minor(word)), weight) for id_, word, weight in rows}
    clusters = {} if sample.clusters is None else dict(zip(known, map(int, sample.clusters), strict=True))
    training_data = []
    for one in judged:
        (label, weight), judge_result = known.get(one.conversation.id, (None, 0)), one.judge_results[name]
        if label is not None and (said := JUDGED.get(judge_result.judgment.verdict)) is not None:
            cluster = clusters.get(one.conversation.id)
            training_data.append(
                TrainingExample(one.conversation, label, weight, said, _score(judge_result), cluster)
            )
    taught = {example.turns for example in own}
    new = [labelled for labelled in training_data if example_turns(labelled.conversation) not in taught]
    _require_enough(new, name, len(training_data) - len(new))
    return new


def folds_of(training_data: Sequence[TrainingExample]) -> list[int]:
    """Each fold has both labels. Copies of a transcript share one, so no fit is tested on what it saw."""
    ordered = sorted((labelled.label, labelled.conversation.digest) for labelled in training_data)
    places = {digest: n for n, digest in enumerate(dict.fromkeys(digest for _, digest in ordered))}
    return [places[labelled.conversation.digest] % FOLDS for labelled in training_data]


def _score(judge_result: JudgeResult) -> float:
    """A verdict is the AND of its asks, so the lowest decides."""
    judgments = [answer.judgment for answer in judge_result.answers] or [judge_result.judgment]
    return min(map(_judgment_score, judgments))


def _judgment_score(judgment: Judgment) -> float:
    if judgment.score is not None:
        return judgment.score
    return -inf if judgment.verdict is Verdict.NO else inf


def _require_enough(training_data: Sequence[TrainingExample], name: str, taught: int) -> None:
    yes, no = (
        len({one.conversation.digest for one in training_data if one.label is side}) for side in (True, False)
    )
    if min(yes, no) < FOLDS:
        message = (
            f"too few different conversations have a verdict and a label for `{name}`: {yes} yes, {no} no"
        )
        if taught:
            fix = "label others, or refit the version that lacks those examples, as NAME@VERSION"
            raise refuse(f"{message}, besides {taught:,} that are its examples already", fix)
        raise refuse(message, f"label at least {FOLDS} of each, and check that the ids match")
