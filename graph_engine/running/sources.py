"""Conversations from wherever a caller has them, with the bad records accounted for."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from graph_engine.conversations.failures import marked_by
from graph_engine.conversations.native import from_record, to_record
from graph_engine.conversations.readers.read import finished, read_conversations
from graph_engine.conversations.readers.sources import Frame
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import InputError, Location, Problem
from graph_engine.options.settings import ReadOptions

Source = str | Path | Frame | Iterable[str | Path | Conversation | Mapping[str, Any]]
"""Files, folders, `-` or a frame; or conversations, as objects or as records of the native format."""

_SHOWN = 20


def read_source(source: Source, options: ReadOptions) -> Iterator[Conversation | Problem]:
    items = _read(source, options)
    if pattern := options.tool_error_pattern:
        return (item if isinstance(item, Problem) else marked_by(pattern, item) for item in items)
    return items


def _read(source: Source, options: ReadOptions) -> Iterator[Conversation | Problem]:
    read = partial(read_conversations, mapping=options.map, business=options.business, format=options.format)
    if isinstance(source, Frame):
        return read(source)
    items: Iterator[Any] = iter([source] if isinstance(source, str | os.PathLike | Mapping) else source)
    for first in items:
        if isinstance(first, str | os.PathLike):
            return read([Path(first), *items])
        found = _from_objects(chain([first], items), options.business)
        return found if isinstance(first, Conversation) else iter(finished(found))
    return iter(())


def _from_objects(items: Iterable[Any], business: str | None) -> Iterator[Conversation | Problem]:
    seen: set[str] = set()
    for number, item in enumerate(items, 1):
        place = Location(f"item {number}")
        try:
            # Through the record even for an object, so that what is judged is what the store will give back.
            conversation = from_record(to_record(item) if isinstance(item, Conversation) else item, place)
        except InputError as error:
            yield from error.problems
            continue
        if conversation.id in seen:
            yield Problem(f"the id `{conversation.id}` is used twice", "give each its own id", place)
        else:
            yield conversation if conversation.business else replace(conversation, business=business)
        seen.add(conversation.id)


class Rejects:
    """The bad records of one reading. They stop it at the end, all at once, unless they may be skipped."""

    def __init__(self, skip: bool) -> None:
        self._skip = skip
        self._first: list[Problem] = []
        self._notes: list[Problem] = []
        self.counts: Counter[str] = Counter()

    def sift(self, items: Iterable[Conversation | Problem]) -> Iterator[Conversation]:
        for item in items:
            if isinstance(item, Problem):
                self.add(item)
            else:
                yield item

    def add(self, problem: Problem) -> None:
        if problem.warning:
            self._notes.append(problem)
            return
        self.counts[problem.code.replace("-", "_")] += 1
        if len(self._first) < _SHOWN:
            self._first.append(problem)

    def settle(self, good: int) -> list[Problem]:
        """Raise the bad records, or return warnings of what was left out."""
        bad = self.counts.total()
        if bad and not (self._skip and good):
            fix = "mend them, or add --skip-invalid to go on without them" if good else "no record is usable"
            more = f", the first {_SHOWN} shown" if bad > _SHOWN else ""
            raise InputError(*self._first, Problem(f"bad records: {bad:,} of {bad + good:,}{more}", fix))
        more_notes = (
            [Problem(f"and {len(self._notes) - _SHOWN:,} more notes")] if self._notes[_SHOWN:] else []
        )
        return [*self._notes[:_SHOWN], *more_notes, *([self._skipped()] if bad else [])]

    def _skipped(self) -> Problem:
        # Only places: a warning is stored with its run, where `forget` could not reach a quoted record.
        places = ", ".join(str(problem.location) for problem in self._first[:5])
        message = f"bad records left out of every count and rate: {self.counts.total():,}, first at {places}"
        return Problem(message, "run without --skip-invalid to see what is wrong with them")
