"""A scripted batch API of OpenAI, Anthropic or Google. A batch runs until `finish` is called."""

import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from aiohttp import web

from tests.support.providers import ProviderServer, as_chat, native_error, native_reply
from tests.support.server import Reply, completion

PROVIDERS = ("openai", "anthropic", "google")


@dataclass
class Batch:
    id: str
    label: str | None
    requests: dict
    created: float = field(default_factory=time.time)
    state: str = "running"
    results: bytes = b""


class BatchServer(ProviderServer):
    """`billed` holds every request of every batch that was created. `fault` may answer in a route's place."""

    def __init__(self, provider, script):
        super().__init__(provider, script)
        self.files, self.batches, self.billed = {}, {}, []
        self.fault = lambda route: None
        self.lose_reply_of = None
        self._made = 0

    def finish(self, state="ended"):
        for batch in self.batches.values():
            if batch.state == "running":
                batch.state = state
                lines = (self._result(id, body) for id, body in reversed(batch.requests.items()))
                batch.results = "".join(json.dumps(line) + "\n" for line in lines if line).encode()
                if self.provider == "openai" and state == "ended":
                    self.files[f"out-{batch.id}"] = ("output.jsonl", batch.results)

    def add_batch(self, label, requests):
        self._made += 1
        batch = self.batches[f"b{self._made}"] = Batch(f"b{self._made}", label, requests)
        self.billed += requests.values()
        return batch

    def _result(self, id, sent):
        body = sent if self.provider == "openai" else as_chat(self.provider, sent)
        reply = self._reply_to(body)
        if reply.hang_up:  # The request expired.
            return {"custom_id": id, "result": {"type": "expired"}} if self.provider == "anthropic" else None
        failed = reply.status != 200
        if self.provider == "openai":
            answer = reply.body if failed else completion(reply, body)
            return {"custom_id": id, "response": {"status_code": reply.status, "body": answer}}
        if failed:
            error = native_error(self.provider, 13, reply.body["error"])
            return (
                {"key": id, **error} if self.provider == "google" else _anthropic(id, "errored", error=error)
            )
        answer = native_reply(self.provider, reply, body)
        return (
            {"key": id, "response": answer}
            if self.provider == "google"
            else _anthropic(id, "succeeded", message=answer)
        )

    def _add_routes(self, router):
        super()._add_routes(router)
        for (method, path), route in _ROUTES[self.provider].items():
            router.add_route(method, f"/{self.provider}/{path}", self._handler(route))

    def _handler(self, route):
        async def handle(request):
            if reply := self.fault(route):
                return web.json_response(reply.body, status=reply.status)
            try:
                answer = await getattr(self, f"_{route}")(request, request.match_info.get("id"))
            except KeyError:
                return web.json_response({"error": {"code": 404, "message": "Not found"}}, status=404)
            if route == self.lose_reply_of:
                request.transport.abort()
            if isinstance(answer, bytes):
                return web.Response(body=answer)
            return answer if isinstance(answer, web.Response) else web.json_response(answer)

        return handle

    async def _upload(self, request, id):
        if self.provider == "google":
            self.files[id] = (id, await request.read())
            return web.json_response(
                {"file": {"name": f"files/{id}"}}, headers={"X-Goog-Upload-Status": "final"}
            )
        file = (await request.post())["file"]
        self._made += 1
        self.files[f"f{self._made}"] = (file.filename, file.file.read())
        return {"id": f"f{self._made}"}

    async def _start_upload(self, request, _):
        id = (await request.json())["file"]["name"].removeprefix("files/")
        return web.json_response({}, headers={"X-Goog-Upload-URL": f"{self.url}/uploads/{id}"})

    async def _list_files(self, request, _):
        return {
            "data": [{"id": id, "filename": name} for id, (name, _) in self.files.items()],
            "has_more": False,
        }

    async def _delete_file(self, request, id):
        del self.files[id]
        return {}

    async def _create(self, request, _):
        body = await request.json()
        if self.provider == "anthropic":
            assert all(len(one["custom_id"]) <= 64 for one in body["requests"])
            return self._shown(
                self.add_batch(None, {one["custom_id"]: one["params"] for one in body["requests"]})
            )
        if self.provider == "google":
            label, file = (
                body["batch"]["displayName"],
                body["batch"]["inputConfig"]["fileName"].removeprefix("files/"),
            )
        else:
            label, file = body["metadata"]["submission"], body["input_file_id"]
        lines = map(json.loads, self.files[file][1].splitlines())
        id, content = ("key", "request") if self.provider == "google" else ("custom_id", "body")
        return self._shown(self.add_batch(label, {line[id]: line[content] for line in lines}))

    async def _list(self, request, _):
        shown = [self._shown(batch) for batch in reversed(self.batches.values())]
        return {"operations": shown} if self.provider == "google" else {"data": shown, "has_more": False}

    async def _get(self, request, id):
        return self._shown(self.batches[id])

    async def _download(self, request, id):
        return self.files[id][1] if self.provider == "openai" else self.batches[id].results

    async def _delete(self, request, id):
        del self.batches[id]
        return {}

    def _shown(self, batch):
        ended = batch.state == "ended"
        if self.provider == "openai":
            return {
                "id": batch.id,
                "created_at": int(batch.created),
                "metadata": {"submission": batch.label},
                "status": {"running": "in_progress", "ended": "completed"}.get(batch.state, batch.state),
                "output_file_id": f"out-{batch.id}" if ended else None,
                "errors": {"data": [{"message": "Too many tokens are queued"}]}
                if batch.state == "failed"
                else None,
            }
        if self.provider == "google":
            state = {"ended": "succeeded"}.get(batch.state, batch.state).upper()
            output = {"output": {"responsesFile": f"files/{batch.id}"}} if ended else {}
            metadata = {"displayName": batch.label, "state": f"BATCH_STATE_{state}", **output}
            return {"name": f"batches/{batch.id}", "metadata": metadata}
        counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
        return {
            "id": batch.id,
            "created_at": datetime.fromtimestamp(batch.created, UTC).isoformat(),
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts | {"succeeded" if ended else "processing": len(batch.requests)},
            "results_url": f"{self.url}/v1/messages/batches/{batch.id}/results" if ended else None,
        }


def _anthropic(id, type, **fields):
    return {"custom_id": id, "result": {"type": type, **fields}}


EXPIRED = Reply(hang_up=True)

_ROUTES = {
    "openai": {
        ("POST", "files"): "upload",
        ("GET", "files"): "list_files",
        ("GET", "files/{id}/content"): "download",
        ("DELETE", "files/{id}"): "delete_file",
        ("POST", "batches"): "create",
        ("GET", "batches"): "list",
        ("GET", "batches/{id}"): "get",
    },
    "anthropic": {
        ("POST", "v1/messages/batches"): "create",
        ("GET", "v1/messages/batches"): "list",
        ("GET", "v1/messages/batches/{id}"): "get",
        ("GET", "v1/messages/batches/{id}/results"): "download",
        ("DELETE", "v1/messages/batches/{id}"): "delete",
    },
    "google": {
        ("POST", "upload/v1beta/files"): "start_upload",
        ("POST", "uploads/{id}"): "upload",
        ("GET", "v1beta/files/{id}:download"): "download",
        ("DELETE", "v1beta/files/{id}"): "delete_file",
        ("POST", "v1beta/models/{model}:batchGenerateContent"): "create",
        ("GET", "v1beta/batches"): "list",
        ("GET", "v1beta/batches/{id}"): "get",
        ("DELETE", "v1beta/batches/{id}"): "delete",
    },
}
