"""Grading conversations by a rubric, and calibrating the grades to people."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl
from pydantic import NonNegativeFloat

from graph_engine.api.outputs import check_out, written
from graph_engine.api.sync import wait_for
from graph_engine.definitions.loading.calibration import OriginEntry, save_calibration
from graph_engine.definitions.loading.rubric_file import ScaleText, load_rubric
from graph_engine.definitions.rubric import Rubric
from graph_engine.errors import InputError, Problem, refuse
from graph_engine.options.keywords import (
    CalibrateKeywords,
    MethodKeywords,
    ModelChoiceKeywords,
    ScoreKeywords,
    keys,
)
from graph_engine.options.project import resolve, warn_ignored
from graph_engine.options.settings import (
    BatchOptions,
    ContextOptions,
    JudgingOptions,
    ReadOptions,
    SelectOptions,
    Settings,
    StoreOptions,
)
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.sources import Source
from graph_engine.scoring.calibration import Calibration, fit_ratings
from graph_engine.scoring.ratings import COLUMNS, Ratings, has_level_scores
from graph_engine.scoring.score_run import StoredConversations, score_conversations
from graph_engine.scoring.scorer import ScoreSettings, origin_entry
from graph_engine.scoring.scores import (
    ScoredConversation,
    Scores,
    load_scored,
    load_scores,
    require_no_ratings,
)
from graph_engine.store.database import Store
from graph_engine.tables.files import TableFile, read_table

_SHARED = (StoreOptions, ReadOptions, SelectOptions, ContextOptions, JudgingOptions, BatchOptions)
_ONLY_FOR_GRAPHS: dict[str, Any] = {"judges": {}} | {
    name: default for name, default in Settings() if not any(name in group.model_fields for group in _SHARED)
}


class CalibrateSettings(ScoreSettings):
    scale: ScaleText | None = None
    human_scale: ScaleText | None = None
    min_confidence: NonNegativeFloat = 0
    save: bool = True


def score(
    rubric: str | Path | None = None,
    conversations: Source | None = None,
    *,
    run: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScoreKeywords],
) -> Scores:
    """Grade conversations, or those of a stored `run`. With a `run` and no rubric, read a score run back.

    `options` are the flags of `graph-engine score`, with `_` for `-`. `out` saves a row for each grade.
    """
    check_out(out, conversations)
    if out:
        require_no_ratings(Path(out))
    if conversations is not None and run:
        raise refuse("both conversations and --run are given", "leave out one")
    if rubric is None and run:
        with Store(resolve(StoreOptions, options).store, create=False) as store:
            return written(load_scores(store, run), out)
    if rubric is None or (conversations is None and not run):
        raise refuse("there is nothing to score", "give a rubric, and files of conversations or --run ID")
    loaded, settings = load_rubric(rubric), score_settings(options)
    warn_ignored(options, ["encoder"], "on grades, which need an endpoint")
    if run:
        warn_ignored(options, ["map"], "on a stored run")
    with Store(settings.store, create=not run) as store:
        source = StoredConversations(store, run) if run else () if conversations is None else conversations
        scored = wait_for(score_conversations(store, loaded, source, settings, progress))
        return written(load_scores(store, scored), out)


def score_settings(options: Mapping[str, Any]) -> ScoreSettings:
    """What the project file says of graphs is ignored. Given outright, it is refused."""
    for name in sorted(options.keys() & _ONLY_FOR_GRAPHS.keys()):
        raise refuse(f"the option `{name}` is for graphs, and a rubric has no use for it", "leave it out")
    return resolve(ScoreSettings, options).model_copy(update=_ONLY_FOR_GRAPHS)


def show_score(conversation: str, run: str = "latest", **options: Any) -> ScoredConversation:
    """One stored result, with the transcript as it was then."""
    with Store(resolve(StoreOptions, options).store, create=False) as store:
        return load_scored(store, run, conversation)


def calibrate(
    ratings: str | Path | pl.DataFrame,
    *,
    run: str | None = None,
    rubric: str | Path | None = None,
    **options: Unpack[CalibrateKeywords],
) -> Calibration:
    """Fit level weights and a bias to people's ratings, and save them for `score` and for graphs.

    The level scores are those of the score `run` (by default the latest), unless the table has its own.
    Such a table is saved only if it says what scored it: by its `run` column, or `rubric` and `model`.
    """
    settings, table = resolve(CalibrateSettings, options), read_table(ratings, COLUMNS)
    warn_ignored(options, options.keys() - keys(CalibrateKeywords), "on a calibration")
    if not rubric:
        warn_ignored(options, keys(ModelChoiceKeywords, MethodKeywords), "on a calibration with no `rubric`")
    own_scores = has_level_scores(table) and not run
    if rubric and not own_scores:
        fix = "leave it out: a score run knows its rubric"
        raise refuse("--rubric is for a table with level scores of its own, and no --run", fix)
    scores = None if own_scores else _scores_for(run or _run_named_in(table) or "latest", settings)
    known, origin = (scores.rubric, scores.origin) if scores else _origin_of(table, rubric, settings)
    _require_scales(settings, known)
    scales = {one.name: one.scale for one in known.criteria} if known else {}
    read = Ratings(table, scores, settings.human_scale, scales, settings.min_confidence, settings.scale)
    fitted = replace(fit_ratings(read), fitted_for=origin)
    saved = save_calibration(origin, dict(fitted.criteria)) if origin and settings.save else None
    return replace(fitted, saved=saved)


def _runs_named_in(table: TableFile) -> list[str]:
    column = table.column("run")
    return table.frame[column].drop_nulls().cast(pl.String).unique().sort().to_list() if column else []


def _run_named_in(table: TableFile) -> str | None:
    runs = _runs_named_in(table)
    if len(runs) > 1:
        fix = "score all its conversations in one run and name it with --run, or give --rubric and --model"
        raise table.refuse(f"this table is of several runs, such as {runs[0]} and {runs[1]}", fix)
    return runs[0] if runs else None


def _scores_for(run: str, settings: CalibrateSettings) -> Scores:
    try:
        with Store(settings.store, create=False) as store:
            return load_scores(store, run)
    except InputError as error:
        fix = "name a score run with --run, or add the columns `turn`, `section` or `conversation`"
        raise InputError(
            *error.problems, Problem("the ratings have no scores to be fitted to", fix)
        ) from None


def _origin_of(
    table: TableFile, reference: str | Path | None, settings: CalibrateSettings
) -> tuple[Rubric | None, OriginEntry | None]:
    """What made a table's own level scores. Where that is not known, they can still be fitted."""
    if not reference:
        run = _run_named_in(table)
        scores = _if_stored(run, settings) if run else None
        return (scores.rubric, scores.origin) if scores else (None, None)
    rubric = load_rubric(reference)
    named = origin_entry(rubric, ModelPool(settings).grading_model(), settings.method)
    for scores in filter(None, (_if_stored(run, settings) for run in _runs_named_in(table))):
        if changed := scores.origin.origin.differences(named.origin):
            message = f"this table was scored by {scores.run.id}, with another {' and '.join(changed)}"
            raise table.refuse(message, "leave out --rubric to fit it as it was scored, or score again")
    return rubric, named


def _if_stored(run: str, settings: CalibrateSettings) -> Scores | None:
    with suppress(InputError):
        return _scores_for(run, settings)
    return None


def _require_scales(settings: CalibrateSettings, rubric: Rubric | None) -> None:
    if rubric and settings.scale:
        raise refuse(f"`{rubric.label}` gives its own scale", "leave out --scale, or write --human-scale")
    if settings.human_scale and not (rubric or settings.scale):
        raise refuse("the scale of the table's level scores is not known", "add --scale LOW-HIGH")
