"""Names the code that reads and indexes documents, so that no saved work outlives a change to it."""

import hashlib
import sys
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

_READING = ("html-to-markdown", "mammoth", "markdown-it-py", "openpyxl", "pypdf", "PyYAML")
_INDEXING = ("bm25s", "numpy", "PyStemmer", "regex")


@cache
def code_identity() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = [[found.version for found in distributions(name=name)][:1] for name in _READING + _INDEXING]
    return hashlib.sha256(repr([sources, versions, sys.version_info[:2]]).encode()).hexdigest()[:32]
