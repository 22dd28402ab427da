"""What one business may be sent: its own conversations, with its customers' details masked."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import polars as pl

from graph_engine.conversations.transcript import Role
from graph_engine.definitions.graph import Graph
from graph_engine.errors import did_you_mean, refuse
from graph_engine.insights.overview import own_column
from graph_engine.insights.shown_conversations import ShownConversations
from graph_engine.logic.causes import levels
from graph_engine.logic.structure import beneath, names_beneath
from graph_engine.options.settings import RateOptions
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.tables.columns import PERIODS, find_column
from graph_engine.text.masking import mask
from graph_engine.worklists.defects import defect_names
from graph_engine.worklists.gaps import Gap, catalogue_codes, gap_judges

Mask = Callable[[str], str]

_SEEN_BY_THE_CUSTOMER = (Role.CUSTOMER, Role.AGENT, Role.HUMAN_AGENT)
_CODE = re.compile(r"[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*")


def own_result(result: Result, business: str) -> Result:
    """The business's conversations alone. The run's warnings count everyone's, so they are dropped."""
    column, wanted = own_column(result, "business"), unicodedata.normalize("NFC", business)
    names = (
        result.table[column].cast(pl.String).str.normalize("NFC") if column else pl.Series(dtype=pl.String)
    )
    if wanted not in names:
        fix = did_you_mean(wanted, set(names.drop_nulls()), "`--by business` lists the businesses")
        raise refuse(f"no conversation here is of the business `{business}`", fix)
    given = result.options
    # Within one business, clustering by business would leave a single unit and no interval.
    by_business = given.cluster and find_column(given.cluster, result.table.columns, "--cluster") == column
    options = RateOptions(
        weight=given.weight,
        cluster=None if by_business else given.cluster,
        by=tuple(field for field in given.by if field in PERIODS),
        min_slice=given.min_slice,
    )
    return Result(result.decider, result.table.filter(names == wanted), options, result.run)


def own_rates(graph: Graph) -> list[str]:
    """The rates that a business can move: they read its data, and none of the model's defects."""
    below = beneath(graph)
    data, defects = set(gap_judges(graph)), set(defect_names(graph) if levels(graph) else ())
    reads = {name: names_beneath(rate.of, below) for name, rate in graph.rates.items()}
    return [name for name, names in reads.items() if names & data and not names & defects]


def mask_for(store: Store | None, business: str, gaps: Collection[Gap]) -> Mask:
    """Hides all but what the business itself has published, today or in the facts that conflict."""
    today = store.context.snapshot_at(business, datetime.now(UTC)) if store else None
    passages = [*(store.context.passages(today.id) if store and today else ())]
    passages += [side for gap in gaps for side in gap.sides]
    # A catalogue can be numbered like orders, so its plain numbers stay only where they name a product.
    disputed = {side for gap in gaps for side in gap.sides}
    trusted = [passage.text for passage in passages if passage.kind != "catalog" or passage in disputed]
    words = {word for passage in passages for word in _CODE.findall(passage.text)}
    codes = sorted(word for word in words if re.search("[A-Za-z]", word) and re.search(r"\d", word))
    return partial(
        mask, published="\n".join([business, *trusted, *codes]), catalogue=catalogue_codes(passages)
    )


def safe_ids(gaps: Collection[Gap], hide: Mask) -> dict[str, str]:
    """An id may be a phone number. Masked, many would be the same, so those are numbered."""
    ids = sorted({name for gap in gaps for name in gap.conversations})
    return {name: name if hide(name) == name else f"[conversation {n}]" for n, name in enumerate(ids, 1)}


def masked_gap(gap: Gap, hide: Mask, ids: Mapping[str, str]) -> Gap:
    wordings = tuple(dict.fromkeys(map(hide, gap.wordings)))
    return replace(gap, wordings=wordings, conversations=tuple(ids[name] for name in gap.conversations))


def masked_conversations(
    shown_conversations: ShownConversations, gaps: Collection[Gap], hide: Mask, ids: Mapping[str, str]
) -> ShownConversations:
    """Built from a list of what may be sent, so that a field added to a shown conversation is left out.

    `gaps` are already masked. They stand in for the verdicts, whose reasons can quote a note or a tool.
    """
    masked = [
        {
            "id": ids[shown["id"]],
            "time": shown["time"],
            "turns": _seen_by_the_customer(shown, hide),
            "gaps": [gap.wordings[0] for gap in gaps if ids[shown["id"]] in gap.conversations],
        }
        for shown in shown_conversations.conversations
    ]
    return ShownConversations(len(ids), masked)


def _seen_by_the_customer(shown: Mapping[str, Any], hide: Mask) -> list[dict[str, Any]]:
    return [
        {"number": turn["number"], "role": turn["role"], "text": hide(turn["text"])}
        for turn in shown.get("turns", ())
        if turn["role"] in _SEEN_BY_THE_CUSTOMER and turn["text"]
    ]
