"""A scripted OpenAI-compatible server on loopback, for tests and benchmarks.

    with ScriptedServer(lambda body: {"verdict": "yes"}) as server:
        settings = EndpointSettings("any-model", server.url)

The script is given each request's body. It returns the model's answer as a dict, or a `Reply`.
"""

import asyncio
import json
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Reply:
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: str | bytes | dict | list | None = None
    """The whole HTTP body. Without it, a chat completion is built from the fields below."""
    content: dict | str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None
    usage: dict | None = None
    delay: float = 0
    drip: float = 0
    """Seconds between one byte of the body and the next."""
    hang_up: bool = False


def error_reply(status, message="scripted failure", *, retry_after_ms=1, **fields):
    """An error in OpenAI's form. It asks for a very short wait, which keeps tests of retries quick."""
    headers = {} if retry_after_ms is None else {"retry-after-ms": str(retry_after_ms)}
    return Reply(status, headers, {"error": {"message": message, **fields}})


def prompt_text(body):
    """The text of all of a request's messages."""
    contents = (message["content"] for message in body["messages"])
    return "\n\n".join(
        content if isinstance(content, str) else "".join(part["text"] for part in content)
        for content in contents
    )


class ScriptedServer:
    """It runs in a thread. `delay` is added to every reply; `record=False` keeps memory flat."""

    def __init__(self, script, *, delay=0, record=True):
        self.requests = []
        self.headers = []
        self.paths = []
        self.times = []
        self.most_in_flight = 0
        self._in_flight = 0
        self._script = script
        self._delay = delay
        self._record = record
        self._script_errors = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._script_errors:
            raise self._script_errors[0]

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        self._add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    def _add_routes(self, router):
        router.add_post("/{base:.*}chat/completions", self._handle)

    async def _read(self, request):
        return json.loads(await request.read())

    def _written(self, reply, body):
        return _payload(reply, body)

    async def _handle(self, request):
        body = await self._read(request)
        if self._record:
            self.requests.append(body)
            self.headers.append(request.headers)
            self.paths.append(request.path_qs)
            self.times.append(time.monotonic())
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            reply = self._reply_to(body)
            await asyncio.sleep(self._delay + reply.delay)
            return await _send(request, reply, self._written(reply, body))
        finally:
            self._in_flight -= 1

    def _reply_to(self, body):
        try:
            reply = self._script(body)
        except Exception as error:
            # Raised again on exit: a broken script must not pass for a failing server.
            self._script_errors.append(error)
            return error_reply(500, repr(error))
        return reply if isinstance(reply, Reply) else Reply(content=reply)


async def _send(request, reply, payload):
    headers = {"Content-Type": "application/json", **reply.headers}
    if reply.hang_up:
        request.transport.abort()
    if not reply.drip:
        return web.Response(status=reply.status, headers=headers, body=payload)
    response = web.StreamResponse(status=reply.status, headers=headers)
    await response.prepare(request)
    for byte in payload:
        await response.write(bytes([byte]))
        await asyncio.sleep(reply.drip)
    return response


def _payload(reply, request_body):
    body = completion(reply, request_body) if reply.body is None else reply.body
    if isinstance(body, dict | list):
        body = json.dumps(body)
    return body.encode() if isinstance(body, str) else body


def completion(reply, request_body):
    content = json.dumps(reply.content) if isinstance(reply.content, dict) else reply.content
    usage = {
        "prompt_tokens": len(prompt_text(request_body).encode()) // 3 + 1,
        "completion_tokens": len(content or "") // 3 + 1,
    }
    message = {"role": "assistant", "content": content, "refusal": reply.refusal}
    return {
        "id": "chatcmpl-scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request_body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": usage if reply.usage is None else reply.usage,
    }
