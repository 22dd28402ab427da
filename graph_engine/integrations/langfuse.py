"""Langfuse's public API, from version 4."""

import json
import os
import uuid
from base64 import b64encode
from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal
from urllib.parse import quote

from graph_engine.conversations.readers.traces.step import name_in
from graph_engine.conversations.times import parse_time
from graph_engine.conversations.values import as_object, as_text
from graph_engine.errors import refuse
from graph_engine.fingerprint import canonical_json
from graph_engine.integrations.client import Client, Page, Query, find_address
from graph_engine.integrations.service import (
    EARLIEST,
    LATEST,
    Annotation,
    Period,
    Record,
    Score,
    Span,
    Target,
)

PAGE = 250

_OBSERVATIONS = "/api/public/v2/observations"
_WHOLE = {"fields": "core,basic,io,metadata", "expandMetadata": "attributes"}
_KEYS = ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY")
_ADVICE = {
    **dict.fromkeys((401, 403), f"check {' and '.join(_KEYS)}, and that --url is their project's region"),
    404: "check --url; a server before Langfuse v4 lacks this route, so pull its blob export with --export",
}
_HOUR = timedelta(hours=1)
_SLOWER = 10_000


class Langfuse:
    platforms: tuple[str, ...] = ("langfuse", "otel")
    trace_target: Literal["trace", "span"] = "trace"

    def __init__(self, url: str | None, project: str | None) -> None:
        self._address = find_address(url, ("LANGFUSE_BASE_URL", "LANGFUSE_HOST"), _KEYS[1])
        self.base = self._address.route.partition("/api/public")[0].rstrip("/") if self._address else ""
        self.project = project or ""

    def client(self) -> Client:
        if not self._address:
            raise refuse("Langfuse's address is not known", "give --url, or set LANGFUSE_BASE_URL")
        keys = {name: os.environ.get(name, "").strip() for name in _KEYS}
        if missing := [name for name, key in keys.items() if not key]:
            raise refuse(
                f"Langfuse needs {' and '.join(missing)}", "copy the keys from the project's settings"
            )
        login = b64encode(":".join(keys.values()).encode(errors="replace")).decode()
        return Client(self._address, self.base, f"Basic {login}", _ADVICE)

    def span(self, record: Record) -> Span:
        """The API writes camelCase, and exports snake_case. Older exports also have rows for traces."""
        start = parse_time(name_in(record, "startTime", "start_time", "timestamp"))
        end = name_in(record, "endTime", "end_time")
        trace = name_in(record, "traceId", "trace_id")
        return Span(
            trace=trace or name_in(record, "id"),
            id=name_in(record, "id") if trace else "",
            session=name_in(record, "sessionId", "session_id"),
            is_root=not name_in(record, "parentObservationId", "parent_observation_id"),
            start=start.timestamp(),
            end=(parse_time(end) if end else start).timestamp(),
            record=record,
        )

    def link(self, target: Target, project: str) -> str:
        return f"{self.base}/project/{quote(project, safe='')}/{target.kind}s/{quote(target.id, safe='')}"

    async def project_of_keys(self, client: Client) -> str | None:
        async for page in client.pages("/api/public/projects", {}, may_be_absent=True):
            return next((name_in(project, "id") for project in page.records), None)
        return None

    async def spans_in(self, client: Client, period: Period, cursor: str | None) -> Page:
        times = {"fromStartTime": _spelt(period.since), "toStartTime": _spelt(period.until)}
        return await client.page(_OBSERVATIONS, {**_WHOLE, **times, "limit": PAGE, "cursor": cursor})

    def spans_of(self, client: Client, traces: list[str]) -> AsyncIterator[Page]:
        return client.pages(_OBSERVATIONS, {**_WHOLE, **_any_of("traceId", traces), "limit": PAGE})

    async def traces_outside(self, client: Client, sessions: list[str], period: Period) -> AsyncIterator[str]:
        before = [{"toStartTime": _spelt(period.since)}] if period.since > EARLIEST else []
        after = [{"fromStartTime": _spelt(period.until)}] if period.until < LATEST else []
        for side in before + after:
            query = {"fields": "core,basic", **_any_of("sessionId", sessions), **side, "limit": 1000}
            async for page in client.pages(_OBSERVATIONS, query):
                for record in page.records:
                    if record.get("sessionId") in sessions:
                        yield name_in(record, "traceId")

    async def annotations(self, client: Client, targets: Iterable[Target]) -> AsyncIterator[Annotation]:
        query: Query = {"source": "ANNOTATION", "fields": "details,subject,annotation", "limit": 100}
        async for page in client.pages("/api/public/v3/scores", query):
            for score in page.records:
                if annotation := _annotation(score):
                    yield annotation

    async def send(self, client: Client, scores: Sequence[Score]) -> list[tuple[Score, str]]:
        # `/scores` would stamp each with today's date on some servers, and so add a copy every day.
        events = {str(uuid.uuid4()): score for score in scores if score.conversation.started_at}
        batch = [_event(name, score) for name, score in events.items()]
        answer = client.accepted(await client.send("/api/public/ingestion", {}, {"batch": batch}))
        if "successes" not in answer:
            raise client.stop("did not say which scores it took", "check --url")
        taken = {one.get("id") for one in answer["successes"]}
        errors = {one.get("id"): name_in(one, "error", "message") for one in answer.get("errors") or ()}
        undated = "it has no start time, which Langfuse needs to tell a repeat from a new score"
        return [(score, undated) for score in scores if not score.conversation.started_at] + [
            (score, client.scrub(errors.get(name) or "the server did not take it"))
            for name, score in events.items()
            if name not in taken
        ]


