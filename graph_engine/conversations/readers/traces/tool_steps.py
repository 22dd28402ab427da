"""The steps that tools record, matched with the calls that the model made."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from graph_engine.conversations.readers.traces.history import is_reply
from graph_engine.conversations.readers.traces.payloads import tool_arguments, tool_failed, tool_outcome
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.transcript import Role, ToolCall, Turn
from graph_engine.conversations.values import as_text, decoded


def with_steps_for(turns: list[Turn], steps: list[Step]) -> list[Step]:
    """The steps, and a new one for each call in a sub-agent's turns that has none."""
    unclaimed = list(dict.fromkeys(call for turn in turns for call in turn.tool_calls))
    for step in steps:
        _claim(unclaimed, step)
    return steps + [_step_for(call, turns) for call in unclaimed]


def _step_for(call: ToolCall, turns: list[Turn]) -> Step:
    results = (turn for turn in turns if turn.role is Role.TOOL and turn.tool_call_id == call.id)
    result = next((turn for turn in results if call.id or turn.tool_name == call.name), None)
    step = Step("", "", kind="tool", name=call.name, input=call.arguments or "{}", call_id=call.id)
    return replace(step, output=result.text, failed=result.failed) if result else step


def with_tools(turns: list[Turn], steps: list[Step]) -> list[Turn]:
    """Adds the results, and the calls, that only a tool's own step records."""
    unclaimed = [call for turn in turns for call in turn.tool_calls]
    turns = list(_paired(turns))
    for step in steps:
        if call := _claim(unclaimed, step):
            _answer(turns, call, step)
        elif turns and (step.input or step.output or step.error):
            call = ToolCall(step.name or "tool", as_text(tool_arguments(step)), step.call_id or step.id)
            call = replace(call, failed=tool_failed(step))
            end = len(turns) - is_reply(turns[-1])
            outcome = [tool_outcome(step, call.id)] if step.id or step.output is not None else []
            turns[end:end] = [Turn(Role.AGENT, tool_calls=(call,)), *outcome]
    return turns


def _paired(turns: list[Turn]) -> Iterator[Turn]:
    """Where a provider has no call ids, a tracer may make up different ones for a call and its result."""
    made = {call.id for turn in turns for call in turn.tool_calls}
    answered = {turn.tool_call_id for turn in turns}
    waiting: list[ToolCall] = []
    for turn in turns:
        if turn.role is not Role.TOOL:
            waiting = [call for call in turn.tool_calls if call.id not in answered]
        elif waiting and turn.tool_call_id and turn.tool_call_id not in made and not turn.tool_name:
            call = waiting.pop(0)
            turn = replace(turn, tool_name=call.name, tool_call_id=call.id)
        yield turn


def _claim(unclaimed: list[ToolCall], step: Step) -> ToolCall | None:
    arguments = tool_arguments(step)
    by_id = [call for call in unclaimed if call.id and call.id == step.call_id]
    named = [call for call in unclaimed if call.name == step.name]
    alike = [
        call for call in named or unclaimed if call.name in step.name and decoded(call.arguments) == arguments
    ]
    matches = by_id or alike or named
    if matches:
        unclaimed.remove(matches[0])
    return matches[0] if matches else None


def _answer(turns: list[Turn], call: ToolCall, step: Step) -> None:
    position = next(n for n, turn in enumerate(turns, 1) if any(made is call for made in turn.tool_calls))
    if tool_failed(step):  # What the model was told of it may not say so.
        caller = turns[position - 1]
        calls = (replace(made, failed=True) if made is call else made for made in caller.tool_calls)
        turns[position - 1] = replace(caller, tool_calls=tuple(calls))
    following = len(list(takewhile(lambda turn: turn.role is Role.TOOL, turns[position:])))
    for distance, turn in enumerate(turns[position:]):
        could_be = not turn.tool_call_id and (distance < following or turn.tool_name in ("", call.name))
        if turn.role is Role.TOOL and (could_be or (call.id and turn.tool_call_id == call.id)):
            return
    position += following
    if step.output is not None or step.error:
        turns.insert(position, tool_outcome(step, call.id))
