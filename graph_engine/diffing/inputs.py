"""What each judge was given on the two sides: where a changed verdict can have come from."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, func, select

from graph_engine.conversations.values import as_text, decoded
from graph_engine.definitions.judge import Judge
from graph_engine.diffing.meaning import Meaning
from graph_engine.judging.descriptions import judge_keys_read, takes_prompts
from graph_engine.judging.eligibility import NEEDS_CONTEXT
from graph_engine.judging.prompts import templates_behind
from graph_engine.results.run_info import RunInfo
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run, judged_rows
from graph_engine.store.schema import judged
from graph_engine.verdict import severity_column

_READ_BY_CODE = ("evidence", "per_ask", "severity", "requires", "rule", "column", "assertion", "reference")


@dataclass(frozen=True)
class Differences:
    """What differs for one judge on one conversation."""

    causes: tuple[str, ...] = ()
    """Those that can have changed its verdict."""
    same_question: bool = True
    """Whether a verdict that is unknown on both sides would, if known, be the same on both."""


Inputs = Mapping[str, Differences]


def same_transcripts(store: Store, old: str, new: str) -> int:
    """How many ids have the very same transcript in both runs."""
    other = judged.alias()
    same = (other.c.id == judged.c.id) & (other.c.transcript == judged.c.transcript)
    query = select(func.count()).select_from(judged.join(other, same))
    with store.reading() as connection:
        return connection.execute(query.where(judged.c.run == old, other.c.run == new)).scalar_one()


class Records:
    """The stored records of two runs."""

    def __init__(self, store: Store, old: RunInfo, new: RunInfo, meaning: Meaning) -> None:
        self._store, self._runs, self._meaning = store, (old.id, new.id), meaning
        self._judges = {
            name: (meaning.old.graph.judges[name].judge, meaning.new.graph.judges[name].judge)
            for name in meaning.judges
        }
        self._models = {
            name: (
                self._voters(old, self._judges[name][0], meaning.old_name(name)),
                self._voters(new, self._judges[name][1], meaning.new_name(name)),
            )
            for name in self._judges
        }
        before, after = (find_run(store, run).setup.get("rules", {}) for run in self._runs)
        self.edited_rules = [rule for rule, digest in after.items() if before.get(rule, digest) != digest]
        self._edited = {name for name in self._judges if self._edit_is_read(name)}
        self.other_models = [name for name, (was, now) in self._models.items() if was and now and was != now]

    def inputs(self, ids: Collection[str]) -> dict[str, Inputs]:
        kept: dict[tuple[Differences, ...], Inputs] = {}
        found = {}
        for old, new in zip(*(judged_rows(self._store, run, ids) for run in self._runs), strict=True):
            each = {name: self._differences(name, old, new) for name in self._judges}
            found[old.id] = kept.setdefault(tuple(each.values()), each)
        return found

    def _voters(self, run: RunInfo, judge: Judge, name: str) -> list[dict[str, Any]]:
        templates = templates_behind(judge, find_run(self._store, run.id).setup["templates"])
        return [
            {
                **model,
                "judges": None,
                "trials": run.options.get("trials"),
                "prompt": takes_prompts(model) and templates,
            }
            for model in run.models.values()
            if name in model["judges"]
        ]

    def _edit_is_read(self, name: str) -> bool:
        """An edit that no model of the judge looks at cannot be why its verdict changed."""
        keys = list(_READ_BY_CODE)
        for model in (model for side in self._models[name] for model in side):
            keys += judge_keys_read(model)
        old, new = self._judges[name]
        return new.rule in self.edited_rules or any(getattr(old, key) != getattr(new, key) for key in keys)

    def _differences(self, name: str, old: Row[Any], new: Row[Any]) -> Differences:
        before, after = self._judges[name]
        causes = tuple(self._causes(name, old, new))
        return Differences(causes, not causes and before.fingerprint == after.fingerprint)

    def _causes(self, name: str, old: Row[Any], new: Row[Any]) -> Iterator[str]:
        judge = self._judges[name][1]
        judge_results = old.findings[self._meaning.old_name(name)], new.findings[self._meaning.new_name(name)]
        asked = all(judge_result["answers"] or "asks_key" in judge_result for judge_result in judge_results)
        if name in self._edited:
            yield "judge"
        if _conversation(judge, old) != _conversation(judge, new):
            yield "conversation"
        if old.evidence and new.evidence:
            by_assertion = self._facts_asserted(judge, old) != self._facts_asserted(judge, new)
            yield from ["context"] * (by_assertion or _facts_differ(judge, old, new, asked))
        if asked and name in self.other_models:
            yield "model"

    def _facts_asserted(self, judge: Judge, row: Row[Any]) -> object:
        if not (judge.assertion and judge.asserts_on_facts):
            return None
        return judge.assertion.values_read("facts", self._store.context.data(row.evidence["snapshot"]))


def _conversation(judge: Judge, row: Row[Any]) -> object:
    if judge.rule:  # Its function is handed the whole conversation.
        return (
            row.transcript,
            row.scope,
            row.business,
            row.started_at,
            row.metadata,
            row.failure_marks or None,
        )
    if judge.assertion:
        reads = judge.assertion.reads
        transcript = row.transcript if reads & {"calls", "turns"} or judge.requires else None
        marks = row.failure_marks or None if "calls" in reads else None
        metadata = {name: decoded(value) for name, value in row.metadata.items()}
        return row.scope, transcript, marks, judge.assertion.values_read("meta", metadata)
    if judge.column:
        return row.scope, row.metadata.get(judge.column), row.metadata.get(severity_column(judge.column))
    return row.transcript, judge.reference and as_text(row.metadata.get(judge.reference)).strip()


def _facts_differ(judge: Judge, old: Row[Any], new: Row[Any], asked: bool) -> bool:
    before, after = old.evidence, new.evidence
    if before["snapshot"] == after["snapshot"] and old.transcript != new.transcript:
        return False  # Other words retrieve other passages from the very same facts.
    if judge.evidence and asked:
        return bool(before["digest"] != after["digest"])
    return not asked and bool(judge.requires & NEEDS_CONTEXT) and before["kinds"] != after["kinds"]
