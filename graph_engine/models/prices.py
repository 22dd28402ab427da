"""The tokens that a reply reports, and what they cost."""

from typing import Any

from graph_engine.models.providers.known import OPENAI_URL
from graph_engine.models.settings import EndpointSettings, Price
from graph_engine.models.usage import Usage

_REGIONAL_SURCHARGE = 1.1
"""For OpenAI's regional hosts, as LiteLLM's price table has it. genai-prices does not know them."""
_HALF_PRICE_BATCHES = ("openai", "anthropic", "google")
"""Each charges half for any model's batch, though genai-prices lists that for only some models."""


class Pricer:
    """Prices replies at the user's price, else at the provider's list price, else not at all."""

    def __init__(self, settings: EndpointSettings, *, batch: bool = False) -> None:
        self._batch = batch
        self._settings = settings
        self._may_be_listed = True

    def read(self, completion: dict[str, Any]) -> Usage:
        sent = _count(completion, "usage", "prompt_tokens")
        hits = _count(completion, "usage", "prompt_tokens_details", "cached_tokens")
        cached = min(sent, hits or _count(completion, "usage", "prompt_cache_hit_tokens"))
        written = min(
            sent - cached, _count(completion, "usage", "prompt_tokens_details", "cache_write_tokens")
        )
        # xAI counts reasoning in the total alone, and OpenAI in the completion too.
        rest = _count(completion, "usage", "total_tokens") - sent if sent else 0
        output = max(_count(completion, "usage", "completion_tokens"), rest)
        if not sent + output:
            return Usage(unmetered=1)
        if price := self._settings.price:
            return Usage(0, sent, cached, output, _at_price(price, sent, cached, written, output))
        cost = self._at_list_price(sent, cached, written, output, self._price_context(completion))
        return Usage(0, sent, cached, output, cost)

    def cost(self, sent: int, output: int, cached: int = 0, written: int = 0) -> float | None:
        """Dollars for one call that is yet to be made. `cached` and `written` are parts of `sent`."""
        cache = {"cached_tokens": cached, "cache_write_tokens": written}
        usage = {"prompt_tokens": sent, "completion_tokens": output, "prompt_tokens_details": cache}
        return self.read({"usage": usage}).cost

    def _price_context(self, completion: dict[str, Any]) -> dict[str, str]:
        if self._batch:
            return {"processing": "batch"}
        # The reply says which tier served it, which may not be the one that was asked for.
        tier = completion.get("service_tier") or self._settings.parameters.get("service_tier")
        return {"service_tier": tier} if isinstance(tier, str) else {}

    def _at_list_price(
        self, sent: int, cached: int, written: int, output: int, context: dict[str, str]
    ) -> float | None:
        address = self._settings.address
        if not self._may_be_listed or address.is_local:
            return None
        import genai_prices

        tokens = genai_prices.Usage(
            input_tokens=sent, cache_read_tokens=cached, cache_write_tokens=written, output_tokens=output
        )
        url = OPENAI_URL if address.is_openai else address.public
        try:
            price = genai_prices.calc_price(
                tokens, self._settings.model, provider_api_url=url, price_context=context
            )
        except LookupError:
            self._may_be_listed = False
            return None
        is_regional = address.host.endswith(".api.openai.com")
        dollars = float(price.total_price)
        if self._batch and price.provider.id in _HALF_PRICE_BATCHES and not _has_batch_price(price.model):
            dollars /= 2
        return dollars * (_REGIONAL_SURCHARGE if is_regional else 1)


def _has_batch_price(model: Any) -> bool:
    return any(variant.when.get("processing") == "batch" for variant in model.price_variants or ())


def _at_price(price: Price, sent: int, cached: int, written: int, output: int) -> float:
    cached_price = price.input if price.cached_input is None else price.cached_input
    write_price = price.input if price.cache_write is None else price.cache_write
    prompt = (sent - cached - written) * price.input + cached * cached_price + written * write_price
    return (prompt + output * price.output) / 1e6


def _count(value: Any, *path: str) -> int:
    """A count in a reply. Servers leave out any level, or send null for it."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return max(value, 0) if isinstance(value, int) else 0
