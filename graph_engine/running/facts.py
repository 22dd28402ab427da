"""Which snapshot of its business's facts each conversation is judged against."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from context_store import ContextStore, Evidence, Snapshot
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem, did_you_mean, from_context, refuse, reported_as_input
from graph_engine.judging.eligibility import NEEDS_CONTEXT
from graph_engine.options.settings import ContextOptions

UNKNOWN_BUSINESS = "unknown-business"
NO_HISTORY = "no-history"


def needs_facts(judges: Iterable[Judge]) -> bool:
    return any(judge.evidence or judge.asserts_on_facts or judge.requires & NEEDS_CONTEXT for judge in judges)


class WhatIf(ContextOptions):
    """Options whose `context` is only tried out: later runs do not take it for the business's facts."""


class Facts:
    """With `context`, that folder is stored and every conversation is pinned to it."""

    def __init__(self, store: ContextStore, options: ContextOptions) -> None:
        if options.context and options.as_of:
            fix = "leave out one: --context judges by that folder, --as-of by what the store held at a time"
            raise refuse("--context and --as-of are both given", fix)
        self._store = store
        self._as_of = options.as_of
        self._source = str(options.context or "the store")
        with reported_as_input():
            added = store.add(options.context, draft=isinstance(options, WhatIf)) if options.context else None
            self._pinned: Mapping[str, Snapshot] | None = added.snapshots if added else None
            self._known = tuple(added.snapshots if added else store.businesses())
        self.warnings = [*map(from_context, added.warnings), *_replacing(added.replaced)] if added else []
        self._fixes: dict[str, str] = {}
        if not self._known:
            fix = "add --context DIR, or store the folder with `graph-engine context add DIR`"
            raise refuse("these judges need the business's facts, and there are none", fix)

    def snapshot_for(self, conversation: Conversation) -> Snapshot | Problem | None:
        business = conversation.business
        if business is None:
            fix = "give it a `business`, or add --business NAME"
            return conversation_problem(
                conversation, "names no business, so it has no facts to be judged by", fix, UNKNOWN_BUSINESS
            )
        time = self._as_of if isinstance(self._as_of, datetime) else conversation.started_at
        if self._as_of and time is None:
            return conversation_problem(
                conversation, "has no `started_at`, which --as-of needs", "give it one", NO_HISTORY
            )
        snapshot = self._find(business, time)
        if snapshot is None:
            return conversation_problem(
                conversation,
                f"is of `{business}`, which {self._source} lacks",
                self._fix(business),
                UNKNOWN_BUSINESS,
            )
        if self._as_of and time and snapshot.valid_from > time:
            message = (
                f"needs the facts of `{business}` at {time:%Y-%m-%d %H:%M}, before the first that are stored"
            )
            return conversation_problem(
                conversation, message, "add them with `context add --valid-from`", NO_HISTORY
            )
        return snapshot

    def _find(self, business: str, time: datetime | None) -> Snapshot | None:
        with reported_as_input():
            return (
                self._store.snapshot_at(business, time)
                if self._pinned is None
                else self._pinned.get(business)
            )

    def _fix(self, business: str) -> str:
        if business not in self._fixes:
            otherwise = "add its folder (an empty one says that it has no data), or use --skip-invalid"
            self._fixes[business] = did_you_mean(business, self._known, otherwise)
        return self._fixes[business]


def _replacing(businesses: Sequence[str]) -> Iterator[Problem]:
    if businesses:
        names = ", ".join(businesses[:3]) + (f" and {len(businesses) - 3:,} more" if businesses[3:] else "")
        yield Problem(
            f"--context replaced the stored facts of {names}, also for later runs",
            "if it was only a draft, `context add` the real folder again; `diff --context` tries one out",
        )


def evidence_for(store: ContextStore, conversation: Conversation, snapshot: str, budget: int) -> Evidence:
    """The one bundle that every judge and model sees."""
    spoken = (Role.CUSTOMER, Role.AGENT)
    queries = [turn.text for turn in conversation.turns if turn.role in spoken and turn.text.strip()]
    with reported_as_input():
        return store.evidence(snapshot, queries, budget)


def conversation_problem(conversation: Conversation, what: str, fix: str, code: str = "invalid") -> Problem:
    return Problem(f"conversation `{conversation.id}` {what}", fix, conversation.source, code)
