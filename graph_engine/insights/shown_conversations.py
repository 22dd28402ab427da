"""The conversations that a page holds in full: all of a small run, a bounded sample of a large one."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import polars as pl

from graph_engine.conversations.links import source_link
from graph_engine.conversations.transcript import Turn
from graph_engine.insights.deciding_judges import DecidingJudges
from graph_engine.insights.overview import own_column
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.results.deciding import private
from graph_engine.results.judged import Judged, read_judged
from graph_engine.results.outcomes import good_and_bad
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.tables.columns import COMPLETE, as_text, counted_no
from graph_engine.tables.fields import slice_values
from graph_engine.verdict import severity_column

MOST_CONVERSATIONS = 500
MOST_BYTES = 6_000_000
MOST_CHARACTERS = 8_000
"""Of one turn, reason or passage. What is cut says so."""

_BATCH = 50
_OF_A_CAUSE = 3


@dataclass
class ShownConversations:
    """Plain data, as the page's script reads it."""

    total: int
    conversations: list[dict[str, Any]] = field(default_factory=list)
    passages: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Evidence is shared by many conversations, so each passage is held once."""


def choose(result: Result, first: Sequence[str] = ()) -> list[str]:
    """`first`, examples of each root cause, then from each end state in turn, so that rare ones are there."""
    causes = [private("cause", name) for name in result.summary.causes]
    rows = result.decided().select("id", "state", "scope", *causes).collect()
    hashes = pl.Series([zlib.crc32(name.encode()) for name in rows["id"]], dtype=pl.UInt32)
    rows = rows.with_columns(hash=hashes).sort("hash", "id")
    turns = rows.sort(pl.int_range(pl.len()).over("state", "scope"), "hash", "id")["id"]
    examples = [name for cause in causes for name in rows.filter(COMPLETE, cause)["id"].head(_OF_A_CAUSE)]
    wanted = dict.fromkeys([*[*first, *examples][: MOST_CONVERSATIONS // 2], *turns.head(MOST_CONVERSATIONS)])
    return list(islice(wanted, MOST_CONVERSATIONS))


def choose_shown(
    store: Store | None, result: Result, ids: Sequence[str], fields: Sequence[str] = ()
) -> ShownConversations:
    """Those of `ids` that fit, the earlier first. With no store there are verdicts alone.

    `fields` are those that the page slices by.
    """
    found, size = ShownConversations(result.summary.conversations), 0
    graph, deciding = result.graph, DecidingJudges(result)
    rows = result.decided().with_columns(
        *(counted_no(graph, name).alias(private("no", name)) for name in graph.judges),
        *(slice_values(result.table, name).alias(private("by", name)) for name in fields),
    )
    by_id = {row["id"]: row for row in rows.filter(pl.col("id").is_in(list(ids))).collect().to_dicts()}
    for name, judged in _judged(store, result, [name for name in ids if name in by_id]):
        row = by_id[name]
        shown = _outline(result, row) | {"faults": deciding.faults(row), "first": deciding.first(row)}
        shown["counted"] = list(_counted(result, row, fields)) if row["scope"] == "complete" else []
        passages: dict[str, dict[str, Any]] = {}
        if store and judged:
            detail, passages = _detail(store, judged, list(result.graph.asked))
            shown |= detail
        new = {key: passage for key, passage in passages.items() if key not in found.passages}
        if size + (needed := len(json.dumps([shown, new]))) <= MOST_BYTES:
            size += needed
            found.conversations.append(shown)
            found.passages |= new
    found.conversations.sort(key=lambda shown: shown["id"])
    return found


def _judged(store: Store | None, result: Result, ids: list[str]) -> Iterator[tuple[str, Judged | None]]:
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        read = read_judged(store, result.run.id, batch) if store and result.run else ()
        by_id = {judged.conversation.id: judged for judged in read}
        yield from ((name, by_id.get(name)) for name in batch)


def _outline(result: Result, row: Mapping[str, Any]) -> dict[str, Any]:
    graph, business, time = result.graph, own_column(result, "business"), own_column(result, "started_at")
    undecided = "undecided" if graph.states else "complete"
    return {
        "id": row["id"],
        "state": (row["state"] or undecided) if row["scope"] == "complete" else row["scope"],
        "business": str((business and row[business]) or ""),
        "time": str((time and row[time]) or "")[:16].replace("T", " "),
        "causes": [name for name in (*graph.judges, *graph.nodes) if row.get(private("cause", name))],
        "verdicts": [
            {
                "judge": name,
                "verdict": row[name],
                "severity": row[severity_column(name)] if judge.severity else None,
            }
            for name, judge in graph.asked.items()
        ],
    }


def slice_label(values: Iterable[object]) -> str:
    return " · ".join("(none)" if value is None else str(value) for value in values)


def _counted(result: Result, row: Mapping[str, Any], fields: Sequence[str]) -> Iterator[str]:
    """The page's counts that a complete conversation is in. The page's links name them in the same words."""
    graph = result.graph
    yield from (f"{name}: no" for name in graph.judges if row[private("no", name)])
    yield from (f"{name}: {row[name]}" for name in graph.asked if row[name] not in ("yes", "no"))
    yield from (f"waiting on {name}" for name in graph.asked if row[private("blocking", name)])
    yield from (name for name in graph.nodes if row[name])
    for rate in graph.rates:
        if row[private("rate", rate)] == good_and_bad(graph, rate)[1]:
            yield f"against {rate}"
    if fields:
        yield "slice " + slice_label(row[private("by", name)] for name in fields)


def _detail(
    store: Store, judged: Judged, judges: Sequence[str]
) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    evidence = judged.evidence(store)
    passages = {
        f"{p.id}:{p.path}:{p.line}": {"path": p.path, "line": p.line, "title": p.title, "text": _cut(p.text)}
        for p in (evidence.passages if evidence else ())
    }
    detail = {
        "turns": [_turn(number, turn) for number, turn in enumerate(judged.conversation.turns, 1)],
        "verdicts": [_verdict(name, judged.judge_results[name]) for name in judges],
        "metadata": [
            [key, _cut(as_text(value) or "")] for key, value in judged.conversation.metadata.items()
        ],
        "link": source_link(judged.conversation),
        "evidence": evidence and {"passages": list(passages), "excerpt": evidence.excerpt},
    }
    return detail, passages


def _turn(number: int, turn: Turn) -> dict[str, Any]:
    return {
        "number": number,
        "role": turn.role.value,
        "tool": turn.tool_name,
        "text": _cut(turn.text),
        "calls": [{"name": call.name, "text": _cut(call.arguments)} for call in turn.tool_calls],
        "attachments": [f"{item.kind} {item.name}".strip() for item in turn.attachments],
    }


def _verdict(judge: str, judge_result: JudgeResult) -> dict[str, Any]:
    judgment = judge_result.judgment
    return {
        "judge": judge,
        "verdict": judgment.verdict.value,
        "severity": judgment.severity,
        "reason": _cut(judgment.reason or judgment.cause or ""),
        "turns": list(judgment.turns),
        "asks": [[_cut(ask.text), answer.verdict.value] for ask, answer in judge_result.by_ask if ask],
    }


def _cut(text: str) -> str:
    over = len(text) - MOST_CHARACTERS
    return f"{text[:MOST_CHARACTERS]} [{over:,} more characters are not in this page]" if over > 0 else text
