"""For each business: the questions that its data could not answer, and the facts that conflict."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal

import polars as pl

from context_store import Passage
from graph_engine.conversations.transcript import Role
from graph_engine.definitions.graph import CAUSE_LEVELS, Graph
from graph_engine.logic.assumptions import VerdictValues
from graph_engine.logic.causes import cause_diagrams
from graph_engine.logic.decider import Decider
from graph_engine.logic.diagrams import within_limits
from graph_engine.results.deciding import private
from graph_engine.results.judged import Judged, read_judged
from graph_engine.results.result import Result
from graph_engine.results.tally import WEIGHT
from graph_engine.store.database import Store
from graph_engine.tables.columns import COMPLETE, counted_no, verdict_columns
from graph_engine.text.products import codes_in
from graph_engine.verdict import Verdict, from_columns
from graph_engine.worklists import documents
from graph_engine.worklists.meaning import QuestionGrouper
from graph_engine.worklists.questions import question_alone
from graph_engine.worklists.similarity import group_conflicts

Kind = Literal["question", "conflict"]

# A judge that extends a shipped one has a name of its own, but inherits the embedded method.
_KINDS: dict[str, Kind] = {
    "no_missing_data": "question",
    "answerable": "question",
    "no_data_conflict": "conflict",
    "facts_disagree": "conflict",
}
_UNANSWERED = [Verdict.ERROR.value, Verdict.SKIPPED.value, Verdict.NOT_ASSESSED.value]


@dataclass(frozen=True)
class Gap:
    business: str
    kind: Kind
    wordings: tuple[str, ...]
    """The asks, or a conflict's reasons, commonest first."""
    conversations: tuple[str, ...]
    weight: float
    """How many conversations those stand for."""
    last_seen: str
    files: tuple[str, ...]
    """The files to edit, within the business's folder."""
    sides: tuple[Passage, ...] = ()
    closed_in: str | None = None
    """The file whose change has probably closed the gap since."""
    partly_in: str | None = None
    """The file that has since gained an answer to some of its wordings, but not to all."""


@dataclass(frozen=True, slots=True)
class _Mention:
    conversation: str
    weight: float
    started_at: str
    snapshot: str | None


def gap_judges(graph: Graph) -> dict[str, Kind]:
    """The judges of the business's data, under whatever names the graph has them."""
    found = {}
    for name, judge in graph.asked.items():
        marks = (name, judge.name, judge.embedded.method if judge.embedded else "")
        if kind := next((_KINDS[mark] for mark in marks if mark in _KINDS), None):
            found[name] = kind
    return found


def find_gaps(store: Store, run: str, result: Result, grouper: QuestionGrouper) -> list[Gap]:
    """Every gap that the graph counts in `result`, the most conversations first."""
    kinds = gap_judges(result.graph)
    counted = _counted(result, list(kinds)) if kinds else {}
    mentions: dict[tuple[str, Kind], dict[str, list[_Mention]]] = defaultdict(lambda: defaultdict(list))
    for judged in read_judged(store, run, counted):
        weight, judges = counted[judged.conversation.id]
        for judge in judges:
            for text in _wordings(judged, judge, kinds[judge]):
                key = (judged.conversation.business or "", kinds[judge])
                mentions[key][" ".join(text.split())].append(_mention(judged, weight))
    gaps = [gap for key, said in mentions.items() for gap in _gaps(store, *key, said, grouper)]
    return sorted(gaps, key=lambda gap: (-_rounded(gap.weight), gap.business, gap.kind, gap.wordings))


def catalogue_codes(passages: Sequence[Passage]) -> frozenset[str]:
    return codes_in(f"{one.title}\n{one.text}" for one in passages if one.kind == "catalog")


def count_unjudged(result: Result) -> int:
    """The conversations that may hold a gap that is not listed, because some verdict is missing."""
    judges = list(gap_judges(result.graph))
    if not judges:
        return 0
    result = _with_root_causes(result, judges)
    graph, circuit = result.graph, result.decider.circuit
    hidden = {
        private("hidden", j): (pl.col(j).is_in(_UNANSWERED) | counted_no(graph, j)) & ~_at_fault(graph, j)
        for j in judges
    }
    rows = result.decided().filter(COMPLETE, pl.any_horizontal(hidden.values()))
    patterns = (
        rows.with_columns(**hidden).group_by(*verdict_columns(graph), *hidden).len(private("count")).collect()
    )
    reading = VerdictValues(graph, for_bounds=True)
    with within_limits(graph):
        causes = cause_diagrams(circuit) if graph.rates else dict.fromkeys(judges, circuit.space.true)

        def may_hide(row: Mapping[str, Any]) -> bool:
            given = circuit.space.given(
                reading.values(from_columns({name: row[name] for name in verdict_columns(graph)}))
            )
            return any(
                row[private("hidden", j)] and given(causes[j]).satisfiable() for j in judges if j in causes
            )

        return sum(row[private("count")] for row in patterns.iter_rows(named=True) if may_hide(row))


def _with_root_causes(result: Result, judges: Sequence[str]) -> Result:
    """The result, with each of these judges traced as a root cause."""
    graph = result.graph
    raised = {
        j: replace(graph.judges[j], level="L3") for j in judges if graph.judges[j].level not in CAUSE_LEVELS
    }
    if not raised:
        return result
    return Result(Decider(replace(graph, judges={**graph.judges, **raised})), result.table, result.options)


