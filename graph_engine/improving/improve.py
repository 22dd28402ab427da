"""One attempt at improving a judge, from a stored run and its labels to a new version."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from graph_engine.audits.fidelity.label_warnings import label_warnings, not_random
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.errors import RunStopped
from graph_engine.fingerprint import fingerprint
from graph_engine.improving.asking import ModelAsking
from graph_engine.improving.cost import most_needed
from graph_engine.improving.doubts import doubtful_labels
from graph_engine.improving.improvement import Improvement
from graph_engine.improving.labelled import Labelled, Scoring, read_labelled
from graph_engine.improving.options import (
    ImproveOptions,
    changed_model,
    for_run,
    require_reader,
    rewriter_for,
)
from graph_engine.improving.rewrite_prompt import RewritePrompts
from graph_engine.improving.search import Search, Test
from graph_engine.improving.split import Split, require_enough, split_labels
from graph_engine.improving.target import Target, find_target
from graph_engine.improving.version import graph_lines, write_guideline
from graph_engine.judging.assignments import Assignment
from graph_engine.judging.model import ChatModel
from graph_engine.options.settings import RateOptions
from graph_engine.planning.dry_run_model import Need
from graph_engine.results.judged import transcript_row
from graph_engine.results.stored import load_result
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.store.answers import AnswerCache, Recorder, recording
from graph_engine.store.database import Store
from graph_engine.store.label_uses import LabelUse
from graph_engine.store.runs import Subject, discard_run, start_run
from graph_engine.tables.labels import LabelSource, read_labels


@dataclass(frozen=True)
class Request:
    judge: str | Path
    run: str
    labels: LabelSource
    options: ImproveOptions
    typed: Collection[str]
    """The options that the caller gave, and did not leave to the project file."""
    announce: Callable[[Need], None] | None = None
    progress: Progress | None = None


async def improve_judge(store: Store, request: Request) -> Improvement:
    result = load_result(store, request.run, RateOptions(cluster=request.options.cluster))
    assert result.run
    target, options = (
        find_target(result.graph, request.judge),
        for_run(request.options, result.run, request.typed),
    )
    sample = Sample(result, read_labels(request.labels, result.graph))
    async with ModelPool(options) as pool:
        name = target.asked_as
        assignment = pool.assignments({name: target.judge})[name]
        require_reader(name, assignment)
        warnings = changed_model(name, assignment, result.run, chosen="model" in request.typed)
        rewriter = rewriter_for(pool, options.rewriter, assignment)
        pool.require_keys()
        if pool.batch:
            pool.batch.start_job([result.run.id, target.judge.fingerprint])
        with _open_run(store, target) as run:
            labelled = read_labelled(store, result.run.id, target, sample)
            async with recording(store, run) as recorder:
                caches = await _caches(recorder, run, labelled)
                attempt = _Attempt(target, sample, labelled, caches, pool, assignment, rewriter, request)
                found = await attempt.make(recorder)
    return replace(found, warnings=[*warnings, *_label_warnings(target, sample), *found.warnings])


class _Attempt:
    """The same judge, models, labels and rounds are the same attempt, however often it is resumed."""

    def __init__(
        self,
        target: Target,
        sample: Sample,
        labelled: Sequence[Labelled],
        caches: Mapping[str, AnswerCache],
        pool: ModelPool,
        assignment: Assignment,
        rewriter: ChatModel,
        request: Request,
    ) -> None:
        self._target, self._labels, self._pool, self._request = target, sample.labels, pool, request
        self._uses = {one.id: LabelUse(caches[one.id], target.judge.question) for one in labelled}
        models = [rewriter.endpoint.identity, *(voter.identity for voter in assignment.voters)]
        rows = [[one.digest, one.label, one.cluster, one.note] for one in labelled]
        self._id = fingerprint("attempt", [models, target.use.counts, request.options.rounds, rows])
        self._split, scoring = self._split_labels(labelled), Scoring(target, sample)
        window = pool.options.models.get(rewriter.name, pool.options).context_window
        prompts = RewritePrompts(target, self._split.learn, scoring, window)
        self._asking = ModelAsking(pool, assignment, rewriter, prompts, caches, request.progress)
        self._search = Search(target.judge.guideline, self._split, scoring, self._asking)

    async def make(self, recorder: Recorder) -> Improvement:
        search, rounds = self._search, self._request.options.rounds
        estimate = await most_needed(self._asking, self._split, rounds)
        if self._request.announce:
            self._request.announce(estimate)
        await search.run(rounds)
        # A call that failed before may succeed on a rerun, which must not put a second rewrite to the test.
        tested = filter(None, (self._uses[one.id].tested() for one in self._split.test))
        guideline = next((guideline for _, guideline in tested), search.best)
        test = await search.test(guideline)
        if guideline != search.original:
            self._note_tested(guideline)
            await recorder.flush()
        return self._improvement(guideline, test, estimate)

    def _split_labels(self, labelled: Sequence[Labelled]) -> Split:
        earlier = {one.digest: part for one in labelled if (part := self._uses[one.id].part(self._id))}
        split = split_labels(labelled, earlier)
        require_enough(
            split, self._target.name, sum(bool(self._uses[one.id].tested()) for one in split.learn)
        )
        for part, ones in split.parts.items():
            for one in ones:
                self._uses[one.id].note_part(part)
        return split

    def _note_tested(self, guideline: str) -> None:
        for one in self._split.test:
            self._uses[one.id].note_tested(self._id, guideline)
        for one in self._split.seen:
            self._uses[one.id].note_taught(replace(self._target.judge, guideline=guideline))

    def _improvement(self, guideline: str, test: Test, estimate: Need) -> Improvement:
        target, search, pool = self._target, self._search, self._pool
        warnings = [*(pool.batch.finish(pool.usage) if pool.batch else ()), *self._failure_warnings()]
        comment = _comment(test, len(self._split.test))
        judge, path = write_guideline(target.judge, guideline, comment) if test.better else (None, None)
        return Improvement(
            name=target.name,
            written=path,
            judge=judge,
            graph_lines=list(graph_lines(target, judge)) if judge else [],
            test=test.change,
            real=test.real,
            old_guideline=search.original,
            new_guideline=None if guideline == search.original else guideline,
            parts={part: [one.id for one in ones] for part, ones in self._split.parts.items()},
            old_choose_ndr=search.ndr(search.original),
            tried=search.tried,
            doubtful_labels=doubtful_labels(target, search, self._labels),
            estimate=estimate,
            calls=self._asking.calls,
            usage=pool.usage,
            warnings=warnings,
        )

    def _failure_warnings(self) -> Iterator[str]:
        if causes := ", ".join(f"{cause} ({count:,})" for cause, count in self._asking.failures.items()):
            yield f"calls failed: {causes}. Each counts against its guideline, and a rerun tries it again"


@contextmanager
def _open_run(store: Store, target: Target) -> Iterator[str]:
    """`forget` keeps a conversation out of what an unfinished run writes. The run is dropped at the end."""
    judge = target.judge
    subject = Subject("improve", f"{judge.name}@{judge.version}", judge.fingerprint, {})
    run = start_run(store, subject, {"models": {}})
    try:
        yield run
    except RunStopped as reason:
        raise RunStopped(
            f"{reason}\nwhat was answered is stored: give the same command again to go on"
        ) from None
    finally:
        discard_run(store, run)


async def _caches(recorder: Recorder, run: str, labelled: Sequence[Labelled]) -> dict[str, AnswerCache]:
    bodies = await recorder.answers({one.digest for one in labelled})
    return {
        one.id: recorder.cache(one.digest, bodies[one.digest], of=transcript_row(run, one.input.conversation))
        for one in labelled
    }


def _label_warnings(target: Target, sample: Sample) -> Iterator[str]:
    yield from label_warnings(sample)
    if not_random(sample):
        yield "the labels are not a random sample, so NDR may be biased: add `sample.weight`"
    for name in target.readers:
        if target.graph.judges[name].counts != target.use.counts:
            yield f"`{name}` reads the same verdict another way: measure that with `diff --labels`"


def _comment(test: Test, size: int) -> str:
    change = test.change
    if not (test.better and change.interval):
        return ""
    low, high = change.interval
    return (
        "A model rewrote this guideline, in `graph-engine improve`.\n"
        f"On {size:,} held-out labels NDR went from {change.old:.2f} to {change.new:.2f}. "
        f"The gain is {low:+.2f} to {high:+.2f} (95%){'' if test.real else ', so it could be chance'}."
    )
