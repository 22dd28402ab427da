"""One conversation judged: code first, then what is stored, and only then a model."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import cast

from graph_engine.fingerprint import fingerprint
from graph_engine.judging.assignments import Assignment, Assignments, Voter
from graph_engine.judging.calls import Calls
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.judge_result import Answer, JudgeResult, conclude, dump_judgment, restore_judgment
from graph_engine.judging.model import ChatModel, Model, together
from graph_engine.judging.references import reference_for
from graph_engine.judging.rubrics.grader import Grader
from graph_engine.judging.rubrics.grading import Grading
from graph_engine.judging.rules import decide_by_code
from graph_engine.models.bill import ASKS, billed_to
from graph_engine.models.usage import WAITING
from graph_engine.store.answers import AnswerCache
from graph_engine.verdict import Judgment, Verdict, VerdictOrMinor


def verdict_key(voter: Voter, judge_input: JudgeInput, question: Question) -> str:
    # The graph is left out, so that editing a rule never pays for judging again.
    evidence = judge_input.evidence.digest if judge_input.evidence and question.judge.evidence else None
    ask = question.ask and [question.ask.text, question.ask.turn]
    seen = [voter.identity, judge_input.conversation.digest, evidence, ask, question.trial]
    marks = judge_input.conversation.failure_marks if voter.model.reads_failure_marks else ()
    reference = reference_for(question.judge, judge_input.conversation)
    return fingerprint("verdict", [*seen, *marks, *filter(None, [reference])])


class ConversationJudging:
    def __init__(
        self, judge_input: JudgeInput, assignments: Assignments, cache: AnswerCache, calls: Calls
    ) -> None:
        self._input, self._assignments, self._cache, self._calls = judge_input, assignments, cache, calls
        self._judgments: dict[str, Judgment] = {}
        self._asks: dict[str, tuple[Ask, ...] | Judgment] = {}
        self._grading = Grading(judge_input, cache, calls)
        self.judge_results: dict[str, JudgeResult] = {}
        self._settle_by_code()

    @property
    def verdicts(self) -> dict[str, VerdictOrMinor]:
        return {
            name: judge_result.judgment.verdict_or_minor for name, judge_result in self.judge_results.items()
        }

    @property
    def waiting(self) -> bool:
        """Whether a request that was needed is in a batch, and has no result yet."""
        return any(
            part.judgment.cause == WAITING
            for judge_result in self.judge_results.values()
            for part in judge_result.answers or [judge_result]
        )

    async def judge(self, names: Collection[str]) -> None:
        """Give these judges their results, asking the models for whatever is not stored."""
        pending = {name: self._assignments[name] for name in sorted(names) if name not in self.judge_results}
        await self._ask({name: assignment for name, assignment in pending.items() if not assignment.grader})
        await together(
            self._grade(name, assignment, assignment.grader)
            for name, assignment in pending.items()
            if assignment.grader
        )

    async def _grade(self, name: str, assignment: Assignment, grader: Grader) -> None:
        with billed_to(name):
            model = cast(ChatModel, assignment.voters[0].model)
            self.judge_results[name] = await self._grading.grade(grader, model)

    async def _ask(self, pending: Assignments) -> None:
        finders = {
            self._asks_key(assignment): assignment.voters[0].model
            for assignment in pending.values()
            if assignment.asks_identity
        }
        await together(
            self._find_asks(key, model) for key, model in finders.items() if not self._has_asks(key)
        )
        questions = {name: list(self._questions(assignment)) for name, assignment in pending.items()}
        missing: dict[Model, dict[str, Question]] = defaultdict(dict)
        for name, asked in questions.items():
            for key, voter, question in asked:
                if not self._has_judgment(key):
                    missing[voter.model][key] = replace(question, asked_as=name)
        await together(self._put(model, keyed) for model, keyed in missing.items())
        for name, asked in questions.items():
            self.judge_results[name] = self._conclude(pending[name], asked)

    def already_answered(self) -> list[str]:
        """The judges that `judge` would settle without a call."""
        return [
            name
            for name, assignment in self._assignments.items()
            if name not in self.judge_results
            and not assignment.grader
            and (not assignment.asks_identity or self._has_asks(self._asks_key(assignment)))
            and all(self._cache.get(key) for key, _, _ in self._questions(assignment))
        ]

    def _settle_by_code(self) -> None:
        conversation = self._input.conversation
        met, scope = observed(self._input), conversation.scope
        for name, assignment in self._assignments.items():
            # A criterion by itself can be scored on an opening, where no judge gives a verdict.
            is_judge = not assignment.grader or assignment.judge.grade
            judgment = ruled_out(assignment.judge.requires, met, scope) if is_judge else None
            if judgment := judgment or self._by_code(assignment):
                self._calls.failed += judgment.verdict is Verdict.ERROR
                self.judge_results[name] = JudgeResult(judgment)

    def _by_code(self, assignment: Assignment) -> Judgment | None:
        if assignment.grader:
            return self._grading.ruled_out(assignment.grader)
        conversation = self._input.conversation
        return (
            assignment.check(conversation)
            if assignment.check
            else decide_by_code(assignment.judge, self._input)
        )

    def _asks_key(self, assignment: Assignment) -> str:
        return fingerprint("asks", [assignment.asks_identity, self._input.conversation.digest])

    def _has_asks(self, key: str) -> bool:
        if key not in self._asks and (body := self._cache.get(key)):
            self._asks[key] = (
                tuple(Ask(*ask) for ask in body["asks"]) if "asks" in body else restore_judgment(body)
            )
            self._calls.reused += 1
        return key in self._asks

    def _has_judgment(self, key: str) -> bool:
        if key not in self._judgments and (body := self._cache.get(key)):
            self._judgments[key] = restore_judgment(body)
            self._calls.reused += 1
        return key in self._judgments

    async def _find_asks(self, key: str, model: Model) -> None:
        with billed_to(ASKS):
            asks = self._asks[key] = await model.asks(self._input)
        if isinstance(asks, Judgment):
            self._arrived(key, asks)
        else:
            self._calls.made += 1
            self._cache.put(key, {"asks": [[ask.text, ask.turn] for ask in asks]})

    def _questions(self, assignment: Assignment) -> Iterator[tuple[str, Voter, Question]]:
        asks = self._asks[self._asks_key(assignment)] if assignment.asks_identity else (None,)
        for ask in () if isinstance(asks, Judgment) else asks:
            for voter in assignment.voters:
                question = Question(assignment.judge, ask, voter.trial)
                yield verdict_key(voter, self._input, question), voter, question

    async def _put(self, model: Model, questions: Mapping[str, Question]) -> None:
        keys = {id(question): key for key, question in questions.items()}

        def deliver(question: Question, judgment: Judgment) -> None:
            self._judgments[keys[id(question)]] = judgment
            self._arrived(keys[id(question)], judgment)

        await model.answer(self._input, list(questions.values()), deliver)

    def _arrived(self, key: str, judgment: Judgment) -> None:
        self._calls.made += 1
        if judgment.verdict is Verdict.ERROR:
            self._calls.failed += 1
        else:
            self._cache.put(key, dump_judgment(judgment))

    def _conclude(self, assignment: Assignment, asked: list[tuple[str, Voter, Question]]) -> JudgeResult:
        asks_key = self._asks_key(assignment) if assignment.asks_identity else None
        if asks_key and isinstance(asks := self._asks[asks_key], Judgment):
            return JudgeResult(asks, asks_key=asks_key)
        answers = [Answer(key, voter.model.name, self._judgments[key], q.ask) for key, voter, q in asked]
        return conclude(answers, asks_key)
