"""Google's Gemini API. It caches a repeated prefix by itself, and takes no cache points."""

from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from graph_engine.models.providers.wire import Wire
from graph_engine.models.settings import EndpointSettings


def open_model(settings: EndpointSettings, wire: Wire) -> GoogleModel:
    url = settings.address.base.removesuffix("/v1beta")
    provider = GoogleProvider(api_key=settings.address.key or "none", base_url=url, http_client=wire)
    return GoogleModel(settings.model, provider=provider)
