"""The account of a conversation that came from traces. It is made by looking for each step in the result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from graph_engine.conversations.account import MESSAGES, REPEATS, Account, Entry, Fate, left_out
from graph_engine.conversations.readers.traces.history import call_identity
from graph_engine.conversations.readers.traces.model_calls import Call, read_call
from graph_engine.conversations.readers.traces.payloads import tool_outcome
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.readers.traces.trace import Trace
from graph_engine.conversations.transcript import Role, Turn
from graph_engine.conversations.values import decoded
from graph_engine.errors import InputError

_APPLICATION = Entry(Fate.READ, "steps with the application's input and output")
_SPOKEN = Entry(Fate.READ, "steps that are model calls")
_TOOLS = Entry(Fate.READ, "steps that are tool calls")
_REPEATING = Entry(Fate.DUPLICATE, "steps that enclose or repeat others")
_BLANK = Entry(Fate.EMPTY, "steps with no input or output")
_SIDE = Entry(Fate.LEFT_OUT, "model calls left out, as side work that the customer never saw")
_DELEGATED = Entry(Fate.LEFT_OUT, "model calls of sub-agents left out, apart from their tool calls")
_REWORDED = Entry(Fate.DUPLICATE, "messages that the application's own input or output replaces")
_UNPLACED = Entry(Fate.LEFT_OUT, "messages of model calls left out, as they fit nowhere in the conversation")


class _Transcript:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self._texts = {"", *(turn.text.strip() for turn in turns)}
        self._calls = {call_identity(call) for turn in turns for call in turn.tool_calls}
        self._results = {turn.tool_call_id for turn in turns} - {""}

    def has(self, turn: Turn) -> bool:
        """A later system prompt is cut down to its new paragraphs, so all of it is there."""
        has_text = turn.role is Role.SYSTEM or turn.text.strip() in self._texts
        has_calls = all(call_identity(call) in self._calls for call in turn.tool_calls)
        return (has_text or turn.tool_call_id in self._results) and has_calls

    def has_output(self, step: Step) -> bool:
        if step.output is not None and self.has(tool_outcome(step, step.call_id)):
            return True
        with suppress(InputError):  # An application's own data need not be a valid chat.
            call = read_call(step)
            turns = call.received if decoded(step.output) else call.sent
            return bool(turns) and all(map(self.has, turns))
        return False


def account_for(traces: list[Trace], turns: Sequence[Turn]) -> Account:
    transcript = _Transcript(turns)
    account = Account(entry for trace in traces for entry in _steps(trace, transcript))
    reworded = {text for trace in traces for text in trace.reworded}
    found = 0
    for call in (call for trace in traces for call in _read_from(trace)):
        account.update({entry: count for entry, count in call.account.items() if entry != MESSAGES})
        for turn in (*call.sent, *call.received):
            if transcript.has(turn):
                found += 1
            else:
                account[_REWORDED if turn.text in reworded else _UNPLACED] += 1
    account[MESSAGES] = min(found, len(turns))
    account[REPEATS] = found - account[MESSAGES]
    return account


def _read_from(trace: Trace) -> list[Call]:
    return [trace.root, *trace.spoken] if trace.root else trace.spoken


def _steps(trace: Trace, transcript: _Transcript) -> Iterator[Entry]:
    """One entry for each step."""
    entries = {call.step.id: _SIDE for call in trace.calls}
    entries |= {call.step.id: _DELEGATED for call in trace.delegated}
    entries |= {call.step.id: _SPOKEN if call.step.kind else _APPLICATION for call in _read_from(trace)}
    entries |= {step.id: _TOOLS for step in trace.tools}
    around = {"", *(up.id for step in trace.steps if step.id in entries for up in trace.ancestors(step))}
    for step in trace.steps:
        if not (decoded(step.input) or decoded(step.output) or step.error):
            yield _BLANK
        elif step.id in entries:
            yield entries[step.id]
        elif (
            (
                step.kind == "model"
                and any(up.kind == "model" and up.id in entries for up in trace.ancestors(step))
            )
            or (step.id in around and entries)
            or transcript.has_output(step)
        ):
            yield _REPEATING
        else:
            yield left_out("steps", step.label or "span")
