"""A score run: a rubric's criteria and critical failures, put to the same pipeline as a graph's judges."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.rubric import Rubric
from graph_engine.definitions.stored import dump_rubric
from graph_engine.errors import refuse
from graph_engine.results.judged import read_judged
from graph_engine.running.intake import ReadyConversation
from graph_engine.running.lifecycle import Progress, stored_run
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import Done, Pipeline
from graph_engine.running.run import finish_round, outcome_of, start_job
from graph_engine.running.sources import Source
from graph_engine.scoring.scorer import Scorer, ScoreSettings
from graph_engine.store.database import Store
from graph_engine.store.runs import Subject, find_run, verdict_pages

SCORE_RUN = "score"

_RECORDED = {"since", "until", "sample", "seed", "stratify", "as_of", "evidence_budget", "bias"}


class StoredConversations:
    """A run's conversations, of a graph or a rubric, as they were when it judged them."""

    def __init__(self, store: Store, reference: str) -> None:
        record = find_run(store, reference, kind=None)
        if record.kind not in ("graph", SCORE_RUN):
            fix = "score the file that `simulate --out` wrote, or name another run"
            raise refuse(f"{record.id} is a {record.kind}, which is a test of the simulated user", fix)
        self.run = record.id
        self._store = store
        self._judged_with: dict[str, tuple[str | None, float | None]] = {}

    def __iter__(self) -> Iterator[Conversation]:
        for judged in read_judged(self._store, self.run):
            snapshot = judged.bundle["snapshot"] if judged.bundle else None
            self._judged_with[judged.conversation.id] = snapshot, judged.weight
            yield judged.conversation

    def still_held(
        self, items: Iterable[ReadyConversation], settings: ScoreSettings
    ) -> Iterator[ReadyConversation]:
        """Without those that were forgotten after they were read, and before the new run could be told."""
        held = {row.id for page in verdict_pages(self._store, self.run) for row in page}
        return (self._as_judged(item, settings) for item in items if item.conversation.id in held)

    def _as_judged(self, item: ReadyConversation, settings: ScoreSettings) -> ReadyConversation:
        """With the weight that it had and, unless the options name other facts, the same snapshot."""
        snapshot, weight = self._judged_with[item.conversation.id]
        pinned = item.snapshot and not (settings.context or settings.as_of) and snapshot
        weight = weight * (item.weight or 1) if weight else item.weight
        return replace(item, snapshot=pinned or item.snapshot, weight=weight)


async def score_conversations(
    store: Store, rubric: Rubric, source: Source, settings: ScoreSettings, progress: Progress | None = None
) -> str:
    """Make a score run, and return its id. The model and every record are checked before the first call."""
    async with ModelPool(settings) as pool:
        scorer = Scorer(rubric, pool, settings)
        pool.require_keys()
        with scorer.intake(store) as intake:
            items: Iterable[ReadyConversation] = intake.take(source)
            start_job(pool, [rubric.fingerprint], intake)
            subject = Subject(SCORE_RUN, rubric.label, rubric.fingerprint, dump_rubric(rubric))
            setup, ids = _setup(scorer, pool, settings), (item.conversation.id for item in intake)
            with stored_run(store, subject, setup, ids, len(intake), progress) as run:
                if isinstance(source, StoredConversations):
                    items = source.still_held(items, settings)
                budget = settings.evidence_budget
                pipeline = Pipeline(store, run.id, scorer.assignments, budget, batched=bool(pool.batch))
                pipeline.on_progress = lambda work: run.report(work.conversations)
                await pipeline.judge(items)
                run.outcome = outcome_of(
                    Done(pipeline.work, pool.usage), pool.budget.bill, intake, scorer.warnings
                )
                finish_round(pool, [run])
    return run.id


def _setup(scorer: Scorer, pool: ModelPool, settings: ScoreSettings) -> Mapping[str, Any]:
    """How the run was made. No key, and no URL that could hold one."""
    return {
        "models": pool.describe(scorer.assignments),
        "templates": pool.templates.sources,
        "options": settings.model_dump(mode="json", include=_RECORDED) | asdict(settings.method),
        "origin": scorer.origin.model_dump(mode="json"),
        "calibration": scorer.calibration and scorer.calibration.model_dump(mode="json"),
    }
