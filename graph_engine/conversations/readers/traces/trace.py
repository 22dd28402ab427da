"""One trace: which of its steps are the conversation, and which are the agent's work behind it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from graph_engine.conversations.readers.traces.history import History, identity, is_reply
from graph_engine.conversations.readers.traces.payloads import (
    lone_text,
    tool_arguments,
    tool_failed,
    tool_outcome,
    turns_received,
    turns_sent,
)
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.transcript import Role, ToolCall, Turn
from graph_engine.conversations.values import as_text, decoded
from graph_engine.errors import refuse

NEVER = datetime.max.replace(tzinfo=UTC)
_DEEPEST = 200


@dataclass(frozen=True)
class Call:
    step: Step
    sent: list[Turn]
    received: list[Turn]

    @property
    def prompt(self) -> list[str]:
        return [turn.text for turn in self.sent if turn.role is Role.SYSTEM]

    @property
    def asked(self) -> str:
        return next((turn.text for turn in reversed(self.sent) if turn.role is Role.CUSTOMER), "")

    @property
    def reply(self) -> str:
        return next((turn.text for turn in reversed(self.received) if is_reply(turn)), "")


class Trace:
    def __init__(self, steps: list[Step]) -> None:
        self._by_id = {step.id: step for step in steps}
        self.steps = sorted(steps, key=lambda step: step.time or NEVER)
        own = [step for step in self.steps if not any(up.kind == "tool" for up in self._ancestors(step))]
        self.tools = [step for step in own if step.kind == "tool"]
        self.calls = self._innermost([_call(step) for step in own if step.kind == "model"])
        outer = [step for step in own if not step.kind and not any(up.input for up in self._ancestors(step))]
        self._outer = outer
        self.root = next((call for step in outer if (call := self._outer_call(step)).asked), None)
        """What the application took from the customer and gave back, where that is recorded."""
        if any(step.kind == "model" for step in own) and not (self.root or any(c.sent for c in self.calls)):
            raise refuse(f"trace {steps[0].trace} has no messages", "turn on the capture of message content")

    @property
    def has_unread(self) -> bool:
        """Whether the application recorded an input or an output in which no turn was found."""
        recorded = (step for step in self._outer if step.input or step.output)
        around = (self._outer_call(step) for step in recorded if self._encloses(step))
        top = self.root or next(around, None)
        return top is not None and bool(
            (decoded(top.step.input) and not top.sent) or (decoded(top.step.output) and not top.received)
        )

    def add_to(self, history: History, resent: set[Hashable]) -> int:
        """Returns how many model calls were left out, as work that the customer never saw."""
        history.start_trace()
        calls = self._spoken(resent)
        root = self.root
        if root and not any(call.sent for call in calls):
            history.add_call(root.sent, [] if calls else root.received)
        wordings = self._wordings(calls)
        for call in calls:
            history.add_call(self._as_asked(call, wordings, with_prompt=not history.turns), call.received)
        turns = history.turns[history.trace_start :]
        if root and root.reply and wordings:
            turns = _ending_in(turns, root.reply)
        history.rewrite(history.trace_start, _with_tools(turns, self.tools))
        return len(self.calls) - len(calls)

    def _outer_call(self, step: Step) -> Call:
        return _call(step) if self.calls else _with_lone_texts(_call(step))

    def _wordings(self, calls: list[Call]) -> set[str]:
        """The customer's words as the model saw them: in a template, or else redacted or rewritten."""
        if not self.root:
            return set()
        wrapped = {call.asked for call in calls if self.root.asked in call.asked}
        return wrapped or {call.asked for call in calls[:1] if self._encloses(self.root.step)}

    def _encloses(self, outer: Step) -> bool:
        """Whether this step is the whole application. Langfuse's own record of a trace has no id."""
        within = (any(up is outer for up in self._ancestors(call.step)) for call in self.calls)
        return not outer.id or all(within)

    def _ancestors(self, step: Step) -> Iterator[Step]:
        for _ in range(_DEEPEST):
            if not step.parent or step.parent not in self._by_id:
                return
            yield (step := self._by_id[step.parent])

    def _innermost(self, calls: list[Call]) -> list[Call]:
        """A framework and the client under it may each record the same call."""
        calls = [call for call in calls if call.sent or call.received]
        outer = {step.id for call in calls for step in self._ancestors(call.step)}
        return [call for call in calls if call.step.id not in outer]

    def _spoken(self, resent: set[Hashable]) -> list[Call]:
        """Routers, guardrails and summarisers have prompts of their own, and nothing quotes their replies."""
        if not self.calls:
            return []
        reply = self.root.reply.strip() if self.root else ""
        quoted = {call.step.id for call in self.calls if any(identity(t) in resent for t in call.received)}

        replies = {call.reply.strip(): call for call in self.calls if call.reply}

        def rank(call: Call) -> tuple[bool, bool, bool, int]:
            is_returned = bool(reply) and call.reply.strip() == reply
            author = replies.get(call.asked.strip())
            checks_another = author is not None and author.prompt != call.prompt
            return is_returned, call.step.id in quoted, not checks_another, len(call.sent)

        main = max(reversed([call for call in self.calls if call.reply] or self.calls), key=rank)
        return [
            call
            for call in self.calls
            if call.step.id in quoted
            or any(turn.tool_calls for turn in call.received)
            or (call.prompt == main.prompt and (call.prompt or not main.sent or self._continues(call, main)))
        ]

    def _continues(self, call: Call, main: Call) -> bool:
        return not call.sent or call.asked == main.asked or not self.root

    def _as_asked(self, call: Call, wordings: set[str], with_prompt: bool) -> list[Turn]:
        """Applications wrap the customer's words in a template, which the customer did not write."""
        root, sent = self.root, call.sent
        if not root or not sent:
            return sent
        if with_prompt and not call.prompt:
            sent = [turn for turn in root.sent if turn.role is Role.SYSTEM] + sent
        wrapped = call.asked if call.asked in wordings else None
        return [
            replace(t, text=root.asked) if t.role is Role.CUSTOMER and t.text == wrapped else t for t in sent
        ]


