"""Whether what a tool returned says that the call failed."""

import ast
import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from graph_engine.conversations.failures import is_set
from graph_engine.conversations.values import decoded, plain

_DEEPEST = 8
_LONGEST_LITERAL = 20_000
_OPENING = 500

_PHRASES = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
_HTTP_ERROR = (
    rf"[45]\d\d\W+(?:{_PHRASES}|(?:client|server) error|unprocessable|payload too large)\b"
    r"|(?:https?(?:/[\d.]+)?|(?:(?:http|response) )?status(?:[ _]?code)?)[\s:=]+[45]\d\d\b"
)
_ERROR_TEXT = re.compile(
    rf"\W*(?:{_HTTP_ERROR}|5\d\d\W*$|traceback|failed|failure|fatal"
    r"|[\w.]*(?:error|exception)(?:s|ed|code|message)?(?![a-z])"
    r"|(?:an? )?(?:(?:unexpected|unknown|internal|server|tool|mcp|api|http|rpc|network|validation|execution"
    r"|call|use|connection|authentication)[ _]){1,3}(?:error|exception|failed)\b"
    r"|(?:an? |there was an? )(?:\w+ )?(?:error|exception)\b|something went wrong|request failed"
    r"|(?:unauthori[sz]ed|forbidden|bad request|bad gateway|too many requests|(?:access|permission) denied)"
    r"\s*(?:$|[:.!(])|rate.limit(?:ed| exceeded| reached)|(?:\w+ )?e(?:conn\w+|timedout|notfound)\b"
    r"|[1-9]\d* validation errors? for\b|\S+ is not a valid tool|(?:unknown|no such) tool"
    r"|(?:\w+ ){0,3}(?:timed ?out|time ?out(?!\w|\s*[:=]\s*\d| (?:is|was|has|set|updated|changed)\b)"
    r"|unavailable\W*$|refused))",
    re.IGNORECASE,
)
_NO_ERROR = re.compile(
    r"\W*(?:(?:error|exception|fail)[\w ]{0,20}[:=]\s*(?:0|none|null|false|\[\])\s*(?:$|[,;\n]|\.(?!\d))"
    r"|error.free|(?:no|0|zero) (?:error|exception|failure|time ?out|\w+ (?:failed|declined|rejected)))",
    re.IGNORECASE,
)
_TURNED_DOWN = re.compile(
    # After these the word describes what was acted on, as in "Refunded the failed order".
    r"(?:\w+ ){0,3}(?<!\bthe )(?<!\ba )(?<!\bfor )(?<!\bof )(?<!\byour )"
    r"(?:declined|rejected|denied|failed|not (?:found|allowed))\b"
    r"|(?:unable to|could ?n[o']t|cannot|can't) ",
    re.IGNORECASE,
)
_PAGE = re.compile(r"\s*<(?:html|!doctype)", re.IGNORECASE)
_ERROR_PAGE = re.compile(rf"<(?:title|h1)>[^<]{{0,40}}(?:\berror\b|\b[45]\d\d\b|{_PHRASES})", re.IGNORECASE)

_ERROR_KEYS = {
    "error",
    "errors",
    "err",
    "iserror",
    "haserror",
    "exception",
    "traceback",
    "stacktrace",
    "fault",
}
_ERROR_DETAILS = {"errormessage", "errormsg", "errmsg", "errorcode", "errcode", "errortype", "errortext"}
_SUCCESS_KEYS = {"success", "successful", "succeeded", "issuccess", "ok"}
_HTTP_KEYS = {"status", "statuscode", "httpstatus", "httpstatuscode", "httpcode", "responsecode"}
_OUTCOME_KEYS = {"status", "state", "result", "outcome"}
_MESSAGE_KEYS = {"message", "msg", "detail"}
_WRAPPERS = {"result", "response", "output", "structuredcontent"}
_CONTENTS = _WRAPPERS | _MESSAGE_KEYS | {"content", "text", "value", "body", "data"}
_FRAME = {"type", "code", "headers", "meta", "annotations", "requestid", "jsonrpc"}
_ENVELOPE = _CONTENTS | _FRAME | _ERROR_KEYS | _HTTP_KEYS | _SUCCESS_KEYS

