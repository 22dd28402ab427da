"""A span's attributes, which exporters write as typed pairs, as dotted keys or as nested objects."""

from typing import Any

from graph_engine.conversations.values import as_list, as_object, as_text, decoded, first, plain, unprinted

Record = dict[str, Any]

_NAMESPACES = {
    *(
        "llm",
        "input",
        "output",
        "tool",
        "retrieval",
        "session",
        "user",
        "openinference",
        "openinference.span",
    ),
    *("gen_ai", "gen_ai.input", "gen_ai.output", "gen_ai.operation", "gen_ai.conversation"),
    *("gen_ai.tool", "gen_ai.tool.call", "gen_ai.retrieval", "gen_ai.retrieval.query"),
}


def attributes_of(holder: Record) -> Record:
    """By dotted key. In a table, each attribute has a column of its own."""
    listed = decoded(first(holder, "attributes", "tags", "fields", "values"))
    if isinstance(listed, list):
        return {as_text(item.get("key")): plain_value(item.get("value")) for item in objects(listed)}
    return _dotted(within(holder | {"attributes": listed}, "attributes"))


def objects(value: Any) -> list[Record]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def within(record: Record, name: str) -> Record:
    """What is under a name, whether it is nested there or has the name before a dot."""
    prefix = f"{name}."
    dotted = {key[len(prefix) :]: value for key, value in record.items() if key.startswith(prefix)}
    return as_object(record.get(name)) | {
        key: value for key, value in dotted.items() if value not in (None, "")
    }


def listed(record: Record, name: str) -> list[Record]:
    """A list of objects, which may be flattened into keys such as `NAME.2.role`."""
    items: dict[int, Record] = {}
    for key, value in within(record, name).items():
        index, _, rest = key.partition(".")
        if index.isdecimal() and len(index) < 10:
            items.setdefault(int(index), {}).update({rest: value} if rest else as_object(value))
    whole = unprinted(record.get(name))
    return [items[index] for index in sorted(items)] or (objects(whole) if isinstance(whole, list) else [])


def _dotted(attributes: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in attributes.items():
        is_nested = isinstance(value, dict) and prefix + key in _NAMESPACES
        flat |= _dotted(value, f"{prefix}{key}.") if is_nested else {prefix + key: value}
    return flat


def plain_value(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kind, inner = next(((key, item) for key, item in value.items() if item is not None), ("", None))
    if not isinstance(inner, dict):
        return inner
    if plain(kind) == "arrayvalue":
        return [plain_value(item) for item in as_list(inner.get("values"))]
    return attributes_of(inner) if plain(kind) == "kvlistvalue" else inner
