"""A stored run, read back as a result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl
from sqlalchemy import Row

from graph_engine.definitions.graph import Graph
from graph_engine.judging.calls import Calls
from graph_engine.logic.decider import Decider
from graph_engine.models.usage import Usage
from graph_engine.options.settings import RateOptions
from graph_engine.results.judged import read_judged
from graph_engine.results.result import Result
from graph_engine.results.run_info import RunInfo, stored_usage_by_judge
from graph_engine.store.database import Store
from graph_engine.store.runs import RunRecord, find_run, run_graph, verdict_pages
from graph_engine.tables.columns import (
    OWN_WEIGHT,
    SAMPLE_WEIGHT,
    SCOPES,
    SEVERITIES,
    VERDICTS,
    as_text,
    metadata_column,
    taken_names,
)
from graph_engine.tables.weights import with_sample_columns
from graph_engine.verdict import Verdict, severity_column

_SEARCHED = 50
_OWN = ("business", "started_at")
_NUMBERS = {frozenset({int}): pl.Int64, frozenset({float}): pl.Float64, frozenset({int, float}): pl.Float64}


def load_result(
    store: Store, reference: str, options: RateOptions | None = None, decider: Decider | None = None
) -> Result:
    """The run's own `weight` and `cluster` hold, unless `options` gives others."""
    record = find_run(store, reference)
    decider = decider or Decider(run_graph(store, record.id))
    options = options or RateOptions()
    design = {name: getattr(options, name) or value for name, value in record.setup["design"].items()}
    taken = {*decider.graph.judges, *design.values()}
    table, sample_warnings = with_sample_columns(_table(store, record.id, decider.graph), taken, OWN_WEIGHT)
    warnings = [*(record.outcome or {})["warnings"], *sample_warnings]
    info = _info(record, _failure_details(store, record.id, decider.graph, table))
    return Result(decider, table, options.model_copy(update=design), info, warnings)


def _failure_details(store: Store, run: str, graph: Graph, table: pl.DataFrame) -> dict[str, str]:
    failed = table.filter(pl.any_horizontal(pl.col(*graph.asked) == Verdict.ERROR.value))["id"].head(
        _SEARCHED
    )
    judgments = (
        one.judgment
        for judged in read_judged(store, run, list(failed))
        for one in judged.judge_results.values()
    )
    return dict(sorted((judgment.cause, judgment.reason) for judgment in judgments if judgment.cause))


def _info(record: RunRecord, failure_details: dict[str, str]) -> RunInfo:
    outcome = record.outcome or {}
    return RunInfo(
        id=record.id,
        started_at=record.started_at,
        models=record.setup["models"],
        calls=Calls(**outcome["calls"]),
        usage=Usage(**outcome["usage"]),
        usage_by_judge=stored_usage_by_judge(outcome),
        left_out=outcome["left_out"],
        disagreement=outcome["disagreement"],
        failures=outcome["failures"],
        failure_details=failure_details,
        options=record.setup["options"],
    )


def _table(store: Store, run: str, graph: Graph) -> pl.DataFrame:
    types: dict[str, set[type]] = defaultdict(set)
    pages = [_page(rows, graph, types) for rows in verdict_pages(store, run)]
    table = pl.concat([_page([], graph, types), *pages], how="diagonal", rechunk=True)
    unused = [name for name in (*_own_columns(graph), SAMPLE_WEIGHT) if table[name].is_null().all()]
    return table.drop(unused).with_columns(_typed(table[name], kinds) for name, kinds in types.items())


def _own_columns(graph: Graph) -> list[str]:
    return [metadata_column(name, taken_names(graph)) for name in _OWN]


def _page(rows: Sequence[Row[Any]], graph: Graph, types: dict[str, set[type]]) -> pl.DataFrame:
    business, started_at = _own_columns(graph)
    taken = taken_names(graph) | set(_OWN)
    columns = [
        pl.Series("id", [row.id for row in rows], pl.String),
        pl.Series("scope", [row.scope for row in rows], SCOPES),
        pl.Series(business, [row.business for row in rows], pl.String),
        pl.Series(started_at, [row.started_at for row in rows], pl.String),
        pl.Series(SAMPLE_WEIGHT, [row.weight for row in rows], pl.Float64),
        *(pl.Series(name, [row.verdicts[name] for row in rows], VERDICTS) for name in graph.asked),
        *(
            pl.Series(name, [row.verdicts.get(name) for row in rows], SEVERITIES)
            for name in map(severity_column, graph.with_severity)
        ),
    ]
    for field in dict.fromkeys(field for row in rows for field in row.metadata):
        name, values = metadata_column(field, taken), [row.metadata.get(field) for row in rows]
        types[name].update(type(value) for value in values if value is not None)
        columns.append(pl.Series(name, map(as_text, values), pl.String))
    return pl.DataFrame(columns)


def _typed(texts: pl.Series, kinds: set[type]) -> pl.Series:
    """A field keeps its type where every conversation agrees on one."""
    if kinds == {bool}:
        return texts == "true"
    numbers = texts.cast(_NUMBERS.get(frozenset(kinds), pl.String), strict=False)
    return numbers if numbers.null_count() == texts.null_count() else texts
