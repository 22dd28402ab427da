"""Progress with the time left, on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from graph_engine.report.text import terminal

_LINE_SECONDS = 10


@contextmanager
def showing_progress(doing: str = "Judging") -> Iterator[Callable[[int, int], None]]:
    """A live bar in a terminal; in a log, a line now and then. A total of 0 is unknown."""
    console = terminal(stderr=True)
    if not console.is_terminal:
        yield _Lines(doing)
        return
    from rich import progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(doing, *columns, "left", console=console, transient=True) as bar:
        task = bar.add_task(doing, total=None)

        def update(done: int, total: int) -> None:
            (bar.update if done else bar.reset)(task, completed=done, total=total or None)

        yield update


class _Lines:
    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._began = self._printed = monotonic()

    def __call__(self, done: int, total: int) -> None:
        now = monotonic()
        if not done:
            self._began = self._printed = now
        elif now - self._printed >= _LINE_SECONDS:
            self._printed = now
            left = timedelta(seconds=round((now - self._began) / done * (total - done)))
            rest = f" of {total:,}, {left} left" if total else ""
            print(f"{self._doing}: {done:,}{rest}", file=sys.stderr)
