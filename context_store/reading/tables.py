"""Sheets as passages: one for each product, variant, or question with its answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from context_store.reading.html import cell_text
from context_store.reading.pieces import ParsedDocument, Piece, record, titled
from context_store.sheets import Sheet, open_sheets, plain_name
from context_store.workbooks import tab_names

_Rows = Iterable[tuple[int, dict[str, str]]]

_NAMES = ("question", "title", "productname", "producttitle", "name", "product", "item")
_HANDLES = ("handle", "urlhandle")
# Only words that are unlikely to be a cell of data, which would then be taken for the header.
_EXPECTED = (*_HANDLES, "question", "answer", "sku")
_IMAGE = re.compile(r"imagesrc|imageposition|variantimage(url)?|productimageurl")
_INHERITED = re.compile(r"title|option\dname|status|published")
_DEFAULT_TAB = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|planilha|blad)\s*\d*", re.IGNORECASE)
_UNIT = re.compile(r"\D{0,5}")
_LABEL = re.compile(r".*(price|cost|fee|description|details|value|answer|stock|quantity)s?")
_PRICE = re.compile(r"[$€£]\s*[\d.,]+|\d+[.,]\d\d")
_LOOKS_LIKE_DATA = re.compile(r"\d\d|[@?\uff1f]|:$")


def read_table(path: Path) -> ParsedDocument:
    sheets = open_sheets(path, _EXPECTED, rounded=True)
    hidden = tab_names(path, visible=False) if any(sheet.tab for sheet in sheets) else []
    warnings = tuple(f"the tab `{tab}` is hidden, and was left out" for tab in hidden)
    return ParsedDocument([piece for sheet in sheets for piece in _pieces(sheet)], warnings=warnings)


def name_field(fields: Sequence[str]) -> str | None:
    """The column or key that says what a record is about."""
    plain = {plain_name(field): field for field in reversed(fields)}
    return next((plain[name] for name in _NAMES if name in plain), None)


def _pieces(sheet: Sheet) -> Iterator[Piece]:
    tab = "" if sheet.tab is None or _DEFAULT_TAB.fullmatch(sheet.tab) else sheet.tab
    yield from record(1, tab, [("", note) for note in sheet.preamble])
    rows: _Rows = (
        (line, {column: cell_text(cell) for column, cell in row.items()}) for line, row in sheet.rows()
    )
    name = name_field(sheet.header)
    if not _has_header(sheet.header, name):
        yield from _as_written(sheet, rows, tab)
        return
    if handle := next((column for column in sheet.header if plain_name(column) in _HANDLES), None):
        rows = _variants(rows, sheet.header, handle)
    elif name:
        rows = _with_units(iter(rows), name)
    for line, row in rows:
        yield from record(line, titled(tab, row[name][:200] if name else ""), row.items())


def _has_header(first: Sequence[str], name: str | None) -> bool:
    """Whether the first row surely names the columns. `Name, Acme` and `Returns, a month` do not."""
    if len(first) > 2:
        return bool(name) or not (first[0].endswith(("?", "\uff1f")) or any(map(_PRICE.fullmatch, first)))
    if name and (len(first) == 1 or plain_name(name) not in ("name", "title") or name != first[0]):
        return True
    is_label = len(first[-1].split()) <= 2 and _LABEL.fullmatch(plain_name(first[-1]))
    return bool(is_label and len(first) == 2 and not any(map(_LOOKS_LIKE_DATA.search, first)))


def _as_written(sheet: Sheet, rows: _Rows, tab: str) -> Iterator[Piece]:
    """Rows with no names put to their cells. Those that may need the first one stay together under it."""
    first = {cell: cell_text(cell) for n, cell in enumerate(sheet.header, 1) if cell != f"column {n}"}
    between = ": " if len(sheet.header) <= 2 else " | "
    lines = [
        (line, between.join(cell.rstrip(":") for cell in row.values() if cell))
        for line, row in [(sheet.header_line, first), *rows]
    ]
    if any(map(_LOOKS_LIKE_DATA.search, sheet.header[: 2 if len(sheet.header) <= 2 else 1])):
        yield from (piece for line, text in lines for piece in record(line, tab, [("", text)]))
    else:
        yield from record(sheet.header_line, tab, [("", text) for _, text in lines])


def _with_units(rows: Iterator[tuple[int, dict[str, str]]], name: str) -> _Rows:
    """A row of units under the header (`$`, `kg`) belongs to the names of the columns."""
    units: dict[str, str] = {}
    for line, row in islice(rows, 1):
        if not row[name] and all(map(_UNIT.fullmatch, row.values())):
            units = {column: f" ({unit.strip('()[]')})" for column, unit in row.items() if unit}
        else:
            yield line, row
    for line, row in rows:
        yield line, {column + units.get(column, ""): cell for column, cell in row.items()}


def _variants(rows: _Rows, header: Sequence[str], handle: str) -> _Rows:
    """A shop's export names a product and its options only in the first of its rows."""
    inherited = [column for column in header if _INHERITED.fullmatch(plain_name(column))]
    images = dict.fromkeys((column for column in header if _IMAGE.fullmatch(plain_name(column))), "")
    products: dict[str, dict[str, str]] = {}
    for line, row in rows:
        row.update(images)
        if any(cell for column, cell in row.items() if column != handle):
            own = {column: row[column] for column in inherited if row[column]}
            product = products.setdefault(row[handle], own) if row[handle] else own
            yield line, row | product | own
