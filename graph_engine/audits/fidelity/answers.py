"""What verdicts, or labels, settle about every name and rate of a graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graph_engine.definitions.graph import Graph
from graph_engine.logic.assumptions import JUDGED, VerdictValues, readings
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.diagrams import Diagram, truth, within_limits
from graph_engine.logic.structure import beneath, beneath_rates
from graph_engine.tables.labels import STATE
from graph_engine.verdict import Verdict, from_columns, verdict_or_minor

Codes = NDArray[np.int8]
Row = Mapping[str, str | None]

NO, YES, UNKNOWN, UNLABELLED = 0, 1, -1, -2
"""A name's code. A rate's code is the value of its `Outcome`, or `UNLABELLED`."""


@dataclass(frozen=True)
class Answers:
    """A code for each conversation."""

    names: Mapping[str, Codes]
    rates: Mapping[str, Codes]


def from_verdicts(circuit: Circuit, verdicts: pl.DataFrame, *, rates_only: bool = False) -> Answers:
    """As the graph reads them, except that a judge which was not assessed is itself unknown."""
    graph = circuit.graph
    assuming = VerdictValues(graph)
    certain = {name: readings(use, for_bounds=True) for name, use in graph.judges.items()}
    names = [] if rates_only else list(circuit.named)

    def read(row: Row) -> list[int]:
        given = from_columns({name: word or Verdict.SKIPPED for name, word in row.items()})
        left = circuit.space.given(assuming.values(given))
        own = {name: reading.get(given[graph.asked_as[name]]) for name, reading in certain.items()}
        values = [own.get(n) if n in graph.judges else truth(left(circuit.named[n])) for n in names]
        return [*map(_code, values), *(outcome.value for outcome in circuit.possible_outcomes(left).values())]

    return _each_pattern(graph, names, verdicts.select(list(graph.asked)), read)


class Reference:
    """Labels, taken through the graph: a name has a value where every completion of them agrees."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit, self._graph = circuit, circuit.graph
        self._below, self._below_rates = beneath(circuit.graph), beneath_rates(circuit.graph)

    def answers(self, labels: pl.DataFrame) -> Answers:
        return _each_pattern(self._graph, list(self._circuit.named), labels, self._read)

    def contradictory(self, labels: pl.DataFrame) -> list[bool]:
        """Where the graph allows no conversation to have all of a row's labels."""

        @cache
        def impossible(row: tuple[str | None, ...]) -> bool:
            return not self._allowed(self._stated(dict(zip(labels.columns, row, strict=True)))).satisfiable()

        with within_limits(self._graph):
            return list(map(impossible, labels.iter_rows()))

    def _read(self, row: Row) -> list[int]:
        stated = self._stated(row)
        allowed = self._allowed(stated)
        # Labels that contradict one another each stand for their own name, and settle nothing else.
        allowed = allowed if allowed.satisfiable() else self._circuit.space.true
        touched = frozenset().union(*(self._below[name] for name in stated))
        names = [
            _code(stated.get(name, _within(allowed, where))) if touched & self._below[name] else UNLABELLED
            for name, where in self._circuit.named.items()
        ]
        rates = [
            sum(outcome.value for outcome, where in outcomes.items() if (allowed & where).satisfiable())
            if touched & self._below_rates[name]
            else UNLABELLED
            for name, outcomes in self._circuit.rates.items()
        ]
        return names + rates

    def _stated(self, row: Row) -> dict[str, bool]:
        stated = {state: state == row[STATE] for state in self._graph.states if row.get(STATE)}
        said = {name: verdict_or_minor(word) for name, word in row.items() if word and name != STATE}
        for column, verdict in said.items():
            for name in self._graph.readers.get(column, [column]):
                meanings = readings(self._graph.judges[name]) if name in self._graph.judges else JUDGED
                if verdict in meanings:
                    stated[name] = meanings[verdict]
        return stated

    def _allowed(self, stated: Mapping[str, bool]) -> Diagram:
        named, space = self._circuit.named, self._circuit.space
        space.make_room()
        return space.all(named[name] if value else ~named[name] for name, value in stated.items())


def _within(allowed: Diagram, where: Diagram) -> bool | None:
    if not (allowed & ~where).satisfiable():
        return True
    return None if (allowed & where).satisfiable() else False


def _code(value: bool | None) -> int:
    return UNKNOWN if value is None else int(value)


def _each_pattern(
    graph: Graph, names: list[str], rows: pl.DataFrame, read: Callable[[Row], list[int]]
) -> Answers:
    """`read` gives the codes of the names and then of the rates, once for each distinct row."""
    patterns: dict[tuple[str | None, ...], int] = {}
    index = [patterns.setdefault(row, len(patterns)) for row in rows.iter_rows()]
    with within_limits(graph):
        codes = [read(dict(zip(rows.columns, pattern, strict=True))) for pattern in patterns]
    columns = list(np.array(codes, np.int8)[index].T)
    return Answers(
        dict(zip(names, columns, strict=False)), dict(zip(graph.rates, columns[len(names) :], strict=True))
    )
