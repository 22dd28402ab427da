"""Everything that a report says of one result."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from graph_engine.errors import GraphEngineWarning
from graph_engine.insights import business_report, overview
from graph_engine.insights.shown_conversations import (
    MOST_CONVERSATIONS,
    ShownConversations,
    choose,
    choose_shown,
)
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.worklists.defects import Defect, rank_defects
from graph_engine.worklists.gaps import Gap, count_unjudged, find_gaps, gap_judges
from graph_engine.worklists.meaning import QuestionGrouper

_MOST_BUSINESSES = 25
_MOST_GAPS = 10
_MOST_GAPS_OF_ONE = 200
EXAMPLES = 3


@dataclass(frozen=True)
class Worklist:
    """One business's gaps, as far as a page has room for them."""

    business: str
    conversations: int
    shown: Sequence[Gap]
    total: int


@dataclass(frozen=True)
class ReportData:
    result: Result
    rates: Sequence[str]
    failing: Sequence[str]
    trend: overview.Trend | None
    gaps: Sequence[Gap] | None
    """None where they cannot be known: no judge of the data, or no stored judge results."""
    unjudged: int
    """Conversations with a missing verdict that may hide a gap."""
    by_words_only: bool
    """Whether questions were grouped without the encoder, because it could not be loaded."""
    worklists: Sequence[Worklist]
    shown_conversations: ShownConversations


@dataclass(frozen=True)
class RunReportData(ReportData):
    counts: dict[str, int]
    tree: Sequence[overview.Branch]
    slicing: overview.Slicing | None
    defects: Sequence[Defect]


@dataclass(frozen=True)
class BusinessReportData(ReportData):
    business: str


def run_report_data(
    store: Store | None, result: Result, first: Sequence[str] = (), encoder: Path | None = None
) -> RunReportData:
    """`first` names conversations that a sample should hold before any others."""
    grouper = QuestionGrouper(encoder)
    gaps, counts = _gaps(store, result, grouper), overview.graph_counts(result)
    worklists, slicing = _worklists(gaps or (), _MOST_GAPS), overview.slicing(result)
    examples = _examples([gap for worklist in worklists for gap in worklist.shown], EXAMPLES)
    return RunReportData(
        result=result,
        rates=list(result.graph.rates),
        failing=overview.failing_states(result),
        trend=overview.trend(result),
        gaps=gaps,
        by_words_only=bool(grouper.failure),
        unjudged=count_unjudged(result),
        worklists=worklists,
        shown_conversations=choose_shown(
            store, result, choose(result, [*first, *examples]), slicing.fields if slicing else ()
        ),
        counts=counts,
        tree=overview.cause_tree(result, counts),
        slicing=slicing,
        defects=rank_defects(result),
    )


def business_report_data(
    store: Store | None, whole: Result, business: str, transcripts: bool = False, encoder: Path | None = None
) -> BusinessReportData:
    result = business_report.own_result(whole, business)
    grouper = QuestionGrouper(encoder)
    found = _gaps(store, result, grouper)
    hide = business_report.mask_for(store, business, found or ())
    ids = business_report.safe_ids(found or (), hide)
    gaps = None if found is None else [business_report.masked_gap(gap, hide, ids) for gap in found]
    examples = _examples(found or (), MOST_CONVERSATIONS)[:MOST_CONVERSATIONS] if transcripts else []
    shown_conversations = choose_shown(store, result, examples)
    return BusinessReportData(
        result=result,
        rates=business_report.own_rates(result.graph),
        failing=overview.failing_states(result),
        trend=overview.trend(result),
        gaps=gaps,
        by_words_only=bool(grouper.failure),
        worklists=_worklists(gaps or (), _MOST_GAPS_OF_ONE),
        shown_conversations=business_report.masked_conversations(shown_conversations, gaps or (), hide, ids),
        business=business,
        unjudged=count_unjudged(result),
    )


def _gaps(store: Store | None, result: Result, grouper: QuestionGrouper) -> list[Gap] | None:
    if not (store and result.run and gap_judges(result.graph)):
        return None
    gaps = find_gaps(store, result.run.id, result, grouper)
    if grouper.failure:
        message = f"gaps are grouped by their words alone, so one may be listed twice: {grouper.failure}"
        warnings.warn(message, GraphEngineWarning, stacklevel=2)
    return gaps


def _worklists(gaps: Sequence[Gap], most: int) -> list[Worklist]:
    by_business = groupby(sorted(gaps, key=lambda gap: gap.business), key=lambda gap: gap.business)
    lists = sorted((list(own) for _, own in by_business), key=lambda own: -sum(gap.weight for gap in own))
    return [
        Worklist(own[0].business, len({name for g in own for name in g.conversations}), own[:most], len(own))
        for own in lists[:_MOST_BUSINESSES]
    ]


def _examples(gaps: Sequence[Gap], each: int) -> list[str]:
    """Every gap's first conversation, then every gap's second, and so on."""
    ranked = [(n, name) for gap in gaps for n, name in enumerate(gap.conversations[:each])]
    return list(dict.fromkeys(name for _, name in sorted(ranked, key=lambda pair: pair[0])))
