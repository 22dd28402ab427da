"""A conversation as a run judged it, and its row in the store."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from context_store import Evidence
from graph_engine.conversations.native import from_record, to_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import refuse, reported_as_input
from graph_engine.judging.judge_result import JudgeResult, dump_judge_result, restore_judge_result
from graph_engine.store.database import Store
from graph_engine.store.runs import judged_rows
from graph_engine.verdict import VerdictOrMinor, severity_column


@dataclass(frozen=True)
class Judged:
    conversation: Conversation
    judge_results: Mapping[str, JudgeResult]
    bundle: Mapping[str, Any] | None
    """The evidence by reference: its `snapshot`, the ids of its `passages`, and its `digest`."""
    weight: float | None

    @property
    def verdicts(self) -> dict[str, VerdictOrMinor]:
        return {name: one.judgment.verdict_or_minor for name, one in self.judge_results.items()}

    def evidence(self, store: Store) -> Evidence | None:
        """Exactly what the judges were shown."""
        if not self.bundle:
            return None
        with reported_as_input():
            passages = store.context.passages(self.bundle["snapshot"], self.bundle["passages"])
        return Evidence(
            self.bundle["snapshot"], passages, self.bundle["excerpt"], frozenset(self.bundle["kinds"])
        )


def transcript_row(run: str, conversation: Conversation) -> dict[str, Any]:
    # The rest can differ from run to run under one digest, so each run's own row has it.
    body = to_record(
        replace(conversation.with_failure_marks(()), business=None, started_at=None, metadata={})
    )
    return {"id": conversation.id, "transcript": conversation.digest, "first_run": run, "body": body}


def judged_row(
    run: str,
    conversation: Conversation,
    weight: float | None,
    evidence: Evidence | None,
    judge_results: Mapping[str, JudgeResult],
) -> dict[str, Any]:
    return {
        "run": run,
        "id": conversation.id,
        "transcript": conversation.digest,
        "business": conversation.business,
        "started_at": conversation.started_at and conversation.started_at.isoformat(),
        "scope": conversation.scope.value,
        "weight": weight,
        "verdicts": _verdict_row(judge_results),
        "metadata": dict(conversation.metadata),
        "failure_marks": conversation.failure_marks,
        "evidence": evidence and _bundle(evidence),
        "findings": {name: dump_judge_result(judge_result) for name, judge_result in judge_results.items()},
    }


def _verdict_row(judge_results: Mapping[str, JudgeResult]) -> dict[str, str]:
    judgments = {name: judge_result.judgment for name, judge_result in judge_results.items()}
    severities = {
        severity_column(name): one.severity.value for name, one in judgments.items() if one.severity
    }
    return {**{name: one.verdict.value for name, one in judgments.items()}, **severities}


def _bundle(evidence: Evidence) -> dict[str, Any]:
    return {
        "snapshot": evidence.snapshot,
        "passages": [passage.id for passage in evidence.passages],
        "excerpt": evidence.excerpt,
        "kinds": sorted(evidence.kinds),
        "digest": evidence.digest,
    }


def read_judged(store: Store, run: str, ids: Collection[str] | None = None) -> Iterator[Judged]:
    """A run's conversations in order of id: all of them, or those of `ids` that it has."""
    for row in judged_rows(store, run, ids):
        started_at = row.started_at and datetime.fromisoformat(row.started_at)
        own = {"business": row.business, "started_at": started_at, "metadata": row.metadata}
        judge_results = {name: restore_judge_result(body) for name, body in row.findings.items()}
        marked = from_record(row.body).with_failure_marks({tuple(mark) for mark in row.failure_marks or ()})
        yield Judged(replace(marked, **own), judge_results, row.evidence, row.weight)


def one_judged(store: Store, run: str, conversation: str) -> Judged:
    for judged in read_judged(store, run, [conversation]):
        return judged
    raise refuse(
        f"{run} has no conversation `{conversation}`", "`graph-engine runs show` --out lists its ids"
    )
