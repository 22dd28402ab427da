"""A user's table of verdicts, checked and put in the form that a result needs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.errors import InputError, Problem, did_you_mean
from graph_engine.tables.columns import META, SAMPLE_WEIGHT, SCOPES, SEVERITIES, VERDICTS, taken_names
from graph_engine.tables.files import TableFile, read_table
from graph_engine.tables.weights import WEIGHT_RULE, as_weights
from graph_engine.verdict import SEVERITY_WORDS, VERDICT_WORDS, Scope, Verdict, severity_column

_VERDICTS = {word: verdict.value for word, verdict in VERDICT_WORDS.items()}
_SEVERITIES = {word: severity and severity.value for word, severity in SEVERITY_WORDS.items()}
_TOTALS = ("total", "totals", "grand total", "sum")
_SCOPES = {spelling: scope.value for scope in Scope for spelling in (scope.value, scope.replace("_", " "))}


def read_verdicts(source: str | Path | pl.DataFrame, graph: Graph) -> pl.DataFrame:
    """`id`, `scope`, the verdicts and the metadata. An empty cell is `skipped`, and so always unknown."""
    file = read_table(source, ["id", *graph.judges])
    found = judge_columns(file, graph)
    missing = [judge for judge in graph.asked if judge not in found]
    id_column = require_columns(file, ["id", *missing], f"{graph.label} needs", found.values())["id"]
    columns = [read_ids(file, id_column), _scopes(file)]
    for judge in graph.asked:
        columns.append(read_judge(file, graph, judge, found).fill_null(Verdict.SKIPPED))
        if judge in graph.with_severity:
            columns.append(read_severities(file, graph, columns[-1], found))
    used = {id_column, *found.values(), file.column("scope")}
    return pl.DataFrame([*columns, *_weights(file), *_metadata(file, graph, used)])


def judge_columns(file: TableFile, graph: Graph) -> dict[str, str]:
    """The file's column for each judge and severity that it has. An asked judge's may have another's name."""
    found = {name: column for name in graph.judges if (column := file.column(name))}
    for name in (name for judge in graph.with_severity for name in graph.readers[judge]):
        if (column := file.column(severity_column(name))) and column not in found.values():
            found[severity_column(name)] = column
        if name in found:
            found.setdefault(graph.asked_as[name], found[name])
    return found


def read_judge(file: TableFile, graph: Graph, judge: str, found: Mapping[str, str]) -> pl.Series:
    """An asked judge's verdicts, under any of its names. `found` is from `judge_columns`."""
    given = [read_verdict_words(file, found[name]) for name in graph.readers[judge] if name in found]
    return _merged(file, given).alias(judge)


def read_severities(
    file: TableFile, graph: Graph, verdicts: pl.Series, found: Mapping[str, str]
) -> pl.Series:
    """Null where the verdict is not `no`, or the file gives no severity."""
    names = [severity_column(name) for name in graph.readers[verdicts.name]]
    given = [read_words(file, found[n], _SEVERITIES, SEVERITIES, "a severity") for n in names if n in found]
    severities = _merged(file, given) if given else pl.lit(None, SEVERITIES)
    return pl.select(pl.when(verdicts == Verdict.NO.value).then(severities).alias(names[0])).to_series()


def _merged(file: TableFile, columns: list[pl.Series]) -> pl.Series:
    merged, *others = columns
    for other in others:
        if (differs := merged != other).any():
            message = f"`{merged.name}` and `{other.name}` are one verdict, and this row gives it in two ways"
            fix = "keep one of the columns, and mark a slip as `minor` in `JUDGE.severity`"
            raise file.refuse(message, fix, differs.arg_true()[0])
        merged = merged.fill_null(other)
    return merged


