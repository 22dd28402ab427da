"""Limits on how far an NDR may fall, which `--max-drop NAME.ndr=X` sets."""

from collections.abc import Iterator, Mapping

from graph_engine.definitions.graph import Graph
from graph_engine.diffing.drop_gate import NDR_SUFFIX, DropGate
from graph_engine.diffing.rate_change import RateChange
from graph_engine.errors import did_you_mean, refuse
from graph_engine.results.ndr_change import NdrChange


def ndr_limits(max_drop: Mapping[str, float]) -> dict[str, float]:
    return {key.removesuffix(NDR_SUFFIX): x for key, x in max_drop.items() if key.endswith(NDR_SUFFIX)}


def require_ndr_limits(
    old: Graph, new: Graph, renames: Mapping[str, str], limits: Mapping[str, float]
) -> None:
    """A renamed judge is gated by its new name."""
    for name in (name for name, limit in limits.items() if limit >= 1):
        fix = f"write a part of it, such as {name}{NDR_SUFFIX}=0.05"
        raise refuse(f"--max-drop lets `{name}` lose the whole of a perfect NDR", fix)
    for graph, renamed in ((new, {}), (old, renames)):
        known = [
            *(renamed.get(name, name) for name in graph.judges),
            *graph.nodes,
            *graph.states,
            *graph.rates,
        ]
        for name in (name for name in limits if name not in known):
            fix = did_you_mean(name, known, "name what both sides have, or use `fidelity --min-ndr`")
            raise refuse(f"{graph.label} has no `{name}`, which --max-drop names", fix)


def ndr_gates(
    changes: Mapping[str, NdrChange], limits: Mapping[str, float], unmeasured: bool
) -> Iterator[DropGate]:
    """A name with no change to show gets a gate that cannot pass."""
    for name, limit in limits.items():
        found = changes.get(name) or NdrChange("", None, None)
        change = RateChange(found.old, found.new, found.delta, None, found.interval, None, "higher")
        yield DropGate(name + NDR_SUFFIX, limit, change, unmeasured=unmeasured)
