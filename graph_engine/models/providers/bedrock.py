"""Amazon Bedrock's Converse API. boto3 builds and signs a request in a thread, and the wire sends it."""

import asyncio
import re
from typing import Any

import boto3
import httpx2
from anyio.to_thread import current_default_thread_limiter
from botocore import UNSIGNED
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import BotoCoreError
from pydantic_ai.models.bedrock import BedrockConverseModel
from pydantic_ai.providers.bedrock import BedrockProvider

from graph_engine.models.providers.known import aws_region
from graph_engine.models.providers.wire import Wire
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.statuses import stop

_REGION_IN_HOST = re.compile(r"bedrock-runtime(?:-fips)?\.([a-z0-9-]+)\.")


def open_model(settings: EndpointSettings, wire: Wire) -> BedrockConverseModel:
    loop, key = asyncio.get_running_loop(), settings.address.key

    def send(request: Any, **_: object) -> AWSResponse:
        headers = dict(request.headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        sent = httpx2.Request(request.method, request.url, headers=headers, content=request.body)
        response = asyncio.run_coroutine_threadsafe(wire.send(sent), loop).result()
        answer = AWSResponse(request.url, response.status_code, dict(response.headers), None)
        answer._content = response.content  # Where `content` keeps it: there is no public way to give a body.
        return answer

    client = _client(settings)
    client.meta.events.register("before-send", send)
    # A call holds a thread, and the default of 40 would cap --concurrency without a word.
    current_default_thread_limiter().total_tokens += settings.concurrency
    return BedrockConverseModel(settings.model, provider=BedrockProvider(bedrock_client=client))


def _client(settings: EndpointSettings) -> Any:
    address = settings.address
    in_host = _REGION_IN_HOST.search(address.host)
    config = Config(retries={"total_max_attempts": 1}, signature_version=UNSIGNED if address.key else "v4")
    try:
        session = boto3.Session(region_name=in_host[1] if in_host else aws_region())
        return session.client("bedrock-runtime", endpoint_url=address.base, config=config)
    except BotoCoreError as error:
        raise stop(settings, f"cannot be used ({error})", "check AWS_REGION and AWS_PROFILE") from None
