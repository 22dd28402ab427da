"""What pulling and pushing need of a tracing service."""

from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Protocol

from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import as_list
from graph_engine.integrations.client import Client, Page

ServiceName = Literal["langfuse", "phoenix"]
Record = dict[str, Any]

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LATEST = datetime(9000, 1, 1, tzinfo=UTC)


class Period(NamedTuple):
    since: datetime
    until: datetime
    """It is not part of the period."""


class Span(NamedTuple):
    """A span or an observation, with what is needed to find the rest of its session."""

    trace: str
    id: str
    session: str
    is_root: bool
    start: float
    end: float
    record: Record


class Target(NamedTuple):
    """What a score or an annotation is attached to."""

    kind: Literal["session", "trace", "span"]
    id: str


@dataclass(frozen=True)
class Score:
    conversation: Conversation
    target: Target
    name: str
    label: str
    number: int | None = None
    comment: str = ""


class Annotation(NamedTuple):
    """What a person said."""

    target: Target
    rater: str
    name: str
    value: str
    note: str


class Service(Protocol):
    base: str
    """The server's address, with no credentials. It is empty if none was named."""
    project: str
    platforms: tuple[str, ...]
    """The values of `source.platform` whose ids it may know."""
    trace_target: Literal["trace", "span"]
    """What takes a score that is to be shown on a trace."""

    def client(self) -> Client: ...

    def span(self, record: Record) -> Span: ...

    def link(self, target: Target, project: str) -> str: ...

    async def project_of_keys(self, client: Client) -> str | None:
        """The one project that the keys can write to, if there is such a limit."""

    async def spans_in(self, client: Client, period: Period, cursor: str | None) -> Page: ...

    def spans_of(self, client: Client, traces: list[str]) -> AsyncIterator[Page]: ...

    def traces_outside(self, client: Client, sessions: list[str], period: Period) -> AsyncIterator[str]:
        """The traces of these sessions that reach beyond the period. It may name others too."""

    def annotations(self, client: Client, targets: Iterable[Target]) -> AsyncIterator[Annotation]:
        """At least those on `targets`."""

    async def send(self, client: Client, scores: Sequence[Score]) -> list[tuple[Score, str]]:
        """Create or replace them. Returns those that were refused, each with the reason."""


def session_target(conversation: Conversation) -> Target | None:
    """Under `--map id=KEY`, a session may hold several conversations, and so stands for none."""
    is_session = conversation.metadata.get("source.session_id") == conversation.id
    return Target("session", conversation.id) if is_session else None


def targets_of(conversation: Conversation, kind: Literal["trace", "span"]) -> list[Target]:
    ids = as_list(conversation.metadata.get(f"source.{kind}_ids"))
    return [Target(kind, name) for name in ids if name and isinstance(name, str)]
