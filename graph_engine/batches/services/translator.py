"""Our request files in a provider's form, and its results in ours. pydantic-ai knows the forms."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.batch import BatchRequest, BatchResult, EncodedBatchRequest

from graph_engine.batches.services.service import result_line
from graph_engine.models.providers.translation import as_completion
from graph_engine.models.providers.transport import ProviderTransport, cannot_send
from graph_engine.models.settings import EndpointSettings

_NOT_RUN = {"expired": "batch_expired", "canceled": "batch_cancelled"}


class Translator:
    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._transport = ProviderTransport(settings)
        self._model = self._transport.model

    def requests(self, path: Path) -> list[EncodedBatchRequest]:
        with ThreadPoolExecutor(1) as thread:  # This thread's event loop is running the command.
            return thread.submit(asyncio.run, self._encoded(path)).result()

    def result(self, result: BatchResult) -> bytes:
        if result.status in _NOT_RUN:
            return result_line(result.custom_id, error={"code": _NOT_RUN[result.status]})
        try:
            reply = self._model.batch_decode(result, BatchRequest(custom_id=result.custom_id, messages=[]))
        except ModelHTTPError as error:
            return result_line(
                result.custom_id, response={"status_code": error.status_code, "body": error.body}
            )
        except Exception:  # One reply that the library cannot read must not lose the others.
            return result_line(result.custom_id, error={"message": f"unreadable reply: {result.body}"})
        return result_line(result.custom_id, response={"status_code": 200, "body": as_completion(reply)})

    async def _encoded(self, path: Path) -> list[EncodedBatchRequest]:
        with path.open("rb") as lines:
            requests = (
                self._transport.request(line["body"], line["custom_id"]) for line in map(json.loads, lines)
            )
            try:
                return [await self._model.batch_encode(request) for request in requests]
            except Exception as error:
                raise cannot_send(self._settings, error) from None
