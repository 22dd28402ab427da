"""What a user's own model looks like. Everything here is public."""

from collections.abc import Awaitable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from graph_engine.conversations.transcript import Turn


@dataclass(frozen=True, kw_only=True)
class JudgeQuestion:
    """One yes/no question about one conversation.

    It has no id, business or metadata, since an answer is reused wherever the same question comes up.
    """

    judge: str
    """The judge's name. True affirms it."""
    text: str
    turns: tuple[Turn, ...]
    guideline: str = ""
    tools: tuple[Mapping[str, Any], ...] = ()
    """What the agent could call."""
    evidence: str = ""
    """The business's documents, for a judge that reads them."""
    ask: str | None = None
    """For a per-ask judge: the customer's ask that the question is about."""
    severity: bool = False
    """Whether a False may come with a severity, as `(False, reason, "minor")`. Without one it is major."""
    reference: str = ""
    """The known answer, for a judge with `reference`."""


class _Versioned(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...


_Answer: TypeAlias = bool | tuple[bool, str] | tuple[bool, str, str]


class _Answering(_Versioned, Protocol):
    def answer(self, question: JudgeQuestion, /) -> _Answer | Awaitable[_Answer]: ...


class _Completing(_Versioned, Protocol):
    def complete(self, prompt: str, schema: Any, /) -> object: ...


CustomModel: TypeAlias = _Answering | _Completing
"""An object with `name`, `version`, and either `answer(question)` or `complete(prompt, schema)`."""
