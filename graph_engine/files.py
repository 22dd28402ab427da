"""Output files that appear whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from graph_engine.errors import Location, refuse


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to. It replaces `path` only if the block ends without an error."""
    scratch = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot write this file: {error.strerror or error}"
        raise refuse(message, "free some space, or choose another path", Location(str(path))) from error


def require_not_input(out: Path, *inputs: object) -> None:
    """`inputs` are a call's arguments. Those that are paths, or lists of paths, are compared with `out`."""
    if not out.is_file():
        return
    for source in chain.from_iterable(
        one if isinstance(one, list | tuple | set) else [one] for one in inputs
    ):
        if isinstance(source, str | Path) and Path(source).is_file() and out.samefile(source):
            raise refuse(
                "this file is read, so it cannot also be written", "name another", Location(str(out))
            )


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")
