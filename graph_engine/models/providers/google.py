"""Google's Gemini API. It caches a repeated prefix by itself, and takes no cache points."""

import ssl
from functools import cache

import httpx2
from google.genai import Client
from google.genai.types import HttpOptions
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from graph_engine.models.providers.wire import Wire
from graph_engine.models.settings import EndpointSettings


def open_model(settings: EndpointSettings, wire: Wire) -> GoogleModel:
    # Google is told this timeout too. Ours is to come first, so that a slow call has one cause.
    client = open_client(settings, wire, settings.timeout + 60)
    return GoogleModel(settings.model, provider=GoogleProvider(client=client))


def open_client(
    settings: EndpointSettings, http: httpx2.Client | httpx2.AsyncClient, seconds: float
) -> Client:
    options = HttpOptions(
        base_url=settings.address.base.removesuffix("/v1beta"),
        api_version="v1beta",
        timeout=round(seconds * 1000),
        httpx_client=http if isinstance(http, httpx2.Client) else None,
        httpx_async_client=http if isinstance(http, httpx2.AsyncClient) else None,
        # Otherwise it reads every certificate three times, for clients of its own that go unused.
        client_args={"verify": _certificates()},
        async_client_args={"verify": _certificates(), "ssl": _certificates()},
    )
    return Client(vertexai=False, api_key=settings.address.key or "none", http_options=options)


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()
