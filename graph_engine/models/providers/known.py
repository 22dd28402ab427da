"""What must be known of each provider before its library is loaded."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Literal

from graph_engine.errors import refuse

ProviderName = Literal["openai", "anthropic", "google", "bedrock"]

OPENAI_URL = "https://api.openai.com/v1"
_COMMON = ("max_tokens", "temperature", "top_p", "top_k", "stop_sequences", "thinking")
# Without a limit, the library asks for the model's greatest, and that much of a rate limit is held.
_OUTPUT_LIMIT = {"max_tokens": 8192}


@dataclass(frozen=True)
class Provider:
    name: ProviderName
    url: str
    url_variable: str
    key_variables: tuple[str, ...]
    modules: tuple[str, ...] = ()
    """What its extra installs."""
    parameters: tuple[str, ...] | None = None
    """The library ignores a name that it does not know, and some settings would make the cost wrong."""
    defaults: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key_variable(self) -> str:
        return next(filter(os.environ.get, self.key_variables), self.key_variables[0])

    def default_url(self) -> str:
        if url := os.environ.get(self.url_variable):
            return url
        if "{region}" in self.url and not aws_region():
            raise refuse("Bedrock needs a region", "set AWS_REGION, such as to us-east-1")
        return self.url.format(region=aws_region())

    def require_extra(self) -> None:
        if not all(map(_is_installed, self.modules)):
            fix = f"install the `{self.name}` extra of agent-graph-engine"
            raise refuse(f"--provider {self.name} needs libraries that are not installed", fix)


def aws_region() -> str | None:
    return os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # Its parent is missing too.
        return False


PROVIDERS: dict[str, Provider] = {
    "openai": Provider("openai", OPENAI_URL, "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": Provider(
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
        ("pydantic_ai", "anthropic"),
        (*_COMMON, "anthropic_thinking", "anthropic_effort"),
        _OUTPUT_LIMIT,
    ),
    "google": Provider(
        "google",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        ("pydantic_ai", "google.genai"),
        (*_COMMON, "seed", "service_tier", "google_thinking_config", "google_safety_settings"),
        _OUTPUT_LIMIT,
    ),
    "bedrock": Provider(
        "bedrock",
        "https://bedrock-runtime.{region}.amazonaws.com",
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        ("pydantic_ai", "boto3"),
        (
            *_COMMON,
            "bedrock_inference_profile",
            "bedrock_guardrail_config",
            "bedrock_additional_model_requests_fields",
        ),
        _OUTPUT_LIMIT,
    ),
}
