"""What each business's files held when they were last added, so that the same bytes are parsed once."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from context_store import schema
from context_store.code_identity import code_identity
from context_store.files import MAX_FILE_BYTES

_OF_BUSINESS = sa.select(schema.files.c.files).where(
    schema.files.c.business == sa.bindparam("business"), schema.files.c.code == sa.bindparam("code")
)


class KnownFile(NamedTuple):
    digest: str | None
    """Of its bytes: a file can change and keep its size and time. None matches no file."""
    blob: str
    warnings: list[str]


KnownFiles = Mapping[str, KnownFile]
"""By path within the business's folder."""


def digest_of(path: Path) -> str | None:
    """None for a file that its reader will refuse, with the reason."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return None


def same_documents(one: KnownFiles, other: KnownFiles) -> bool:
    return one.keys() == other.keys() and all(one[path].blob == other[path].blob for path in one)


def read(connection: sa.Connection, business: str) -> KnownFiles:
    files = connection.scalar(_OF_BUSINESS, {"business": business, "code": code_identity()}) or {}
    return {path: KnownFile(*file) for path, file in files.items()}


def write(connection: sa.Connection, businesses: Mapping[str, KnownFiles]) -> None:
    rows = [{"business": name, "code": code_identity(), "files": files} for name, files in businesses.items()]
    if rows:
        replaced = schema.files.delete().where(schema.files.c.business == sa.bindparam("name"))
        connection.execute(replaced, [{"name": name} for name in businesses])
        connection.execute(schema.files.insert(), rows)
