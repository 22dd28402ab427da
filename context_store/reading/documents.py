"""PDF and DOCX, through the libraries of the `documents` extra."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from context_store.errors import refuse
from context_store.evidence import Kind
from context_store.files import check_unpacked_size, parsing
from context_store.reading.html import markdown
from context_store.reading.pieces import ParsedDocument
from context_store.reading.prose import read_prose

_SCAN_FIX = "if it is a scan or a picture, run OCR on it or save its words as text"


def read_html(text: str, kind: Kind) -> ParsedDocument:
    return _converted(markdown(text), kind)


def read_pdf(path: Path, kind: Kind) -> ParsedDocument:
    _require("pypdf", path)
    from pypdf import PdfReader

    with parsing(path, "PDF"), _skipped_parts() as skipped:
        pages = [page.extract_text().strip() for page in PdfReader(path).pages]
    if not any(pages):
        raise refuse("this PDF has no text", _SCAN_FIX, path)
    blank = ", ".join(str(number) for number, text in enumerate(pages, start=1) if not text)
    warnings = (f"no text was found on page {blank}",) if blank else ()
    return _converted("\n\n".join(pages), kind)._replace(warnings=(*warnings, *skipped[:1]))


@contextmanager
def _skipped_parts() -> Iterator[list[str]]:
    """pypdf only logs the parts of a page that it passes over, as damaged or as beyond its limits."""
    skipped: list[str] = []

    def note(record: logging.LogRecord) -> bool:
        skipped.append(f"part of a page could not be read ({record.getMessage()})")
        return False

    logger = logging.getLogger("pypdf._page")
    logger.addFilter(note)
    try:
        yield skipped
    finally:
        logger.removeFilter(note)


def read_docx(path: Path, kind: Kind) -> ParsedDocument:
    _require("mammoth", path)
    import mammoth  # type: ignore[import-untyped]

    with parsing(path, "DOCX"), path.open("rb") as file:
        check_unpacked_size(path)
        html = mammoth.convert_to_html(file, convert_image=lambda _: []).value
    if not (text := markdown(html)):
        raise refuse("this document has no text", _SCAN_FIX, path)
    return _converted(text, kind)


def _converted(text: str, kind: Kind) -> ParsedDocument:
    """Lines of converted text are not lines of the user's file, so none are given."""
    reading = read_prose(text, kind)
    return reading._replace(pieces=[piece._replace(line=None) for piece in reading.pieces])


def _require(library: str, path: Path) -> None:
    if find_spec(library) is None:
        fix = "pip install 'agent-graph-engine[documents]'"
        raise refuse(f"reading {path.suffix} files needs the `documents` extra", fix, path)
