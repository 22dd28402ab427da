"""How far a sample has got, and what it waits for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from graph_engine.errors import refuse
from graph_engine.review.items import ReviewItem, read_items
from graph_engine.review.samples import Sample
from graph_engine.review.waiting import AUDIT_MORE, JOBS, waiting_for
from graph_engine.store.database import Store
from graph_engine.store.reviews.samples import Stage

_MOST_UNAUDITED = 0.1
"""The share of a sample that estimates may leave out, with a warning."""


def sample_items(store: Store, sample: Sample) -> list[ReviewItem]:
    with store.reading() as connection:
        return read_items(connection, sample)


def progress(store: Store, sample: Sample) -> dict[str, Any]:
    items = sample_items(store, sample)
    waiting = waiting_for(store, sample, items)
    return {
        "sample": sample.id,
        "run": sample.run,
        "graph": sample.graph.label,
        "drawn_at": sample.drawn_at,
        "design": sample.design.model_dump(),
        "conversations": len(items),
        "done": {
            stage.value: sum(bool(item.at(stage)) for item in items) for stage in (*JOBS, Stage.OVERRIDE)
        },
        "pending": {stage.value: sum(stage in item.waiting for item in items) for stage in JOBS},
        "disagreements": sum(bool(item.disputed) for item in items),
        "contested": sum(bool(item.contested) for item in items if not item.waiting),
        "waits_for": waiting.people,
        "warnings": waiting.warnings,
    }


def require_finished(
    sample: Sample, items: Sequence[ReviewItem], stages: Sequence[Stage] = tuple(JOBS)
) -> None:
    """What finishes first is not random: agreements need no second look, and hard items get passed on."""
    counts = {stage: sum(stage in item.waiting for item in items) for stage in stages}
    if pending := [f"{JOBS[stage]}: {count:,}" for stage, count in counts.items() if count]:
        message = f"{sample.id} gives no estimate while jobs are pending ({', '.join(pending)})"
        fix = "the jobs that finish first are not a random part; finish them (`review status` says who can)"
        shorten = ", or drop the items that nobody has reached with `graph-engine review stop`"
        raise refuse(message, fix + shorten * any(not item.reached for item in items))


def audited(sample: Sample, items: Sequence[ReviewItem]) -> list[ReviewItem]:
    """The items that estimates rest on: those audited by chance, once the whole sample is finished."""
    require_finished(sample, items)
    chosen = [item for item in items if item.reference]
    if not chosen:
        raise refuse(f"no item of {sample.id} was drawn for audit, so it has no reference", AUDIT_MORE)
    for gap, share in _unaudited(items):
        if share > _MOST_UNAUDITED:
            raise refuse(
                f"{gap}, and they are {share:.0%} of {sample.id}: the rest would mislead", AUDIT_MORE
            )
    return chosen


def is_independent(items: Sequence[ReviewItem]) -> bool:
    """Auditors are blind and experts are not, so a reference that is mostly overrides measures nobody."""
    chosen = [item for item in items if item.reference]
    overrides = Counter(judge for item in chosen for judge in item.at(Stage.OVERRIDE))
    return 2 * max(overrides.values(), default=0) <= len(chosen)


def interval_caveats(items: Sequence[ReviewItem]) -> list[str]:
    """What the intervals do not show."""
    found = [f"{gap}, so the estimates leave them out" for gap, _ in _unaudited(items)]
    overridden = [item for item in items if item.at(Stage.OVERRIDE)]
    if corrected := sum(bool(item.reference) for item in overridden):
        found.append(
            f"audits corrected by an expert, who saw the verdicts and chose the items: {corrected:,}"
        )
    if unused := len(overridden) - corrected:
        found.append(
            f"overrides that are in no estimate, as their items were not drawn for audit: {unused:,}"
        )
    return found


def _unaudited(items: Sequence[ReviewItem]) -> Iterator[tuple[str, float]]:
    """Each kind of item that no audit speaks for, with its share of the sample."""
    for kind, disputed in (("agreements", False), ("disagreements", True)):
        group = [item for item in items if bool(item.disputed) == disputed]
        if group and not any(item.reference for item in group):
            share = sum(item.weight for item in group) / sum(item.weight for item in items)
            yield f"none of the {len(group):,} {kind} fell to an audit", share
