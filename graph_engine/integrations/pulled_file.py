"""The file that pulls write, and the note beside it of what they have covered."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from graph_engine.conversations.native import from_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import Location, refuse
from graph_engine.files import write_text


class Bookmark(BaseModel):
    source: str
    since: AwareDatetime
    """Where the first pull began."""
    next_since: AwareDatetime


@dataclass(frozen=True)
class PulledFile:
    """Its companions are hidden, so that they are not read as conversations with the rest of a folder."""

    path: Path

    def __post_init__(self) -> None:
        if self.path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise refuse("conversations are written as JSON Lines", "end the name in .jsonl", self.place)

    @property
    def place(self) -> Location:
        return Location(str(self.path))

    @property
    def spool(self) -> Path:
        return self.path.with_name(f".{self.path.name}.unfinished")

    @property
    def _bookmark(self) -> Path:
        return self.path.with_name(f".{self.path.name}.pulled")

    def conversations(self) -> Iterator[tuple[str, Conversation]]:
        """Each with its line, as it stands."""
        with self.path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
            for number, line in enumerate(file, 1):
                place = Location(str(self.path), number)
                try:
                    if line.strip():
                        yield line.rstrip("\r\n") + "\n", from_record(json.loads(line), place)
                except ValueError:
                    raise refuse(
                        "this line is not JSON", "mend it, or pull without --update", place
                    ) from None

    def bookmark(self, source: str, since: datetime | None) -> Bookmark:
        """Where to go on from. `since` stands in for a note that is lost."""
        try:
            found = Bookmark.model_validate_json(self._bookmark.read_bytes())
        except (FileNotFoundError, ValidationError):
            if since:
                return Bookmark(source=source, since=since, next_since=since)
            message = f"{self._bookmark.name} is missing or damaged, so the last pull's end is not known"
            raise refuse(message, "say where to go on from with --since", self.place) from None
        if found.source != source:
            raise refuse(f"this file was pulled from {found.source}", "name another file", self.place)
        return found

    def save(self, bookmark: Bookmark) -> None:
        write_text(self._bookmark, bookmark.model_dump_json())
