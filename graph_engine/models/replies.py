"""Reading a reply. An answer comes from one whole JSON object that fits the schema, or not at all."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from graph_engine.models.usage import CallFailed

T = TypeVar("T", bound=BaseModel)

_FENCED = re.compile(r"[^{`]*```(?:json)?(.*)```[^{`]*", re.DOTALL | re.IGNORECASE)


def read_json(text: str) -> dict[str, Any]:
    """A response's body as an object; an empty one if it is anything else."""
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if isinstance(body, list) and body:  # Gemini wraps its errors in a list.
        body = body[0]
    return body if isinstance(body, dict) else {}


def read_answer(completion: dict[str, Any], schema: type[T]) -> T:
    answer = _one_object(_unwrap(_content(completion)))
    try:
        return schema.model_validate_json(json.dumps(answer))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc'])) or 'answer'}: {each['msg']}" for each in error.errors())
        raise CallFailed("wrong_schema", "; ".join(faults)) from None


def status_within(completion: dict[str, Any]) -> int | None:
    """Some gateways answer 200, and put the provider's error and its status in the body."""
    match completion:
        case {"error": {"code": int(status)}} if 400 <= status < 600 and not completion.get("choices"):
            return status
    return None


def answer_text(choice: dict[str, Any]) -> str:
    """The model's answer without its thinking. It is empty if the message holds none."""
    message = choice["message"]
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(map(_text_of_part, content))
    if isinstance(content, str) and content.strip():
        return content
    # Some servers file the whole answer as reasoning. An object amid other words could be a draft.
    thought = message.get("reasoning_content") or message.get("reasoning")
    if choice.get("finish_reason") == "stop" and isinstance(thought, str):
        with suppress(CallFailed):
            if isinstance(_one_object(thought.strip()), dict):
                return thought
    return ""


def _text_of_part(part: object) -> str:
    match part:
        case {"type": "text", "text": str(text)}:
            return text
    return ""


def _content(completion: dict[str, Any]) -> str:
    match completion.get("choices"):
        case [{"finish_reason": "content_filter"}]:
            raise CallFailed("content_filter", "the provider's content filter withheld the answer")
        case [{"message": {"refusal": str(refusal)}}] if refusal:
            raise CallFailed("refusal", f"the model refused: {refusal}")
        case [{"finish_reason": "length"}]:
            raise CallFailed("length", "the answer was cut off; allow more output tokens, or a larger window")
        case [{"message": dict()} as choice]:
            if text := answer_text(choice):
                return text
            raise CallFailed("empty_answer", "the model's message holds no text")
    raise CallFailed("no_choices", "the reply does not hold one message from the model")


def _unwrap(content: str) -> str:
    """The answer without a leading block of thought, or a code fence around it."""
    text = content.strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    fenced = _FENCED.fullmatch(text)
    return fenced[1].strip() if fenced else text


def _one_object(text: str) -> object:
    try:
        answer, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        raise CallFailed("not_json", "the answer is not a JSON object") from None
    if "{" in text[end:]:
        raise CallFailed("several_answers", "the answer holds more than one JSON object")
    if end < len(text):
        raise CallFailed("not_json", "text follows the JSON object")
    return answer


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Parsers keep the last value of a repeated key, which would pick between a yes and a no.
    if len(dict(pairs)) < len(pairs):
        raise CallFailed("repeated_key", "the answer gives a field twice")
    return dict(pairs)


# Not strict, so that a string may hold a raw line break.
_DECODER = json.JSONDecoder(object_pairs_hook=_refuse_repeats, strict=False)
