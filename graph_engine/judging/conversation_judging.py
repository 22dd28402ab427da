"""One conversation before a panel: code first, then what is stored, and only then a model."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, cast

from graph_engine.fingerprint import fingerprint
from graph_engine.judging.assignments import Panel, Seat, Voter
from graph_engine.judging.calls import Calls
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.judge_input import Ask, Case, Question
from graph_engine.judging.judge_result import Answer, Finding, conclude, dump_judgment, restore_judgment
from graph_engine.judging.model import ChatModel, Model, together
from graph_engine.judging.rubrics.grader import Grader
from graph_engine.judging.rubrics.grading import Grading
from graph_engine.judging.rules import decide_by_code
from graph_engine.verdict import Judgment, Verdict


def verdict_key(voter: Voter, case: Case, question: Question) -> str:
    # The graph is left out, so that editing a rule never pays for judging again.
    evidence = case.evidence.digest if case.evidence and question.judge.evidence else None
    ask = question.ask and [question.ask.text, question.ask.turn]
    seen = [voter.identity, case.conversation.digest, evidence, ask, question.trial]
    marks = case.conversation.failure_marks if voter.model.reads_failure_marks else ()
    return fingerprint("verdict", [*seen, *marks])


class Hearing:
    """`stored` holds the answers on this transcript by key, and `keep` is given each valid new one."""

    def __init__(
        self,
        case: Case,
        panel: Panel,
        stored: Mapping[str, Any],
        keep: Callable[[str, Any], None],
        calls: Calls,
    ) -> None:
        self._case, self._panel, self._stored, self._keep, self._calls = case, panel, stored, keep, calls
        self._judgments: dict[str, Judgment] = {}
        self._asks: dict[str, tuple[Ask, ...] | Judgment] = {}
        self._grading = Grading(case, stored, keep, calls)
        self.findings: dict[str, Finding] = {}
        self._settle_by_code()

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: finding.judgment.verdict for name, finding in self.findings.items()}

    async def hear(self, names: Collection[str]) -> None:
        """Give these judges their findings, asking the models for whatever is not stored."""
        seats = {name: self._panel[name] for name in sorted(names) if name not in self.findings}
        await self._ask({name: seat for name, seat in seats.items() if not seat.grader})
        await together(self._grade(name, seat, seat.grader) for name, seat in seats.items() if seat.grader)

    async def _grade(self, name: str, seat: Seat, grader: Grader) -> None:
        self.findings[name] = await self._grading.grade(grader, cast(ChatModel, seat.voters[0].model))

    async def _ask(self, seats: Panel) -> None:
        finders = {
            self._asks_key(seat): seat.voters[0].model for seat in seats.values() if seat.asks_identity
        }
        await together(
            self._find_asks(key, model) for key, model in finders.items() if not self._has_asks(key)
        )
        questions = {name: list(self._questions(seat)) for name, seat in seats.items()}
        missing: dict[Model, dict[str, Question]] = defaultdict(dict)
        for asked in questions.values():
            for key, voter, question in asked:
                if not self._has_judgment(key):
                    missing[voter.model][key] = question
        await together(self._put(model, keyed) for model, keyed in missing.items())
        for name, asked in questions.items():
            self.findings[name] = self._conclude(seats[name], asked)

    def already_answered(self) -> list[str]:
        """The judges that `hear` would settle without a call."""
        return [
            name
            for name, seat in self._panel.items()
            if name not in self.findings
            and not seat.grader
            and (not seat.asks_identity or self._has_asks(self._asks_key(seat)))
            and all(key in self._stored for key, _, _ in self._questions(seat))
        ]

    def _settle_by_code(self) -> None:
        conversation = self._case.conversation
        met, scope = observed(self._case), conversation.scope
        for name, seat in self._panel.items():
            # A criterion by itself can be scored on an opening, where no judge gives a verdict.
            is_judge = not seat.grader or seat.judge.grade
            judgment = ruled_out(seat.judge.requires, met, scope) if is_judge else None
            if judgment := judgment or self._by_code(seat):
                self._calls.failed += judgment.verdict is Verdict.ERROR
                self.findings[name] = Finding(judgment)

    def _by_code(self, seat: Seat) -> Judgment | None:
        if seat.grader:
            return self._grading.ruled_out(seat.grader)
        conversation = self._case.conversation
        return seat.check(conversation) if seat.check else decide_by_code(seat.judge, conversation)

    def _asks_key(self, seat: Seat) -> str:
        return fingerprint("asks", [seat.asks_identity, self._case.conversation.digest])

    def _has_asks(self, key: str) -> bool:
        if key not in self._asks and key in self._stored:
            body = self._stored[key]
            self._asks[key] = (
                tuple(Ask(*ask) for ask in body["asks"]) if "asks" in body else restore_judgment(body)
            )
            self._calls.reused += 1
        return key in self._asks

    def _has_judgment(self, key: str) -> bool:
        if key not in self._judgments and key in self._stored:
            self._judgments[key] = restore_judgment(self._stored[key])
            self._calls.reused += 1
        return key in self._judgments

    async def _find_asks(self, key: str, model: Model) -> None:
        asks = self._asks[key] = await model.asks(self._case)
        if isinstance(asks, Judgment):
            self._arrived(key, asks)
        else:
            self._calls.made += 1
            self._keep(key, {"asks": [[ask.text, ask.turn] for ask in asks]})

    def _questions(self, seat: Seat) -> Iterator[tuple[str, Voter, Question]]:
        asks = self._asks[self._asks_key(seat)] if seat.asks_identity else (None,)
        for ask in () if isinstance(asks, Judgment) else asks:
            for voter in seat.voters:
                question = Question(seat.judge, ask, voter.trial)
                yield verdict_key(voter, self._case, question), voter, question

    async def _put(self, model: Model, questions: Mapping[str, Question]) -> None:
        keys = {id(question): key for key, question in questions.items()}

        def deliver(question: Question, judgment: Judgment) -> None:
            self._judgments[keys[id(question)]] = judgment
            self._arrived(keys[id(question)], judgment)

        await model.answer(self._case, list(questions.values()), deliver)

    def _arrived(self, key: str, judgment: Judgment) -> None:
        self._calls.made += 1
        if judgment.verdict is Verdict.ERROR:
            self._calls.failed += 1
        else:
            self._keep(key, dump_judgment(judgment))

    def _conclude(self, seat: Seat, asked: list[tuple[str, Voter, Question]]) -> Finding:
        asks_key = self._asks_key(seat) if seat.asks_identity else None
        if asks_key and isinstance(asks := self._asks[asks_key], Judgment):
            return Finding(asks, asks_key=asks_key)
        answers = [Answer(key, voter.model.name, self._judgments[key], q.ask) for key, voter, q in asked]
        return conclude(answers, asks_key)
