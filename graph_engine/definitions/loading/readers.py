"""Names under which one graph reads the same verdict."""

from collections.abc import Collection, Iterator, Mapping
from itertools import permutations

from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.errors import Problem


def with_edits_shared(
    base: Graph, judges: Mapping[str, JudgeUse], written: Collection[str], removed: Collection[str]
) -> dict[str, JudgeUse]:
    """An edit to an inherited judge reaches its other names, which would otherwise cost a second call."""
    shared = dict(judges)
    for names in base.readers.values():
        kept = [name for name in names if name in judges and name not in removed]
        edits = [judges[name].judge for name in kept if judges[name].judge != base.judges[name].judge]
        for name in kept if edits else ():
            if name not in written:
                shared[name] = judges[name].with_judge(edits[0])
    return shared


def assumption_problems(graph: Graph) -> Iterator[Problem]:
    """No defect means no major one, and a major defect is a defect, so one assumption can imply another."""
    for names in graph.readers.values():
        for name, other in permutations(names, 2):
            use, other_use = graph.judges[name], graph.judges[other]
            for verdict, holds in use.assume.items():
                implied = use.counts == other_use.counts or holds == (use.counts == "any")
                if implied and other_use.assume.get(verdict) != holds:
                    assumption = f"`{verdict}: {str(holds).lower()}`"
                    message = (
                        f"`{name}` assumes {assumption}, and `{other}` reads the same verdict but does not"
                    )
                    yield Problem(message, "give both the same `assume`", other_use.location)
