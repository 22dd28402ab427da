"""An assertion's verdict on one conversation."""

from graph_engine.definitions.assertion import Assertion
from graph_engine.errors import InputError
from graph_engine.judging.assertions.compiling import EvaluationFailed, holds
from graph_engine.judging.assertions.reasons import what_was_read
from graph_engine.judging.assertions.values import values_for
from graph_engine.judging.eligibility import TOOLS_NOT_RECORDED
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.verdict import Judgment, Verdict

_HOLDS = Judgment(Verdict.YES, "The assertion holds.")
_CAUSE = "assertion_failed"


def decide_assertion(assertion: Assertion, judge_input: JudgeInput) -> Judgment:
    if "calls" in assertion.reads and not judge_input.conversation.tools_recorded:
        return TOOLS_NOT_RECORDED
    try:
        values = values_for(assertion, judge_input)
    except InputError as error:
        return Judgment(Verdict.ERROR, f"The assertion's data cannot be read: {error}", cause=_CAUSE)
    try:
        if holds(assertion, values):
            return _HOLDS
        verdict, cause, opening = Verdict.NO, None, "The assertion is false."
    except EvaluationFailed as failure:
        verdict, cause, opening = Verdict.ERROR, _CAUSE, f"The assertion cannot be evaluated: {failure}."
    read, turns = what_was_read(assertion, values)
    return Judgment(verdict, f"{opening} {read}".strip(), turns, cause=cause)
