"""Which reader a file goes to."""

from collections.abc import Callable
from pathlib import Path

from context_store.errors import ContextError, refuse
from context_store.evidence import Kind
from context_store.files import MAX_FILE_BYTES, ending, not_utf8, open_text, parsing
from context_store.reading.documents import read_docx, read_html, read_pdf
from context_store.reading.html import plain_spaces
from context_store.reading.pieces import ParsedDocument
from context_store.reading.prose import read_prose
from context_store.reading.records import read_json, read_json_lines, read_yaml
from context_store.reading.tables import read_table

_Reader = Callable[[Path, Kind], ParsedDocument]
_READERS: dict[tuple[str, ...], _Reader] = {
    (".md", ".markdown", ".mdx", ".txt", ".text", ".rst"): lambda path, kind: read_prose(_text(path), kind),
    (".csv", ".tsv", ".xlsx", ".xlsm"): lambda path, _: read_table(path),
    (".json",): lambda path, _: read_json(path, _text(path)),
    (".jsonl", ".ndjson"): lambda path, _: read_json_lines(path, _text(path)),
    (".yaml", ".yml"): lambda path, _: read_yaml(path, _text(path)),
    (".html", ".htm"): lambda path, kind: read_html(_text(path), kind),
    (".pdf",): read_pdf,
    (".docx",): read_docx,
}


def read_file(path: Path, kind: Kind) -> ParsedDocument:
    reader = next((reader for endings, reader in _READERS.items() if ending(path) in endings), None)
    if reader is None:
        fix = "save it as Markdown, text, CSV, XLSX, JSON, YAML, HTML, PDF or DOCX, or move it elsewhere"
        raise refuse(f"cannot read {ending(path) or 'files with no ending'} as context", fix, path)
    with parsing(path, ending(path)[1:].upper()):
        _check_size(path)
        return reader(path, kind)


def _check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise _too_large(path)
    if not path.is_file():
        raise refuse("this is not an ordinary file", "move it out of the folder", path)
    if path.suffix.lower() == ".gz":
        with open_text(path) as file:
            if len(file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise _too_large(path)


def _too_large(path: Path) -> ContextError:
    return refuse(f"this file holds more than {MAX_FILE_BYTES >> 20} MB", "split it into several", path)


def _text(path: Path) -> str:
    with open_text(path) as file:
        text = file.read()
    if "\0" in text:
        raise not_utf8(path)
    return plain_spaces(text)
