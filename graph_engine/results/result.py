"""What a graph makes of a table of verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from graph_engine.errors import refuse
from graph_engine.logic.decider import Decider
from graph_engine.options.settings import RateOptions
from graph_engine.results.audit_status import AuditStatus
from graph_engine.results.deciding import decide_patterns, pattern_words, private
from graph_engine.results.dominance import dominance_warnings
from graph_engine.results.gates import Gate, over_allowance, require_gates, try_gates
from graph_engine.results.lost import lost_in_reading, lost_in_simulation, lost_warnings
from graph_engine.results.pass_k import PassK, pass_k
from graph_engine.results.run_info import RunInfo
from graph_engine.results.screening import screened, unread_warnings
from graph_engine.results.severities import severity_warnings
from graph_engine.results.slices import Slice, letter_case_warnings, natural_order
from graph_engine.results.summary import Rate, Summary
from graph_engine.results.tally import CLUSTER, COUNT, SQUARES, WEIGHT, tally
from graph_engine.tables.columns import (
    OWN_WEIGHT,
    SAMPLE_CLUSTER,
    SAMPLE_WEIGHT,
    find_column,
    verdict_columns,
)
from graph_engine.tables.fields import slice_values
from graph_engine.tables.files import write_table
from graph_engine.tables.verdict_table import read_verdicts
from graph_engine.tables.weights import (
    WEIGHT_RULE,
    as_weights,
    first_unusable,
    multiplied,
    with_sample_columns,
)
from graph_engine.verdict import Scope


class Result:
    """End states and rates. `frame` has a row for each conversation; `to_dict` is what `--json` prints."""

    def __init__(
        self,
        decider: Decider,
        table: pl.DataFrame,
        options: RateOptions,
        run: RunInfo | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        """`table` has `id`, `scope`, the `verdict_columns`, and any metadata."""
        require_gates(decider.graph, options)
        if SAMPLE_CLUSTER in table.columns and not options.cluster:
            options = options.model_copy(update={"cluster": SAMPLE_CLUSTER})
        self.graph = decider.graph
        self.run = run
        self.options = options
        self.input_warnings = tuple(warnings)
        """Those that hold however the table is sliced, weighted or clustered."""
        self.decider = decider
        self.table = table
        self.audits: Mapping[str, AuditStatus] = dict.fromkeys(self.graph.rates if run else (), AuditStatus())
        """For each rate of a run: its NDR and corrected value, or why there are none."""
        named = options.weight and find_column(options.weight, table.columns, "--weight")
        weights = dict.fromkeys((SAMPLE_WEIGHT, OWN_WEIGHT, named))
        self.weight_columns = [column for column in weights if column and column in table.columns]
        """A conversation's weight is the product of these."""
        self.weighted = bool(self.weight_columns)
        words = pattern_words(self.graph)
        self._pattern = [word.meta.output_name() for word in words]
        self._rows = table.with_columns(*words, *self._design())

    @cached_property
    def summary(self) -> Summary:
        return self._tally(self._rows, [])[()]

    @property
    def rates(self) -> Mapping[str, Rate]:
        return self.summary.rates

    @property
    def states(self) -> Mapping[str, int]:
        return self.summary.states

    @cached_property
    def frame(self) -> pl.DataFrame:
        """`id`, `state`, `scope`, the verdicts, the nodes and the metadata, in order of id."""
        ours = ["id", "state", "scope", *sorted(verdict_columns(self.graph)), *sorted(self.graph.nodes)]
        theirs = sorted(set(self.table.columns) - set(ours))
        words = pl.col("state", "scope", *verdict_columns(self.graph)).cast(pl.String)
        columns = [pl.selectors.by_name([*ours, *theirs])]
        return self.decided().select(columns).with_columns(words).sort("id").collect()

    def by(self, *fields: str) -> list[Slice]:
        """The summary of each slice. A field is any metadata, `business`, `day` or `week`."""
        keys = [private("by", n) for n in range(len(fields))]
        values = [slice_values(self.table, field).alias(key) for field, key in zip(fields, keys, strict=True)]
        summaries = self._tally(self._rows.with_columns(values), keys)
        return [
            Slice(dict(zip(fields, key, strict=True)), summary, summary.complete < self.options.min_slice)
            for key, summary in sorted(summaries.items(), key=lambda item: natural_order(item[0]))
        ]

    @cached_property
    def slices(self) -> list[Slice]:
        return self.by(*self.options.by) if self.options.by else []

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        field = self.options.cluster
        dominated = dominance_warnings(field, self.summary, self.slices) if field else ()
        return (
            *unread_warnings(self.graph, self.run),
            *self.input_warnings,
            *lost_warnings(self.table),
            *severity_warnings(self.graph, self.table, screened(self.graph, self.run)),
            *letter_case_warnings(self.slices),
            *dominated,
        )

    @cached_property
    def gates(self) -> list[Gate]:
        """Each limit tried on the whole and, with `gate_slices`, on every slice large enough to read."""
        gates = list(try_gates(self.summary, self.options))
        for part in self.slices if self.options.gate_slices else ():
            if not part.small:
                gates += try_gates(part.summary, self.options, part.values)
        # Records are only skipped when the user asks for that, so they do not fail the run's own gate.
        lost = over_allowance(lost_in_simulation(self.table), self.options)
        return [replace(gate, lost=lost) for gate in gates]

    @cached_property
    def lost(self) -> dict[str, int]:
        """How many conversations should be in the rates and are not, by cause."""
        return lost_in_simulation(self.table) | lost_in_reading(self.run.left_out if self.run else {})

    @cached_property
    def pass_k(self) -> dict[str, PassK]:
        """For each rate, where cases were repeated."""
        return pass_k(self.graph, self.decided().collect()) if SAMPLE_CLUSTER in self.table.columns else {}

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    def write(self, path: str | Path) -> None:
        """Save `frame` as CSV, JSON Lines or Parquet, by the ending. It is valid input to `aggregate`."""
        write_table(self.frame, Path(path))

    def to_dict(self) -> dict[str, Any]:
        graph = {
            "name": self.graph.name,
            "version": self.graph.version,
            "fingerprint": self.graph.fingerprint,
        }
        optional = {
            "audits": {rate: self.audits[rate].to_dict() for rate in sorted(self.audits)},
            "lost": self.lost,
            "pass_k": {rate: one.to_dict() for rate, one in sorted(self.pass_k.items())},
            "slices": [part.to_dict() for part in self.slices],
            "gates": [asdict(gate) | {"passed": gate.passed} for gate in self.gates],
        }
        return (
            (self.run.to_dict() if self.run else {})
            | {"graph": graph, **self.summary.to_dict(), "weighted": self.weighted}
            | {name: items for name, items in optional.items() if items}
            | {"warnings": list(self.warnings)}
        )

    def __repr__(self) -> str:
        rates = ", ".join(f"{name}={rate.value} {rate.bounds}" for name, rate in self.rates.items())
        return f"<Result of {self.graph.label} on {self.summary.conversations} conversations: {rates}>"

    def decided(self) -> pl.LazyFrame:
        """The table with every working column: weights, clusters, and each rate's outcome."""
        decisions = self._decisions.lazy().drop(self.graph.asked)
        rows = self._rows.lazy().join(decisions, on=self._pattern, how="left", maintain_order="left")
        return rows.with_columns(pl.when(pl.col("scope") != Scope.OPENING.value).then("state"))

    @cached_property
    def _decisions(self) -> pl.DataFrame:
        return decide_patterns(self.decider, self._rows.select(self._pattern).unique())

    def _tally(self, rows: pl.DataFrame, keys: list[str]) -> dict[tuple[Any, ...], Summary]:
        clusters = [CLUSTER] if self.options.cluster else []
        weight = pl.col(WEIGHT)
        squares = (weight / weight.sum()).pow(2).sum().fill_nan(0.0) if self.weighted else 1 / pl.len()
        sums = [pl.len().cast(pl.Int64).alias(COUNT), weight.sum(), squares.alias(SQUARES)]
        cells = rows.group_by(*self._pattern, "scope", *keys, *clusters).agg(sums)
        cells = cells.join(self._decisions, on=self._pattern)
        return tally(self.graph, cells, keys, plain=not (self.weighted or clusters))

    def _design(self) -> list[pl.Expr]:
        weight = self._weights()
        if not self.options.cluster:
            return [weight.alias(WEIGHT)]
        values = slice_values(self.table, self.options.cluster, "--cluster").cast(pl.String)
        # A conversation with no value is a cluster of its own.
        return [
            weight.alias(WEIGHT),
            pl.coalesce(values, private("id") + pl.col("id")).alias(CLUSTER),
        ]

    def _weights(self) -> pl.Expr:
        if not self.weighted:
            return pl.lit(1.0)
        for column in self.weight_columns:
            if unusable := first_unusable(self.table, column):
                raise refuse(unusable, WEIGHT_RULE)
        factors = (as_weights(self.table[column]).fill_null(0.0) for column in self.weight_columns)
        return pl.lit(multiplied(*factors))


def decide_table(decider: Decider, source: str | Path | pl.DataFrame, options: RateOptions) -> Result:
    graph = decider.graph
    taken = {*graph.judges, options.weight, options.cluster}
    table, warnings = with_sample_columns(read_verdicts(source, graph), taken, SAMPLE_WEIGHT)
    return Result(decider, table, options, warnings=[*map(str, graph.warnings), *warnings])
