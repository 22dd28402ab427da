"""Asking only the judges that can still change the end state or a rate."""

from graph_engine.judging.assignments import Assignment, Assignments
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.logic.decider import Decider
from graph_engine.verdict import Judgment, Verdict

_SKIPPED = JudgeResult(Judgment(Verdict.SKIPPED, "No answer could have changed the end state or a rate."))
_CALLS_PER_ASK_JUDGE = 2
_UNITS_A_GRADE = 4
_LEAST_PRICE = 1e-6


async def judge_lazily(judging: ConversationJudging, assignments: Assignments, decider: Decider) -> None:
    prices = {name: _price(assignment) for name, assignment in assignments.items()}
    await judging.judge(judging.already_answered())
    while not judging.waiting and (names := decider.next_judges(judging.verdicts, prices)):
        await judging.judge(names)
    for name in assignments:
        judging.judge_results.setdefault(name, _SKIPPED)


def _price(assignment: Assignment) -> float:
    """Only the ratios matter."""
    calls = _CALLS_PER_ASK_JUDGE if assignment.judge.per_ask else 1
    if assignment.grader:
        calls = _UNITS_A_GRADE * assignment.grader.method.trials
    return calls * sum(voter.model.relative_price for voter in assignment.voters) or _LEAST_PRICE
