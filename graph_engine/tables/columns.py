"""The columns of a verdict table."""

import json
from collections.abc import Collection

import polars as pl

from context_store.sheets import plain_name
from graph_engine.definitions.graph import Graph
from graph_engine.errors import InputError, did_you_mean, refuse
from graph_engine.verdict import MINOR, Scope, Severity, Verdict, severity_column

VERDICTS = pl.Enum([verdict.value for verdict in Verdict])
SEVERITIES = pl.Enum([severity.value for severity in Severity])
VERDICTS_OR_MINOR = pl.Enum([*VERDICTS.categories, MINOR.value])
SCOPES = pl.Enum([scope.value for scope in Scope])
COMPLETE = pl.col("scope") == Scope.COMPLETE.value

SAMPLE_WEIGHT = "sample.weight"
"""How many conversations a sampled one stands for. A table that has this column is always weighted."""

SAMPLE_CLUSTER = "sample.cluster"
"""Marks conversations that are repeats of one another. A table that has it is clustered by it, by default."""

PERIODS = {"day": "1d", "week": "1w"}
META = "meta."

OWN_WEIGHT = META + SAMPLE_WEIGHT
"""The `sample.weight` that conversations came with. A run's own draw multiplies it, and is kept apart."""


def verdict_columns(graph: Graph) -> list[str]:
    """One for each verdict, however many names read it, and one for each severity."""
    return [*graph.asked, *map(severity_column, graph.with_severity)]


def verdicts_or_minor(graph: Graph, judge: str) -> pl.Expr:
    """The verdicts that a judge's name reads, with `minor` for a minor `no`."""
    asked = graph.asked_as[judge]
    words = pl.col(asked).to_physical()
    if asked in graph.with_severity:
        minor = (pl.col(asked) == Verdict.NO.value) & (pl.col(severity_column(asked)) == MINOR.value)
        words = pl.when(minor).then(len(Verdict)).otherwise(words)
    return pl.lit(pl.Series(VERDICTS_OR_MINOR.categories, dtype=VERDICTS_OR_MINOR)).gather(words).alias(judge)


def counted_no(graph: Graph, judge: str) -> pl.Expr:
    """Where a judge said `no`, of a severity that this name counts."""
    counted = [Verdict.NO.value, *[MINOR.value] * (graph.judges[judge].counts == "any")]
    return verdicts_or_minor(graph, judge).is_in(counted)


def taken_names(graph: Graph) -> frozenset[str]:
    """The names that a metadata field cannot keep in a table."""
    return frozenset(
        {"id", "state", "scope", SAMPLE_WEIGHT, *graph.judges, *verdict_columns(graph), *graph.nodes}
    )


def metadata_column(field: str, taken: Collection[str]) -> str:
    """A field that already has the prefix gets another, so that no two fields share a column."""
    return META + field if field in taken or field.startswith(META) else field


def find_column(field: str, columns: Collection[str], purpose: str) -> str:
    """The column that a user means by a field: their own metadata before a column of ours."""
    for column in (META + field, field):
        if column in columns:
            return column
    for prefix in (META, ""):
        ours = [column for column in columns if column.startswith(prefix)]
        folded = [column for column in ours if plain_name(column) == plain_name(prefix + field)]
        if len(folded) == 1:
            return folded[0]
    raise no_such_field(field, columns, purpose)


def no_such_field(field: str, known: Collection[str], purpose: str) -> InputError:
    fix = did_you_mean(field, known, f"the fields are: {', '.join(sorted(known)[:40]) or 'none'}")
    return refuse(f"no conversation has the field `{field}`, which {purpose} names", fix)


def as_text(value: object) -> str | None:
    """A metadata value as a table shows it."""
    if value is None or isinstance(value, str):
        return value or None
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
