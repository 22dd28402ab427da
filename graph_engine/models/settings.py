"""Which model to ask, what to ask it, and the request that results."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal

from graph_engine.errors import InputError, Problem, did_you_mean, refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.models.address import HIDDEN, SECRET_NAME, Address
from graph_engine.models.providers.known import PROVIDERS, ProviderName
from graph_engine.models.special_tokens import break_special_tokens
from graph_engine.models.tokens import fewest_tokens, likely_tokens

if TYPE_CHECKING:
    from pydantic import BaseModel

_RESERVED = ("model", "messages", "response_format", "stream", "n", "tools", "truncate_prompt_tokens")
_POSITIVE = ("concurrency", "timeout", "requests_per_minute", "tokens_per_minute", "context_window")
_MOST_BREAKPOINTS = 4


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens. Reading and writing the cache cost as much as input, unless given."""

    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None


@dataclass(frozen=True)
class EndpointSettings:
    """A model behind an API. It names the variable that holds the key, never the key."""

    model: str
    base_url: str | None = field(default=None, repr=False)
    api_key_env: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)
    """Added to every request. None takes out a parameter that would otherwise be sent."""
    mode: Literal["strict", "prompted"] = "strict"
    concurrency: int = 16
    timeout: float = 120
    requests_per_minute: float | None = None
    tokens_per_minute: float | None = None
    context_window: int | None = None
    price: Price | None = None
    plain: bool = False
    """Whether the URL is the whole route of some other API, and not the base of a chat API."""
    provider: ProviderName = "openai"
    """Whose API it is. `openai` stands for any server that is compatible with OpenAI's."""
    address: Address = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # The URL is settled here, so that a copy in another process means the same endpoint.
        provider = PROVIDERS[self.provider]
        url = self.base_url or provider.default_url()
        object.__setattr__(self, "address", Address(url.strip(), self.api_key_env or provider.key_variable))
        object.__setattr__(self, "parameters", dict(self.parameters))
        if problems := self._problems():
            raise InputError(*problems)

    @cached_property
    def identity(self) -> str:
        """A fingerprint of all that can change an answer."""
        return fingerprint("endpoint", self.describe())

    def describe(self) -> dict[str, Any]:
        """What the identity is made of. It is safe to store."""
        parameters = _without_secrets(self.parameters)
        whole = {"model": self.model, "url": self.address.public, "parameters": parameters, "mode": self.mode}
        return whole if self.is_compatible else whole | {"provider": self.provider}

    @property
    def is_compatible(self) -> bool:
        """Whether it speaks OpenAI's API."""
        return self.provider == "openai"

    def check(self) -> None:
        """Raise `InputError` for a bad URL, a missing key or a missing library."""
        PROVIDERS[self.provider].require_extra()
        if not self.is_compatible and (self.address.query or self.address.headers):
            message = f"--provider {self.provider} takes no login or query in its URL"
            raise refuse(message, f"put the key in {self.address.key_variable}")
        if self.provider != "bedrock" or self.address.key:  # AWS has other ways to sign in.
            self.address.check()

    @cached_property
    def provider_parameters(self) -> dict[str, Any]:
        """What this provider needs, then what the user added. Servers refuse fields that they lack."""
        needed = dict(PROVIDERS[self.provider].defaults)
        if self.address.is_openai:
            needed["store"] = False  # Left out, it follows the account's logging setting.
            if _gpt_version(self.model) >= (5, 6):
                # These cache only whole prompts unless told where the shared part ends.
                needed["prompt_cache_options"] = {"mode": "explicit"}
        return {name: value for name, value in {**needed, **self.parameters}.items() if value is not None}

    @cached_property
    def refuses_long_prompts(self) -> bool:
        """Whether the provider is known never to cut a prompt."""
        return self.address.is_openai or self.address.is_azure or not self.is_compatible

    @cached_property
    def may_read_special_tokens(self) -> bool:
        """Whether a typed `<|im_start|>` could start a real turn, as on many hosts of open-weight models."""
        return not (self.address.is_openai or self.provider in ("anthropic", "google"))

    @property
    def takes_breakpoints(self) -> bool:
        return self.provider in ("anthropic", "bedrock") or "prompt_cache_options" in self.provider_parameters

    def _problems(self) -> list[Problem]:
        problems = [
            Problem(f"{name.replace('_', ' ')} is {value}", "give a number above 0")
            for name in _POSITIVE
            if (value := getattr(self, name)) is not None and not value > 0
        ]
        problems += [
            Problem(f"the parameter `{name}` cannot be set", "leave it out: it changes what is asked or read")
            for name in _RESERVED
            if name in self.parameters
        ]
        problems += [
            Problem(f"--provider {self.provider} needs `{name}`", "give it a value, or leave it out")
            for name in PROVIDERS[self.provider].defaults
            if self.parameters.get(name, True) is None
        ]
        if (known := PROVIDERS[self.provider].parameters) is not None:
            problems += [
                Problem(
                    f"--provider {self.provider} has no parameter `{name}`",
                    did_you_mean(name, known, f"use one of: {', '.join(known)}"),
                )
                for name in self.parameters
                if name not in (*known, *_RESERVED)
            ]
        if self.mode not in ("strict", "prompted"):
            problems.append(Problem(f"there is no mode `{self.mode}`", "use `strict` or `prompted`"))
        return problems


