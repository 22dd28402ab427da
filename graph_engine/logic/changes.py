"""What differs in meaning between two graphs. Rewording that means the same is no change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Literal

from graph_engine.definitions.expression import spell
from graph_engine.definitions.graph import JudgeUse, Node, RateDefinition, Rule
from graph_engine.definitions.judge import Judge
from graph_engine.logic.assumptions import ASSUMABLE
from graph_engine.logic.causes import levels
from graph_engine.logic.versions import RulePair, Versions
from graph_engine.verdict import Verdict

Kind = Literal["judge", "assume", "counts", "node", "rule", "rate", "level", "invariant"]
How = Literal["added", "removed", "edited", "moved", "inherited"]

_SUBJECTS = {"assume": "assumption for", "counts": "`counts` of", "rule": "rule for", "level": "level of"}


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    name: str
    """A rule goes by its state's name, and an assumption or `counts` by its judge's."""
    how: How
    """`inherited`: its own expression says the same, but something that it reads has changed."""
    detail: str = ""

    def __str__(self) -> str:
        subject = _SUBJECTS.get(self.kind, self.kind)
        how = "changed through what it reads" if self.how == "inherited" else self.how
        return f"{subject} `{self.name}` {how}" + (f": {self.detail}" if self.detail else "")


def changes(versions: Versions) -> Iterator[Change]:
    yield from _judges(versions.old.graph.judges, versions.new.graph.judges)
    yield from _nodes(versions)
    yield from _rules(versions)
    yield from _rates(versions)
    yield from _levels(versions)
    yield from _invariants(versions)


def assumption_change(name: str, verdict: Verdict, old: JudgeUse, new: JudgeUse) -> Change:
    before, after = (
        {True: "true", False: "false", None: "unknown"}[u.assume.get(verdict)] for u in (old, new)
    )
    return Change("assume", name, "edited", f"`{verdict}` was {before}, now {after}")


def judge_change(versions: Versions, name: str) -> Change:
    """Why a judge's name has another value on the same verdicts."""
    old, new = (side.graph.judges.get(name) for side in (versions.old, versions.new))
    if not (old and new):
        return Change("judge", name, "added" if new else "removed")
    if old.counts != new.counts:
        return _written("counts", name, old.counts, new.counts)
    was, now = (side.graph.asked_as[name] for side in (versions.old, versions.new))
    return Change("judge", name, "edited", f"it read the verdict of `{was}`, and now that of `{now}`")


def node_change(versions: Versions, name: str) -> Change:
    old, new = (side.graph.nodes.get(name) for side in (versions.old, versions.new))
    if old and new and versions.new.diagram(old.when) == versions.new.named[name]:
        return Change("node", name, "inherited")
    return _written("node", name, _spell(old), _spell(new))


def rule_change(versions: Versions, pair: RulePair) -> Change:
    old = None if pair.old is None else versions.old.graph.rules[pair.old]
    new = None if pair.new is None else versions.new.graph.rules[pair.new]
    state = next(rule.state for rule in (old, new) if rule)
    if pair.kept:
        return Change("rule", state, "inherited")
    was, now = pair.old, pair.new
    if was is not None and now is not None and versions.carried_holds[was] == versions.new.holds[now]:
        return Change("rule", state, "moved", f"was rule {was + 1}, now rule {now + 1}")
    return _written("rule", state, _spell(old), _spell(new))


def rate_change(versions: Versions, name: str) -> Change:
    old, new = (side.graph.rates.get(name) for side in (versions.old, versions.new))
    if old and new and versions.new.outcomes_of(old) == versions.new.rates[name]:
        return Change("rate", name, "inherited")
    return _written("rate", name, _spell(old), _spell(new))


def _written(kind: Kind, name: str, old: str | None, new: str | None) -> Change:
    if old and new:
        return Change(kind, name, "edited", f"was `{old}`, now `{new}`")
    return Change(kind, name, "added" if new else "removed", f"`{new or old}`")


def _spell(definition: Node | Rule | RateDefinition | None) -> str | None:
    if isinstance(definition, RateDefinition):
        return spell(definition.of) + (f", among {spell(definition.among)}" if definition.among else "")
    return spell(definition.when) if definition else None


def _judges(old: Mapping[str, JudgeUse], new: Mapping[str, JudgeUse]) -> Iterator[Change]:
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            yield Change("judge", name, "added" if name in new else "removed")
            continue
        if keys := _edited_keys(old[name].judge, new[name].judge):
            yield Change("judge", name, "edited", ", ".join(keys))
        if old[name].counts != new[name].counts:
            yield _written("counts", name, old[name].counts, new[name].counts)
        for verdict in ASSUMABLE:
            if old[name].assume.get(verdict) != new[name].assume.get(verdict):
                yield assumption_change(name, verdict, old[name], new[name])


def _edited_keys(old: Judge, new: Judge) -> list[str]:
    meaningful = [
        field.name for field in fields(Judge) if field.compare and field.name not in ("name", "version")
    ]
    return [
        "per" if key == "per_ask" else key for key in meaningful if getattr(old, key) != getattr(new, key)
    ]


def _nodes(versions: Versions) -> Iterator[Change]:
    old, new = versions.old, versions.new
    shared = old.graph.nodes.keys() & new.graph.nodes.keys()
    for name in sorted(old.graph.nodes.keys() | new.graph.nodes.keys()):
        if name not in shared or old.named[name] != new.named[name]:
            yield node_change(versions, name)


def _rules(versions: Versions) -> Iterator[Change]:
    for pair in sorted(versions.rule_pairs, key=lambda pair: (pair.new is None, pair.new, pair.old)):
        if (
            pair.kept
            and pair.old is not None
            and versions.old.holds[pair.old] == versions.carried_holds[pair.old]
        ):
            continue
        change = rule_change(versions, pair)
        if versions.state_moves(change.name).satisfiable():
            yield change


def _rates(versions: Versions) -> Iterator[Change]:
    yield from (rate_change(versions, name) for name in versions.lone_rates)
    for name in versions.shared_rates:
        if versions.rate_differs(name).satisfiable():
            yield rate_change(versions, name)
        old, new = versions.old.graph.rates[name].better, versions.new.graph.rates[name].better
        if old != new:
            yield _written("rate", name, f"better: {old}", f"better: {new}")


def _levels(versions: Versions) -> Iterator[Change]:
    before, after = versions.old.graph, versions.new.graph
    old, new = levels(before), levels(after)
    for name in sorted({*before.judges, *before.nodes} & {*after.judges, *after.nodes}):
        if old.get(name) != new.get(name):
            yield _written("level", name, old.get(name), new.get(name))


def _invariants(versions: Versions) -> Iterator[Change]:
    # Every invariant that holds has the same diagram, so these are compared as written.
    old, new = (
        {n: spell(i.holds) for n, i in s.graph.invariants.items()} for s in (versions.old, versions.new)
    )
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield _written("invariant", name, old.get(name), new.get(name))