def _at_fault(graph: Graph, judge: str) -> pl.Expr:
    return counted_no(graph, judge) & (pl.col(private("cause", judge)) if graph.rates else True)


def _counted(result: Result, judges: Sequence[str]) -> dict[str, tuple[float, list[str]]]:
    """Each conversation's weight, and the judges whose `no` is a reason that a rate went the worse way."""
    result = _with_root_causes(result, judges)
    at_fault = [_at_fault(result.graph, name) for name in judges]
    rows = result.decided().filter(COMPLETE, pl.any_horizontal(at_fault)).select("id", WEIGHT, *at_fault)
    return {
        conversation: (weight, [name for name, flag in zip(judges, flags, strict=True) if flag])
        for conversation, weight, *flags in rows.collect().iter_rows()
    }


def _wordings(judged: Judged, judge: str, kind: Kind) -> list[str]:
    judge_result = judged.judge_results[judge]
    failed = [(ask, judgment) for ask, judgment in judge_result.by_ask if judgment.verdict is Verdict.NO]
    if kind == "conflict":
        return [one.reason or "No reason was given." for _, one in failed or [(None, judge_result.judgment)]]
    asks = [ask.text for ask, _ in failed if ask] or [_customers_words(judged, judge_result.judgment.turns)]
    return list(map(question_alone, asks))


def _customers_words(judged: Judged, cited: Sequence[int]) -> str:
    """For a judge that is not per ask: its reason can quote a note, which a business must not see."""
    said = {number: turn.text for number, turn in judged.conversation.said_by(Role.CUSTOMER)}
    return "\n".join([said[number] for number in cited if number in said] or said.values())


def _mention(judged: Judged, weight: float) -> _Mention:
    started_at = judged.conversation.started_at
    snapshot = judged.bundle["snapshot"] if judged.bundle else None
    return _Mention(judged.conversation.id, weight, started_at.isoformat() if started_at else "", snapshot)


def _gaps(
    store: Store, business: str, kind: Kind, said: Mapping[str, list[_Mention]], grouper: QuestionGrouper
) -> Iterator[Gap]:
    texts = sorted(said, key=lambda text: (-len(said[text]), len(text), text))
    today = store.context.snapshot_at(business, datetime.now(UTC))
    index = lru_cache(8)(
        lambda snapshot: documents.PassageIndex(store.context.passages(snapshot) if snapshot else ())
    )
    catalogue = catalogue_codes(store.context.passages(today.id) if today else ())
    for wordings in grouper.group(texts, catalogue) if kind == "question" else group_conflicts(texts):
        mentions = {mention.conversation: mention for text in wordings for mention in said[text]}
        last = max(mentions.values(), key=lambda mention: mention.started_at)
        weight = sum(mention.weight for mention in mentions.values())
        gap = Gap(business, kind, tuple(wordings), tuple(sorted(mentions)), weight, last.started_at[:10], ())
        # A gap that was found in today's snapshot is open, whatever the words suggest.
        changed = today and last.snapshot and all(m.snapshot != today.id for m in mentions.values())
        yield _located(gap, index(last.snapshot), index(today.id) if today and changed else None)


def _located(gap: Gap, then: documents.PassageIndex, now: documents.PassageIndex | None) -> Gap:
    text = gap.wordings[0]
    if gap.kind == "question":
        # Grouping can err, so an answer to one wording is not taken for an answer to another.
        answers = [documents.answered_in(wording, then, now) for wording in gap.wordings] if now else [None]
        path = next(filter(None, answers), None)
        gap = replace(gap, files=(documents.file_for(text, now or then),))
        return replace(gap, closed_in=path) if all(answers) else replace(gap, partly_in=path)
    sides = documents.sides_of(text, then)
    closed_in = None if now is None else documents.reconciled_in(text, sides, now)
    return replace(gap, files=tuple(dict.fromkeys(s.path for s in sides)), sides=sides, closed_in=closed_in)


def gap_table(gaps: Sequence[Gap]) -> pl.DataFrame:
    texts = ("other_wordings", "files", "probably_closed_in", "last_seen", "ids")
    schema = pl.Schema(
        {"business": pl.String(), "kind": pl.String(), "gap": pl.String()}
        | {"conversations": pl.Int64(), "weighted": pl.Float64()}
        | dict.fromkeys(texts, pl.String())
    )
    return pl.DataFrame([_row(gap) for gap in gaps], schema, orient="row")


def _rounded(weight: float) -> float:
    """Sums differ in their last bits with their order, and weights can be on any scale."""
    return float(f"{weight:.12g}")


def _row(gap: Gap) -> tuple[object, ...]:
    counts = len(gap.conversations), _rounded(gap.weight)
    # A spreadsheet's cell holds 32,767 characters, so the lists are of examples.
    others, ids = " | ".join(gap.wordings[1:11]), " | ".join(gap.conversations[:20])
    texts = others, " | ".join(gap.files), gap.closed_in, gap.last_seen, ids
    return gap.business, gap.kind, gap.wordings[0], *counts, *(text or None for text in texts)