@dataclass(frozen=True)
class Prompt:
    """A prompt in the order that lets a provider cache it: what many calls share comes first."""

    system: str
    shared: tuple[str, ...]
    question: str
    trial: int = 0
    """It is not sent. It tells apart the requests of a batch that ask the same thing again."""
    worth_caching: bool = True
    """False where no later call could read the cache, whose key includes the reply's schema."""

    @property
    def text(self) -> str:
        return "\n\n".join(self._parts)

    @property
    def estimated_tokens(self) -> int:
        return sum(map(likely_tokens, self._parts))

    @property
    def fewest_tokens(self) -> int:
        return sum(map(fewest_tokens, self._parts))

    def followed_by(self, text: str) -> "Prompt":
        return replace(self, question=f"{self.question}\n\n{text}")

    @property
    def _parts(self) -> tuple[str, ...]:
        return (self.system, *self.shared, self.question)


def request_body(settings: EndpointSettings, prompt: Prompt, schema: "type[BaseModel]") -> dict[str, Any]:
    """Exactly what is posted to a compatible endpoint. Another provider's transport translates it."""
    parameters = settings.provider_parameters
    content = _user_content(prompt, settings)
    # One user message: a server short of room drops whole earlier messages without a word.
    messages = [
        {"role": "system", "content": _encodable(prompt.system)},
        {"role": "user", "content": content},
    ]
    if settings.mode == "prompted":
        from graph_engine.models.prompted import with_schema

        return {"model": settings.model, "messages": with_schema(messages, schema), **parameters}
    return {"model": settings.model, "messages": messages, "response_format": _strict(schema), **parameters}


def _without_secrets(parameters: Mapping[str, Any]) -> dict[str, Any]:
    inner = {
        name: _without_secrets(value) for name, value in parameters.items() if isinstance(value, Mapping)
    }
    return {**parameters, **inner, **dict.fromkeys(filter(SECRET_NAME.search, parameters), HIDDEN)}


def _user_content(prompt: Prompt, settings: EndpointSettings) -> str | list[dict[str, Any]]:
    texts = [*(_encodable(part) + "\n\n" for part in prompt.shared if part), _encodable(prompt.question)]
    if settings.may_read_special_tokens:
        texts = list(map(break_special_tokens, texts))
    if not settings.takes_breakpoints:
        return "".join(texts)
    parts: list[dict[str, Any]] = [{"type": "text", "text": text} for text in texts]
    for part in parts[:-1][-_MOST_BREAKPOINTS:] if prompt.worth_caching else ():
        part["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return parts


@cache
def _strict(schema: "type[BaseModel]") -> dict[str, Any]:
    from openai import pydantic_function_tool

    strict = pydantic_function_tool(schema)["function"]["parameters"]
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.__name__)[:64]
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": strict}}


def _encodable(text: str) -> str:
    """The text with any lone surrogate replaced, since UTF-8 cannot carry one."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _gpt_version(model: str) -> tuple[int, int]:
    match = re.match(r"(?:ft:)?gpt-(\d+)(?:\.(\d+))?", model)
    return (int(match[1]), int(match[2] or 0)) if match else (0, 0)
