"""How much of a budget in dollars one request must be allowed, before its real cost is known."""

from math import ceil

from graph_engine.models.prices import Pricer
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import Usage

_TOKENS_FOR_ONE_ESTIMATED = 4 / 3
_REPLY_TOKENS = 500
_MARGIN = 1.1


class Allowance:
    """It errs high: the cache is written and never read. It rises with what the replies report."""

    def __init__(self, settings: EndpointSettings, *, batch: bool = False) -> None:
        self._pricer = Pricer(settings, batch=batch)
        self._writes = settings.takes_breakpoints
        self._density = _TOKENS_FOR_ONE_ESTIMATED
        self._reply = _REPLY_TOKENS

    def dollars(self, estimated_tokens: int) -> float:
        """Nothing where no price is known, as for an agent under test."""
        sent = ceil(estimated_tokens * self._density)
        return self._pricer.cost(sent, self._reply, written=sent * self._writes) or 0.0

    def learn(self, estimated_tokens: int, usage: Usage) -> None:
        self._density = max(self._density, _MARGIN * usage.input_tokens / estimated_tokens)
        self._reply = max(self._reply, 2 * usage.output_tokens)
