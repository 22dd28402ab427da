"""One conversation graded: code first, then what is stored, and only then the model."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from graph_engine.judging.calls import Calls
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.judge_result import Answer, JudgeResult
from graph_engine.judging.model import ChatModel, together
from graph_engine.judging.prompts import Prompts
from graph_engine.judging.rubrics.grade import Grade, UnitScores, combine
from graph_engine.judging.rubrics.grader import Grader, Query
from graph_engine.judging.rubrics.observing import View
from graph_engine.judging.rubrics.units import Unit, split
from graph_engine.models.usage import CallFailed
from graph_engine.store.answers import AnswerCache
from graph_engine.verdict import Judgment, Verdict

Reply = Mapping[str, Any]

_UNUSED = Judgment(Verdict.NOT_ASSESSED, "Another call of this grade failed.")


@dataclass(frozen=True)
class _Asking:
    """The replies that one grade rests on, by key."""

    grader: Grader
    model: ChatModel
    replies: dict[str, Reply | CallFailed]


class Grading:
    def __init__(self, judge_input: JudgeInput, cache: AnswerCache, calls: Calls) -> None:
        self._input, self._cache, self._calls = judge_input, cache, calls
        self._views: dict[Unit, View] = {}
        self._prompts: dict[Unit, Prompts] = {}
        self._replies: dict[str, Reply | CallFailed] = {}
        self._locks: dict[object, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._sent_prefixes: set[object] = set()

    def ruled_out(self, grader: Grader) -> Judgment | None:
        whole = Unit("conversation", 1, len(self._input.conversation.turns))
        return self._view(whole).lacking(grader.criterion)

    async def grade(self, grader: Grader, model: ChatModel) -> JudgeResult:
        """For a criterion that is not ruled out. Without a threshold, `yes` says only that it was scored."""
        views = map(self._view, split(self._input.conversation, grader.method.levels))
        asking = _Asking(grader, model, {})
        units = await together(self._unit(asking, v) for v in views if not v.lacking(grader.criterion))
        if None in units:
            return _failed(asking)
        grade = combine([unit for unit in units if unit], grader.fit, grader.criterion.scale)
        judgment = _judgment(grade, grader)
        answers = tuple(Answer(key, grader.model.name, judgment) for key in sorted(asking.replies))
        return JudgeResult(judgment, answers, grade=grade.to_dict())

    def _view(self, unit: Unit) -> View:
        if unit not in self._views:
            self._views[unit] = View.of(unit, self._input)
        return self._views[unit]

    async def _unit(self, asking: _Asking, view: View) -> UnitScores | None:
        """None if any of its calls failed."""
        unit, grader = view.unit, asking.grader
        weighing = await self._relevance(asking, view)
        if weighing is None:
            return None
        relevance = float(weighing["relevance"])
        if not relevance:
            return UnitScores(unit.level, unit.first, unit.last, 0.0, (), weighing["reason"])
        values = {"check": grader.criterion.check, "found": view.found(grader.criterion)}
        queries = [Query("score", view, values, trial) for trial in range(grader.method.trials)]
        replies = await together(self._trial(asking, query) for query in queries)
        return None if None in replies else _scores(unit, relevance, [reply for reply in replies if reply])

    async def _relevance(self, asking: _Asking, view: View) -> Reply | None:
        relevance = asking.grader.method.relevance
        # The whole always counts, or a model could decide that a criterion does not apply.
        if relevance == "off" or view.unit.level == "conversation":
            return {"relevance": 1}
        return await self._ask(asking, Query("relevance", view, {"binary": relevance == "binary"}))

    async def _trial(self, asking: _Asking, query: Query) -> Reply | None:
        reply = await self._ask(asking, query)
        if reply is None or not asking.grader.method.audit:
            return reply
        values = {**query.values, "score": reply["score"], "reason": reply["reason"]}
        return await self._ask(asking, replace(query, step="audit", values=values))

    async def _ask(self, asking: _Asking, query: Query) -> Reply | None:
        key = asking.grader.key(query)
        async with self._locks[key]:  # Two thresholds on one criterion pay once.
            if key not in self._replies:
                stored = self._cache.get(key)
                self._calls.reused += stored is not None
                self._replies[key] = stored or await self._put(asking, query, key)
        reply = asking.replies[key] = self._replies[key]
        return None if isinstance(reply, CallFailed) else reply

    async def _put(self, asking: _Asking, query: Query, key: str) -> Reply | CallFailed:
        # Requests sent together all miss the provider's cache, so the first with each prefix goes alone.
        digest, grader = query.view.judge_input.conversation.digest, asking.grader
        prefix = (asking.model, digest, grader.schema(query.step), grader.criterion.evidence)
        async with self._locks[prefix]:
            if prefix not in self._sent_prefixes:
                self._sent_prefixes.add(prefix)
                return await self._call(asking, query, key)
        return await self._call(asking, query, key)

    async def _call(self, asking: _Asking, query: Query, key: str) -> Reply | CallFailed:
        view, grader = query.view, asking.grader
        prompts = self._prompts.setdefault(view.unit, Prompts(grader.model.templates, view.judge_input))
        try:
            reply = await asking.model.complete(grader.prompt(query, prompts), grader.schema(query.step))
        except CallFailed as failure:
            self._calls.made += 1
            self._calls.failed += 1
            return failure
        self._calls.made += 1
        self._cache.put(key, body := reply.model_dump())
        return body


def _scores(unit: Unit, relevance: float, replies: Sequence[Reply]) -> UnitScores:
    scores = [reply["score"] for reply in replies]
    typical = min(replies, key=lambda reply: abs(reply["score"] - sum(scores) / len(scores)))
    cited = sorted({number for number in typical["turns"] if 1 <= number <= unit.last})
    return UnitScores(unit.level, unit.first, unit.last, relevance, scores, typical["reason"], cited)


def _judgment(grade: Grade, grader: Grader) -> Judgment:
    if grader.at_least is None or grade.score is None:
        return Judgment(Verdict.YES, grade.reason, tuple(grade.turns), grade.score)
    spread = "" if grade.spread is None else f" ± {grade.spread:.2f}"
    holds = grade.score >= grader.at_least
    lead = f"`{grader.criterion.name}` is graded {grade.score:.2f}{spread} from {grader.criterion.scale}"
    reason = f"{lead}, {'at least' if holds else 'under'} {grader.at_least:g}. {grade.reason}"
    return Judgment(Verdict.of(holds), reason, tuple(grade.turns), grade.score)


def _failed(asking: _Asking) -> JudgeResult:
    """The trials that are left would make a mean that looks whole, so there is none."""
    errors = {
        key: Judgment(Verdict.ERROR, reply.detail, cause=reply.cause, raw=reply.raw)
        for key, reply in sorted(asking.replies.items())
        if isinstance(reply, CallFailed)
    }
    first = next(iter(errors.values()))
    reason = f"{len(errors)} of {len(asking.replies)} calls failed: {first.reason or first.cause}"
    answers = (
        Answer(key, asking.grader.model.name, errors.get(key, _UNUSED)) for key in sorted(asking.replies)
    )
    return JudgeResult(replace(first, reason=reason), tuple(answers))
