"""Anthropic's Messages API."""

from anthropic import AsyncAnthropic
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

from graph_engine.models.providers.wire import Wire
from graph_engine.models.settings import EndpointSettings


def open_model(settings: EndpointSettings, wire: Wire) -> AnthropicModel:
    client = AsyncAnthropic(
        api_key=settings.address.key or "none",
        base_url=settings.address.base.removesuffix("/v1"),
        max_retries=0,
        timeout=settings.timeout,
        http_client=wire,
    )
    return AnthropicModel(settings.model, provider=AnthropicProvider(anthropic_client=client))
