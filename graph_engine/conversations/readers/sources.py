"""Files, folders, standard input and data frames, as a stream of records."""

import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from context_store.errors import ContextError
from context_store.files import ending, parsing, unreadable
from context_store.sheets import RaggedRow, open_sheet
from graph_engine.conversations import limits
from graph_engine.conversations.readers.json_cursor import Placed
from graph_engine.conversations.readers.json_records import json_records, starts_as_json
from graph_engine.errors import InputError, Location, Problem, from_context, refuse

STANDARD_INPUT = "standard input"
FRAME = "data frame"

_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".parquet")
_PARQUET_ROWS = 2000


@runtime_checkable
class Frame(Protocol):
    """A polars DataFrame or LazyFrame. Naming those would load polars for every reading of a file."""

    def lazy(self) -> Any: ...


class Ragged(NamedTuple):
    """A row with more or fewer cells than the header."""

    problem: Problem
    cells: list[str]


def files_in(paths: Sequence[str | Path]) -> Iterator[Path | Problem]:
    """The files to read, and a note for each one in a folder that is of no known kind."""
    for path in map(Path, paths):
        if str(path) == "-" or not path.is_dir():
            yield path
            continue
        files = [file for file in sorted(path.rglob("*")) if _is_visible(file, path) and not file.is_dir()]
        if not any(ending(file) in _JSON + _TABLES for file in files):
            fix = f"its files should end in {', '.join(_JSON + _TABLES)}"
            raise refuse("this folder holds no file of conversations", fix, Location(str(path)))
        yield from (file if ending(file) in _JSON + _TABLES else _left_out(file) for file in files)


def is_table(path: Path) -> bool:
    return ending(path) in _TABLES


def records_in(path: Path, expected: Collection[str]) -> Iterator[Placed | Ragged | Problem]:
    """`expected` has the names that a table's header may use."""
    try:
        _check(path)
        if ending(path) == ".parquet":
            yield from _parquet_rows(path)
        elif ending(path) in _JSON or (not is_table(path) and starts_as_json(path)):
            yield from json_records(path)
        else:
            yield from _sheet_rows(path, expected)
    except ContextError as error:
        problems = (Problem(p.message, p.fix, Location(str(path), p.line)) for p in error.problems)
        raise InputError(*problems) from None


@contextmanager
def piped(expected: Collection[str]) -> Iterator[tuple[bool, Iterator[Placed | Ragged | Problem]]]:
    """Whether standard input is a table, and its records. It is copied, since it must be read twice."""
    if sys.stdin is None or sys.stdin.isatty():
        raise refuse(
            "`-` means standard input, but nothing is piped in", "pipe the conversations, or name a file"
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        try:
            with path.open("wb") as file:
                shutil.copyfileobj(sys.stdin.buffer, file)
        except OSError as error:
            fix = "free some space, or set TMPDIR"
            raise refuse(
                f"cannot copy standard input to the temporary folder: {error.strerror}", fix
            ) from None
        try:
            yield not starts_as_json(path), map(_piped_record, records_in(path, expected))
        except ContextError as error:
            raise InputError(*(_piped(from_context(problem)) for problem in error.problems)) from None
        except InputError as error:
            raise InputError(*map(_piped, error.problems)) from None


def frame_rows(frame: Frame) -> Iterator[Placed]:
    rows = frame.lazy().collect().iter_rows(named=True)
    return ((Location(FRAME, number), row) for number, row in enumerate(rows, 1))


def _piped_record(item: Placed | Ragged | Problem) -> Placed | Ragged | Problem:
    if isinstance(item, Ragged):
        return Ragged(_piped(item.problem), item.cells)
    return _piped(item) if isinstance(item, Problem) else (_piped_place(item[0]), item[1])


def _piped(problem: Problem) -> Problem:
    return replace(problem, location=problem.location and _piped_place(problem.location))


def _piped_place(place: Location) -> Location:
    return replace(place, file=STANDARD_INPUT)


def _sheet_rows(path: Path, expected: Collection[str]) -> Iterator[Placed | Ragged]:
    for line, row in open_sheet(path, expected).all_rows():
        if isinstance(row, RaggedRow):
            yield Ragged(from_context(row.problem), row.cells)
        else:
            yield Location(str(path), line), row


def _is_visible(file: Path, folder: Path) -> bool:
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(folder).parts)


def _left_out(file: Path) -> Problem:
    message = "left out, as its ending is not that of a file of conversations"
    return Problem(message, "to read it, name the file itself", Location(str(file)), warning=True)


def _check(path: Path) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise unreadable(path, error) from None
    if not path.is_file():
        raise refuse(
            "this is a stream, which can be read only once",
            "save it as a file, or pipe it in and name `-`",
            Location(str(path)),
        )
    if size > limits.MAX_FILE_BYTES:
        raise limits.file_too_large(str(path))


def _parquet_rows(path: Path) -> Iterator[Placed]:
    """Rows are numbered from 1, in place of lines."""
    import polars as pl

    with parsing(path, "Parquet"):
        table = pl.scan_parquet(path, glob=False)
        for start in range(0, table.select(pl.len()).collect().item(), _PARQUET_ROWS):
            rows = table.slice(start, _PARQUET_ROWS).collect().iter_rows(named=True)
            yield from ((Location(str(path), number), row) for number, row in enumerate(rows, start + 1))
