"""The golden set: labels that have had a second look, in tiers, as numbered versions that never change."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from graph_engine.errors import refuse
from graph_engine.review.items import ReviewItem
from graph_engine.review.progress import sample_items
from graph_engine.review.samples import all_samples, wording
from graph_engine.store.database import Store
from graph_engine.store.reviews import samples as stored_samples
from graph_engine.store.reviews.samples import GoldenLabel, Stage

SETTLED_TIERS = ("expert", "confirmed", "adjudicated")
"""The tiers that are sure enough to score a person by."""

TIERS = (*SETTLED_TIERS, "unsettled")
"""An unsettled label is contested or ambiguous. Leaving those out of a judge's test would flatter it."""


def renew(store: Store) -> tuple[int, bool]:
    """Make the next version from every sample. Returns the newest version, and whether it is new."""
    entries = _candidates(store)
    if not entries:
        raise refuse(
            "no item has been adjudicated or audited yet", "`graph-engine review status` shows the work"
        )
    with store.writing(alone=True) as connection:
        newest = max(stored_samples.golden_dates(connection), default=0)
        if set(stored_samples.golden_labels(connection, newest)) == set(entries):
            return newest, False
        stored_samples.insert_golden(connection, newest + 1, entries)
    return newest + 1, True


def golden_set(store: Store, version: int | None = None) -> list[GoldenLabel]:
    """By default, the newest version."""
    with store.reading() as connection:
        known = stored_samples.golden_dates(connection)
        version = max(known, default=1) if version is None else version
        if version not in known:
            fix = "`graph-engine review golden` lists the versions, and `review renew` makes one"
            raise refuse(f"the golden set has no version {version}", fix)
        return stored_samples.golden_labels(connection, version)


def versions(store: Store) -> list[dict[str, Any]]:
    with store.reading() as connection:
        dates = stored_samples.golden_dates(connection)
        return [
            _version(number, date, stored_samples.golden_labels(connection, number))
            for number, date in dates.items()
        ]


def _version(number: int, made_at: str, entries: list[GoldenLabel]) -> dict[str, Any]:
    tiers = Counter(entry.tier for entry in entries)
    return {
        "version": number,
        "made_at": made_at,
        "conversations": len({entry.conversation for entry in entries}),
        "by_chance": len({entry.conversation for entry in entries if entry.weight is not None}),
        "labels": {tier: tiers[tier] for tier in TIERS},
    }


def _candidates(store: Store) -> list[GoldenLabel]:
    """A label goes when its guideline is reworded, or a newer sample has settled the same conversation."""
    samples = [(sample, items) for sample in all_samples(store) if (items := sample_items(store, sample))]
    current = {name: wording(judge) for sample, _ in samples for name, judge in sample.judges.items()}
    found: dict[str, list[GoldenLabel]] = {}
    for sample, items in samples:
        judges = [name for name, judge in sample.judges.items() if wording(judge) == current[name]]
        finished = not any(item.waiting for item in items)
        for item in items:
            entries = [] if item.waiting else list(_entries(item, judges, finished))
            if entries and not _displaces_chance(entries, found.get(item.conversation)):
                found[item.conversation] = entries
    return [entry for entries in found.values() for entry in entries]


def _displaces_chance(new: list[GoldenLabel], old: list[GoldenLabel] | None) -> bool:
    """A conversation that is disputed again must not thereby drop out of the part drawn by chance."""
    return old is not None and old[0].weight is not None and new[0].weight is None


def _entries(item: ReviewItem, judges: list[str], finished: bool) -> Iterator[GoldenLabel]:
    labels = item.at(Stage.ESCALATION, Stage.AUDIT, Stage.OVERRIDE)
    # The set is judged in a run of its own, which knows nothing of this run's weights.
    weight = item.run_weight * item.reference_weight if finished and item.reference else None
    for judge in judges:
        if judge in labels:
            answer = labels[judge].answer.value
            yield GoldenLabel(item.conversation, judge, item.sample.id, answer, _tier(item, judge), weight)


def _tier(item: ReviewItem, judge: str) -> str:
    final = item.final[judge]
    if final.ambiguous or judge in item.contested:
        return "unsettled"
    if final.stage is Stage.OVERRIDE:
        return "expert"
    return "confirmed" if item.at(Stage.AUDIT) else "adjudicated"
