"""The labelled conversations that an embedded judge is refitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from graph_engine.audits.example_turns import spoken_turns
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Example
from graph_engine.errors import refuse
from graph_engine.judging.judge_result import Finding
from graph_engine.logic.assumptions import JUDGED
from graph_engine.results.judged import Judged
from graph_engine.verdict import Judgment, Verdict

FOLDS = 5


@dataclass(frozen=True)
class Lesson:
    conversation: Conversation
    label: bool
    weight: float
    said: bool
    score: float
    """Infinite where a check decided, which no threshold can change."""
    cluster: int | None = None


def lessons_from(judged: Iterable[Judged], sample: Sample, name: str, own: Sequence[Example]) -> list[Lesson]:
    """Those with a yes or a no from both the labels and the judge. Its `own` examples are no test of it."""
    rows = zip(sample.rows["id"], sample.rows[name], map(float, sample.weights), strict=True)
    known = {id_: (JUDGED.get(Verdict(word)), weight) for id_, word, weight in rows}
    clusters = {} if sample.clusters is None else dict(zip(known, map(int, sample.clusters), strict=True))
    lessons = []
    for one in judged:
        (label, weight), finding = known.get(one.conversation.id, (None, 0)), one.findings[name]
        if label is not None and (said := JUDGED.get(finding.judgment.verdict)) is not None:
            cluster = clusters.get(one.conversation.id)
            lessons.append(Lesson(one.conversation, label, weight, said, _score(finding), cluster))
    taught = {example.turns for example in own}
    new = [lesson for lesson in lessons if spoken_turns(lesson.conversation) not in taught]
    _require_enough(new, name, len(lessons) - len(new))
    return new


def folds_of(lessons: Sequence[Lesson]) -> list[int]:
    """Each fold has both labels. Copies of a transcript share one, or a fit would be tested on its lesson."""
    ordered = sorted((lesson.label, lesson.conversation.digest) for lesson in lessons)
    places = {digest: n for n, digest in enumerate(dict.fromkeys(digest for _, digest in ordered))}
    return [places[lesson.conversation.digest] % FOLDS for lesson in lessons]


def _score(finding: Finding) -> float:
    """A verdict is the AND of its asks, so the lowest decides."""
    return min(map(_lean, [answer.judgment for answer in finding.answers] or [finding.judgment]))


def _lean(judgment: Judgment) -> float:
    if judgment.score is not None:
        return judgment.score
    return -inf if judgment.verdict is Verdict.NO else inf


def _require_enough(lessons: Sequence[Lesson], name: str, taught: int) -> None:
    yes, no = (
        len({one.conversation.digest for one in lessons if one.label is side}) for side in (True, False)
    )
    if min(yes, no) < FOLDS:
        message = (
            f"too few different conversations have a verdict and a label for `{name}`: {yes} yes, {no} no"
        )
        if taught:
            fix = "label others, or refit the version that lacks those examples, as NAME@VERSION"
            raise refuse(f"{message}, besides {taught:,} that are its examples already", fix)
        raise refuse(message, f"label at least {FOLDS} of each, and check that the ids match")
