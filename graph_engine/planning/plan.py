"""What a run would ask and cost, found by judging each conversation with dry-run models."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from context_store import ContextStore, Snapshot
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.graph import Graph
from graph_engine.definitions.rubric import Rubric
from graph_engine.errors import Problem, reported_as_input
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.logic.decider import Decider
from graph_engine.options.settings import Settings
from graph_engine.planning.dry_run_model import Need, dry_run_models, with_models
from graph_engine.planning.lazy_guess import LazyGuess
from graph_engine.planning.quotes import Quote, total_quote
from graph_engine.running.facts import Facts, needs_facts
from graph_engine.running.intake import Intake, ReadyConversation
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import judge_input_for
from graph_engine.running.run import assignments_for
from graph_engine.running.sources import Source
from graph_engine.scoring.scorer import Scorer, ScoreSettings
from graph_engine.store.answers import AnswerCache, stored_answers
from graph_engine.store.database import Store

SPARE = 0.1
"""The share of a budget that a sample leaves unspent, since its tokens are estimated."""

_BATCH = 64


@dataclass(frozen=True)
class Plan:
    graphs: tuple[Graph | Rubric, ...]
    conversations: int
    left_out: Mapping[str, int]
    models: Mapping[str, Need]
    lazy: bool
    warnings: tuple[str, ...]
    guessed_relevance: bool = False
    """Whether units were counted as relevant that a model may find not to be."""
    costs: Mapping[str, Quote] = field(default_factory=dict)
    """For `live`, `lazy`, `batch` and `lazy_batch`. Empty where there is nothing to pay, or no price."""
    batch: bool = False
    max_cost: float | None = None
    headroom: float = 0
    """The part of `max_cost` that a run cannot use, since each call is allowed more than it costs."""

    @property
    def budget(self) -> dict[str, Any] | None:
        """How many of the conversations `max_cost` buys, at their average cost under the flags given."""
        way = "_".join(["lazy"] * (self.lazy and "lazy" in self.costs) + ["batch"] * self.batch) or "live"
        if self.max_cost is None or way not in self.costs:
            return None
        quote, usable = self.costs[way], max(0, self.max_cost * (1 - SPARE) - self.headroom)
        cached, missed = (
            int(self.conversations * min(1, usable / cost if cost else 1))
            for cost in (quote.cached, quote.missed)
        )
        # A batch's cache is not promised.
        return {"max_cost": self.max_cost, "sample": missed if self.batch else cached, "if_missed": missed}

    @property
    def total(self) -> Need:
        return sum(self.models.values(), Need())

    @property
    def exact(self) -> bool:
        """Whether the run will make just this many calls, if none fails. Tokens are always estimated."""
        return not (self.total.guessed_calls or self.guessed_relevance or (self.lazy and self.total.calls))

    def to_dict(self) -> dict[str, Any]:
        return {
            "graphs": [{"graph": graph.label, "fingerprint": graph.fingerprint} for graph in self.graphs],
            "conversations": self.conversations,
            "left_out": dict(self.left_out),
            **self.total.to_dict(),
            "costs": {way: asdict(quote) for way, quote in self.costs.items()},
            "budget": self.budget,
            "exact": self.exact,
            "lazy": self.lazy,
            "models": {name: need.to_dict() for name, need in self.models.items()},
            "warnings": list(self.warnings),
        }


async def plan_runs(
    deciders: Sequence[Decider], source: Source, settings: Settings, progress: Progress | None = None
) -> Plan:
    """What `judge_conversations` would do with the same arguments."""
    graphs = tuple(decider.graph for decider in deciders)
    async with ModelPool(settings) as pool:
        run_assignments = [assignments_for(graph, pool, settings) for graph in graphs]
        dry_run = DryRun(deciders, run_assignments, settings)
        with planning_stores(settings) as (store, holder), _intake(graphs, store, holder, settings) as intake:
            await dry_run.judge(intake.take(source), store, holder, progress)
        warnings = [
            *(warning for graph in graphs for warning in graph.warnings),
            *(warning for assignments in run_assignments for warning in pool.warnings(assignments)),
            *intake.warnings,
            *over_budget(dry_run.needs, pool),
        ]
    return dry_run.plan(graphs, intake, warnings)


async def plan_scores(
    rubric: Rubric, source: Source, settings: ScoreSettings, progress: Progress | None = None
) -> Plan:
    """What `score_conversations` would do with the same arguments."""
    async with ModelPool(settings) as pool:
        scorer = Scorer(rubric, pool, settings)
        dry_run = DryRun([None], [scorer.assignments], settings)
        with planning_stores(settings) as (store, holder), scorer.intake(holder) as intake:
            await dry_run.judge(intake.take(source), store, holder, progress)
    warnings = [*scorer.warnings, *intake.warnings, *over_budget(dry_run.needs, pool)]
    return dry_run.plan((rubric,), intake, warnings)


@contextmanager
def planning_stores(settings: Settings) -> Iterator[tuple[Store, Store]]:
    """The store to read answers from, and the one that holds the facts. Only a scratch one is written."""
    exists = "://" in settings.store or Path(settings.store).expanduser().exists()
    with ExitStack() as stack:
        store = stack.enter_context(Store(settings.store, create=False)) if exists else None
        if store and not settings.context:
            yield store, store
        else:
            scratch = stack.enter_context(Store(Path(stack.enter_context(TemporaryDirectory()), "store.db")))
            yield store or scratch, scratch


def _intake(graphs: Sequence[Graph], store: Store, holder: Store, settings: Settings) -> Intake:
    judges = [use.judge for graph in graphs for use in graph.judges.values()]
    facts = _DatedFacts(holder.context, store.context, settings) if needs_facts(judges) else None
    return Intake(judges, facts, settings)


class _DatedFacts(Facts):
    """A folder that the real store already holds is as old as it is there, as it would be in the run."""

    def __init__(self, holder: ContextStore, real: ContextStore, settings: Settings) -> None:
        super().__init__(holder, settings)
        with reported_as_input():
            businesses = holder.businesses() if settings.context else ()
            current = [real.snapshot_at(business, datetime.now(UTC)) for business in businesses]
        self._current = {snapshot.id: snapshot for snapshot in current if snapshot}

    def snapshot_for(self, conversation: Conversation) -> Snapshot | Problem | None:
        found = super().snapshot_for(conversation)
        return self._current.get(found.id, found) if isinstance(found, Snapshot) else found


class DryRun:
    def __init__(
        self, deciders: Sequence[Decider | None], run_assignments: Sequence[Assignments], settings: Settings
    ) -> None:
        self._dry_run_models = dry_run_models(run_assignments)
        judgings = list(zip(deciders, run_assignments, strict=True))
        self._judgings = [(decider, with_models(one, self._dry_run_models)) for decider, one in judgings]
        self._lazy_guess = LazyGuess(judgings, self._dry_run_models)
        self._settings = settings

    @property
    def needs(self) -> dict[str, Need]:
        return {name: self._dry_run_models[name].priced() for name in sorted(self._dry_run_models)}

    def plan(self, graphs: tuple[Graph | Rubric, ...], intake: Intake, warnings: Sequence[Problem]) -> Plan:
        guessed = any(model.guessed_relevance for model in self._dry_run_models.values())
        lazy, distinct = self._settings.lazy, tuple(dict.fromkeys(map(str, warnings)))
        quoters = (model.quoter for model in self._dry_run_models.values())
        return Plan(
            *(graphs, len(intake), dict(intake.left_out), self.needs, lazy, distinct, guessed),
            costs=self._quotes(),
            batch=self._settings.batch or bool(self._settings.batch_dir),
            max_cost=self._settings.max_cost,
            headroom=max((quoter.headroom for quoter in quoters if quoter), default=0),
        )

    async def judge(self, intake: Intake, store: Store, holder: Store, progress: Progress | None) -> None:
        store.require_room_for(item.conversation.id for item in intake)
        # What a transcript would be paid for is remembered only until its last copy has been judged.
        copies = Counter(item.conversation.digest for item in intake)
        planned: dict[str, dict[str, Any]] = {}
        for done, (item, stored) in enumerate(_with_answers(intake, store)):
            if progress:
                progress(done, len(intake))
            digest, judge_input = (
                item.conversation.digest,
                judge_input_for(holder, item, self._settings.evidence_budget),
            )
            calls = self._priced_calls
            for decider, assignments in self._judgings:
                await self._judge_one(
                    judge_input, decider, assignments, stored, planned.setdefault(digest, {})
                )
            if self._priced_calls > calls:
                await self._lazy_guess.follow(judge_input, stored)
            copies[digest] -= 1
            if not copies[digest]:
                del planned[digest]

    async def _judge_one(
        self,
        judge_input: JudgeInput,
        decider: Decider | None,
        assignments: Assignments,
        stored: dict[str, Any],
        planned: dict[str, Any],
    ) -> None:
        known, cache = stored.keys() | planned.keys(), AnswerCache(ChainMap(planned, stored))
        judging = ConversationJudging(judge_input, assignments, cache, Calls())
        await judging.judge(judging.already_answered())
        # A dry-run model's answer says nothing of which judges a lazy run would go on to ask.
        if (
            not (decider and self._settings.lazy)
            or planned
            or decider.next_judges(judging.verdicts, dict.fromkeys(assignments, 1))
        ):
            await judging.judge(assignments)
        for key, model in dict(_answers_used(judging, assignments)).items():
            self._dry_run_models[model].need.reused += key in known

    @property
    def _priced_calls(self) -> int:
        return sum(model.need.calls for model in self._dry_run_models.values() if model.quoter)

    def _quotes(self) -> dict[str, Quote]:
        if not sum(self.needs.values(), Need()).cost:
            return {}
        quoters = [model.quoter for model in self._dry_run_models.values()]
        quotes = {
            "live": total_quote(quoters, batch=False),
            "lazy": self._lazy_guess.quote(batch=False),
            "batch": total_quote(quoters, batch=True),
            "lazy_batch": self._lazy_guess.quote(batch=True),
        }
        return {way: quote for way, quote in quotes.items() if quote}


def _with_answers(intake: Intake, store: Store) -> Iterator[tuple[ReadyConversation, dict[str, Any]]]:
    items = iter(intake)
    while batch := list(islice(items, _BATCH)):
        stored = stored_answers(store, [item.conversation.digest for item in batch])
        yield from ((item, stored[item.conversation.digest]) for item in batch)


def _answers_used(judging: ConversationJudging, assignments: Assignments) -> Iterator[tuple[str, str]]:
    """The key of each, with its model's name."""
    for name, judge_result in judging.judge_results.items():
        yield from ((answer.key, answer.model) for answer in judge_result.answers)
        if judge_result.asks_key:
            yield judge_result.asks_key, assignments[name].voters[0].model.name


def over_budget(needs: Mapping[str, Need], pool: ModelPool) -> Iterator[Problem]:
    yield from pool.price_problems()
    settings = pool.options
    paid = sum((need for need in needs.values() if need.input_tokens or need.cost is None), Need())
    limits = {
        "--max-calls": (paid.calls, settings.max_calls),
        "--max-tokens": (paid.input_tokens + paid.output_tokens, settings.max_tokens),
    }
    for flag, (needed, limit) in limits.items():
        if limit is not None and needed > limit:
            yield Problem(f"{flag} is {limit:,}, and about {needed:,} are needed: the run may stop early")
