"""A conversation, as every judge sees it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from graph_engine.conversations.account import Entry
from graph_engine.errors import Location
from graph_engine.fingerprint import fingerprint
from graph_engine.verdict import Scope


class Role(StrEnum):
    CUSTOMER = "customer"
    AGENT = "agent"
    """The AI agent, which is what gets measured."""
    TOOL = "tool"
    SYSTEM = "system"
    HUMAN_AGENT = "human_agent"
    """A person who took over. What they say is neither to the AI agent's credit nor its fault."""
    NOTE = "note"
    """An internal note that the customer never saw."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: str
    id: str = ""
    failed: bool = False
    """Whether it is marked as failed, whatever its result says."""


@dataclass(frozen=True, slots=True)
class Attachment:
    kind: Literal["image", "audio", "video", "file"]
    name: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    role: Role
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    tool_name: str = ""
    """For a tool's result: the tool that gave it."""
    tool_call_id: str = ""
    failed: bool = False
    """For a tool's result: whether it is marked as a failure, whatever its text says."""

    def shown(self) -> dict[str, Any]:
        """What a judge is shown of this turn. Call ids are arbitrary, so they are left out."""
        parts = {
            "tool": self.tool_name,
            "text": self.text,
            "tool_calls": [{"name": call.name, "arguments": call.arguments} for call in self.tool_calls],
            "attachments": [{"kind": item.kind, "name": item.name} for item in self.attachments],
        }
        return {"role": self.role.value} | {name: part for name, part in parts.items() if part}


@dataclass(frozen=True)
class Conversation:
    id: str
    turns: tuple[Turn, ...]
    business: str | None = None
    started_at: datetime | None = None
    """In UTC."""
    in_progress: bool = False
    tools: tuple[Mapping[str, Any], ...] = ()
    """What the agent could call: each has a `name`, and perhaps a `description` and `parameters`."""
    tools_recorded: bool = True
    metadata: Mapping[str, Any] = field(default_factory=dict)
    source: Location | None = field(default=None, compare=False)
    account: Mapping[Entry, int] = field(default_factory=dict, compare=False, repr=False)
    """What became of the input that it was read from. It is not stored."""

    @property
    def scope(self) -> Scope:
        if not any(turn.role is Role.CUSTOMER for turn in self.turns):
            return Scope.OPENING
        return Scope.IN_PROGRESS if self.in_progress else Scope.COMPLETE

    def said_by(self, role: Role) -> Iterator[tuple[int, Turn]]:
        """The turns of one role, with their numbers, counted from 1."""
        return ((number, turn) for number, turn in enumerate(self.turns, 1) if turn.role is role)

    @cached_property
    def failure_marks(self) -> tuple[tuple[int, int], ...]:
        """What is marked as failed: a turn's number, with 0 for its result or the number of a call in it."""
        return tuple(
            (number, place)
            for number, turn in enumerate(self.turns, 1)
            for place, failed in enumerate([turn.failed, *(call.failed for call in turn.tool_calls)])
            if failed
        )

    def with_failure_marks(self, marks: Collection[tuple[int, int]]) -> "Conversation":
        """The same conversation with just these marks."""
        if not (marks or self.failure_marks):
            return self
        turns = []
        for number, turn in enumerate(self.turns, 1):
            calls = (replace(call, failed=(number, n) in marks) for n, call in enumerate(turn.tool_calls, 1))
            turns.append(replace(turn, failed=(number, 0) in marks, tool_calls=tuple(calls)))
        return replace(self, turns=tuple(turns))

    @cached_property
    def digest(self) -> str:
        """Names all that an endpoint is shown: not the id, business, time, metadata or failure marks."""
        turns = [turn.shown() for turn in self.turns]
        return fingerprint("transcript", [turns, self.tools, self.tools_recorded, self.in_progress])
