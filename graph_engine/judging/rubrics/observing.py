"""Whether a criterion can be scored, which code settles before any call."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from graph_engine.conversations.transcript import Role
from graph_engine.definitions.criterion import Criterion, Observable
from graph_engine.definitions.judge import Requirement
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.rubrics.person import context_of, names_used, unsupported_claims
from graph_engine.judging.rubrics.units import Unit
from graph_engine.verdict import Judgment, Scope, Verdict

_NO_CONTEXT = "There is no context about the person"
# As with the agent's fillers, only a turn made wholly of these is no answer.
_NO_ANSWER = re.compile(
    r"\b(?:hi|hello|hey)(?: there)?\b|\bgood (?:morning|afternoon|evening)\b|\bthank(?:s| you)\b"
    r"|\b(?:ok(?:ay)?|sure|yes|yeah|sorry|pardon|please|u+[hm]+|hm+|(?:i['’]?m |i am )?ready)\b"
    r"|\b(?:(?:can|could|would) you (?:please )?(?:repeat|clarify|rephrase|explain|say)|(?:what )?do you mean"
    r"|are you asking|i (?:don['’]?t|do not|didn['’]?t) (?:understand|follow|catch))\b[^.?!]*|[\W_]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class View:
    """One unit, with no more of the judge's input than it may see."""

    unit: Unit
    judge_input: JudgeInput

    @classmethod
    def of(cls, unit: Unit, judge_input: JudgeInput) -> "View":
        return cls(unit, replace(judge_input, conversation=unit.seen_in(judge_input.conversation)))

    def lacking(self, criterion: Criterion) -> Judgment | None:
        """Why the criterion cannot be scored here; None where it can."""
        over = self.judge_input.conversation.scope is Scope.COMPLETE
        unseen = Verdict.NOT_APPLICABLE if over else Verdict.INSUFFICIENT_EVIDENCE
        shared = [need for need in Requirement if need in criterion.requires]
        if reason := self._lacks_context(criterion):
            return Judgment(Verdict.NOT_APPLICABLE, reason)
        if judgment := ruled_out(shared, self._met, Scope.COMPLETE if over else Scope.IN_PROGRESS):
            unrecorded = judgment.verdict is Verdict.NOT_ASSESSED
            return replace(judgment, verdict=Verdict.INSUFFICIENT_EVIDENCE) if unrecorded else judgment
        if Observable.CUSTOMER_ANSWER in criterion.requires and not self._has_answer:
            return Judgment(unseen, "The agent has not had a substantive answer to respond to.")
        if not any(turn.text.strip() for _, turn in self.judge_input.conversation.said_by(Role.AGENT)):
            return Judgment(unseen, "The agent has not said anything.")
        return None

    def found(self, criterion: Criterion) -> list[tuple[int, str]]:
        """What the criterion's `check` finds in this unit, each with its turn."""
        if not criterion.check:
            return []
        search = names_used if criterion.check == "names" else unsupported_claims
        return search(self.judge_input, self.unit.first, criterion.generic_terms)

    def _lacks_context(self, criterion: Criterion) -> str | None:
        if Observable.CONTEXT in criterion.requires and not self._has_context:
            return f"{_NO_CONTEXT}."
        if Observable.CONTEXT_OR_CLAIM not in criterion.requires or self._has_context:
            return None
        claims = unsupported_claims(self.judge_input, self.unit.first, criterion.generic_terms)
        return None if claims else f"{_NO_CONTEXT}, and no unsupported claim about them was found."

    @cached_property
    def _met(self) -> frozenset[Requirement]:
        return observed(self.judge_input)

    @cached_property
    def _has_context(self) -> bool:
        return bool(context_of(self.judge_input))

    @cached_property
    def _has_answer(self) -> bool:
        conversation = self.judge_input.conversation
        last = max((n for n, turn in conversation.said_by(Role.AGENT) if turn.text.strip()), default=0)
        answers = (turn for number, turn in conversation.said_by(Role.CUSTOMER) if number < last)
        return any(turn.attachments or _NO_ANSWER.sub("", turn.text) for turn in answers)
