"""How each person does on golden jobs, and the tier that this suggests."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from graph_engine.logic.assumptions import readings
from graph_engine.review.golden import SETTLED_TIERS
from graph_engine.review.people import TIERS
from graph_engine.review.samples import all_samples
from graph_engine.stats.confusion import Confusion, confusion
from graph_engine.store.database import Store
from graph_engine.store.reviews import samples as stored_samples
from graph_engine.store.reviews.jobs import jobs_done
from graph_engine.store.reviews.people import Person, ReviewerRole, all_people
from graph_engine.store.reviews.samples import Stage
from graph_engine.verdict import verdict_or_minor

LEAST_NDR = {2: 0.5, 3: 0.7}
"""What each higher tier asks for. Accuracy would reward someone who never finds a rare defect."""

LEAST_JOBS = 10


class _Answer(NamedTuple):
    conversation: str
    said: bool
    truth: bool


def golden_scores(store: Store) -> list[dict[str, Any]]:
    given = _golden_answers(store)
    with store.reading() as connection:
        return [
            _golden_score(person, jobs_done(connection, name), given[name])
            for name, person in all_people(connection).items()
        ]


def suggest_tier(tier: int, counts: Confusion, jobs: int) -> int | None:
    """A tier moves only when the whole interval lies outside it."""
    if counts.ndr_interval is None or jobs < LEAST_JOBS:
        return None
    low, high = (max(t for t in TIERS if limit >= LEAST_NDR.get(t, -2)) for limit in counts.ndr_interval)
    return min(max(tier, low), high)


def _golden_score(person: Person, done: int, given: Sequence[_Answer]) -> dict[str, Any]:
    conversations = [one.conversation for one in given]
    counts = confusion([one.said for one in given], [one.truth for one in given], clusters=conversations)
    jobs, tiered = len(set(conversations)), person.role is ReviewerRole.REVIEWER
    return {
        "name": person.name,
        "role": person.role.value,
        "tier": person.tier if tiered else None,
        "active": person.active,
        "jobs": done,
        "golden_jobs": jobs,
        "golden": counts.to_dict(),
        "suggested_tier": suggest_tier(person.tier, counts, jobs) if tiered else None,
    }


def _golden_answers(store: Store) -> dict[str, list[_Answer]]:
    """Scored by the newest golden set, so that correcting it corrects people's scores too."""
    samples = all_samples(store)
    given: dict[str, list[_Answer]] = defaultdict(list)
    with store.reading() as connection:
        entries = stored_samples.golden_labels(
            connection, max(stored_samples.golden_dates(connection), default=0)
        )
        labels = {sample.id: stored_samples.labels_by_item(connection, sample.id) for sample in samples}
    graphs = {sample.id: sample.graph for sample in samples}
    for entry in entries:
        use = graphs[entry.sample].judges[entry.judge]
        values, positive = readings(use), use.judge.measures == "success"
        truth = values.get(verdict_or_minor(entry.answer))
        if entry.tier not in SETTLED_TIERS or truth is None:
            continue
        newest = {
            label.person: label.answer
            for label in labels[entry.sample][entry.conversation]
            if label.stage is Stage.GOLDEN and label.judge == entry.judge
        }
        for person, answer in newest.items():
            # "Not applicable", where it does apply, is a wrong answer.
            said = values.get(answer, not truth)
            given[person].append(_Answer(entry.conversation, said == positive, truth == positive))
    return given
