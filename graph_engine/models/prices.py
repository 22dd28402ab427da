"""The tokens that a reply reports, and what they cost."""

from typing import Any

from graph_engine.models.settings import EndpointSettings, Price
from graph_engine.models.usage import Usage


class Pricer:
    """Prices replies at the user's price, else at the provider's list price, else not at all."""

    def __init__(self, settings: EndpointSettings, *, batch: bool = False) -> None:
        self._batch = batch
        self._settings = settings
        self._may_be_listed = True

    def read(self, completion: dict[str, Any]) -> Usage:
        sent = _count(completion, "usage", "prompt_tokens")
        cached = min(sent, _count(completion, "usage", "prompt_tokens_details", "cached_tokens"))
        written = min(
            sent - cached, _count(completion, "usage", "prompt_tokens_details", "cache_write_tokens")
        )
        output = _count(completion, "usage", "completion_tokens")
        if not sent + output:
            return Usage(unmetered=1)
        if price := self._settings.price:
            return Usage(0, sent, cached, output, _at_price(price, sent, cached, written, output))
        return Usage(0, sent, cached, output, self._at_list_price(sent, cached, written, output))

    def _at_list_price(self, sent: int, cached: int, written: int, output: int) -> float | None:
        if not self._may_be_listed or self._settings.address.is_local:
            return None
        import genai_prices

        tokens = genai_prices.Usage(
            input_tokens=sent, cache_read_tokens=cached, cache_write_tokens=written, output_tokens=output
        )
        try:
            url = self._settings.address.public
            price = genai_prices.calc_price(
                tokens,
                self._settings.model,
                provider_api_url=url,
                price_context={"processing": "batch"} if self._batch else None,
            )
            return float(price.total_price)
        except LookupError:
            self._may_be_listed = False
            return None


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
