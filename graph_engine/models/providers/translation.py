"""Between OpenAI's chat format, in which we build requests and read replies, and pydantic-ai's."""

from typing import Any, cast

from pydantic_ai.messages import (
    CachePoint,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.batch import BatchRequest
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

_NOT_SETTINGS = ("model", "messages", "response_format")


def library_request(body: dict[str, Any], custom_id: str = "") -> BatchRequest:
    """The messages, settings and schema of a request, whether it is sent at once or in a batch."""
    settings = {name: value for name, value in body.items() if name not in _NOT_SETTINGS}
    return BatchRequest(
        custom_id=custom_id,
        messages=[ModelRequest(parts=[_part(message) for message in body["messages"]])],
        model_settings=cast(ModelSettings, settings),
        model_request_parameters=_output(body.get("response_format")),
    )


def as_completion(response: ModelResponse) -> dict[str, Any]:
    """The library validates nothing, so this is read as strictly as any endpoint's reply."""
    text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
    usage = response.usage
    cache = {"cached_tokens": usage.cache_read_tokens, "cache_write_tokens": usage.cache_write_tokens}
    return {
        "id": response.provider_response_id,
        "choices": [{"finish_reason": response.finish_reason, "message": {"content": text}}],
        "service_tier": (response.provider_details or {}).get("service_tier"),
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "prompt_tokens_details": cache,
        },
    }


def _part(message: dict[str, Any]) -> ModelRequestPart:
    content = message["content"]
    if message["role"] == "system":
        return SystemPromptPart(content if isinstance(content, str) else "".join(p["text"] for p in content))
    if isinstance(content, str):
        return UserPromptPart(content)
    pieces: list[UserContent] = []
    for part in content:
        pieces.append(part["text"])
        if "prompt_cache_breakpoint" in part:
            pieces.append(CachePoint())
    return UserPromptPart(pieces)


def _output(response_format: dict[str, Any] | None) -> ModelRequestParameters:
    if response_format is None:
        return ModelRequestParameters()
    wanted = response_format["json_schema"]
    definition = OutputObjectDefinition(wanted["schema"], name=wanted["name"], strict=True)
    return ModelRequestParameters(output_mode="native", output_object=definition)
