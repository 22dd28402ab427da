"""A user's table of labels: what people, or a better model, say of some conversations."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.errors import did_you_mean
from graph_engine.tables.columns import SAMPLE_CLUSTER, SAMPLE_WEIGHT, as_text
from graph_engine.tables.fields import slice_values
from graph_engine.tables.files import TableFile, read_table
from graph_engine.tables.verdict_table import (
    judge_columns,
    read_ids,
    read_judge,
    read_severities,
    read_verdict_words,
    read_words,
    require_columns,
)
from graph_engine.tables.weights import as_weights
from graph_engine.verdict import MINOR, Verdict, severity_column

LabelSource = str | Path | pl.DataFrame

STATE = "state"
RATER = "rater"
NOTE = "note"

_FROM_A_RUN = "the labels look like a table that --out wrote: each verdict left in it counts as a label"
_NO_LABEL = [Verdict.ERROR.value, Verdict.SKIPPED.value, Verdict.NOT_ASSESSED.value]


@dataclass(frozen=True)
class Labels:
    rows: pl.DataFrame
    """`id`, `sample.weight` and a text column for each of `names`: a row for each conversation and rater."""
    names: tuple[str, ...]
    """What has labels. `state` holds the names of end states; the others hold verdicts, with `minor` for
    a minor `no`. Null is no label."""
    warnings: Sequence[str] = ()
    clusters: Mapping[str, str] = field(default_factory=dict)
    """The `sample.cluster` of each conversation that has one."""
    with_severity: Collection[str] = ()
    notes: Mapping[tuple[str, str | None], Sequence[str]] = field(default_factory=dict)
    """By id and name, or by id and None where the note is about the whole conversation."""

    def note(self, conversation: str, names: Iterable[str]) -> str | None:
        """All that the raters wrote about these names, and then about the whole conversation."""
        found = (text for name in (*names, None) for text in self.notes.get((conversation, name), ()))
        return "\n".join(dict.fromkeys(found)) or None

    @property
    def several_raters(self) -> bool:
        return bool(self.rows["id"].is_duplicated().any())

    def settled(self) -> pl.DataFrame:
        """A row for each conversation, in order of id, with its raters' commonest label. A tie is null."""
        if not self.several_raters:
            return self.rows.sort("id")
        commonest = map(self._commonest, self.names)
        return self.rows.group_by("id").agg(pl.col(SAMPLE_WEIGHT).first(), *commonest).sort("id")

    def tied(self) -> list[str]:
        """The conversations on which raters split evenly about something."""
        if not self.several_raters:
            return []
        ties = self.rows.group_by("id").agg(
            self._commonest(name).is_null() & pl.col(name).is_not_null().any() for name in self.names
        )
        return sorted(ties.filter(pl.any_horizontal(self.names))["id"])

    def by_conversation(self, name: str) -> list[list[str]]:
        """Each conversation's labels of one name, from all its raters."""
        return self.rows.group_by("id").agg(pl.col(name).drop_nulls()).sort("id")[name].to_list()

    def _commonest(self, name: str) -> pl.Expr:
        """A `no` is major where more raters say so than say yes or minor."""
        words, no = pl.col(name).drop_nulls(), Verdict.NO.value
        mode = (words.replace(MINOR.value, no) if name in self.with_severity else words).mode()
        commonest = pl.when(mode.len() == 1).then(mode.first())
        if name not in self.with_severity:
            return commonest
        major, lesser = (words == no).sum(), words.is_in([Verdict.YES.value, MINOR.value]).sum()
        settled = pl.when((commonest != no) | (major > lesser)).then(commonest)
        return settled.when((commonest == no) & (major < lesser)).then(pl.lit(MINOR.value))


def note_column(name: str) -> str:
    return f"{name}.{NOTE}"


def read_labels(
    source: LabelSource, graph: Graph, *, excerpt: bool = False, other: Graph | None = None
) -> Labels:
    """`id`; a column for any judge, node or end state, or `state`; optionally `rater` and `sample.weight`.

    Where the graph is an `excerpt` of the one that was labelled, a column named like its judges is no slip.
    Nor is a column for the `other` graph of a diff, and a table that has one may have none for this graph.
    """
    known = _names(graph)
    file = read_table(source, ["id", *known])
    id_column = require_columns(file, ["id"], "a label table needs")["id"]
    rater = None if RATER in known else file.column(RATER)
    weight, cluster = file.column(SAMPLE_WEIGHT), file.column(SAMPLE_CLUSTER)
    judged = judge_columns(file, graph)
    found = {name: column for name in known if name not in graph.judges and (column := file.column(name))}
    ids = read_ids(file, id_column, unique=rater is None)
    if rater:
        _require_one_row_a_rater(file, ids, rater)
    columns = [read_judge_labels(file, graph, name, judged) for name in graph.asked if name in judged]
    columns += [_labels(file, column, name, graph) for name, column in found.items()]
    columns = [
        column if column.name == STATE else column.replace(_NO_LABEL, [None] * len(_NO_LABEL))
        for column in columns
    ]
    columns = [column for column in columns if column.is_not_null().any()]
    noted = _note_columns(file, known)
    theirs = _columns_for(file, other) if other else set()
    used = {id_column, rater, weight, cluster, *judged.values(), *found.values(), *noted.values(), *theirs}
    spare = [name for name in file.frame.columns if name not in used]
    if not (columns or theirs):
        fix = f"fill in a column for any of: {', '.join(known[:40])}"
        raise file.refuse(f"this table has no labels for {graph.label}", "".join(_hints(spare, known)) or fix)
    rows = pl.DataFrame([ids, _weights(file, weight, ids), *columns])
    warnings = _hints(spare, [] if excerpt else known)
    warnings += [_FROM_A_RUN] * ({STATE, "scope"} <= set(file.frame.columns))
    warnings += _without_severity(file, graph, judged)
    names = tuple(column.name for column in columns)
    return Labels(
        rows,
        names,
        warnings,
        _clusters(file, cluster, ids) if cluster else {},
        graph.with_severity,
        _notes(file, noted, ids),
    )


