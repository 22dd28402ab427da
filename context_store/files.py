"""Opening users' files, so that every way of failing names the file."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from context_store.errors import ContextError, refuse

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 2**30


def ending(path: Path) -> str:
    """What says which format a file has: `.csv` for `Products.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: Path, newline: str | None = None, errors: str = "strict") -> Iterator[TextIO]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline=newline, errors=errors) as file:
            yield file
    except UnicodeDecodeError:
        raise not_utf8(path) from None
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from None


def not_utf8(path: Path) -> ContextError:
    return refuse("this file is not UTF-8 text", 'save it as UTF-8 (in Excel, as "CSV UTF-8")', path)


def unreadable(path: Path, error: Exception) -> ContextError:
    cause = getattr(error, "strerror", None) or error
    return refuse(f"cannot read this file: {cause}", "check that it is there, whole and readable", path)


@contextmanager
def parsing(path: Path, format_name: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything on a damaged file."""
    try:
        yield
    except ContextError:
        raise
    except OSError as error:
        raise unreadable(path, error) from None
    except Exception as error:
        fix = f"open it and save it again as {format_name}, with no password"
        raise refuse(f"cannot read this file as {format_name}: {error}", fix, path) from None


def check_unpacked_size(path: Path) -> None:
    """XLSX and DOCX files are archives, and a small one can hold more than fits in memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise refuse(f"this file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB", "split it", path)
