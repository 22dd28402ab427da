"""Trying judges on their own labelled examples."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

from graph_engine.definitions.judge import Example, Judge
from graph_engine.errors import Problem
from graph_engine.judging.assignments import Assignment, Voter
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging, verdict_key
from graph_engine.judging.examples import ask_of, input_of
from graph_engine.judging.judge_input import Ask, Question
from graph_engine.judging.model import together
from graph_engine.options.settings import JudgingOptions
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.store.answers import Recorder, recording
from graph_engine.store.database import Store
from graph_engine.verdict import Judgment, Verdict

Mark = Literal["passed", "failed", "not_assessed", "error"]
MARKS: tuple[Mark, ...] = get_args(Mark)


@dataclass(frozen=True)
class ExampleResult:
    example: Example
    judgment: Judgment

    @property
    def mark(self) -> Mark:
        verdict = self.judgment.verdict
        if verdict in (Verdict.YES, Verdict.NO):
            severities = {self.example.severity, self.judgment.severity} - {None}
            return (
                "passed" if verdict is Verdict.of(self.example.verdict) and len(severities) < 2 else "failed"
            )
        return "error" if verdict is Verdict.ERROR else "not_assessed"

    def to_dict(self) -> dict[str, Any]:
        where = self.example.location
        return {
            "file": where and where.file,
            "line": where and where.line,
            "expected": Verdict.of(self.example.verdict),
            "expected_severity": self.example.severity,
            "result": self.mark,
            **asdict(self.judgment),
        }


@dataclass(frozen=True)
class ExampleResults:
    judges: Mapping[str, list[ExampleResult]]
    models: tuple[str, ...]
    calls: Calls
    warnings: tuple[Problem, ...]

    def count(self, mark: Mark, judge: str | None = None) -> int:
        names = [judge] if judge else self.judges
        return sum(tried.mark == mark for name in names for tried in self.judges[name])

    @property
    def ok(self) -> bool:
        """A model that assesses no example has passed nothing."""
        return bool(self.count("passed")) and not (self.count("failed") or self.count("error"))

    def to_dict(self) -> dict[str, Any]:
        judges = {
            name: {mark: self.count(mark, name) for mark in MARKS}
            | {"examples": [one.to_dict() for one in tried]}
            for name, tried in self.judges.items()
        }
        return {"judges": judges, "models": self.models, "calls": asdict(self.calls)}


async def try_examples(
    store: Store, judges: Mapping[str, Judge], options: JudgingOptions, progress: Progress | None = None
) -> ExampleResults:
    calls, total = Calls(), sum(len(judge.examples) for judge in judges.values())
    tried: dict[str, list[ExampleResult]] = {}
    async with ModelPool(options) as pool, recording(store) as recorder:
        assignments = pool.assignments(judges)
        pool.require_keys()
        for name, assignment in assignments.items():
            if progress:
                progress(sum(map(len, tried.values())), total)
            tried[name] = await together(
                _try(assignment, one, recorder, calls) for one in assignment.judge.examples
            )
        # Here edited examples are not ignored: they are the test.
        read = {
            name: replace(assignment, judge=_with_examples_read(assignment.judge))
            for name, assignment in assignments.items()
        }
        return ExampleResults(tried, tuple(pool.describe(assignments)), calls, tuple(pool.warnings(read)))


def _with_examples_read(judge: Judge) -> Judge:
    return replace(judge, edited=judge.edited - {"examples"})


async def _try(assignment: Assignment, example: Example, recorder: Recorder, calls: Calls) -> ExampleResult:
    judge_input, assignment = input_of(example), _leaving_out(assignment, example)
    cache = await recorder.read_cache(judge_input.conversation.digest)
    ask = ask_of(example) if assignment.judge.per_ask else None
    assignments = {"": replace(assignment, asks_identity=None) if ask else assignment}
    judging = _OnOneAsk(judge_input, assignments, cache, calls)
    judging.ask = ask
    await judging.judge(assignments)
    return ExampleResult(example, judging.judge_results[""].judgment)


def _leaving_out(assignment: Assignment, example: Example) -> Assignment:
    """A classifier that was fitted on the example, or on a copy of it, would only repeat its label."""
    others = tuple(other for other in assignment.judge.examples if other.turns != example.turns)
    return assignment.with_judge(replace(assignment.judge, examples=others))


class _OnOneAsk(ConversationJudging):
    """Where the example names the ask that its label is about, no other is looked for."""

    ask: Ask | None = None

    def _questions(self, assignment: Assignment) -> Iterator[tuple[str, Voter, Question]]:
        if self.ask is None:
            yield from super()._questions(assignment)
            return
        for voter in assignment.voters:
            question = Question(assignment.judge, self.ask, voter.trial)
            yield verdict_key(voter, self._input, question), voter, question
