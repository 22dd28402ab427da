"""People's annotations, as a table that `--labels` reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import clean
from graph_engine.integrations.pulled_file import PulledFile
from graph_engine.integrations.service import Annotation, Service, Target, session_target, targets_of
from graph_engine.tables.labels import NOTE, RATER, note_column

_PUSHED_NAME = re.compile(r"^[^@\s]+@\d+\.(judge\.)?")
_INNER_SPANS = (
    "any annotations on inner spans were not fetched\n"
    "  to label a conversation, annotate its session, a trace or a trace's top span"
)


@dataclass(frozen=True)
class PulledLabels:
    table: pl.DataFrame
    warnings: list[str]


async def pull_labels(service: Service, file: PulledFile) -> PulledLabels:
    found: dict[Target, list[Annotation]] = defaultdict(list)
    targets = (target for _, conversation in file.conversations() for target in _targets(conversation))
    async with service.client() as client:
        async for annotation in service.annotations(client, targets):
            found[annotation.target].append(annotation)
    rows, split = [], list[str]()
    for _, conversation in file.conversations():
        by_rater = defaultdict(list)
        for annotation in (one for target in _targets(conversation) for one in found.pop(target, ())):
            by_rater[annotation.rater].append(annotation)
        for rater, said in sorted(by_rater.items()):
            cells = dict(_cells(said))
            split += [f"`{name}` of `{conversation.id}`" for name, cell in cells.items() if cell is None]
            rows.append(clean({"id": conversation.id, RATER: rater or None, **cells}))
    columns = dict.fromkeys(["id", RATER, *sorted({name for row in rows for name in row})], pl.String)
    warnings = list(_warnings(split, sum(map(len, found.values()))))
    if service.trace_target == "span":  # Such a service lists only the annotations of the spans that we name.
        warnings.append(_INNER_SPANS)
    return PulledLabels(pl.DataFrame(rows, columns), warnings)


def _targets(conversation: Conversation) -> list[Target]:
    session = session_target(conversation)
    return [*filter(None, [session]), *targets_of(conversation, "trace"), *targets_of(conversation, "span")]


def _cells(said: Iterable[Annotation]) -> Iterator[tuple[str, str | None]]:
    """One rater's. What they said of the session outranks what they said of its traces. None is a split."""
    by_name = defaultdict(list)
    for annotation in said:
        name = _PUSHED_NAME.sub("", annotation.name)
        by_name[f"annotation.{name}" if name in ("id", RATER) else name].append(annotation)
    for name, all_said in by_name.items():
        valued = [one for one in all_said if one.value]
        if values := {one.value for one in [one for one in valued if one.target.kind == "session"] or valued}:
            yield name, values.pop() if len(values) == 1 else None
        if notes := "\n".join(dict.fromkeys(one.note for one in all_said if one.note)):
            yield NOTE if name == NOTE else note_column(name), notes


def _warnings(split: list[str], elsewhere: int) -> Iterator[str]:
    if split:
        yield (
            f"labels left blank, as one person gave two values: {len(split):,}, first {split[0]}\n"
            "  annotate its session, which then stands for the whole conversation"
        )
    if elsewhere:
        yield f"annotations left out, as they are on inner spans or on other traces: {elsewhere:,}"
