"""Phoenix's REST API."""

import os
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from itertools import islice
from typing import Literal
from urllib.parse import quote

from graph_engine.conversations.readers.traces.step import name_in
from graph_engine.conversations.times import parse_time
from graph_engine.conversations.values import as_object, as_text
from graph_engine.errors import refuse
from graph_engine.integrations.client import Client, Page, find_address, in_batches
from graph_engine.integrations.service import Annotation, Period, Record, Score, Span, Target

PAGE = 250

_KEY = "PHOENIX_API_KEY"
_ADVICE = {
    **dict.fromkeys((401, 403), f"check {_KEY}"),
    404: "check --url, and the project's name in --project or PHOENIX_PROJECT",
}
_TARGETS_AT_ONCE = 3000


class Phoenix:
    platforms: tuple[str, ...] = ("otel",)
    trace_target: Literal["trace", "span"] = "span"

    def __init__(self, url: str | None, project: str | None) -> None:
        self._address = find_address(url, ("PHOENIX_ENDPOINT", "PHOENIX_COLLECTOR_ENDPOINT"), _KEY)
        self.base = re.sub(r"(/v1(/traces)?)?/*$", "", self._address.route) if self._address else ""
        named = project or os.environ.get("PHOENIX_PROJECT") or os.environ.get("PHOENIX_PROJECT_NAME")
        self.project = named or "default"
        self._routes = f"/v1/projects/{quote(self.project, safe='')}"

    def client(self) -> Client:
        if not self._address:
            raise refuse("Phoenix's address is not known", "give --url, or set PHOENIX_ENDPOINT")
        if key := self._address.key:
            self._address.check()
        return Client(self._address, self.base, key and f"Bearer {key}", _ADVICE)

    def span(self, record: Record) -> Span:
        ids = as_object(record.get("context"))
        return Span(
            trace=name_in(ids, "trace_id"),
            id=name_in(ids, "span_id"),
            session=name_in(as_object(record.get("attributes")), "session.id"),
            is_root=not record.get("parent_id"),
            start=parse_time(name_in(record, "start_time")).timestamp(),
            end=parse_time(name_in(record, "end_time", "start_time")).timestamp(),
            record=record,
        )

    def link(self, target: Target, project: str) -> str:
        return f"{self.base}/redirects/{target.kind}s/{quote(target.id, safe='')}"

    async def project_of_keys(self, client: Client) -> str | None:
        return None

    async def spans_in(self, client: Client, period: Period, cursor: str | None) -> Page:
        times = {"start_time": period.since.isoformat(), "end_time": period.until.isoformat()}
        return await client.page(f"{self._routes}/spans", {**times, "limit": PAGE, "cursor": cursor})

    def spans_of(self, client: Client, traces: list[str]) -> AsyncIterator[Page]:
        return client.pages(f"{self._routes}/spans", {"trace_id": traces, "limit": PAGE})

    async def traces_outside(self, client: Client, sessions: list[str], period: Period) -> AsyncIterator[str]:
        async for page in client.pages(
            f"{self._routes}/traces", {"session_identifier": sessions, "limit": 1000}
        ):
            for trace in page.records:
                start, end = (parse_time(name_in(trace, key)) for key in ("start_time", "end_time"))
                if start < period.since or end >= period.until:
                    yield name_in(trace, "trace_id")

    async def annotations(self, client: Client, targets: Iterable[Target]) -> AsyncIterator[Annotation]:
        remaining = iter(targets)
        while some := list(islice(remaining, _TARGETS_AT_ONCE)):
            for kind in ("session", "trace", "span"):
                for ids in in_batches(target.id for target in some if target.kind == kind):
                    path = f"{self._routes}/{kind}_annotations"
                    # A 404 says that none of these is on the server any more.
                    async for page in client.pages(
                        path, {f"{kind}_ids": ids, "limit": 1000}, may_be_absent=True
                    ):
                        for record in page.records:
                            if record.get("annotator_kind") == "HUMAN":
                                yield _annotation(Target(kind, name_in(record, f"{kind}_id")), record)

    async def send(self, client: Client, scores: Sequence[Score]) -> list[tuple[Score, str]]:
        refused = []
        for kind in {score.target.kind for score in scores}:
            refused += await self._send_alike(
                client, [score for score in scores if score.target.kind == kind]
            )
        return refused

    async def _send_alike(self, client: Client, scores: Sequence[Score]) -> list[tuple[Score, str]]:
        """Without `sync`, nothing is reported. With it, one unknown target fails all, so they are halved."""
        kind = scores[0].target.kind
        body = {"data": list(map(_annotation_body, scores))}
        reply = await client.send(f"/v1/{kind}_annotations", {"sync": "true"}, body)
        if not (reply.status == 404 and " with IDs " in reply.said):
            client.as_page(reply)
            return []
        targets = list(dict.fromkeys(score.target for score in scores))
        if len(targets) == 1:
            return [(score, f"the server has no {kind} `{score.target.id}`") for score in scores]
        half = set(targets[: len(targets) // 2])
        first = await self._send_alike(client, [score for score in scores if score.target in half])
        return first + await self._send_alike(client, [score for score in scores if score.target not in half])


def _annotation(target: Target, record: Record) -> Annotation:
    result = as_object(record.get("result"))
    number = result.get("score")
    value = name_in(result, "label") or ("" if number is None else f"{number:g}")
    note = as_text(result.get("explanation"))
    return Annotation(target, name_in(record, "user_id"), name_in(record, "name"), value, note)


def _annotation_body(score: Score) -> Record:
    return {
        f"{score.target.kind}_id": score.target.id,
        "name": score.name,
        "annotator_kind": "LLM",
        "identifier": "graph-engine",  # With the name and the target, it says what to replace.
        "result": {"label": score.label, "score": score.number, "explanation": score.comment or None},
    }
