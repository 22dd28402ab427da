"""Scripted Langfuse and Phoenix servers on loopback. Each keeps the rules that its service's source has."""

import json
from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiohttp import web

from tests.support.server import ScriptedServer

KEYS = {
    "LANGFUSE_PUBLIC_KEY": "pk-lf-public-0123",
    "LANGFUSE_SECRET_KEY": "secret-of-langfuse",
    "PHOENIX_API_KEY": "secret-of-phoenix",
}
PROJECT = "project-1"
MARCH = datetime(2026, 3, 2, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Step:
    trace: str
    id: str
    start: datetime
    session: str | None = None
    parent: str | None = None
    input: str = ""
    output: str = ""
    metadata: dict = field(default_factory=dict)

    @property
    def end(self):
        return self.start + timedelta(seconds=1)


def exchange(session, trace, start, said="Hello", answer="Hi there", **metadata):
    """A root, which alone names the session, and a model's call two seconds later."""
    messages = json.dumps([{"role": "user", "content": said}])
    reply = json.dumps({"role": "assistant", "content": answer})
    return [
        Step(trace, f"{trace}-root", start, session, None, said, answer, metadata),
        Step(trace, f"{trace}-call", start + timedelta(seconds=2), None, f"{trace}-root", messages, reply),
    ]


def at(hours):
    return MARCH + timedelta(hours=hours)


def observation(step):
    return {
        "id": step.id,
        "traceId": step.trace,
        "projectId": PROJECT,
        "type": "GENERATION" if step.parent else "SPAN",
        "parentObservationId": step.parent,
        "startTime": step.start.isoformat().replace("+00:00", "Z"),
        "endTime": step.end.isoformat().replace("+00:00", "Z"),
        "name": "chat",
        "sessionId": step.session or "",
        "environment": "production",
        "input": step.input,
        "output": step.output,
        "metadata": step.metadata,
    }


def span(step):
    attributes = {"input.value": step.input, "output.value": step.output, "session.id": step.session}
    attributes |= {f"metadata.{key}": value for key, value in step.metadata.items()}
    return {
        "name": "chat",
        "context": {"trace_id": step.trace, "span_id": step.id},
        "span_kind": "LLM" if step.parent else "CHAIN",
        "parent_id": step.parent,
        "start_time": step.start.isoformat(),
        "end_time": step.end.isoformat(),
        "status_code": "OK",
        "attributes": {key: value for key, value in attributes.items() if value},
        "events": [],
    }


class TracingServer(ScriptedServer):
    """`fault` is given each request's number, from 1, and may return a response in place of the real one."""

    def __init__(self, page=1000):
        super().__init__(None)
        self.page, self.fault = page, lambda number: None
        self.steps, self.traces, self.sessions = [], defaultdict(list), defaultdict(list)
        self.said, self.stored = [], {}
        self._listing = None, []

    def add(self, *exchanges):
        for step in (step for steps in exchanges for step in steps):
            self.steps.append(step)
            self.traces[step.trace].append(step)
            if step.session:
                self.sessions[step.session].append(step)
        self._listing = None, []

    async def _start(self):
        app = web.Application(middlewares=[self._checked])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    @web.middleware
    async def _checked(self, request, handler):
        self.paths.append(request.path_qs[:300])
        if (response := self.fault(len(self.paths))) is not None:
            return response
        if (given := request.headers.get("Authorization")) != self.authorization:
            return web.json_response({"message": f"Invalid credentials: {given}"}, status=401)
        return await handler(request)

    def _paged(self, query, items, most):
        limit, start = int(query["limit"]), int(query.get("cursor", 0))
        if limit > most:
            raise web.HTTPBadRequest(text="the limit is too high")
        end = start + min(limit, self.page)
        return items[start:end], str(end) if end < len(items) else None

    def _between(self, steps, since, until):
        """Newest first. The last listing of all steps is kept, or paging through many would be quadratic."""
        if steps is self.steps and self._listing[0] == (since, until):
            return self._listing[1]
        low, high = (time and datetime.fromisoformat(time) for time in (since, until))
        found = [one for one in steps if (not low or one.start >= low) and (not high or one.start < high)]
        found.sort(key=lambda one: one.start, reverse=True)
        if steps is self.steps:
            self._listing = (since, until), found
        return found


class ScriptedLangfuse(TracingServer):
    name = "langfuse"
    authorization = "Basic " + b64encode(":".join(list(KEYS.values())[:2]).encode()).decode()
    project = PROJECT
    rejected = ()
    """The sessions whose scores it refuses."""

    def routes(self):
        return [
            web.get("/api/public/v2/observations", self._observations),
            web.get("/api/public/v3/scores", self._scores),
            web.get("/api/public/projects", self._projects),
            web.post("/api/public/ingestion", self._ingest),
        ]

    def annotate(self, kind, target, name, value, rater="u1", note=None, human=True):
        subject = {"kind": "observation" if kind == "span" else kind, "id": target}
        kinds = {bool: "BOOLEAN", str: "CATEGORICAL"}
        self.said.append(
            {"subject": subject, "name": name, "value": value, "dataType": kinds[type(value)]}
            | {"authorUserId": rater, "comment": note, "source": "ANNOTATION" if human else "EVAL"}
        )

    @property
    def shown(self):
        """Each score as its target, name, value and comment."""
        bodies = (event["body"] for event in self.stored.values())
        return sorted(
            (b.get("sessionId") or b["traceId"], b["name"], b["value"], b["comment"]) for b in bodies
        )

    async def _projects(self, request):
        return web.json_response({"data": [{"id": self.project, "name": "Support"}]})

    async def _observations(self, request):
        query, steps = request.query, self.steps
        for condition in json.loads(query.get("filter", "[]")):
            assert (condition["type"], condition["operator"]) == ("stringOptions", "any of")
            index = {"traceId": self.traces, "sessionId": self.sessions}[condition["column"]]
            steps = [step for name in condition["value"] for step in index.get(name, ())]
        found = self._between(steps, query.get("fromStartTime"), query.get("toStartTime"))
        if found and "cursor" not in query:  # A page that is not the last may be empty.
            return web.json_response({"data": [], "meta": {"cursor": "0"}})
        page, cursor = self._paged(query, found, 1000)
        groups = {"io": ("input", "output"), "metadata": ("metadata",), "basic": ("name", "sessionId")}
        absent = {key for group in groups.keys() - set(query["fields"].split(",")) for key in groups[group]}
        data = [
            {key: value for key, value in observation(step).items() if key not in absent} for step in page
        ]
        return web.json_response({"data": data, "meta": {"cursor": cursor} if cursor else {}})

    async def _scores(self, request):
        found = [
            score for score in self.said if score["source"] == request.query.get("source", score["source"])
        ]
        page, cursor = self._paged(request.query, found, 100)
        return web.json_response({"data": page, "meta": {"cursor": cursor} if cursor else {}})

    async def _ingest(self, request):
        successes, errors = [], []
        for event in (await request.json())["batch"]:
            body = event["body"]
            if ("sessionId" in body) == ("traceId" in body) or body.get("sessionId") in self.rejected:
                errors.append({"id": event["id"], "status": 400, "message": "Invalid request data"})
                continue
            key = (body["id"], body["name"], event["timestamp"][:10])
            if key not in self.stored or self.stored[key]["timestamp"] < event["timestamp"]:
                self.stored[key] = event
            successes.append({"id": event["id"], "status": 201})
        return web.json_response({"successes": successes, "errors": errors}, status=207)


class ScriptedPhoenix(TracingServer):
    name = "phoenix"
    authorization = f"Bearer {KEYS['PHOENIX_API_KEY']}"

    def routes(self):
        return [
            web.get("/v1/projects/default/spans", self._spans),
            web.get("/v1/projects/default/traces", self._traces),
            web.get("/v1/projects/default/{kind}_annotations", self._annotations),
            web.post("/v1/{kind}_annotations", self._annotate),
        ]

    def annotate(self, kind, target, name, value, rater="u1", note=None, human=True):
        result = {"score": float(value)} if isinstance(value, bool) else {"label": value}
        self.said.append(
            {f"{kind}_id": target, "name": name, "result": result | {"explanation": note}, "user_id": rater}
            | {"annotator_kind": "HUMAN" if human else "LLM"}
        )

    @property
    def shown(self):
        results = self.stored.items()
        return sorted((target, name, r["label"], r["explanation"] or "") for (target, name, _), r in results)

    async def _spans(self, request):
        query, steps = request.query, self.steps
        if "trace_id" in query:
            steps = [step for trace in query.getall("trace_id") for step in self.traces.get(trace, ())]
        found = self._between(steps, query.get("start_time"), query.get("end_time"))
        page, cursor = self._paged(query, found, 1000)
        return web.json_response({"data": list(map(span, page)), "next_cursor": cursor})

    async def _traces(self, request):
        sessions = request.query.getall("session_identifier")
        traces = list(dict.fromkeys(step.trace for name in sessions for step in self.sessions.get(name, ())))
        page, cursor = self._paged(request.query, traces, 1000)
        data = [
            {
                "trace_id": trace,
                "start_time": min(step.start for step in self.traces[trace]).isoformat(),
                "end_time": max(step.end for step in self.traces[trace]).isoformat(),
            }
            for trace in page
        ]
        return web.json_response({"data": data, "next_cursor": cursor})

    async def _annotations(self, request):
        kind = request.match_info["kind"]
        ids = request.query.getall(f"{kind}_ids")
        page, cursor = self._paged(
            request.query, [one for one in self.said if one.get(f"{kind}_id") in ids], 10_000
        )
        return web.json_response({"data": page, "next_cursor": cursor})

    async def _annotate(self, request):
        kind, data = request.match_info["kind"], (await request.json())["data"]
        known = self.sessions if kind == "session" else {step.id for step in self.steps}
        missing = {one[f"{kind}_id"] for one in data} - set(known)
        if missing and request.query.get("sync") == "true":
            detail = f"{kind.title()}s with IDs {', '.join(missing)} do not exist."
            return web.Response(text=detail, status=404)
        for one in data:
            self.stored[one[f"{kind}_id"], one["name"], one["identifier"]] = one["result"]
        return web.json_response({"data": [{"id": str(number)} for number in range(len(data))]})


def traced(record):
    """A conversation of the native format, as a session with one trace."""
    messages, start, name = record["messages"], datetime.fromisoformat(record["started_at"]), record["id"]
    sent, reply = (
        json.dumps([{"role": "system", "content": "Help."}, *messages[:-1]]),
        json.dumps(messages[-1]),
    )
    return [
        Step(f"t-{name}", f"{name}-root", start, name, metadata={"business": record["business"]}),
        Step(f"t-{name}", f"{name}-call", start, None, f"{name}-root", sent, reply),
    ]
