"""One worker of a Ray cluster: the pipeline of a local run, fed a chunk at a time."""

import asyncio
import gc
import pickle
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass, field
from importlib.metadata import version

from ray import cloudpickle

from graph_engine.definitions.graph import Graph
from graph_engine.errors import GraphEngineError, RunStopped, refuse, reported_as_input
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.model import ChatModel
from graph_engine.judging.prompts import Templates
from graph_engine.judging.rules import Rule, register_rule, registered_rules
from graph_engine.logic.decider import Decider
from graph_engine.models.bill import Bill
from graph_engine.models.usage import Usage
from graph_engine.options.settings import Settings
from graph_engine.running.intake import ReadyConversation
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import Pipeline, Work
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run

_SAME_SETUP = "give every machine the same release of agent-graph-engine, and the same variables"


@dataclass(frozen=True)
class Job:
    """What a worker must know of a run. It holds no key: each machine reads its own variables."""

    run: str
    graph: Graph
    templates: Templates
    rules: Mapping[str, bytes]
    identities: object


@dataclass(frozen=True)
class Report:
    usage: Usage
    """All that this worker has spent."""
    work: Mapping[int, Work]
    """By the number of the chunk."""
    error: GraphEngineError | None = None
    bill: Bill = field(default_factory=Bill)
    dollars: float = 0
    """What counts against its share of --max-cost, with the calls in flight."""


def job_for(run: str, graph: Graph, assignments: Assignments, templates: Templates) -> Job:
    used = {assignment.judge.rule for assignment in assignments.values()}
    rules = {name: _packed(name, rule) for name, rule in registered_rules().items() if name in used}
    return Job(run, graph, templates, rules, _identities(assignments))


def endpoint_models(assignments: Assignments) -> set[ChatModel]:
    models = {voter.model for assignment in assignments.values() for voter in assignment.voters}
    return {model.chat for model in models if model.chat}


class Worker:
    """Ray keeps a constructor's arguments and logs what is raised: so it has none, and returns errors."""

    def __init__(self) -> None:
        gc.set_threshold(50_000)  # The process is its own. By default, collecting slows the imports to come.
        self._stack = AsyncExitStack()
        self._pool: ModelPool | None = None
        self._run: str | None = None
        self._assignments: Assignments = {}
        self._chunks: dict[int, tuple[Pipeline, asyncio.Task[None]]] = {}
        self._stopping = False

    async def judge(
        self, settings: Settings, job: Job, number: int, items: list[ReadyConversation]
    ) -> Report:
        """By the time it returns, all that was answered is in the store."""
        work = Work()
        try:
            with reported_as_input():
                self._require_going()
                self._prepare(settings, job)
                await self._judge(number, items, work, settings.evidence_budget)
        except GraphEngineError as error:
            return self._report({number: work}, error)
        return self._report({number: work})

    async def report(self) -> Report:
        return self._report({number: pipeline.work for number, (pipeline, _) in self._chunks.items()})

    async def stop(self, *, at_once: bool) -> Report:
        """Send no more requests. Those in flight finish, unless `at_once`."""
        self._stopping = True
        for model in endpoint_models(self._assignments):
            model.endpoint.budget.max_calls = 0
        tasks = [task for _, task in self._chunks.values()]
        for task in tasks if at_once else ():
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._stack.aclose()
        return self._report({})

    def _report(self, work: Mapping[int, Work], error: GraphEngineError | None = None) -> Report:
        if not self._pool:
            return Report(Usage(), work, error)
        return Report(self._pool.usage, work, error, self._pool.budget.bill.copy(), self._pool.budget.cost)

    def _prepare(self, settings: Settings, job: Job) -> None:
        if self._run == job.run:
            return
        if not self._pool:
            self._store = self._stack.enter_context(Store(settings.store, create=False))
            self._pool = ModelPool(settings, job.templates)
            self._stack.push_async_exit(self._pool)
        find_run(self._store, job.run, finished=False)  # The same URL can mean another database here.
        for name, packed in job.rules.items():
            register_rule(name, _unpacked(name, packed))
        self._assignments = self._pool.assignments(job.graph.asked)
        if _identities(self._assignments) != job.identities:
            raise refuse("its release or its models differ from those of the command", _SAME_SETUP)
        self._pool.require_keys()
        self._lazy = Decider(job.graph) if settings.lazy else None
        self._run = job.run

    async def _judge(
        self, number: int, items: list[ReadyConversation], work: Work, evidence_budget: int
    ) -> None:
        assert self._run
        pipeline = Pipeline(self._store, self._run, self._assignments, evidence_budget, self._lazy, work=work)
        pipeline.on_progress = lambda _: self._require_going()
        task = asyncio.create_task(pipeline.judge(items))
        self._chunks[number] = pipeline, task
        try:
            await task
        except asyncio.CancelledError:
            raise RunStopped("interrupted") from None
        finally:
            del self._chunks[number]

    def _require_going(self) -> None:
        if self._stopping:
            raise RunStopped("stopped with the other workers")


def _identities(assignments: Assignments) -> object:
    voters = {
        name: [voter.identity for voter in assignment.voters] for name, assignment in assignments.items()
    }
    return version("agent-graph-engine"), voters


def _packed(name: str, rule: Rule) -> bytes:
    """A rule from the user's own module travels as code, since the other machines lack that module."""
    module = sys.modules.get(getattr(rule, "__module__", ""))
    installed = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    with ExitStack() as stack:
        if module and not (getattr(module, "__file__", None) or "").startswith(installed):
            cloudpickle.register_pickle_by_value(module)  # type: ignore[no-untyped-call]
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(rule))  # type: ignore[no-untyped-call]
        except Exception as error:  # Pickling runs the user's code, which can raise anything.
            fix = "open files, locks and connections inside the rule, not around it"
            raise refuse(f"the rule `{name}` cannot be sent to Ray's workers: {error}", fix) from error


def _unpacked(name: str, packed: bytes) -> Rule:
    try:
        rule: Rule = pickle.loads(packed)
    except Exception as error:  # Importing another package can raise anything.
        fix = "install what it imports on every machine"
        raise refuse(f"the rule `{name}` cannot be loaded: {error!r}", fix) from error
    return rule
