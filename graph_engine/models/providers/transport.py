"""One request through pydantic-ai's direct API.

That API checks for no updates, which only the library's agents and its command do.
"""

import json
from importlib import import_module
from typing import Any

from pydantic_ai import direct
from pydantic_ai.exceptions import ModelFeatureUnsupportedError
from pydantic_ai.models import Model
from pydantic_ai.models.batch import BatchRequest

from graph_engine.errors import RunStopped
from graph_engine.models.providers.dropped import dropped_parameters, warn_of_dropped
from graph_engine.models.providers.translation import as_completion, library_request
from graph_engine.models.providers.wire import Wire, one_exchange
from graph_engine.models.responses import Response
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.statuses import stop
from graph_engine.models.usage import CallFailed


class ProviderTransport:
    """It takes a body in OpenAI's chat format, and gives a reply in it. An error is as the server sent it."""

    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._wire = Wire(settings)
        module = import_module(f"graph_engine.models.providers.{settings.provider}")
        self.model: Model = module.open_model(settings, self._wire)
        self._dropped = dropped_parameters(self.model, settings)
        warn_of_dropped(self._dropped, settings.model)

    def request(self, body: dict[str, Any], custom_id: str = "") -> BatchRequest:
        """Without the dropped parameters, of which the library would warn again."""
        return library_request({name: body[name] for name in body if name not in self._dropped}, custom_id)

    async def post(self, body: dict[str, Any]) -> Response:
        request = self.request(body)
        with one_exchange() as exchange:
            try:
                response = await direct.model_request(
                    self.model,
                    request.messages,
                    model_settings=request.model_settings,
                    model_request_parameters=request.model_request_parameters,
                    instrument=False,  # A program that traces its own agents would export transcripts.
                )
            except Exception as error:  # A library raises anything on a reply that it cannot read.
                if exchange.outcome is None:
                    raise cannot_send(self._settings, error) from None
                if isinstance(exchange.outcome, CallFailed):
                    raise exchange.outcome from None
                return exchange.outcome
        return Response(200, json.dumps(as_completion(response)))

    async def close(self) -> None:
        await self._wire.aclose()


def cannot_send(settings: EndpointSettings, error: Exception) -> RunStopped:
    fix = "check --model, --param and the credentials"
    if isinstance(error, ModelFeatureUnsupportedError) and settings.mode == "strict":
        fix = "if the model cannot enforce a schema, use --mode prompted"
    return stop(settings, f"cannot be sent this request ({error})", fix)