_ERROR_TYPE = re.compile(r"error(?:text|json)?|\w*tool\w*error")
_ERROR_STATUS = re.compile(r"error|errored|timeout|timedout|unauthori[sz]ed|forbidden")
_REFUSED_STATUS = {"fail", "failed", "failure", "declined", "rejected", "denied"}
_ERROR_CODE = re.compile(
    r"[45]\d\d|-32\d\d\d|\w*(?:error|exception|not_?found|denied|exceeded|exhausted)|invalid\w+"
    r"|unauth\w+|forbidden|unavailable|internal|failed_precondition",
    re.IGNORECASE,
)


def reports_failure(result: str, acts: bool) -> bool:
    """`acts` is false for a look-up, whose result may be a record of something else that failed."""
    return _fails(result, acts, 0)


def _fails(value: Any, acts: bool, depth: int) -> bool:
    if depth > _DEEPEST:
        return False
    value = _parsed(value) if isinstance(value, str) else value
    if isinstance(value, dict):
        fields = {plain(str(key)): item for key, item in value.items()}
        return any(_signs(fields, acts)) or any(_fails(one, acts, depth + 1) for one in _inner(fields, acts))
    if isinstance(value, list):
        # A look-up's list holds what it found, unless it is a list of content blocks.
        own = acts or all(isinstance(item, dict) and item.get("type") == "text" for item in value)
        return bool(value) and own and all(_fails(item, acts, depth + 1) for item in value)
    return isinstance(value, str) and _text_fails(value, acts)


def _parsed(text: str) -> Any:
    """JSON, or the `str` of a dict, which is what Python's agent frameworks often pass on."""
    value = decoded(text)
    if isinstance(value, str) and value.startswith(("{'", "[{'")) and len(value) <= _LONGEST_LITERAL:
        try:
            return ast.literal_eval(value)
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return value
    return value


def _signs(fields: dict[str, Any], acts: bool) -> Iterator[bool]:
    said = {key: str(value).strip() for key, value in fields.items() if isinstance(value, str | int)}
    # A payment that was looked up may have an `error_code`, or the status `failed`, of its own.
    about_the_call = acts or fields.keys() <= _ENVELOPE | _ERROR_DETAILS
    for key, value in fields.items():
        word = plain(said.get(key))
        if key in _ERROR_KEYS or (about_the_call and key in _ERROR_DETAILS):
            yield is_set(value)
        yield key in _SUCCESS_KEYS and word == "false"
        yield key in _HTTP_KEYS and bool(re.match(r"[45]\d\d(?:$| [A-Za-z])", said.get(key, "")))
        yield key == "status" and bool(_ERROR_STATUS.fullmatch(word))
        yield key in _OUTCOME_KEYS and acts and (word in _REFUSED_STATUS or word == "error")
        yield key == "type" and about_the_call and bool(_ERROR_TYPE.fullmatch(word))
        yield (
            key in ("exitcode", "returncode") and about_the_call and bool(re.fullmatch(r"[1-9]\d?\d?", word))
        )
    if fields.keys() == {"detail"} and isinstance(details := fields["detail"], list):  # FastAPI's 422.
        yield any(isinstance(one, dict) and {"loc", "msg"} <= one.keys() for one in details)
    if about_the_call and fields.keys() & _MESSAGE_KEYS:
        yield bool(_ERROR_CODE.fullmatch(said.get("code", "")))


def _inner(fields: dict[str, Any], acts: bool) -> Iterator[Any]:
    """What an envelope holds. A record's own `message` or `body` is not about the call."""
    is_envelope = fields.keys() <= _ENVELOPE
    for key, value in fields.items():
        wraps = key in _WRAPPERS or (acts and key in ("data", "body"))
        if (wraps and isinstance(value, dict)) or (
            is_envelope and key in _CONTENTS and (acts or key != "data")
        ):
            yield value


def _text_fails(text: str, acts: bool) -> bool:
    if _PAGE.match(text):
        return acts or bool(_ERROR_PAGE.search(text))
    opening = text.strip()[:_OPENING]
    if _NO_ERROR.match(opening):
        return False
    return bool(_ERROR_TEXT.match(opening) or (acts and _TURNED_DOWN.match(opening)))
