"""Names the code behind a verdict by its content, so that no stored verdict outlives a change to it."""

import ast
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from graph_engine.fingerprint import fingerprint

LIBRARIES = ("numpy", "onnxruntime", "py3langid", "PyStemmer", "tokenizers")

_ROOT = Path(__file__).parents[3]
_ENTRY = "graph_engine.judging.embedded_model"
_KEYED_BY_VALUE = ("graph_engine.definitions", "graph_engine.errors")
"""They load a judge, and what a method reads of a judge is in the key already."""


def source_identity(root: Path = _ROOT) -> str:
    return fingerprint("source", [sources(root), [version(name) for name in LIBRARIES]])


def sources(root: Path = _ROOT) -> dict[str, str]:
    """The text of the model's entry point, and of each module of ours that it imports, however indirectly."""
    found: dict[str, str] = {}
    waiting = [_ENTRY]
    while waiting:
        name = waiting.pop()
        path = root / f"{name.replace('.', '/')}.py"
        ours = name.startswith("graph_engine.") and not name.startswith(_KEYED_BY_VALUE)
        if ours and name not in found and path.is_file():
            found[name] = path.read_text(encoding="utf-8")
            waiting += _imports(found[name])
    return found


def _imports(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names))
