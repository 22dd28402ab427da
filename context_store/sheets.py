"""Tables as people save them: CSV and its relatives, and XLSX. Every cell is read as text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from context_store.errors import ContextError, Problem, refuse
from context_store.files import ending, not_utf8, open_text

SEPARATORS = ",;\t|"
MAX_CELL_CHARACTERS = 2**24
_SAMPLE_ROWS = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t|]*\r?\n?', re.IGNORECASE)

_Record = tuple[int, list[str]]


class RaggedRow(NamedTuple):
    """A row with more or fewer cells than the header."""

    problem: Problem
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: tuple[str, ...]
    """The names, trimmed. A column with no name is `column N`."""
    header_line: int
    tab: str | None
    """None for a text file."""
    preamble: tuple[str, ...]
    """The titles and notes above the header."""
    _records: Callable[[], Iterator[_Record]] = field(repr=False)

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is not empty, with the line that it starts on."""
        for line, row in self.all_rows():
            if isinstance(row, RaggedRow):
                raise ContextError(row.problem)
            yield line, row

    def all_rows(self) -> Iterator[tuple[int, dict[str, str] | RaggedRow]]:
        """The same, going on past ragged rows."""
        for line, cells in self._records():
            if line > self.header_line and _filled(cells):
                yield line, self._row(line, cells)

    def _row(self, line: int, cells: list[str]) -> dict[str, str] | RaggedRow:
        width = len(self.header)
        if self.tab is not None:
            cells = cells + [""] * (width - len(cells))
        if len(cells) < width or _filled(cells[width:]):
            message = (
                f"this row has {len(cells)} cells, but the header on line {self.header_line} has {width}"
            )
            fix = (
                "give every column a name and every row a cell for each; quote cells that hold the separator"
            )
            return RaggedRow(Problem(message, fix, str(self.path), line), cells)
        if width > 1 and all(
            cell.strip("\ufeff ") == name for cell, name in zip(cells, self.header, strict=False)
        ):
            raise refuse("this row repeats the header", "delete it", self.path, line)
        return dict(zip(self.header, cells, strict=False))


def open_sheet(path: str | Path, expected: Collection[str] = ()) -> Sheet:
    """The table in a file. Names that its header may have, in any case, help to find it."""
    sheets = open_sheets(path, expected)
    if not sheets:
        raise refuse("this file is empty", "it needs a header row, then the data", path)
    matches = [_matches(sheet.header, expected) for sheet in sheets]
    best = [sheet for sheet, count in zip(sheets, matches, strict=True) if count == max(matches)]
    if len(best) > 1:
        tabs = ", ".join(f"`{sheet.tab}`" for sheet in best)
        raise refuse(f"several tabs could hold the table: {tabs}", "save each as a file of its own", path)
    return best[0]


def open_sheets(path: str | Path, expected: Collection[str] = (), *, rounded: bool = False) -> list[Sheet]:
    """Every table in a file: one for each visible tab of a workbook, none for an empty file.

    `rounded` gives a workbook's amounts as it shows them, rather than with every digit.
    """
    path = Path(path)
    is_workbook = ending(path) in (".xlsx", ".xlsm")
    sheets = _workbook_sheets(path, expected, rounded) if is_workbook else _delimited_sheets(path, expected)
    for sheet in sheets:
        if repeated := [name for name, count in Counter(sheet.header).items() if count > 1]:
            message = f"the header has more than one column named `{repeated[0]}`"
            raise refuse(message, "rename or delete all but one", path, sheet.header_line)
    return sheets


def _workbook_sheets(path: Path, expected: Collection[str], rounded: bool) -> list[Sheet]:
    from context_store.workbooks import tab_names, tab_records, unmerged_records

    sheets = []
    for tab in tab_names(path, visible=True):
        if sample := list(islice(_not_empty(tab_records(path, tab, rounded)), _SAMPLE_ROWS)):
            index = _header_index(sample, expected)
            line, header = sample[index]
            records = partial(unmerged_records, path, tab, rounded, line, _extent(header))
            sheets.append(_sheet(path, sample, index, tab, records))
    return sheets


