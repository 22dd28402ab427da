"""What a provider's prompt cache should do with our prompts."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator

from graph_engine.models.settings import EndpointSettings, Prompt
from graph_engine.models.tokens import likely_tokens

_REMEMBERED = 4096


def shortest_prefix(settings: EndpointSettings) -> int:
    """The fewest tokens that are cached. Outside OpenAI it varies by model, and this is the highest."""
    return 1024 if settings.is_compatible else 4096


def should_cache(settings: EndpointSettings) -> bool:
    if settings.price and settings.price.cached_input is not None:
        return settings.price.cached_input < settings.price.input
    if settings.provider == "bedrock":
        return "anthropic." in settings.model
    return settings.address.is_openai or settings.address.is_azure or not settings.is_compatible


class PrefixCache:
    """Remembers recent prefixes. `scope` is all else that must be equal, such as the reply's schema."""

    def __init__(self, settings: EndpointSettings) -> None:
        self._shortest = shortest_prefix(settings)
        self._held: OrderedDict[int, None] = OrderedDict()

    def cacheable(self, prompt: Prompt) -> int:
        """The tokens up to the prompt's last cache point."""
        return max((tokens for _, tokens in self._prefixes(prompt, None)), default=0)

    def read(self, prompt: Prompt, scope: Hashable) -> int:
        """The tokens of its longest prefix that was written before."""
        return max((tokens for key, tokens in self._prefixes(prompt, scope) if key in self._held), default=0)

    def write(self, prompt: Prompt, scope: Hashable) -> None:
        for key, _ in self._prefixes(prompt, scope):
            self._held[key] = None
        while len(self._held) > _REMEMBERED:
            self._held.popitem(last=False)

    def _prefixes(self, prompt: Prompt, scope: Hashable) -> Iterator[tuple[int, int]]:
        key, tokens = hash((scope, prompt.system)), likely_tokens(prompt.system)
        for part in prompt.shared if prompt.worth_caching else ():
            key, tokens = hash((key, part)), tokens + likely_tokens(part)
            if tokens >= self._shortest:
                yield key, tokens
