"""Steps from any number of files, grouped into traces and then into conversations."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from graph_engine.conversations.account import Account, Entry, Fate
from graph_engine.conversations.native import located
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.mapping import FieldMap, key_like
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, InputFile, Reader, Record, at_least_one
from graph_engine.conversations.readers.sources import Ragged
from graph_engine.conversations.readers.traces.accounting import account_for
from graph_engine.conversations.readers.traces.history import History, identity
from graph_engine.conversations.readers.traces.otel import otel_steps
from graph_engine.conversations.readers.traces.payloads import tools_offered
from graph_engine.conversations.readers.traces.platforms import langfuse_steps, langsmith_steps
from graph_engine.conversations.readers.traces.step import SESSION_KEYS, Step, name_in
from graph_engine.conversations.readers.traces.trace import NEVER, Trace
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.conversations.values import decoded
from graph_engine.errors import InputError, Location, Problem, refuse

_COPIES = Entry(Fate.DUPLICATE, "steps of a trace that was exported twice")
_SAME_ID = Entry(Fate.DUPLICATE, "steps that repeat or complete another with the same id")
_OVERWRITTEN = Entry(Fate.LEFT_OUT, "steps left out, as a later one with other content has the same id")
_SAME_MOMENT = timedelta(seconds=1)


def _steps_in(record: Record) -> list[Step] | None:
    """None if the record is no part of a trace."""
    for read in (langsmith_steps, otel_steps, langfuse_steps):
        if (steps := read(record)) is not None:
            return steps
    return None


class TraceReader(Reader):
    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields = fields
        self._steps: DiskGroups[tuple[Location, Step]] = DiskGroups()
        self._traces: DiskGroups[tuple[Location, list[Step], Account]] = DiskGroups()
        self._notes = Notes()  # Its own, since they explain why traces gave no conversation.
        self._file: InputFile | None = None
        self._first_traced: InputFile | None = None
        self._ragged: Problem | None = None
        self._has_steps = False

    def start_file(self, file: InputFile) -> None:
        self._file, self._ragged, self._has_steps = file, None, False

    def take(self, record: Record, place: Location) -> Found | None:
        if "messages" in record or "messages" in self._fields.columns or (steps := _steps_in(record)) is None:
            return None
        self._has_steps, self._first_traced = True, self._first_traced or self._file
        if not all(step.trace for step in steps):
            raise refuse("this step names no trace", "export the traces with their ids")
        mapped = {name: record[name] for name in self._fields.columns.values() if record.get(name)}
        for step in steps:
            self._steps.add(step.trace, (place, replace(step, metadata={**step.metadata, **mapped})))
        return ()

    def note_ragged(self, row: Ragged) -> None:
        self._ragged = self._ragged or row.problem

    def end_file(self) -> Found:
        if self._ragged and self._has_steps:  # Some trace would lack a step.
            raise InputError(self._ragged)
        return ()

    def finish(self) -> Found:
        return at_least_one(self._conversations(), self._first_traced) if self._first_traced else ()

    def close(self) -> None:
        self._steps.close()
        self._traces.close()

    def _conversations(self) -> Found:
        for trace, (place, _) in self._steps:
            try:
                steps, merges = _merged([step for _, step in self._steps.get(trace)])
                self._traces.add(self._session(steps) or trace, (place, steps, merges))
            except InputError as error:
                yield located(error, trace, place).problems[0]
        for session, (place, *_) in self._traces:
            try:
                yield from self._conversation(session, place)
            except InputError as error:
                yield located(error, session, place).problems[0]
        yield from self._notes.problems()

    def _session(self, steps: list[Step]) -> str:
        if "id" in self._fields.columns:
            return self._label(steps, "id")
        named = (step.session for step in steps), (name_in(step.metadata, *SESSION_KEYS) for step in steps)
        return next((name for names in named for name in names if name), "")

    def _label(self, steps: list[Step], field: str) -> str:
        name = self._fields.columns.get(field, field)
        keys = ((step, key_like(step.metadata, name)) for step in steps)
        return next((name_in(step.metadata, key) for step, key in keys if key), "")

    def _conversation(self, session: str, place: Location) -> Iterator[Conversation]:
        found = self._traces.get(session)
        exported = sorted((Trace(steps) for _, steps, _ in found), key=_start)
        traces = exported[:1] + [later for one, later in pairwise(exported) if not _is_copy(later, one)]
        history = self._history(traces, place)
        if not history.turns:
            self._notes.count("traces left out, as they hold no messages", "", place, len(traces))
            return
        steps = [step for trace in traces for step in trace.steps]
        if not self._session(steps):
            fix = "if several make one conversation, name what they share with --map id=KEY"
            self._notes.count("traces with no session id, each read as one conversation", fix, place)
        calls = [call for trace in traces for call in trace.calls]
        tools = {tool["name"]: tool for call in calls for tool in tools_offered(call.step)}
        turns = history.whole()
        copies = Account({_COPIES: sum(len(trace.steps) for trace in exported) - len(steps)})
        yield Conversation(
            id=session,
            turns=turns,
            business=self._label(steps, "business") or None,
            started_at=steps[0].time,
            tools=tuple(tools.values()),
            tools_recorded=any(trace.calls or trace.tools for trace in traces)
            or any(turn.tool_calls for turn in history.turns),
            metadata=_metadata(traces[0]) | _source_ids(traces),
            source=place,
            account=sum((merges for *_, merges in found), account_for(traces, turns) + copies),
        )

    def _history(self, traces: list[Trace], place: Location) -> History:
        sent = (turn for trace in traces for call in trace.calls for turn in call.sent)
        resent = {identity(turn) for turn in sent if turn.role is Role.AGENT}
        what, fix = (
            "traces with an input or output in which no turn was found",
            "record them as `input` and `output`",
        )
        self._notes.count(what, fix, place, sum(trace.has_unread for trace in traces))
        history = History()
        if any(trace.root or trace.calls for trace in traces):  # Outputs alone are some other program's.
            for trace in traces:
                trace.add_to(history, resent)
        return history


def _merged(steps: list[Step]) -> tuple[list[Step], Account]:
    """A model's input holds the whole history and is looked at often, so it is decoded here, once."""
    whole = {step.id for step in steps if step.input and not step.is_piece}
    by_id: dict[str, Step] = {}
    merges = Account()
    for step in steps:
        if step.is_piece and step.input and step.id in whole:
            continue
        if (earlier := by_id.get(step.id)) and not (step.is_piece or earlier.is_piece):
            differs = earlier.output and step.output and earlier.output != step.output
            merges[_OVERWRITTEN if differs else _SAME_ID] += 1
        by_id[step.id] = earlier.completed_by(step) if earlier else step
    return [replace(s, input=decoded(s.input)) if s.kind == "model" else s for s in by_id.values()], merges


def _start(trace: Trace) -> datetime:
    return trace.steps[0].time or NEVER


def _is_copy(later: Trace, earlier: Trace) -> bool:
    """A customer may well say the same twice, but not at the same moment."""
    if _start(later) == NEVER or _start(later) - _start(earlier) >= _SAME_MOMENT:
        return False
    one, other = ([(step.name, step.input, step.output) for step in t.steps] for t in (later, earlier))
    return one == other


def _source_ids(traces: list[Trace]) -> dict[str, Any]:
    """Where the conversation is in the system that traced it."""
    steps = [step for trace in traces for step in trace.steps]
    ids = {
        "source.platform": steps[0].platform,
        "source.project_id": next((step.project for step in steps if step.project), ""),
        "source.session_id": next((step.session for step in steps if step.session), ""),
        "source.trace_ids": [trace.steps[0].trace for trace in traces],
        "source.span_ids": [trace.top_span for trace in traces],
    }
    return {key: value for key, value in ids.items() if value}


def _metadata(trace: Trace) -> dict[str, Any]:
    outermost = [step for step in trace.steps if not step.parent] or trace.steps[:1]
    return {key: value for step in outermost for key, value in step.metadata.items() if key != "business"}