def _names(graph: Graph) -> list[str]:
    return [*graph.judges, *graph.nodes, *graph.states, *([STATE] if graph.states else [])]


def _columns_for(file: TableFile, graph: Graph) -> set[str]:
    names = _names(graph)
    found = [*map(file.column, names), *judge_columns(file, graph).values()]
    return {*filter(None, found), *_note_columns(file, names).values()}


def _note_columns(file: TableFile, known: Sequence[str]) -> dict[str | None, str]:
    """A column that is itself a judge's or a node's, such as `left_note`, holds labels and not notes."""
    taken = set(map(file.column, known))
    titles: dict[str | None, str] = {None: NOTE, **{name: note_column(name) for name in known}}
    found = {name: file.column(title) for name, title in titles.items()}
    return {name: column for name, column in found.items() if column and column not in taken}


def _notes(
    file: TableFile, columns: Mapping[str | None, str], ids: pl.Series
) -> dict[tuple[str, str | None], list[str]]:
    notes: dict[tuple[str, str | None], list[str]] = {}
    for name, column in columns.items():
        for conversation, cell in zip(ids, file.frame[column], strict=True):
            if text := (as_text(cell) or "").strip():
                notes.setdefault((conversation, name), []).append(text)
    return notes


def _labels(file: TableFile, column: str, name: str, graph: Graph) -> pl.Series:
    if name == STATE:
        states = {said.lower(): state for state in graph.states for said in (state, state.replace("_", " "))}
        return read_words(file, column, states, pl.Enum(graph.states), "an end state").cast(str).alias(name)
    return read_verdict_words(file, column).cast(pl.String).alias(name)


def read_judge_labels(file: TableFile, graph: Graph, judge: str, found: Mapping[str, str]) -> pl.Series:
    """An asked judge's labels as text, with `minor` for a minor `no`. `found` is from `judge_columns`."""
    verdicts = read_judge(file, graph, judge, found)
    minor = (read_severities(file, graph, verdicts, found) == MINOR.value).fill_null(False)
    return verdicts.cast(pl.String).set(minor, MINOR.value)


def _without_severity(file: TableFile, graph: Graph, found: Mapping[str, str]) -> Iterator[str]:
    for judge in (judge for judge in graph.counting_major if judge in found):
        verdicts = read_judge(file, graph, judge, found)
        if count := (
            (verdicts == Verdict.NO.value) & read_severities(file, graph, verdicts, found).is_null()
        ).sum():
            yield f"labels of `no` with no `{severity_column(judge)}` are counted as major: {count:,}"


def _require_one_row_a_rater(file: TableFile, ids: pl.Series, column: str) -> None:
    raters = file.frame[column].cast(pl.String).str.strip_chars().str.to_lowercase().alias(RATER)
    again = ~pl.DataFrame([ids, raters]).to_struct().is_first_distinct()
    if again.any():
        row = again.arg_true()[0]
        message = f"the rater `{file.frame[column][row] or ''}` labels `{ids[row]}` twice"
        raise file.refuse(message, "keep one row for each conversation and rater", row)


def _weights(file: TableFile, column: str | None, ids: pl.Series) -> pl.Series:
    if column is None:
        return pl.repeat(1.0, len(ids), dtype=pl.Float64, eager=True).alias(SAMPLE_WEIGHT)
    weights = as_weights(file.frame[column])
    if (bad := weights.fill_null(0) == 0).any():
        fix = "write 1 over its chance of being labelled, with a decimal point"
        raise file.refuse(f"this row has no usable `{SAMPLE_WEIGHT}`", fix, bad.arg_true()[0])
    weight = pl.col(SAMPLE_WEIGHT)
    table = pl.DataFrame([ids, weights.alias(SAMPLE_WEIGHT)])
    if (differs := table.select(weight != weight.first().over("id")).to_series()).any():
        row = differs.arg_true()[0]
        raise file.refuse(f"`{ids[row]}` has two weights", "give all its rows the same one", row)
    return table[SAMPLE_WEIGHT]


def _clusters(file: TableFile, column: str, ids: pl.Series) -> dict[str, str]:
    return dict(pl.DataFrame([ids, slice_values(file.frame, column).cast(pl.String)]).drop_nulls().rows())


def _hints(spare: Sequence[str], known: Sequence[str]) -> list[str]:
    """Other columns are the user's notes, but one that is nearly a name is likelier a slip."""
    names = [*known, SAMPLE_WEIGHT, SAMPLE_CLUSTER]
    close = {column: did_you_mean(column.lower(), names, cutoff=0.7) for column in spare}
    return [f"the labels' column `{column}` is not used: {hint}" for column, hint in close.items() if hint]
