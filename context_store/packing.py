"""A folder of businesses, made ready to store."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

import sqlalchemy as sa

from context_store import blobs, known_files
from context_store.errors import ContextError
from context_store.evidence import Kind
from context_store.known_files import KnownFile, KnownFiles, digest_of
from context_store.reading.folder import FolderReader
from context_store.reading.pieces import Source


class PackedFolder:
    """Reads every file before anything is written, so that other writers never wait on a parser."""

    def __init__(
        self, root: Path, business: str | None, connect: Callable[[], AbstractContextManager[sa.Connection]]
    ) -> None:
        self.snapshots: dict[str, str] = {}
        self.new_blobs: dict[str, bytes] = {}
        self.new_files: dict[str, KnownFiles] = {}
        self._connect = connect
        self._reader = FolderReader()
        for name, files in self._reader.businesses(root, business):
            self._pack(name, files)
        if self._reader.problems:
            raise ContextError(*self._reader.problems)
        self.warnings = tuple(self._reader.warnings)

    def _pack(self, business: str, files: Iterable[tuple[Source, Path]]) -> None:
        with self._connect() as connection:
            before = known_files.read(connection, business)
        packer, found = blobs.Packer(), {}
        for source, path in files:
            if file := self._file(path, source.kind, before.get(source.path), packer):
                found[source] = file
                self._reader.warn_of_content(path, file.warnings)
        blobs_of = {source: file.blob for source, file in found.items()}
        self.snapshots[business] = packer.snapshot(business, blobs_of)
        with self._connect() as connection:
            self.new_blobs.update(blobs.unstored(connection, packer.blobs))
        after = {source.path: file for source, file in found.items()}
        if not known_files.same_documents(before, after):
            self.new_files[business] = after

    def _file(
        self, path: Path, kind: Kind, known: KnownFile | None, packer: blobs.Packer
    ) -> KnownFile | None:
        digest = digest_of(path)
        if digest and known and known.digest == digest:
            return known
        if (reading := self._reader.read(path, kind)) is None:
            return None
        # A file that was saved while it was parsed may not hold what its digest names.
        steady = digest_of(path) == digest
        return KnownFile(digest if steady else None, packer.document(reading), list(reading.warnings))
