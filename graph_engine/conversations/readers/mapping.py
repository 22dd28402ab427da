"""What `--map` says: where a field is, who a name stands for, and how dates are written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from graph_engine.conversations.native import FIELDS
from graph_engine.conversations.values import as_object, plain, quoted
from graph_engine.errors import did_you_mean, refuse

ROW_FIELDS = (
    *("role", "text", "time", "order", "author", "internal", "public", "attachments"),
    *("customer_text", "agent_text", "retrieved"),
)
DATES_FIX = "use --map dates=day-first or --map dates=month-first"

_SPEAKERS = {"customer": "user", "agent": "assistant"} | {n: n for n in ("human_agent", "note", "system")}
_DAY_FIRST = {"": None, "dayfirst": True, "monthfirst": False}
_SYNONYMS = {"content": "text", "conversation_id": "id", "timestamp": "time"}


@dataclass(frozen=True)
class FieldMap:
    columns: Mapping[str, str]
    speakers: Mapping[str, str]
    """The native role for each plain name."""
    day_first: bool | None


def parse_mapping(mapping: Mapping[str, str]) -> FieldMap:
    mapping = {_SYNONYMS.get(field, field): column for field, column in mapping.items()}
    known = [*FIELDS, *ROW_FIELDS, *_SPEAKERS, "dates"]
    for field in mapping:
        if field not in known:
            fix = did_you_mean(field, known, f"the fields are {', '.join(known)}")
            raise refuse(f"--map: there is no field {quoted(field)}", fix)
    if (dates := plain(mapping.get("dates"))) not in _DAY_FIRST:
        raise refuse(f"--map: `dates` is {quoted(mapping['dates'])}", "write day-first or month-first")
    speakers = {
        plain(name): role for field, role in _SPEAKERS.items() for name in mapping.get(field, "").split(",")
    }
    speakers.pop("", None)
    columns = {field: column for field, column in mapping.items() if field in FIELDS + ROW_FIELDS}
    return FieldMap(columns, speakers, _DAY_FIRST[dates])


def key_like(keys: Iterable[str], name: str) -> str | None:
    """The key with this name, or else one that differs only in case and separators."""
    keys = list(keys)
    return name if name in keys else next((key for key in keys if plain(key) == plain(name)), None)


def lifted(record: dict[str, Any], paths: Iterable[str]) -> dict[str, Any]:
    """The record, with the value at each dotted path moved to the top, under the path as its key."""
    for path in paths:
        if "." in path and path not in record:
            rest, found = _taken(record, path.split("."))
            record = rest | {path: found[0]} if found else record
    return record


def _taken(value: Any, steps: list[str]) -> tuple[Any, list[Any]]:
    step, *deeper = steps
    if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
        item = value[int(step)]
        return value, _taken(item, deeper)[1] if deeper else [item]
    fields = dict(as_object(value))
    if step not in fields:
        return value, []
    if not deeper:
        return fields, [fields.pop(step)]
    fields[step], found = _taken(fields[step], deeper)
    return {key: item for key, item in fields.items() if key != step or item != {}}, found
