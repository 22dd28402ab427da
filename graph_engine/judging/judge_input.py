"""What is put to a model: one conversation with its evidence, and questions about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from context_store.evidence import Evidence
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Judge


@dataclass(frozen=True, slots=True)
class Ask:
    """One distinct thing that the customer wanted."""

    text: str
    turn: int
    """The turn where it was first raised, counted from 1."""


@dataclass(frozen=True, slots=True)
class JudgeInput:
    conversation: Conversation
    evidence: Evidence | None = None
    facts: Callable[[], Mapping[str, Any]] = field(default=dict, compare=False)
    """Reads the snapshot's JSON and YAML documents, which only an assertion needs."""


@dataclass(frozen=True, slots=True)
class Question:
    judge: Judge
    ask: Ask | None = None
    trial: int = 0
    asked_as: str = field(default="", compare=False)
    """The judge's name in the graph, under which its calls are billed."""
