"""A scripted server with Anthropic's, Google's or Bedrock's wire format.

A script is written as for `ScriptedServer`. Each request and reply is translated here, without pydantic-ai.
"""

import json
import os
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

import pytest

from tests.support.server import ScriptedServer, completion

MODELS = {
    "anthropic": "claude-haiku-4-5",
    "google": "gemini-3.5-flash",
    "bedrock": "us.anthropic.claude-haiku-4-5-20251001-v1:0",
}
DUMMY_AWS = {
    "AWS_ACCESS_KEY_ID": "dummy-id",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret",
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
_LIBRARIES = {"anthropic": "anthropic", "google": "google.genai", "bedrock": "boto3"}
_FINISH = {
    "anthropic": {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"},
    "google": {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"},
    "bedrock": {"stop": "end_turn", "length": "max_tokens", "content_filter": "content_filtered"},
}


def server_for(provider, script, **options):
    if provider == "openai":
        return ScriptedServer(script, **options)
    return ProviderServer(provider, script, **options)


def as_chat(provider, sent):
    """A request in OpenAI's form, with what was really sent under `sent`."""
    if provider == "google":
        system, user = (
            sent["systemInstruction"]["parts"],
            [p for one in sent["contents"] for p in one["parts"]],
        )
    else:
        system, user = sent["system"], [part for one in sent["messages"] for part in one["content"]]
    messages = [{"role": "system", "content": _text(system)}, {"role": "user", "content": _text(user)}]
    return {"model": MODELS[provider], "messages": messages, "sent": sent}


def _text(parts):
    return parts if isinstance(parts, str) else "".join(part.get("text", "") for part in parts)


def native_reply(provider, reply, body):
    chat = completion(reply, body)
    text, usage = chat["choices"][0]["message"]["content"] or "", chat["usage"]
    details = usage.get("prompt_tokens_details", {})
    read, written = details.get("cached_tokens", 0), details.get("cache_write_tokens", 0)
    sent, output, finish = (
        usage["prompt_tokens"],
        usage["completion_tokens"],
        _FINISH[provider][reply.finish_reason],
    )
    if provider == "google":
        parts = [{"text": "Perhaps {}", "thought": True}, {"text": text}]
        counts = {"promptTokenCount": sent, "cachedContentTokenCount": read, "totalTokenCount": sent + output}
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
            "usageMetadata": counts | {"candidatesTokenCount": output - 1, "thoughtsTokenCount": 1},
            "modelVersion": MODELS[provider],
        }
    if provider == "bedrock":
        counts = {"inputTokens": sent - read - written, "outputTokens": output, "totalTokens": sent + output}
        return {
            "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
            "stopReason": finish,
            "usage": counts | {"cacheReadInputTokens": read, "cacheWriteInputTokens": written},
        }
    counts = {"input_tokens": sent - read - written, "output_tokens": output}
    return {
        "id": "msg_scripted",
        "type": "message",
        "role": "assistant",
        "model": MODELS[provider],
        "content": [
            {"type": "thinking", "thinking": "Perhaps {}", "signature": "s"},
            {"type": "text", "text": text},
        ],
        "stop_reason": finish,
        "usage": counts | {"cache_read_input_tokens": read, "cache_creation_input_tokens": written},
    }


def native_error(provider, status, error):
    if provider == "bedrock":
        return {"message": error["message"]}
    if provider == "google":
        return {"error": {"code": status, "status": "UNKNOWN", **error}}
    return {"type": "error", "error": {"type": "api_error", **error}}


class ProviderServer(ScriptedServer):
    def __init__(self, provider, script, **options):
        pytest.importorskip(_LIBRARIES.get(provider, "openai"))
        super().__init__(script, **options)
        self.provider = provider

    def __enter__(self):
        super().__enter__()
        self.url = f"{self.url.removesuffix('/v1')}/{self.provider}"
        self.flags = ["--provider", self.provider, "--model", MODELS.get(self.provider, "gpt-4o")]
        self.flags += ["--base-url", self.url]
        return self

    def _add_routes(self, router):
        router.add_post("/anthropic/v1/messages", self._handle)
        router.add_post("/google/v1beta/models/{model}:generateContent", self._handle)
        router.add_post("/bedrock/model/{model}/converse", self._handle)

    async def _read(self, request):
        sent = await super()._read(request)
        assert unquote(request.match_info.get("model") or sent["model"]) == MODELS[self.provider]
        return as_chat(self.provider, sent)

    def _written(self, reply, body):
        if reply.body is None:
            return json.dumps(native_reply(self.provider, reply, body)).encode()
        if isinstance(reply.body, dict) and "error" in reply.body:
            reply = replace(reply, body=native_error(self.provider, reply.status, reply.body["error"]))
        return super()._written(reply, body)


@pytest.fixture(params=["openai", *MODELS])
def serve(request):
    """Makes a scripted server, in each wire format in turn."""
    return partial(server_for, request.param)
