"""Having a model rewrite a judge's guideline from its disagreements with labels."""

from collections.abc import Callable
from pathlib import Path
from typing import Unpack

from graph_engine.api.sync import wait_for
from graph_engine.improving.improve import Request, improve_judge
from graph_engine.improving.improvement import Improvement
from graph_engine.improving.options import ImproveOptions
from graph_engine.options.keywords import ImproveKeywords
from graph_engine.options.project import resolve
from graph_engine.planning.dry_run_model import Need
from graph_engine.running.lifecycle import Progress
from graph_engine.store.database import Store
from graph_engine.tables.labels import LabelSource


def improve(
    judge: str | Path,
    *,
    run: str = "latest",
    labels: LabelSource,
    announce: Callable[[Need], None] | None = None,
    progress: Progress | None = None,
    **options: Unpack[ImproveKeywords],
) -> Improvement:
    """Rewrite a judge's guideline, and write its next version in `judges/` if it does better on a test.

    `judge` is a name in the run's graph, a file or `name@version`. Before any call, `announce` is given
    the most that it may take: `calls`, `input_tokens`, `output_tokens` and `cost`.
    """
    settings = resolve(ImproveOptions, options)
    typed = [name for name, value in options.items() if value is not None]
    with Store(settings.store, create=False) as store:
        return wait_for(
            improve_judge(store, Request(judge, run, labels, settings, typed, announce, progress))
        )
