"""The labelled conversations, matched to their verdicts."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graph_engine.audits.fidelity.answers import Answers, Reference, from_verdicts
from graph_engine.errors import refuse
from graph_engine.results.deciding import private
from graph_engine.results.result import Result
from graph_engine.results.tally import CLUSTER, WEIGHT
from graph_engine.stats.confusion import Flags, Numbers
from graph_engine.tables.columns import COMPLETE, SAMPLE_WEIGHT, verdicts_or_minor
from graph_engine.tables.labels import Labels
from graph_engine.tables.weights import multiplied

Kinds = NDArray[np.uint32]

_ROUNDING = 0.005
"""A spreadsheet may save a weight with only two decimals."""


class Sample:
    """`population` holds the conversations that rates count, and `places` the labelled ones' rows."""

    def __init__(self, result: Result, labels: Labels, ids: Collection[str] | None = None) -> None:
        """`ids` chooses the rows, so that two samples line up. By default they are all that have a label."""
        self.result, self.labels, self.graph = result, labels, result.graph
        self.population = self.counted(result)
        if labels.clusters and CLUSTER not in self.population:
            own = pl.col("id").replace_strict(labels.clusters, default=private("id") + pl.col("id"))
            self.population = self.population.with_columns(own.alias(CLUSTER))
        settled = labels.settled()
        self.unmatched = settled["id"].filter(~settled["id"].is_in(result.table["id"].implode())).to_list()
        matched = settled.filter(pl.col("id").is_in(self.population["id"].implode()))
        self.uncounted = settled.height - matched.height - len(self.unmatched)
        labelled = pl.any_horizontal(pl.col(name).is_not_null() for name in labels.names)
        self.rows = matched.filter(labelled if ids is None else pl.col("id").is_in(list(ids)))
        if self.rows.is_empty():
            raise self._no_match(settled)
        self.places = self.population["id"].is_in(self.rows["id"].implode()).arg_true().to_numpy()
        self.reference = Reference(result.decider.circuit)

    @staticmethod
    def counted(result: Result) -> pl.DataFrame:
        return result.decided().filter(COMPLETE & (pl.col(WEIGHT) > 0)).sort("id").collect()

    def __len__(self) -> int:
        return self.rows.height

    def filled(self, names: Collection[str]) -> Flags:
        """Which rows have a label in any of these columns."""
        given = (pl.col(name).is_not_null() for name in self.labels.names if name in names)
        return self.rows.select(pl.any_horizontal(pl.col("id").is_null(), *given)).to_series().to_numpy()

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        return (
            self.population[self.places]
            .select(verdicts_or_minor(self.graph, name) for name in self.graph.asked)
            .cast(pl.String)
        )

    @cached_property
    def said(self) -> Answers:
        return from_verdicts(self.result.decider.circuit, self.verdicts)

    @cached_property
    def truth(self) -> Answers:
        return self.reference.answers(self.rows.select(self.labels.names))

    @cached_property
    def population_weights(self) -> Numbers:
        return self.population[WEIGHT].to_numpy()

    @cached_property
    def repeats_weights(self) -> bool:
        """Whether the labels' weights are the conversations' own, as in a table made from `--out`."""
        given, own = self.rows[SAMPLE_WEIGHT].to_numpy(), self.population_weights[self.places]
        return bool(np.ptp(given) > 0 and np.allclose(given, own, rtol=_ROUNDING, atol=0))

    @cached_property
    def label_weights(self) -> Numbers:
        """1 over each one's chance of being labelled, once it had been judged."""
        return np.ones(len(self)) if self.repeats_weights else self.rows[SAMPLE_WEIGHT].to_numpy()

    @cached_property
    def weights(self) -> Numbers:
        """A conversation can be sampled twice: to be judged, and then to be labelled."""
        return multiplied(
            pl.Series(self.population_weights[self.places]), pl.Series(self.label_weights)
        ).to_numpy()

    @cached_property
    def population_clusters(self) -> NDArray[np.intp] | None:
        return self.population[CLUSTER].rank("dense").to_numpy() if CLUSTER in self.population else None

    @cached_property
    def clusters(self) -> NDArray[np.intp] | None:
        return None if self.population_clusters is None else self.population_clusters[self.places]

    @cached_property
    def traits(self) -> dict[str, Kinds]:
        """Each conversation's value of everything that the labelled ones could differ in, as a number."""
        table, graph = self.population, self.graph
        traits = {f"`{rate}`": table[private("rate", rate)] for rate in graph.rates}
        traits |= {f"`{name}`": table[name] for name in (*graph.judges, "business") if name in table}
        if "started_at" in table:
            traits["the day that they started"] = table["started_at"].cast(pl.String).str.head(10)
        return {
            trait: values.cast(pl.String).rank("dense").fill_null(0).to_numpy()
            for trait, values in traits.items()
            if not values.dtype.is_nested()
        }

    def _no_match(self, settled: pl.DataFrame) -> Exception:
        theirs, ours = (", ".join(table["id"].head(3)) or "none" for table in (settled, self.population))
        fix = f"the labels' ids start with: {theirs}; the complete conversations' with: {ours}"
        return refuse("no complete conversation has both verdicts and a label", fix)
