"""How a stored run starts, stops and finishes, whether it judges, scores or simulates."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from graph_engine.errors import BatchPending, RunStopped
from graph_engine.store.database import Store
from graph_engine.store.runs import Subject, discard_run, finish_run, start_run

Progress = Callable[[int, int], None]
"""Told how many conversations are done, and of how many."""

_RESUME = "what was judged is stored: give the same command again to go on"


@dataclass
class OpenRun:
    id: str
    total: int
    progress: Progress | None
    done: int = 0
    outcome: dict[str, Any] = field(init=False)
    """What the run is finished with. The block sets it last."""

    def report(self, done: int) -> None:
        self.done = done
        if self.progress:
            self.progress(done, self.total)


@contextmanager
def stored_run(
    store: Store,
    subject: Subject,
    setup: Mapping[str, Any],
    ids: Iterable[str],
    total: int,
    progress: Progress | None,
    how_to_resume: str = _RESUME,
) -> Iterator[OpenRun]:
    """A run of `total` conversations, with these ids. If the block raises, the run stays unfinished.

    A run that waits for a batch is discarded, since the next round makes its own.
    """
    store.require_room_for(ids)
    run = OpenRun(start_run(store, subject, setup), total, progress)
    run.report(0)
    try:
        yield run
    except BatchPending:
        discard_run(store, run.id)
        raise
    except RunStopped as reason:
        stopped = f"stopped after {run.done:,} of {run.total:,} conversations"
        raise RunStopped(f"{reason}\n{stopped}; {how_to_resume}") from None
    finish_run(store, run.id, run.outcome)
