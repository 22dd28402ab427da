"""A local copy of Langfuse's blob export. A manifest is written last, so only what one lists is whole."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from graph_engine.conversations.readers.sources import Ragged, records_in
from graph_engine.conversations.values import as_object, clean
from graph_engine.errors import InputError, Location, Problem, refuse
from graph_engine.integrations.fetching import Progress
from graph_engine.integrations.service import Period, Service, Span
from graph_engine.integrations.spool import Spool

_COLUMNS = ("id", "trace_id", "session_id", "start_time", "timestamp", "input", "output")
_COPY_AGAIN = "copy the export again, whole"


class _File(BaseModel):
    key: str
    table: str
    rows: int | None = Field(None, alias="rowCount")


class _Window(BaseModel):
    since: AwareDatetime = Field(alias="minTimestamp")
    until: AwareDatetime = Field(alias="maxTimestamp")


class _Manifest(BaseModel):
    version: Literal[1]
    project: str = Field(alias="projectId")
    window: _Window
    files: list[_File]

    @property
    def span_files(self) -> list[_File]:
        """The older tables repeat the newer one, where both are exported."""
        newer = [file for file in self.files if file.table == "observations_v2"]
        return newer or [file for file in self.files if file.table in ("traces", "observations")]


class Export:
    def __init__(self, folder: Path, project: str | None) -> None:
        found = [(path, _manifest(path)) for path in sorted(folder.absolute().glob("**/manifests/*.json"))]
        projects = sorted({manifest.project for _, manifest in found})
        if not projects:
            fix = "name the folder to which Langfuse's blob export was copied, with its `manifests`"
            raise refuse("this folder holds no manifest", fix, Location(str(folder)))
        if project not in projects and (project or projects[1:]):
            fix = f"give --project, as one of: {', '.join(projects)}"
            raise refuse("the project is not one of this export's", fix, Location(str(folder)))
        self.project = project or projects[0]
        self._manifests = [(path, manifest) for path, manifest in found if manifest.project == self.project]

    @property
    def covered(self) -> list[Period]:
        """The windows, joined where they meet. There are several only if a manifest is missing."""
        periods: list[Period] = []
        for since, until in sorted((one.window.since, one.window.until) for _, one in self._manifests):
            if periods and since <= periods[-1].until:
                periods[-1] = Period(periods[-1].since, max(until, periods[-1].until))
            else:
                periods.append(Period(since, until))
        return periods

    @property
    def end(self) -> datetime:
        return self.covered[-1].until

    def read_into(self, spool: Spool, service: Service, period: Period, progress: Progress) -> None:
        """Every window is read, since any of them may hold part of a session."""
        for place, manifest in self._manifests:
            for file in manifest.span_files:
                if file.rows != 0 and not spool.noted(file.key):
                    # The key's prefix is the bucket's own, and a copy may lack it.
                    path = place.parent.parent / file.table / file.key.rpartition("/")[2]
                    spool.add(_spans(path, file.rows, service))
                    spool.note(**{file.key: True})
                    progress(spool.size, 0)
        spool.keep_active_in(period)


def _manifest(path: Path) -> _Manifest:
    try:
        return _Manifest.model_validate_json(path.read_bytes())
    except ValidationError as error:
        fault = error.errors()[0]
        message = f"this is not a manifest of version 1: {'.'.join(map(str, fault['loc']))} {fault['msg']}"
        raise refuse(message, _COPY_AGAIN, Location(str(path))) from None


def _spans(path: Path, listed: int | None, service: Service) -> Iterator[Span]:
    if not path.is_file():
        raise refuse("a manifest lists this file, but it is missing", _COPY_AGAIN, Location(str(path)))
    count = 0
    for item in records_in(path, _COLUMNS) if path.stat().st_size else ():
        if isinstance(item, Ragged | Problem):
            raise InputError(item.problem if isinstance(item, Ragged) else item)
        try:
            yield service.span(as_object(clean(item[1])))
        except ValueError as error:
            raise refuse(f"this row has no usable time: {error}", _COPY_AGAIN, item[0]) from None
        count += 1
    if listed not in (None, count):
        message = f"its manifest lists {listed:,} rows, and it holds {count:,}"
        raise refuse(message, _COPY_AGAIN, Location(str(path)))
