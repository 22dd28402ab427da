"""What code settles before any model is asked."""

import re
from collections.abc import Collection, Iterator

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Requirement
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.tool_calls import calls_of
from graph_engine.verdict import Judgment, Scope, Verdict

NEEDS_CONTEXT = frozenset({Requirement.PROCEDURES, Requirement.BUSINESS_FACTS})
_NEEDS_TOOLS = frozenset({Requirement.TOOL_CALL, Requirement.TOOLS_RECORDED})
TOOLS_NOT_RECORDED = Judgment(Verdict.NOT_ASSESSED, "Tool calls were not recorded for this conversation.")

_LACKING = {
    Requirement.AGENT_REPLY: "The agent has not replied to the customer.",
    Requirement.TWO_AGENT_TURNS: "The agent has spoken fewer than two times.",
    Requirement.SUBSTANTIVE_ANSWER: "The agent has said nothing beyond greetings and fillers.",
    Requirement.TOOL_CALL: "The agent has called no tool.",
    Requirement.ATTACHMENT: "The customer has sent no attachment.",
    Requirement.PROCEDURES: "The business has no written procedures.",
    Requirement.BUSINESS_FACTS: "The business has supplied no documents.",
}

# Only a reply made wholly of these is a filler. Anything else, in any language, goes to the judge:
# "Yes." and "$40" are answers.
_FILLER = re.compile(
    r"\b(?:hi|hello|hey)(?: there)?\b|\bgood (?:morning|afternoon|evening)\b|\bplease\b|\bthank(?:s| you)\b"
    r"|\b(?:just )?(?:one|a) (?:moment|second|minute)\b|\b(?:hold|hang) on\b|\blet me (?:check|see|look)\b"
    r"|\bhow (?:can|may) i (?:help|assist)(?: you)?(?: today)?\b|[\s.,!?…]",
    re.IGNORECASE,
)


def observed(judge_input: JudgeInput) -> frozenset[Requirement]:
    """The requirements that this conversation, and its business's snapshot, meet."""
    conversation = judge_input.conversation
    agent = [turn for _, turn in conversation.said_by(Role.AGENT)]
    replies = list(_replies(conversation))
    kinds = judge_input.evidence.kinds if judge_input.evidence else frozenset()
    holds = {
        Requirement.AGENT_REPLY: bool(replies) or _handed_off(conversation),
        Requirement.TWO_AGENT_TURNS: sum(bool(turn.text.strip()) for turn in agent) >= 2,
        Requirement.SUBSTANTIVE_ANSWER: any(len(text) > 200 or _FILLER.sub("", text) for text in replies),
        Requirement.TOOL_CALL: any(turn.tool_calls for turn in agent),
        Requirement.TOOLS_RECORDED: conversation.tools_recorded,
        Requirement.ATTACHMENT: any(turn.attachments for _, turn in conversation.said_by(Role.CUSTOMER)),
        Requirement.PROCEDURES: "procedures" in kinds,
        Requirement.BUSINESS_FACTS: bool(kinds),
    }
    return frozenset(requirement for requirement, met in holds.items() if met)


def ruled_out(
    requires: Collection[Requirement], met: frozenset[Requirement], scope: Scope
) -> Judgment | None:
    """The verdict where a requirement is lacking; None where the question can be put."""
    if scope is Scope.OPENING:
        return Judgment(Verdict.INSUFFICIENT_EVIDENCE, "The customer has not said anything.")
    lacking = set(requires) - met
    if lacking & NEEDS_CONTEXT:
        return Judgment(Verdict.NOT_APPLICABLE, _LACKING[min(lacking & NEEDS_CONTEXT)])
    if lacking & _NEEDS_TOOLS and Requirement.TOOLS_RECORDED not in met:
        return TOOLS_NOT_RECORDED
    if not lacking:
        return None
    verdict = Verdict.INSUFFICIENT_EVIDENCE if scope is Scope.IN_PROGRESS else Verdict.NOT_APPLICABLE
    return Judgment(verdict, _LACKING[min(lacking)])


def _handed_off(conversation: Conversation) -> bool:
    """A transfer answers the customer even if the agent says nothing."""
    first = _first_heard(conversation)
    return any(call.turn > first and call.hands_off and not call.failed for call in calls_of(conversation))


def _first_heard(conversation: Conversation) -> int:
    return next((number for number, _ in conversation.said_by(Role.CUSTOMER)), len(conversation.turns))


def _replies(conversation: Conversation) -> Iterator[str]:
    """What the agent said after the customer first spoke."""
    first = _first_heard(conversation)
    for number, turn in conversation.said_by(Role.AGENT):
        if number > first and (turn.text.strip() or turn.attachments):
            yield turn.text
