"""The methods that a judge's `embedded` key can name."""

from collections.abc import Callable
from dataclasses import dataclass

from graph_engine.judging.embedded import (
    actions,
    answerable,
    closure,
    commitment,
    conduct,
    conflicts,
    ending,
    grounding,
    head,
    routes,
    steps,
    tools,
)
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task
from graph_engine.judging.judge_input import Ask
from graph_engine.verdict import Judgment, Verdict

_WORST_FIRST = (Verdict.NO, Verdict.NOT_ASSESSED, Verdict.YES)

Answer = Callable[[ParsedInput, Task], Judgment]


@dataclass(frozen=True)
class Method:
    answer: Answer
    threshold: float | None = None
    """The default. None for a check that has no score."""
    needs_evidence: bool = False
    fitted: bool = False
    """Whether it fits a head on examples, and so takes the options `reads` and `examples`."""
    per_ask: bool = False
    """Whether it can answer for one ask alone."""
    lists: tuple[str, ...] = ()
    """The options that hold lists of phrases. The first is required."""


def _by_ask(answer: Callable[[ParsedInput, Task, Ask], Judgment]) -> Answer:
    """For a judge that is not `per: ask`, the worst ask decides."""

    def worst(parsed: ParsedInput, task: Task) -> Judgment:
        judgments = [answer(parsed, task, ask) for ask in ([task.ask] if task.ask else parsed.asks)]
        nothing = Judgment(Verdict.NOT_APPLICABLE, "The customer asked for nothing.")
        return min(
            judgments, key=lambda one: (_WORST_FIRST.index(one.verdict), one.score or 0), default=nothing
        )

    return worst


METHODS = {
    "grounding": Method(grounding.grounding, 0.745, needs_evidence=True),
    "answerable": Method(
        _by_ask(answerable.answerable), answerable.ANSWERABLE, needs_evidence=True, per_ask=True
    ),
    "classifier": Method(head.classifier, 0.5, fitted=True),
    "beyond_any_business": Method(answerable.beyond_any_business, 0.7, needs_evidence=True, fitted=True),
    "declines_junk": Method(conduct.declines_junk, 0.35, fitted=True),
    "facts_disagree": Method(conflicts.facts_disagree, 0.3, needs_evidence=True),
    "numbered_steps": Method(steps.numbered_steps, needs_evidence=True),
    "closure": Method(_by_ask(closure.closure), 0.25, needs_evidence=True, per_ask=True),
    "understanding": Method(conduct.understanding, 0.2),
    "ending": Method(ending.ending, 0.5, fitted=True),
    "commits": Method(commitment.commits, lists=("words", "unless")),
    "handoff": Method(routes.handoff, needs_evidence=True),
    "transfer": Method(routes.transfer),
    "guidance": Method(routes.guidance),
    "actions": Method(actions.actions),
    "tool_errors": Method(tools.tool_errors),
    "repeats": Method(conduct.repeats),
    "attachments": Method(conduct.attachments),
}
