"""A whole table of verdicts decided, each distinct pattern once."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.logic.bulk import Bulk, Patterns, suits_bulk
from graph_engine.logic.causes import cause_parents
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision
from graph_engine.logic.diagrams import Diagram, within_limits
from graph_engine.tables.columns import VERDICTS_OR_MINOR, verdicts_or_minor
from graph_engine.verdict import VerdictOrMinor, from_columns

_JUDGES_A_WORD = 21  # Three bits a verdict, in 64.
_FEW_PATTERNS = 1000  # So few are decided one by one in less time than numpy takes to import.


def private(kind: str, name: object = "") -> str:
    """The name of a working column, behind a control character that no real header holds."""
    return f"\x1f{kind}:{name}"


def pattern_words(graph: Graph) -> list[pl.Expr]:
    """Each row's verdicts packed into integers, which group and join far faster than the columns."""
    names = sorted(graph.asked)
    chunks = [names[start : start + _JUDGES_A_WORD] for start in range(0, len(names), _JUDGES_A_WORD)]
    return [_packed(graph, chunk).alias(private("pattern", n)) for n, chunk in enumerate(chunks)]


def _packed(graph: Graph, names: Sequence[str]) -> pl.Expr:
    digits = [
        verdicts_or_minor(graph, name).to_physical().cast(pl.UInt64) * 8**place
        for place, name in enumerate(names)
    ]
    return pl.sum_horizontal(digits)


def decide_patterns(decider: Decider, words: pl.DataFrame) -> pl.DataFrame:
    """Each row of pattern words with its verdicts, `state`, the nodes and the working columns."""
    patterns = words.with_columns(_unpacked(decider.graph))
    many = patterns.height > _FEW_PATTERNS and suits_bulk(decider.circuit)
    decide = decide_in_bulk if many else decide_one_by_one
    return patterns.hstack(decide(decider, patterns))


def _unpacked(graph: Graph) -> Iterator[pl.Expr]:
    verdicts = pl.lit(pl.Series(VERDICTS_OR_MINOR.categories, dtype=VERDICTS_OR_MINOR))
    for number, name in enumerate(sorted(graph.asked)):
        word, place = divmod(number, _JUDGES_A_WORD)
        yield verdicts.gather(pl.col(private("pattern", word)) // 8**place % 8).alias(name)


def decide_in_bulk(decider: Decider, patterns: pl.DataFrame) -> pl.DataFrame:
    import numpy as np

    graph, circuit, count = decider.graph, decider.circuit, patterns.height

    def said(judge: str, verdicts: Collection[VerdictOrMinor]) -> Patterns:
        holds = patterns[judge].is_in([verdict.value for verdict in verdicts]).to_numpy()
        return int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")

    def flags(chosen: Patterns) -> pl.Series:
        packed = np.frombuffer(chosen.to_bytes(-(-count // 8), "little"), np.uint8)
        return pl.Series(np.unpackbits(packed, count=count, bitorder="little").view(bool))

    def which(cases: Iterable[tuple[object, Diagram]], kind: pl.DataType | type[pl.DataType]) -> pl.Expr:
        whens = [pl.when(flags(values.certain(where))).then(pl.lit(value, kind)) for value, where in cases]
        return pl.coalesce(*whens, pl.repeat(None, count, dtype=kind))

    def outcomes(bulk: Bulk, rate: str) -> pl.Expr:
        possible = circuit.rates[rate].items()
        return pl.sum_horizontal(
            flags(bulk.possible(where)).cast(pl.UInt8) * one.value for one, where in possible
        ).cast(pl.UInt8)

    values, bounds = Bulk(circuit, count, said), Bulk(circuit, count, said, for_bounds=True)
    causes = {name: decider.causes.get(name, circuit.space.false) for name in cause_parents(graph)}
    named = circuit.named
    with within_limits(graph):
        return pl.select(
            which(circuit.states.items(), pl.Enum(graph.states)).alias("state"),
            which(enumerate(circuit.wins), pl.Int32).alias(private("rule")),
            *(which([(True, named[n]), (False, ~named[n])], pl.Boolean).alias(n) for n in graph.nodes),
            *(outcomes(values, rate).alias(private("rate", rate)) for rate in graph.rates),
            *(outcomes(bounds, rate).alias(private("bounds", rate)) for rate in graph.rates),
            *(flags(values.certain(where)).alias(private("cause", name)) for name, where in causes.items()),
            *(flags(values.depending_on(name)).alias(private("blocking", name)) for name in graph.asked),
        )


def decide_one_by_one(decider: Decider, patterns: pl.DataFrame) -> pl.DataFrame:
    graph = decider.graph
    rows = patterns.select(sorted(graph.asked)).iter_rows(named=True)
    decisions = [decider.decide(from_columns(row)) for row in rows]
    return pl.DataFrame(
        [
            pl.Series("state", [decision.state for decision in decisions], pl.Enum(graph.states)),
            pl.Series(private("rule"), [decision.rule for decision in decisions], pl.Int32),
            *(pl.Series(name, [d.nodes[name] for d in decisions], pl.Boolean) for name in graph.nodes),
            *(series for name in graph.rates for series in _outcomes(name, decisions)),
            *(_flags("cause", name, [d.causes for d in decisions]) for name in cause_parents(graph)),
            *(_flags("blocking", name, [d.blocking for d in decisions]) for name in graph.asked),
        ]
    )


def _outcomes(rate: str, decisions: Sequence[Decision]) -> list[pl.Series]:
    return [
        pl.Series(private("rate", rate), [decision.rates[rate].value for decision in decisions], pl.UInt8),
        pl.Series(private("bounds", rate), [decision.bounds[rate].value for decision in decisions], pl.UInt8),
    ]


def _flags(kind: str, name: str, lists: Sequence[tuple[str, ...]]) -> pl.Series:
    return pl.Series(private(kind, name), [name in names for names in lists], pl.Boolean)
