"""Releases: a lock file ties a graph's name and version to what it means."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml
from pydantic import Field

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.yaml.fields import Section
from graph_engine.definitions.yaml.located import read_yaml
from graph_engine.errors import InputError, Problem, refuse
from graph_engine.files import write_text
from graph_engine.fingerprint import fingerprint, short
from graph_engine.resources import SHIPPED

FORMAT = 2
"""Format 2 adds `code`. A lock that has none is written in format 1, which every release reads."""

Code = Mapping[str, str]
"""By name, a digest of the code of each rule that is the user's own."""

_HEADER = "# Written by `graph-engine release`. Keep it under version control, and do not edit it.\n"


class _Lock(Section):
    """The fingerprint and the code are the lock. The other digests only serve to say what moved."""

    format: int
    fingerprint: str
    judges: dict[str, str]
    nodes: dict[str, str]
    rules: list[tuple[str, str]]
    rates: dict[str, str]
    invariants: dict[str, str]
    code: dict[str, str] = Field(default={})


def release(graph: Graph, code: Code | None = None) -> Path:
    """Lock the graph, and return the lock's path. Releasing it again unchanged does nothing."""
    path = _lock_path(graph)
    if path is None:
        raise refuse(f"`{graph.label}` has no file to keep a lock beside", "load it from a file")
    if problems := lock_problems(graph, code):
        raise InputError(*problems)
    if path.exists():
        return path
    if _is_installed(path.resolve()):
        fix = "release a graph of your own that `extends` it"
        raise refuse(f"`{graph.label}` belongs to an installed package", fix, graph.location)
    lock = _lock_of(graph, code or {}).model_dump(mode="json", exclude_defaults=True)
    write_text(path, _HEADER + yaml.safe_dump(lock, sort_keys=False))
    return path


def lock_problems(graph: Graph, code: Code | None = None) -> list[Problem]:
    """One problem, `released`, if the graph was released and now means something else."""
    path = _lock_path(graph)
    if path is None or not path.exists():
        return []
    locked = _read(path)
    recoded = [name for name, digest in (code or {}).items() if locked.code.get(name, digest) != digest]
    if locked.fingerprint == graph.fingerprint and not recoded:
        return []
    changes = (f"the code of the rule `{name}` changed" for name in recoded)
    moves = "; ".join([*_moves(locked, _lock_of(graph, {})), *changes]) or "its fingerprint differs"
    message = (
        f"`{graph.label}` was released as {short(locked.fingerprint)}, and its meaning has moved: {moves}"
    )
    fix = f"undo the change, and make it in version {graph.version + 1}"
    return [Problem(message, fix, graph.location, "released")]


def _lock_path(graph: Graph) -> Path | None:
    # Named for the graph and not for its file, so that renaming the file does not lift the lock.
    return Path(graph.location.file).with_name(f"{graph.label}.lock") if graph.location else None


def _is_installed(path: Path) -> bool:
    """A checkout's own graphs count as installed, except to someone who works inside that checkout."""
    from_outside = path.is_relative_to(SHIPPED / "graphs") and not Path.cwd().is_relative_to(SHIPPED)
    return from_outside or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _read(path: Path) -> _Lock:
    document = read_yaml(path, _Lock)
    if not 1 <= document.value.format <= FORMAT:
        message = f"this lock is in format {document.value.format}, and this release reads format {FORMAT}"
        raise refuse(message, "upgrade agent-graph-engine", document.at("format"))
    return document.value


def _lock_of(graph: Graph, code: Code) -> _Lock:
    meaning = graph.meaning()
    rules = [(state, _digest(when)) for state, when in meaning.pop("rules")]
    digests = {key: {name: _digest(part) for name, part in parts.items()} for key, parts in meaning.items()}
    return _Lock(
        format=FORMAT if code else 1, fingerprint=graph.fingerprint, rules=rules, code=dict(code), **digests
    )


def _digest(part: object) -> str:
    return short(fingerprint("part", part))


def _moves(old: _Lock, new: _Lock) -> Iterator[str]:
    yield from _changes("judge", old.judges, new.judges)
    yield from _changes("node", old.nodes, new.nodes)
    rule_changes = list(_changes("the rule for", _by_state(old), _by_state(new)))
    yield from rule_changes
    if old.rules != new.rules and not rule_changes:
        yield "the order of the rules changed"
    yield from _changes("rate", old.rates, new.rates)
    yield from _changes("invariant", old.invariants, new.invariants)


def _by_state(lock: _Lock) -> dict[str, list[str]]:
    return {state: [digest for other, digest in lock.rules if other == state] for state, _ in lock.rules}


def _changes(kind: str, old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            what = "was added" if name not in old else "was removed" if name not in new else "changed"
            yield f"{kind} `{name}` {what}"