def _any_of(column: str, ids: list[str]) -> Query:
    condition = {"type": "stringOptions", "column": column, "operator": "any of", "value": ids}
    return {"filter": json.dumps([condition], ensure_ascii=False)}


def _spelt(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _annotation(score: Record) -> Annotation | None:
    subject, kind = as_object(score.get("subject")), score.get("dataType")
    if score.get("source") != "ANNOTATION" or kind == "CORRECTION":
        return None
    name = name_in(subject, "id")
    targets = {"session": Target("session", name), "trace": Target("trace", name)}
    value, note = as_text(score.get("value")), as_text(score.get("comment"))
    if kind == "BOOLEAN":
        value = "yes" if score.get("value") else "no"
    return Annotation(
        targets.get(name_in(subject, "kind"), Target("span", name)),
        name_in(score, "authorUserId"),
        name_in(score, "name"),
        *(("", value) if kind == "TEXT" else (value, note)),
    )


def _event(event_id: str, score: Score) -> Record:
    """A score is categorical, so that `unknown` can replace an earlier `yes`."""
    assert score.conversation.started_at
    environment = score.conversation.metadata.get("environment")
    body = {
        "id": str(uuid.uuid5(uuid.NAMESPACE_URL, canonical_json([*score.target, score.name]))),
        f"{score.target.kind}Id": score.target.id,
        "name": score.name,
        "dataType": "CATEGORICAL",
        "value": score.label,
        "comment": score.comment or score.label,  # An empty one would leave the last one standing.
    } | ({"environment": environment} if isinstance(environment, str) else {})
    time = score_time(score.conversation.started_at, datetime.now(UTC))
    return {"id": event_id, "type": "score-create", "timestamp": _spelt(time), "body": body}


def score_time(started_at: datetime, now: datetime) -> datetime:
    """Near the conversation's start and always on its date, but a little later for each later push.

    A score is replaced only on the same date. Of two at the very same time, some servers keep the first.
    """
    last_hour = started_at.astimezone(UTC).replace(hour=23, minute=0, second=0, microsecond=0)
    later = max(now - started_at, timedelta(0)) / _SLOWER
    return min(started_at, last_hour) + min(later, _HOUR - timedelta(milliseconds=1))
