"""What the same calls cost at once or in a batch, as a cache does or does not serve them."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import astuple, dataclass

from graph_engine.models.allowance import Allowance
from graph_engine.models.caching import PrefixCache
from graph_engine.models.prices import Pricer
from graph_engine.models.settings import EndpointSettings, Prompt

REPLY_TOKENS = 80


@dataclass(frozen=True)
class Quote:
    """Dollars."""

    cached: float = 0
    """If the cache serves every prefix that is long enough and was sent before."""
    uncached: float = 0
    """At the plain price of input."""
    missed: float = 0
    """If the cache is written, at any fee for that, and never read."""

    def __add__(self, other: "Quote") -> "Quote":
        return Quote(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def scaled(self, part: "Quote", whole: "Quote") -> "Quote":
        triples = zip(astuple(self), astuple(part), astuple(whole), strict=True)
        return Quote(*(own * top / bottom if bottom else own for own, top, bottom in triples))


class Quoter:
    """Follows one model's prompts through the cache that its provider should have."""

    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._cache = PrefixCache(settings)
        self._calls = self._sent = self._cacheable = self._longest = 0
        self._read: Counter[bool] = Counter()

    def add(self, prompt: Prompt, schema: Hashable, *, second_round: bool = False) -> None:
        self._calls += 1
        self._sent += prompt.estimated_tokens
        self._longest = max(self._longest, prompt.estimated_tokens)
        self._cacheable += self._cache.cacheable(prompt)
        # A cache does not last from one round of a batch to the next.
        for batch, scope in ((False, schema), (True, (schema, second_round))):
            self._read[batch] += self._cache.read(prompt, scope)
            self._cache.write(prompt, scope)

    @property
    def headroom(self) -> float:
        """What must be left of a budget for its longest call to start."""
        return Allowance(self._settings).dollars(self._longest)

    def quote(self, *, batch: bool) -> Quote:
        """For a model with a price."""
        pricer, read = Pricer(self._settings, batch=batch), self._read[batch]

        def cost(cached: int, written: int) -> float:
            # The average call is priced, since providers charge more for a single very long prompt.
            parts = (self._sent, cached, written * self._settings.takes_breakpoints)
            sent, cached, written = (round(part / self._calls) for part in parts)
            return self._calls * (pricer.cost(sent, REPLY_TOKENS, cached, written) or 0)

        if not self._calls:
            return Quote()
        return Quote(cost(read, self._cacheable - read), cost(0, 0), cost(0, self._cacheable))


def total_quote(quoters: Iterable[Quoter | None], *, batch: bool) -> Quote:
    return sum((quoter.quote(batch=batch) for quoter in quoters if quoter), Quote())
