"""Spooled spans as conversations, each with its link, and with a mark if it may not be whole."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta

from graph_engine.conversations.links import SOURCE_URL
from graph_engine.conversations.readers.mapping import lifted, parse_mapping
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.read import finished
from graph_engine.conversations.readers.reader import Found, InputFile
from graph_engine.conversations.readers.traces.sessions import TraceReader
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import InputError, Location, Problem
from graph_engine.integrations.fetching import Progress
from graph_engine.integrations.service import Period, Service, session_target, targets_of
from graph_engine.integrations.spool import Spool
from graph_engine.options.settings import ReadOptions

CUT = "source.cut"


@dataclass(frozen=True)
class Edges:
    """Where the spans that a pull could see begin and end."""

    available: Sequence[Period]
    """What the source holds. A session that it knows by id is fetched from all of this."""
    swept: Period
    """What was asked for. Traces that are grouped in any other way are found only within it."""
    idle: timedelta

    def cut(self, start: float, end: float, is_known: bool) -> tuple[bool, bool]:
        """Whether more may have come before it, and after it."""
        idle = self.idle.total_seconds()
        home = next((one for one in self.available if start < one.until.timestamp()), self.available[-1])
        limits = [home] if is_known else [home, self.swept]
        return (
            any(start - idle < limit.since.timestamp() for limit in limits),
            any(end + idle > limit.until.timestamp() for limit in limits),
        )


def trace_ids(conversation: Conversation) -> list[str]:
    return [target.id for target in targets_of(conversation, "trace")]


def read_spool(spool: Spool, options: ReadOptions, progress: Progress) -> Found:
    """Each span is handled twice, to sort it and to read it, and each time is half of its progress."""
    fields = parse_mapping(options.map)
    with closing(TraceReader(fields, Notes())) as reader:
        reader.start_file(InputFile("the pull", is_table=False))
        progress(0, spool.size)
        for done, (trace, record) in enumerate(spool.records(), 1):
            place = Location(f"trace {trace}")
            try:
                if reader.take(lifted(record, fields.columns.values()), place) is None:
                    yield Problem("this record is not a span", "check the source, and any --map", place)
            except InputError as error:
                yield replace(error.problems[0], location=place)
            progress(done // 2, spool.size)
        done = spool.size
        for item in finished(_even_if_none(reader.finish())):
            yield item
            if isinstance(item, Conversation):
                done += sum(map(spool.spans_in, trace_ids(item)))
                progress(done // 2, spool.size)


def _even_if_none(found: Found) -> Iterator[Conversation | Problem]:
    """A quiet hour, in which only other programs were traced, is no fault."""
    try:
        yield from found
    except InputError as error:
        yield from error.problems[1:] or error.problems


def with_source(conversation: Conversation, service: Service, project: str) -> Conversation:
    project = conversation.metadata.get("source.project_id") or project
    target = session_target(conversation) or targets_of(conversation, "trace")[0]
    added = {"source.project_id": project, SOURCE_URL: service.base and service.link(target, project)}
    return replace(conversation, metadata={**conversation.metadata, **{k: v for k, v in added.items() if v}})


def marked_if_cut(conversation: Conversation, spool: Spool, edges: Edges) -> Conversation:
    """One that is cut is in progress, and so counts in no rate and is not pushed."""
    traces = trace_ids(conversation)
    is_known = spool.has_session(conversation.id) or traces == [conversation.id]
    at_start, at_end = edges.cut(*spool.times_of(traces), is_known)
    at_start |= not all(map(spool.has_trace, spool.take_earlier(conversation.id)))
    if not (at_start or at_end):
        return conversation
    cut = "both" if at_start and at_end else "start" if at_start else "end"
    return replace(conversation, in_progress=True, metadata={**conversation.metadata, CUT: cut})
