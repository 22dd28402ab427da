"""One trace: which of its steps are the conversation, and which are the agent's work behind it."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from graph_engine.conversations.readers.traces.history import History, is_reply
from graph_engine.conversations.readers.traces.model_calls import (
    SHORTEST_QUOTE,
    Call,
    as_model_heard,
    read_call,
    says_more,
    sort_calls,
    with_lone_texts,
)
from graph_engine.conversations.readers.traces.payloads import is_empty_chat
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.readers.traces.tool_steps import with_steps_for, with_tools
from graph_engine.conversations.transcript import Role, Turn
from graph_engine.conversations.values import as_text, decoded
from graph_engine.errors import InputError, refuse

NEVER = datetime.max.replace(tzinfo=UTC)
_DEEPEST = 200
_NEVER_THE_APPLICATION = {"embedding", "embeddings", "reranker", "guardrail", "evaluator"}
_AGENTS = {"agent", "invoke_agent"}
_HIDDEN = "__REDACTED__"
"""What OpenInference records in place of a text that it was told to hide."""
_LONGEST_TEMPLATE = 200
"""Characters around the customer's words. More than this may well hold what the application retrieved."""


class Trace:
    def __init__(self, steps: list[Step]) -> None:
        self._by_id = {step.id: step for step in steps}
        self.steps = sorted(steps, key=lambda step: step.time or NEVER)
        own = [step for step in self.steps if not self.tool_around(step)]
        models = [step for step in self.steps if step.kind == "model"]
        thinking = (step for step in self.steps if step.kind == "model" or step.label in _AGENTS)
        agents = {tool.id for step in thinking if (tool := self.tool_around(step))}
        tools = ((step, self.tool_around(step)) for step in self.steps if step.kind == "tool")
        self.tools = [step for step, up in tools if not up or (up.id in agents and up.name != step.name)]
        self.calls = self._once_each([read_call(step) for step in own if step.kind == "model"])
        outer = (step for step in own if not step.kind and step.label not in _NEVER_THE_APPLICATION)
        self._outer = [step for step in outer if not any(up.input for up in self.ancestors(step))]
        self.root = next((call for step in self._outer if (call := self._outer_call(step)).asked), None)
        """What the application took from the customer and gave back, where that is recorded."""
        if any(step.kind == "model" for step in own) and not self._has_messages():
            raise refuse(f"trace {steps[0].trace} has no messages", "turn on the capture of message content")
        self.spoken: list[Call] = []
        self.delegated = self._once_each(list(_readable(step for step in models if self.tool_around(step))))
        self.reworded: set[str] = set()
        """What the model saw or wrote, where the transcript has the application's own words instead."""

    @property
    def top_span(self) -> str:
        """Empty if only the trace's own record was exported."""
        tops = (step for step in self.steps if step.id and not next(self.ancestors(step), None))
        return next((step.id for step in tops), "")

    @property
    def has_unread(self) -> bool:
        """Whether the application recorded an input or an output in which no turn was found."""
        recorded = (step for step in self._outer if step.input or step.output)
        around = (self._outer_call(step) for step in recorded if self._encloses(step, self.calls))
        top = self.root or next(around, None)
        return top is not None and bool(
            (decoded(top.step.input) and not top.sent) or (decoded(top.step.output) and not top.received)
        )

    def add_to(self, history: History, resent: set[Hashable]) -> None:
        history.start_trace()
        self.root = root = self.root or self._unprompted()
        self.spoken, delegated = sort_calls(self.calls, root, resent)
        self.delegated += delegated
        if root and not any(call.sent for call in self.spoken):
            history.add_call(root.sent, [] if self.spoken else root.received)
        wordings = self._wordings()
        for call in self.spoken:
            history.add_call(self._as_asked(call, wordings, with_prompt=not history.turns), call.received)
        turns = self._with_prompts_apart(history.turns[history.trace_start :])
        if root and root.reply and wordings and self._had_last_word(root.step):
            self.reworded.update(turn.text for turn in turns[-1:])
            turns = _ending_in(turns, root.reply)
        behind = [turn for call in self.delegated for turn in call.received]
        behind += [turn for call in self.delegated for turn in call.sent if turn.role is Role.TOOL]
        history.rewrite(history.trace_start, with_tools(turns, with_steps_for(behind, self.tools)))

    def ancestors(self, step: Step) -> Iterator[Step]:
        for _ in range(_DEEPEST):
            if not step.parent or step.parent not in self._by_id:
                return
            yield (step := self._by_id[step.parent])

    def tool_around(self, step: Step) -> Step | None:
        return next((up for up in self.ancestors(step) if up.kind == "tool"), None)

    def _has_messages(self) -> bool:
        calls = [self.root, *self.calls] if self.root else self.calls
        is_hidden = any(_HIDDEN in (call.asked, call.reply) for call in calls)
        return not is_hidden and any(call.sent or is_empty_chat(call.step.input) for call in calls)

    def _outer_call(self, step: Step) -> Call:
        call = read_call(step)
        return as_model_heard(call, self.calls[0]) if self.calls else with_lone_texts(call)

    def _unprompted(self) -> Call | None:
        """A greeting or a reminder, which the application sent with no input and no model."""
        tops = (step for step in self._outer if not (self.calls or step.parent or step.input))
        return next((call for call in map(read_call, tops) if call.reply), None)

    def _wordings(self) -> set[str]:
        """The customer's words as the model saw them: in a template, or else redacted or rewritten."""
        if not self.root:
            return set()
        asked = self.root.asked
        if any(asked in _unanswered(call.sent)[:-1] for call in self.spoken):
            return {asked}
        wrapped = {call.asked for call in self.spoken if asked in call.asked}
        return wrapped or {call.asked for call in self.spoken[:1] if self._is_whole()}

    def _encloses(self, outer: Step, calls: list[Call]) -> bool:
        """Langfuse's own record of a trace has no id, and encloses everything."""
        return not outer.id or all(any(up is outer for up in self.ancestors(call.step)) for call in calls)

    def _had_last_word(self, step: Step) -> bool:
        return not next(self.ancestors(step), None) or self._encloses(step, self.spoken[-1:])

    def _once_each(self, calls: list[Call]) -> list[Call]:
        """A framework and the client under it may each record the same call."""
        by_id = {call.step.id: call for call in calls if call.sent or call.received}
        inner: dict[str, list[Call]] = {}
        for call in by_id.values():
            for up in self.ancestors(call.step):
                inner.setdefault(up.id, []).append(call)
        repeats = {
            under[0].step.id if len(under) == 1 and says_more(by_id[outer], under[0]) else outer
            for outer, under in inner.items()
            if outer in by_id
        }
        return [call for call in by_id.values() if call.step.id not in repeats]

    def _as_asked(self, call: Call, wordings: set[str], with_prompt: bool) -> list[Turn]:
        """Applications wrap the customer's words in a template, which the customer did not write."""
        root, sent = self.root, call.sent
        if not root or not sent:
            return sent
        if with_prompt and not call.prompt:
            sent = [turn for turn in root.sent if turn.role is Role.SYSTEM] + sent
        wrapped = {turn.text for turn in sent if turn.role is Role.CUSTOMER} & wordings - {root.asked}
        self.reworded |= wrapped
        if not self.tools:  # No step shows what was retrieved.
            templates = (
                text.replace(root.asked, "").strip() for text in sorted(wrapped) if root.asked in text
            )
            sent = sent + [Turn(Role.SYSTEM, text) for text in templates if len(text) > _LONGEST_TEMPLATE]
        return [
            replace(t, text=root.asked) if t.role is Role.CUSTOMER and t.text in wrapped else t for t in sent
        ]

    def _with_prompts_apart(self, turns: list[Turn]) -> list[Turn]:
        """After the customer's words, an application may add its own, or a tool's, in the customer's role."""
        opening = self.spoken[0].sent if self.spoken else []
        own = {turn.text for turn in opening}
        asked = next((turn for turn in reversed(turns) if self.root and turn.text == self.root.asked), None)
        if self.root:
            own = own - set(_unanswered(opening)[1:]) | {turn.text for turn in self.root.sent}
        outputs = [text for step in self.tools if len(text := as_text(step.output)) >= SHORTEST_QUOTE]
        apart: list[Turn] = []
        is_answering = False
        for turn in turns:
            if turn.role is Role.CUSTOMER and self.root and turn.text == self.root.asked:
                is_answering = self._is_whole() and turn is asked
            elif turn.role is Role.AGENT:
                is_answering = bool(turn.tool_calls)
            elif turn.role is Role.CUSTOMER and turn.text.strip() and turn.text not in own:
                is_relayed = self._is_whole() and any(output in turn.text for output in outputs)
                turn = replace(turn, role=Role.SYSTEM) if is_answering or is_relayed else turn
            apart.append(turn)
        return apart

    def _is_whole(self) -> bool:
        return self.root is not None and self._encloses(self.root.step, self.calls)


def _readable(steps: Iterable[Step]) -> Iterator[Call]:
    """The customer never saw a call inside a tool, so a faulty one spoils nothing. It is counted."""
    for step in steps:
        with suppress(InputError):
            yield read_call(step)


def _unanswered(sent: list[Turn]) -> list[str]:
    """The texts in the customer's role since the agent's last reply."""
    start = max((n for n, turn in enumerate(sent, 1) if is_reply(turn)), default=0)
    return [turn.text for turn in sent[start:] if turn.role is Role.CUSTOMER]


def _ending_in(turns: list[Turn], reply: str) -> list[Turn]:
    """The customer saw what the application returned, whatever the model wrote."""
    if turns and is_reply(turns[-1]):
        return [*turns[:-1], replace(turns[-1], text=reply)]
    return turns if turns and turns[-1].text == reply else [*turns, Turn(Role.AGENT, reply)]