def _call(step: Step) -> Call:
    received = turns_received(step)
    if step.kind == "model" and not received and isinstance(step.output, str) and _is_data(step):
        received = [Turn(Role.AGENT, step.output)]
    return Call(step, turns_sent(step), received)


def _with_lone_texts(call: Call) -> Call:
    """With no model call to go by, the one text in a payload is the turn."""
    asked, reply = lone_text(call.step.input), lone_text(call.step.output)
    sent = call.sent or [Turn(Role.CUSTOMER, asked)] * bool(asked)
    return Call(call.step, sent, call.received or [Turn(Role.AGENT, reply)] * bool(reply))


def _is_data(step: Step) -> bool:
    """Whether the output is a structured reply, rather than a provider's envelope with nothing in it."""
    output = decoded(step.output)
    return (
        isinstance(output, dict)
        and bool(output)
        and not output.keys() & {"role", "choices", "object", "generations"}
    )


def _ending_in(turns: list[Turn], reply: str) -> list[Turn]:
    """The customer saw what the application returned, whatever the model wrote."""
    if turns and is_reply(turns[-1]):
        return [*turns[:-1], replace(turns[-1], text=reply)]
    return turns if turns and turns[-1].text == reply else [*turns, Turn(Role.AGENT, reply)]


def _with_tools(turns: list[Turn], steps: list[Step]) -> list[Turn]:
    """Adds the results, and the calls, that only a tool's own step records."""
    unclaimed = [call for turn in turns for call in turn.tool_calls]
    turns = list(turns)
    for step in steps:
        if call := _claim(unclaimed, step):
            _answer(turns, call, step)
        elif turns and (step.input or step.output or step.error):
            call = ToolCall(step.name or "tool", as_text(tool_arguments(step)), step.call_id or step.id)
            call = replace(call, failed=tool_failed(step))
            end = len(turns) - is_reply(turns[-1])
            turns[end:end] = [Turn(Role.AGENT, tool_calls=(call,)), tool_outcome(step, call.id)]
    return turns


def _claim(unclaimed: list[ToolCall], step: Step) -> ToolCall | None:
    arguments = tool_arguments(step)
    by_id = [call for call in unclaimed if call.id and call.id == step.call_id]
    named = [call for call in unclaimed if call.name == step.name]
    matches = by_id or [call for call in named if decoded(call.arguments) == arguments] or named
    if matches:
        unclaimed.remove(matches[0])
    return matches[0] if matches else None


def _answer(turns: list[Turn], call: ToolCall, step: Step) -> None:
    position = next(n for n, turn in enumerate(turns, 1) if any(made is call for made in turn.tool_calls))
    if tool_failed(step):  # What the model was told of it may not say so.
        caller = turns[position - 1]
        calls = (replace(made, failed=True) if made is call else made for made in caller.tool_calls)
        turns[position - 1] = replace(caller, tool_calls=tuple(calls))
    for turn in turns[position:]:
        if turn.role is Role.TOOL and (turn.tool_call_id == call.id or not turn.tool_call_id):
            return
    while position < len(turns) and turns[position].role is Role.TOOL:
        position += 1
    if step.output is not None or step.error:
        turns.insert(position, tool_outcome(step, call.id))
