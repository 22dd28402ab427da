"""How helpdesks mark notes, events and open tickets, whether a message is a row or is nested."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from graph_engine.conversations.values import as_flag, plain

OPEN_TICKETS = "open tickets read as complete conversations"
OPEN_TICKETS_FIX = "to count them as in progress, use --map status=COLUMN"

_MARK = re.compile(
    r"""(?:message|comment|part|reply|event)? (?:is)? (?:
        (?P<internal> (?:internal|private)(?:note|comment|message|reply)? | (?<=is)note)
      | (?P<public> public(?:comment|message|reply)?)
      | (?P<kind> type|kind|visibility))""",
    re.VERBOSE,
)
_NOTE_KINDS = {"note", "internal", "private", "internalnote", "privatenote"}
_MESSAGE_KINDS = {"", "comment", "message", "text", "reply", "chat", "incoming", "outgoing", "public"}
_OPEN = re.compile(
    r"(re)?open(ed)?|new|pending.*|(on)?hold|active|ongoing|snoozed|a?waiting.*|paused|running"
)


def is_note(message: Mapping[str, Any]) -> bool:
    return any(_hides(mark, value) for key, value in message.items() if (mark := _mark(key)))


def is_event(message: Mapping[str, Any]) -> bool:
    """For a message with nothing in it: whether it is an assignment or the like, not an empty reply."""
    return any(plain(value) not in _MESSAGE_KINDS for key, value in message.items() if _mark(key) == "kind")


def is_open(status: Any) -> bool:
    return bool(_OPEN.fullmatch(plain(status)))


def native_status(status: Any, mapped: bool) -> Any:
    """A ticket often stays open long after the chat has ended, so the user says whether that counts."""
    word = plain(status)
    if word in ("incomplete", "unfinished") or get_close_matches(word, ["inprogress"], cutoff=0.7):
        return status  # The native format refuses a near miss.
    return "in_progress" if mapped and is_open(status) else "complete"


@lru_cache(maxsize=1024)
def _mark(key: str) -> str | None:
    found = _MARK.fullmatch(plain(key))
    return found.lastgroup if found else None


def _hides(mark: str, value: Any) -> bool:
    word = plain(value)
    if mark == "kind" or word in _NOTE_KINDS or word == "public":
        return word in _NOTE_KINDS or word.startswith("noteand")  # A note that also reopens or assigns.
    public = mark == "public"
    return as_flag(value, mark, default=public) != public
