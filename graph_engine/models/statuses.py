"""What an HTTP error means: that one call is spoilt, or that all of them are."""

import re
from typing import Any

from graph_engine.errors import RunStopped
from graph_engine.models.replies import read_json
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import CallFailed

_QUOTA = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)|billing_"
    r"|blocked_api_access"
)
_NO_CREDIT = re.compile(
    r"credit balance|insufficient (credit|balance|funds)|quota.*per ?day|specified (\w+ )?API usage limits"
    r"|too many tokens per day",
    re.IGNORECASE,
)
_IN_FLIGHT_BUDGET = "openrouter_in_flight_budget"
"""Credit that calls in flight hold, and give back when they end."""
_FILTER = re.compile(r"content_filter|content_policy|invalid_prompt")
_MODERATION = re.compile(r"\b(was|been) flagged\b|^Request blocked|content filtering policy", re.IGNORECASE)
_OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens")
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|string_above_max_length"
    r"|maximum (model length|number of tokens)",
    re.IGNORECASE,
)
_SCHEMA = re.compile(r"response_format|json_schema|structured output|grammar|output_?config", re.IGNORECASE)
_SETTING = re.compile(
    r"parameter|argument|api[ _-]?(key|version)|invalid model|system role|model id|failed_precondition",
    re.IGNORECASE,
)


def explain_status(status: int, text: str, settings: EndpointSettings) -> CallFailed | RunStopped:
    error = _error_in(text)
    kind = f"{error.get('type')} {error.get('code')} {error.get('status')}"
    message = " ".join(
        settings.address.scrub(str(error.get("message") or error.get("Message") or text)).split()
    )[:500]
    said = f"HTTP {status}: {message}" if message else f"HTTP {status}"
    if _limit_source(error) == _IN_FLIGHT_BUDGET:
        return CallFailed("rate_limited", said, text)
    if _has_no_quota(status, error, kind, message):
        return stop(settings, f"has no quota left ({said})", "add credit, or raise the spending limit")
    parameter = str(error.get("param") or "")
    # An output limit that is too high for the model is refused in words that sound like a long prompt.
    limit_too_high = parameter in _OUTPUT_LIMITS and "input tokens" not in message
    if not limit_too_high and (cause := _cause(status, kind, message)):
        return CallFailed(cause, said, text)
    if fix := _fix(status, parameter, f"{kind} {message}", settings):
        return stop(settings, f"refused the request ({said})", fix)
    return CallFailed("rejected", said, text)


def stop(settings: EndpointSettings, what: str, fix: str) -> RunStopped:
    return RunStopped(settings.address.scrub(f"{settings.address.public} {what}\n  {fix}"))


def _error_in(text: str) -> dict[str, Any]:
    body = read_json(text)
    error = body.get("error", body)  # vLLM has put the fields at the top, and Ollama sends a bare string.
    return error if isinstance(error, dict) else {"message": error}


def _limit_source(error: dict[str, Any]) -> object:
    """Which of OpenRouter's budgets is spent."""
    metadata = error.get("metadata")
    return metadata.get("limit_source") if isinstance(metadata, dict) else None


def _has_no_quota(status: int, error: dict[str, Any], kind: str, message: str) -> bool:
    if status == 402 or (status == 403 and _limit_source(error)):
        return True
    details = error.get("details")
    code = details.get("error_code") if isinstance(details, dict) else None
    return bool(_QUOTA.search(f"{kind} {code}") or _NO_CREDIT.search(f"{message} {details}"))


def _cause(status: int, kind: str, message: str) -> str | None:
    if _FILTER.search(kind) or _MODERATION.search(message):
        return "content_filter"
    if "json_validate_failed" in kind:  # Groq checks the answer itself, and another sample may pass.
        return "not_json"
    if status == 429:
        # A prompt of more tokens than a whole minute allows will never get through.
        return "too_long" if message.startswith("Request too large") else "rate_limited"
    if status == 413 or _OVERFLOW.search(kind) or (status < 500 and _OVERFLOW.search(message)):
        return "too_long"
    return "server_error" if status in (408, 409, 424) or status >= 500 else None


def _fix(status: int, parameter: str, message: str, settings: EndpointSettings) -> str | None:
    """What the user must change, if the error lies in the settings and not in one prompt."""
    if status in (401, 403):
        key = settings.address.key_variable + " or your AWS credentials" * (settings.provider == "bedrock")
        return f"check the key in {key}, and that it may use `{settings.model}`"
    if status not in (400, 422):
        hint = " (it usually ends in /v1)" if settings.is_compatible else ""
        return f"check --base-url{hint} and the model's name, `{settings.model}`"
    if _SCHEMA.search(f"{parameter} {message}"):
        return "if the server has no strict JSON schemas, use --mode prompted"
    if parameter.startswith("messages"):
        return None
    for name in settings.provider_parameters:
        if re.search(rf"\b{re.escape(name)}\b", f"{parameter} {message}"):
            return f"change `{name}` with --param, or leave it out"
    return "check --model, --param and the key" if parameter or _SETTING.search(message) else None