def _delimited_sheets(path: Path, expected: Collection[str]) -> list[Sheet]:
    declared = _declared_separator(path)
    first_line = 2 if declared else 1
    samples = {separator: _sample(path, separator, first_line) for separator in declared or SEPARATORS}
    separator = max(samples, key=lambda separator: _fit(samples[separator], expected))
    sample = samples[separator]
    if not sample:
        return []
    index = _header_index(sample, expected)
    spaced = all(name.startswith(" ") for name in sample[index][1][1:] or [""])
    records = partial(_delimited_records, path, separator, first_line, strict=True, spaced=spaced)
    if spaced:
        sample = _sample(path, separator, first_line, spaced=True)
    return [_sheet(path, sample, index, None, records)]


def _declared_separator(path: Path) -> str | None:
    with open_text(path, newline="") as file:
        first = file.readline(4096)
    if "\0" in first:
        raise not_utf8(path)
    if first.startswith("```"):
        raise refuse("this table is inside a Markdown code fence", "delete the lines with ```", path, 1)
    declared = _SEPARATOR_LINE.fullmatch(first)
    return declared[1] if declared else None


def _sample(path: Path, separator: str, first_line: int, spaced: bool = False) -> list[_Record]:
    records = _delimited_records(path, separator, first_line, strict=False, spaced=spaced)
    return list(islice(_not_empty(records), _SAMPLE_ROWS))


def _delimited_records(
    path: Path, separator: str, first_line: int, *, strict: bool, spaced: bool
) -> Iterator[_Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    with open_text(path, newline="") as file:
        lines = islice(file, first_line - 1, None)
        reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=spaced)
        line = first_line
        try:
            for cells in reader:
                yield line, cells
                line = first_line + reader.line_num
        except csv.Error as error:
            fix = 'close every quoted cell, and write a quote inside one as ""'
            raise refuse(f"cannot read this row: {error}", fix, path, line) from None


def _sheet(
    path: Path, sample: list[_Record], index: int, tab: str | None, records: Callable[[], Iterator[_Record]]
) -> Sheet:
    line, cells = sample[index]
    header = tuple(name.strip() or f"column {n}" for n, name in enumerate(cells[: _extent(cells)], start=1))
    preamble = tuple(", ".join(filter(None, map(str.strip, above))) for _, above in sample[:index])
    return Sheet(path, header, line, tab, preamble, records)


def _fit(sample: list[_Record], expected: Collection[str]) -> tuple[int, int, int]:
    """How much like a table a file looks under one separator."""
    if not sample:
        return 0, 0, 0
    index = _header_index(sample, expected)
    header = sample[index][1]
    agreeing = sum(len(cells) == len(header) > 1 for _, cells in sample[index:])
    return _matches(header, expected), agreeing - index if agreeing else 0, len(header)


def _header_index(sample: list[_Record], expected: Collection[str]) -> int:
    """The first row with the most expected names, or else the first that is not a title."""
    extents = Counter(_extent(cells) for _, cells in sample if _filled(cells) > 1)
    width = max(extents, key=lambda extent: (extents[extent], extent), default=1)
    ranks = [
        (_matches(cells, expected), not _is_title(sample, n, width)) for n, (_, cells) in enumerate(sample)
    ]
    return ranks.index(max(ranks))


def _is_title(sample: list[_Record], index: int, width: int) -> bool:
    line, cells = sample[index]
    if _extent(cells) >= width or index + 1 == len(sample):
        return False
    gap_below = sample[index + 1][0] > line + 1
    return gap_below or _filled(cells) * 2 <= width


def _matches(cells: Sequence[str], expected: Collection[str]) -> int:
    return len(set(map(plain_name, cells)) & set(map(plain_name, expected)))


def plain_name(name: str) -> str:
    """A column's name, less its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _not_empty(records: Iterator[_Record]) -> Iterator[_Record]:
    return (record for record in records if _filled(record[1]))


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _extent(cells: list[str]) -> int:
    return max((n for n, cell in enumerate(cells, start=1) if cell.strip()), default=0)
