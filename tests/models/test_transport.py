"""What goes on the wire."""

import asyncio

import openai
import pytest

from graph_engine.models.address import Address
from graph_engine.models.transport import Transport
from tests.support.endpoint import YES
from tests.support.server import ScriptedServer


class UrlServer(ScriptedServer):
    async def _handle(self, request):
        self.seen.append((request.raw_path, sorted(request.raw_headers), await request.read()))
        return await super()._handle(request)


@pytest.mark.parametrize(("login", "query"), [("", ""), ("me:secret@", "?api-version=1&note=a%20b/é")])
def test_a_request_is_the_one_that_the_sdk_would_send(monkeypatch, login, query):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, name.lower())

    async def send_both(address):
        transport = Transport(address, 10)
        await transport.post({"model": "m", "messages": []})
        await transport.close()
        settings = {"default_query": address.query, "default_headers": address.headers, "timeout": None}
        http = openai.DefaultAioHttpClient(trust_env=False)
        async with openai.AsyncOpenAI(base_url=address.base, http_client=http, **settings) as sdk:
            await sdk.post("/chat/completions", cast_to=bytes, body={"model": "m", "messages": []})

    with UrlServer(lambda body: YES) as server:
        server.seen = []
        asyncio.run(send_both(Address(server.url.replace("//", f"//{login}") + query, "OPENAI_API_KEY")))
    ours, theirs = server.seen
    assert ours == theirs
