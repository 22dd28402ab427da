"""Tables on disk: CSV, JSON Lines or Parquet, by the file's ending."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from context_store.files import ending, open_text
from context_store.sheets import Sheet, open_sheet, plain_name
from graph_engine.errors import InputError, Location, refuse, reported_as_input
from graph_engine.files import replacing

_JSON_LINES = (".jsonl", ".ndjson")
_SHEETS = (".csv", ".tsv", ".txt", ".xlsx")
_WRITTEN = (".csv", ".parquet", *_JSON_LINES)

# A spreadsheet runs a cell that starts with one of these, unless a quote comes first. A cell that
# already has quotes there gets one more, so that reading can always take exactly one away.
_FORMULA = r"'*[=+\-@\t\r]"


@dataclass(frozen=True)
class TableFile:
    """A table's cells, and the means to say on which line a row is."""

    frame: pl.DataFrame
    path: Path | None = None
    sheet: Sheet | None = None

    def column(self, name: str) -> str | None:
        """The column of that name, however its case, spaces and punctuation differ."""
        if name in self.frame.columns:
            return name
        alike = [column for column in self.frame.columns if plain_name(column) == plain_name(name)]
        if len(alike) > 1:
            raise self.refuse(f"both `{alike[0]}` and `{alike[1]}` could be `{name}`", "rename or delete one")
        return alike[0] if alike else None

    def locate(self, row: int | None = None) -> Location:
        """Where a row is, counted from 0; with none, the header."""
        name = str(self.path or "the table")
        if self.sheet:
            lines = (line for line, _ in self.sheet.rows())
            return Location(
                name, self.sheet.header_line if row is None else next(islice(lines, row, None), None)
            )
        if row is not None and self.path and ending(self.path) in _JSON_LINES:
            with open_text(self.path) as file:
                lines = (number for number, line in enumerate(file, 1) if line.strip())
                return Location(name, next(islice(lines, row, None), None))
        return Location(name if row is None else f"{name}, row {row + 1}")

    def refuse(self, message: str, fix: str, row: int | None = None) -> InputError:
        return refuse(message, fix, self.locate(row))


def read_table(source: str | Path | pl.DataFrame, expected: Collection[str] = ()) -> TableFile:
    """`expected` names help to find the header of a sheet, whose cells are all read as text."""
    if isinstance(source, pl.DataFrame):
        return TableFile(source)
    path = Path(source)
    if not path.is_file():
        raise refuse("there is no such file", "check the path", Location(str(path)))
    with reported_as_input(), _named_errors(path):
        if ending(path) == ".parquet":
            return TableFile(pl.read_parquet(path, glob=False), path)
        if ending(path) in _JSON_LINES:
            with open_text(path) as file:
                return TableFile(pl.read_ndjson(file.read().encode(), infer_schema_length=None), path)
        if ending(path) in _SHEETS:
            sheet = open_sheet(path, expected)
            return TableFile(_change_text(_cells(sheet), f"^'({_FORMULA})", "$1"), path, sheet)
    fix = "end its name in .csv, .tsv, .xlsx, .jsonl or .parquet"
    raise refuse("the ending does not say what kind of table this is", fix, Location(str(path)))


def require_writable(path: Path) -> None:
    """For a caller to find out before the work, not after it."""
    if path.suffix.lower() not in _WRITTEN:
        fix = "end its name in .csv, .jsonl or .parquet"
        raise refuse("the ending does not say what kind of table to write", fix, Location(str(path)))
    if path.is_dir():
        raise refuse("this is a folder", "name a file", Location(str(path)))


def write_table(frame: pl.DataFrame, path: Path) -> None:
    require_writable(path)
    with replacing(path) as scratch, _named_errors(path, "write"):
        match path.suffix.lower():
            case ".parquet":
                frame.write_parquet(scratch)
            case ".csv":
                flat = frame.with_columns(
                    _as_json(name) for name, kind in frame.schema.items() if kind.is_nested()
                )
                _change_text(flat, f"^({_FORMULA})", "'$1").write_csv(scratch)
            case _:
                frame.write_ndjson(scratch)


def _as_json(column: str) -> pl.Expr:
    wrapped = pl.struct(v=pl.selectors.by_name(column)).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").alias(column)


def _cells(sheet: Sheet) -> pl.DataFrame:
    schema = dict.fromkeys(sheet.header, pl.String)
    rows = ([cell or None for cell in cells.values()] for _, cells in sheet.rows())
    pages = iter(lambda: list(islice(rows, 50_000)), [])
    return pl.concat([pl.DataFrame(schema=schema), *(pl.DataFrame(p, schema, orient="row") for p in pages)])


def _change_text(frame: pl.DataFrame, pattern: str, replacement: str) -> pl.DataFrame:
    """Replace in the header and in every text cell."""
    texts = pl.selectors.string() | pl.selectors.enum() | pl.selectors.categorical()
    header = pl.Series(frame.columns, dtype=pl.String).str.replace(pattern, replacement)
    changed = frame.with_columns(texts.cast(pl.String).str.replace(pattern, replacement))
    return changed.rename(dict(zip(frame.columns, header, strict=True)))


@contextmanager
def _named_errors(path: Path, verb: str = "read") -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        fix = (
            "check that it is whole, and of the kind that its ending says"
            if verb == "read"
            else "free some space"
        )
        raise refuse(
            f"cannot {verb} this table: {str(error).splitlines()[0]}", fix, Location(str(path))
        ) from error
