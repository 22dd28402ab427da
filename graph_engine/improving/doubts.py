"""Labels that look wrong, or that contradict each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph_engine.improving.labelled import Labelled
from graph_engine.improving.private_text import words_of
from graph_engine.improving.search import Search
from graph_engine.improving.target import Target
from graph_engine.judging.references import reference_for
from graph_engine.tables.labels import Labels

_FEWEST_VERSIONS = 3
_TRUSTED_NDR = 0.5
"""Below this, a judge's disagreeing says little about a label."""


@dataclass(frozen=True)
class DoubtfulLabel:
    id: str
    label: str
    why: str


def doubtful_labels(target: Target, search: Search, labels: Labels) -> list[DoubtfulLabel]:
    """No verdict casts doubt on a test label: mending only those that the judge disputes would flatter it."""
    labelled = [*search.split.seen, *search.split.test]
    reasons: dict[str, list[str]] = {}
    for id_, why in (*_opposites(target, labelled), *_split_votes(target, labels), *_disputed(search)):
        reasons.setdefault(id_, []).append(why)
    doubted = sorted((one for one in labelled if one.id in reasons), key=lambda one: -len(reasons[one.id]))
    return [
        DoubtfulLabel(one.id, "yes" if one.label else "no", "; ".join(reasons[one.id])) for one in doubted
    ]


def _opposites(target: Target, labelled: Sequence[Labelled]) -> Iterator[tuple[str, str]]:
    alike: dict[object, dict[bool, list[str]]] = {}
    for one in labelled:
        conversation, evidence = one.input.conversation, one.input.evidence
        turns = tuple(words_of(str(turn.shown())) for turn in conversation.turns)
        facts = evidence.digest if evidence and target.judge.evidence else None
        same = turns, facts, reference_for(target.judge, conversation)
        alike.setdefault(same, {True: [], False: []})[one.label].append(one.id)
    for sides in alike.values():
        for label, ids in sides.items():
            for other in sides[not label][:1]:
                yield from ((id_, f"`{other}` has the same words and the opposite label") for id_ in ids)


def _split_votes(target: Target, labels: Labels) -> Iterator[tuple[str, str]]:
    if labels.several_raters and target.asked_as in labels.names:
        votes = zip(labels.settled()["id"], labels.by_conversation(target.asked_as), strict=True)
        yield from ((id_, "its raters disagree") for id_, words in votes if len(set(words)) > 1)


def _disputed(search: Search) -> Iterator[tuple[str, str]]:
    doubted = {id_ for tried in search.tried for id_ in tried.rewrite.doubted}
    yield from ((id_, "the rewriter thinks that it is wrong") for id_ in doubted)
    for one in search.split.seen if search.ndr(search.best) >= _TRUSTED_NDR else ():
        wrong = [search.scoring.is_wrong(one, said) for said in search.judgments.values() if one.id in said]
        if len(wrong) >= _FEWEST_VERSIONS and all(wrong):
            yield one.id, f"all {len(wrong)} versions of the guideline gave the other answer"
