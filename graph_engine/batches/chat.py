"""A chat model whose requests wait in a batch folder."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel

from graph_engine.batches.folder import BatchFolder
from graph_engine.batches.result_files import ResultLine
from graph_engine.fingerprint import fingerprint
from graph_engine.models import truncation
from graph_engine.models.allowance import Allowance
from graph_engine.models.budget import Budget
from graph_engine.models.prices import Pricer
from graph_engine.models.replies import read_answer
from graph_engine.models.settings import EndpointSettings, Prompt, request_body
from graph_engine.models.usage import CallFailed, Usage

T = TypeVar("T", bound=BaseModel)

_ID_LENGTH = 32


class BatchChat:
    """It has the identity and the requests of the live endpoint, so that each reuses the other's answers."""

    def __init__(self, settings: EndpointSettings, budget: Budget, folder: BatchFolder) -> None:
        self.settings, self.budget = settings, budget
        self.identity, self.concurrency = settings.identity, settings.concurrency
        self.input_price = settings.price.input if settings.price else None
        self.usage = Usage()
        self._pricer = Pricer(settings, batch=True)
        self._allowance = Allowance(settings, batch=True)
        self._folder = folder

    def describe(self) -> dict[str, Any]:
        return self.settings.describe()

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return self._pricer.cost(input_tokens, output_tokens)

    def check(self) -> None:
        self._folder.open(self.settings)

    async def complete(self, prompt: Prompt, schema: type[T]) -> T:
        """With no result yet, the request is written, and `CallFailed` has the cause `WAITING`."""
        truncation.require_fit(prompt, self.settings.context_window)
        body = request_body(self.settings, prompt, schema)
        # Not the whole body, which an upgrade of a library could change while a batch is out.
        asked = [self.identity, prompt.text, schema.__name__, list(schema.model_fields), prompt.trial]
        custom_id = fingerprint("request", asked)[-_ID_LENGTH:]
        answer, usage = self._folder.answer(
            self.settings,
            custom_id,
            body,
            prompt.estimated_tokens,
            0 if self.budget.max_cost is None else self._allowance.dollars(prompt.estimated_tokens),
            lambda line: self._read(line, prompt, schema),
        )
        usage += Usage(requests=1)
        self.usage += usage
        self.budget.bill.add(usage)
        return answer

    async def aclose(self) -> None:
        return None

    def _read(self, line: ResultLine, prompt: Prompt, schema: type[T]) -> tuple[T, Usage]:
        settings = self.settings
        try:
            completion = line.completion(settings)
            usage = self._pricer.read(completion)
            read = usage.input_tokens
            if not settings.refuses_long_prompts and truncation.surely_cut(
                prompt, read, settings.context_window
            ):
                raise truncation.cut(read)
            return read_answer(completion, schema), usage
        except CallFailed as failure:
            with_line = CallFailed(failure.cause, failure.detail, json.dumps(line.record))
            raise with_line.storable(settings.address.scrub) from None
