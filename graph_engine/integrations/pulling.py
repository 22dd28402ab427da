"""One pull, from its range to the file of conversations."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from graph_engine.conversations.native import to_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import refuse
from graph_engine.files import replacing
from graph_engine.integrations.assembling import CUT, Edges, marked_if_cut, read_spool, trace_ids, with_source
from graph_engine.integrations.fetching import Fetcher, Progress
from graph_engine.integrations.langfuse_export import Export
from graph_engine.integrations.pulled_file import Bookmark, PulledFile
from graph_engine.integrations.service import EARLIEST, Period, Record, Service
from graph_engine.integrations.spool import Spool
from graph_engine.options.settings import ReadOptions
from graph_engine.running.sources import Rejects

_OVERLAP = timedelta(hours=1)
"""The next pull asks for this much again, since a span reaches its server some time after it starts."""


@dataclass(frozen=True)
class Request:
    service: Service
    source: str
    """Names the server or export, so that one file never mixes two."""
    export: Export | None
    file: PulledFile
    since: datetime | None
    until: datetime | None
    update: bool
    idle: timedelta

    @property
    def identity(self) -> Record:
        """What must be the same for an unfinished pull to resume."""
        times = (self.since, self.until, self.export and self.export.covered)
        return {"source": self.source, "times": list(map(str, times)), "update": self.update}


class Pull:
    def __init__(self, request: Request, spool: Spool, progress: Progress) -> None:
        self._request, self._spool, self._progress = request, spool, progress
        self._file, self._export = request.file, request.export
        self._adds = request.update and self._file.path.is_file()
        first = request.since or EARLIEST
        fresh = Bookmark(source=request.source, since=first, next_since=first)
        self._bookmark = self._file.bookmark(request.source, request.since) if self._adds else fresh
        self._now = self._moment()
        self._period = Period(self._bookmark.next_since, min(request.until or self._now, self._now))
        if self._period.since >= self._period.until and not self._adds:
            since, until = (f"{time:%Y-%m-%d %H:%M} UTC" for time in self._period)
            raise refuse(f"there is no time from {since} to {until}", "give an earlier --since")
        self._counts: Counter[str] = Counter()
        self._note_earlier()

    async def fetch(self) -> None:
        ends_now = self._period.until == self._now and not self._spool.resumed
        await Fetcher(self._request.service, self._spool, self._period, self._progress).fetch(ends_now)

    def read(self, export: Export) -> None:
        export.read_into(self._spool, self._request.service, self._period, self._progress)

    def write(self, options: ReadOptions) -> Record:
        rejects = Rejects(options.skip_invalid)
        with replacing(self._file.path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as out:
            for conversation in rejects.sift(read_spool(self._spool, options, self._progress)):
                out.write(
                    self._line(replace(conversation, business=conversation.business or options.business))
                )
            out.writelines(self._kept())
            warnings = rejects.settle(self._counts["pulled"] + self._counts["kept"])
        # A gap in an export may yet be filled, so the next pull goes on from the first.
        whole_until = self._export.covered[0].until if self._export else self._now
        next_since = max(self._period.since, min(self._period.until, whole_until - _OVERLAP))
        self._file.save(self._bookmark.model_copy(update={"next_since": next_since}))
        return {
            "out": str(self._file.path),
            "since": self._period.since.isoformat() if self._period.since > EARLIEST else None,
            "until": self._period.until.isoformat(),
            "resumed": self._spool.resumed,
            "spans": self._spool.size,
            "pulled": self._counts["pulled"],
            "conversations": self._counts["pulled"] + self._counts["kept"],
            "cut": {side: self._counts[side] for side in ("start", "end", "both")},
            "left_out": dict(rejects.counts),
            "warnings": [*map(str, warnings), *self._warnings()],
        }

    def _moment(self) -> datetime:
        """The end of what the source holds. A pull that resumes keeps the one that it began with."""
        if not self._spool.noted("now") or not self._spool.resumed:
            now = self._export.end if self._export else datetime.now(UTC).replace(microsecond=0)
            self._spool.note(now=now.isoformat(), cursor=None, swept=False)
        return datetime.fromisoformat(self._spool.noted("now"))

    def _note_earlier(self) -> None:
        """Those that had not ended are fetched again, even if nothing was added to them."""
        for _, earlier in self._earlier():
            self._spool.add_earlier(earlier.id, trace_ids(earlier))
            if earlier.metadata.get(CUT) in ("end", "both"):
                self._spool.want("trace", trace_ids(earlier))

    def _earlier(self) -> Iterator[tuple[str, Conversation]]:
        return self._file.conversations() if self._adds else iter(())

    def _line(self, conversation: Conversation) -> str:
        service, export = self._request.service, self._export
        available = export.covered if export else [Period(EARLIEST, self._now)]
        edges = Edges(available, Period(self._bookmark.since, self._period.until), self._request.idle)
        linked = with_source(conversation, service, export.project if export else service.project)
        marked = marked_if_cut(linked, self._spool, edges)
        self._counts.update(["pulled", marked.metadata.get(CUT, "whole")])
        return json.dumps(to_record(marked), ensure_ascii=False) + "\n"

    def _kept(self) -> Iterator[str]:
        """Earlier conversations that were not pulled again, under their own id or as part of another."""
        for line, earlier in self._earlier():
            traces = trace_ids(earlier)
            if not traces or (
                self._spool.has_earlier(earlier.id) and not all(map(self._spool.has_trace, traces))
            ):
                self._counts["kept"] += 1
                yield line

    def _warnings(self) -> Iterator[str]:
        for one, later in pairwise(self._export.covered if self._export else ()):
            yield f"no manifest covers the time from {one.until.isoformat()} to {later.since.isoformat()}"
        if cut := self._counts["start"] + self._counts["both"]:
            yield f"conversations whose start may be missing, and which count in no rate: {cut:,}"
        if cut := self._counts["end"]:
            yield (
                f"conversations that may not have ended, and which count in no rate yet: {cut:,}\n"
                "  a later pull with --update completes them"
            )
