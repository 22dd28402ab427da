"""The `out` argument: a table that is checked before the work and written after it."""

from pathlib import Path
from typing import Protocol, TypeVar

from graph_engine.files import require_not_input
from graph_engine.tables.files import require_writable


class _Table(Protocol):
    def write(self, path: str | Path) -> None: ...


Table = TypeVar("Table", bound=_Table)


def check_out(out: str | Path | None, *inputs: object) -> None:
    if out:
        require_writable(Path(out))
        require_not_input(Path(out), *inputs)


def written(result: Table, out: str | Path | None) -> Table:
    if out:
        result.write(out)
    return result