def require_columns(
    file: TableFile, names: list[str], purpose: str, used: Iterable[str] = ()
) -> dict[str, str]:
    """Each name's column in the file."""
    found = {name: column for name in names if (column := file.column(name))}
    spare = set(file.frame.columns) - {*found.values(), *used}
    otherwise = "add it, or rename the column that holds it"
    problems = [
        Problem(
            f"there is no column `{name}`, which {purpose}",
            did_you_mean(name, spare, otherwise),
            file.locate(),
        )
        for name in names
        if name not in found
    ]
    if problems:
        raise InputError(*problems)
    return found


def read_ids(file: TableFile, column: str, *, unique: bool = True) -> pl.Series:
    ids = _text(file, column).str.strip_chars().alias("id")
    if (empty := ids.fill_null("") == "").any():
        raise file.refuse("this row has no id", "give it one, or delete it", empty.arg_true()[0])
    if len(ids) and ids[-1].lower().rstrip(":") in _TOTALS:
        raise file.refuse("this row is a total, not a conversation", "delete it", len(ids) - 1)
    if unique and ids.n_unique() < len(ids):
        doubled = ids[(~ids.is_first_distinct()).arg_true()[0]]
        first, second = (ids == doubled).arg_true()[:2]
        message = f"the id `{doubled}` is also used at {file.locate(first)}"
        raise file.refuse(message, "keep one row for each conversation", second)
    return ids


def read_verdict_words(file: TableFile, column: str) -> pl.Series:
    return read_words(file, column, _VERDICTS, VERDICTS, "a verdict")


def read_words(
    file: TableFile, column: str, meanings: Mapping[str, str | None], kind: pl.Enum, what: str
) -> pl.Series:
    """A column of keywords in any letter case. An empty cell is null."""
    texts = _text(file, column)
    usual = texts.cast(kind, strict=False)
    if usual.null_count() == texts.null_count():
        return usual
    words = {text: text.strip().lower() for text in texts.drop_nulls().unique()}
    if unknown := [text for text, word in words.items() if word and word not in meanings]:
        row = texts.is_in(unknown).arg_true()[0]
        fix = did_you_mean(words[texts[row]], meanings, f"write one of: {', '.join(kind.categories)}")
        raise file.refuse(f"`{texts[row][:60]}` in the column `{column}` is not {what}", fix, row)
    return texts.replace_strict({text: meanings.get(word) for text, word in words.items()}, return_dtype=kind)


def _text(file: TableFile, column: str) -> pl.Series:
    values = file.frame[column]
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Object):
        raise file.refuse(
            f"the column `{column}` holds {values.dtype}", "give it one plain value in each row"
        )
    return (values.fill_nan(None) if values.dtype.is_float() else values).cast(pl.String)


def _scopes(file: TableFile) -> pl.Series:
    column = file.column("scope")
    if column is None:
        return pl.repeat(Scope.COMPLETE.value, file.frame.height, dtype=SCOPES, eager=True).alias("scope")
    return read_words(file, column, _SCOPES, SCOPES, "a scope").fill_null(Scope.COMPLETE.value).alias("scope")


def _weights(file: TableFile) -> list[pl.Series]:
    if SAMPLE_WEIGHT not in file.frame.columns:
        return []
    weights = as_weights(file.frame[SAMPLE_WEIGHT])
    if (bad := weights.is_null()).any():
        raise file.refuse(f"this row has no usable `{SAMPLE_WEIGHT}`", WEIGHT_RULE, bad.arg_true()[0])
    return [weights]


def _metadata(file: TableFile, graph: Graph, used: set[str | None]) -> list[pl.Series]:
    """The other columns. In a table that `--out` wrote, `state` and the nodes are stale results, not data."""
    columns, taken = file.frame.columns, taken_names(graph)
    ours = {"state", "scope"} <= set(columns)
    kept = [name for name in columns if name not in {*used, SAMPLE_WEIGHT} and not (ours and name in taken)]
    renamed = {name: META + name for name in kept if name in taken and META + name not in columns}
    return [
        file.frame[name].alias(renamed.get(name, name))
        for name in kept
        if name in renamed or name not in taken
    ]
