"""What spans, runs and observations have in common."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, Literal

from graph_engine.conversations.times import parse_time
from graph_engine.conversations.values import as_list, as_name, as_object, clean, first
from graph_engine.errors import refuse

Kind = Literal["model", "tool", ""]

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("generation", "llm", "chat", "chat_model", "call_llm"), "model"),
    **dict.fromkeys(("text_completion", "generate_content"), "model"),
    **dict.fromkeys(("tool", "execute_tool", "retriever", "retrieval"), "tool"),
}
"""By each source's word for a step."""
SESSION_KEYS = ("thread_id", "session_id", "conversation_id")


@dataclass(frozen=True, slots=True)
class Step:
    trace: str
    id: str
    parent: str = ""
    kind: Kind = ""
    label: str = ""
    """The source's own word for its kind, in lower case."""
    name: str = ""
    started: str = ""
    session: str = ""
    input: Any = None
    output: Any = None
    error: str = ""
    failed: bool = False
    """Whether its status says so. It may have no `error` to show for it."""
    call_id: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    platform: str = ""
    project: str = ""
    is_piece: bool = False
    """Whether it holds only one message of a model call."""

    @property
    def time(self) -> datetime | None:
        """Read late, so that a bad one spoils the conversation and not merely the step."""
        try:
            return parse_time(self.started) if self.started.strip("0") else None
        except ValueError as error:
            raise refuse(str(error), "export the traces again") from None

    def completed_by(self, other: "Step") -> "Step":
        """A step may be written twice: when it starts, and when it ends."""
        known = {item.name: value for item in fields(self) if (value := getattr(other, item.name))}
        if self.is_piece and not self.id and self.output and other.output:
            raise refuse(
                "its log records name no span, so its model calls cannot be told apart", "log span ids"
            )
        if self.is_piece and other.is_piece and self.input and other.input:
            known["input"] = {"messages": _joined(as_object(self.input), as_object(other.input))}
        return replace(self, **known)


def _joined(one: dict[str, Any], other: dict[str, Any]) -> list[Any]:
    earlier = as_list(one.get("messages"))
    return earlier + [message for message in as_list(other.get("messages")) if message not in earlier]


def name_in(record: Mapping[str, Any], *keys: str) -> str:
    return as_name(first(record, *keys), keys[0])


def unquoted(payload: Any) -> Any:
    """Plain text, and even null, may be exported as JSON within a string."""
    if isinstance(payload, str) and (payload == "null" or payload.startswith('"')):
        with suppress(ValueError):
            return clean(json.loads(payload))
    return payload


def labels(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """What a team might slice by: short values, less the tracing libraries' own."""
    return {
        key: value
        for key, value in metadata.items()
        if isinstance(value, str | int | float)
        and 0 < len(str(value)) <= 200
        and not key.startswith(("ls_", "langgraph_", "checkpoint_", "LANGSMITH_", "LANGCHAIN_"))
    }
