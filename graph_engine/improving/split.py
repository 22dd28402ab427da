"""Labelled conversations in three parts: to learn from, to choose a rewrite by, and to test it on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import networkx as nx

from graph_engine.errors import refuse
from graph_engine.improving.labelled import Labelled
from graph_engine.store.label_uses import Part

SHARES: dict[Part, float] = {"test": 0.4, "choose": 0.3, "learn": 0.3}
FEWEST = 5
"""Of each label in each part. A cluster counts once."""

_MOST_SEEN_FIRST: tuple[Part, ...] = ("learn", "choose", "test")

Group = list[Labelled]


@dataclass(frozen=True)
class Split:
    learn: list[Labelled]
    choose: list[Labelled]
    test: list[Labelled]

    @property
    def parts(self) -> dict[Part, list[Labelled]]:
        return {"learn": self.learn, "choose": self.choose, "test": self.test}

    @property
    def seen(self) -> list[Labelled]:
        """All that may bear on which rewrite is tested."""
        return [*self.learn, *self.choose]


def split_labels(labelled: Sequence[Labelled], earlier: Mapping[str, Part]) -> Split:
    """Each part gets its share of each label. `earlier` has the parts that transcripts are already in."""
    filling, fresh = _Filling(labelled), []
    for group in _groups(labelled):
        had = {earlier.get(one.digest) for one in group}
        if part := next((part for part in _MOST_SEEN_FIRST if part in had), None):
            filling.add(part, group)
        else:
            fresh.append(group)
    for group in fresh:
        filling.add(filling.neediest(group), group)
    return Split(**{part: sorted(ones, key=lambda one: one.id) for part, ones in filling.parts.items()})


def require_enough(split: Split, name: str, spent: int) -> None:
    """`spent` counts the conversations that have already tested another rewrite."""
    groups = [group for part in split.parts.values() for group in _groups(part)]
    have = Counter(label for group in groups for label in _labels(group))
    short = {label: sum(_short(part, label) for part in split.parts.values()) for label in (True, False)}
    if not any(short.values()):
        return
    size = sum(map(len, groups))
    message = f"too few labels to improve `{name}`: {have[True]:,} yes and {have[False]:,} no"
    message += ", counting a cluster or a repeated transcript once" * (len(groups) < size)
    if spent:
        message = f"too few new labels to test `{name}` again: {spent:,} have tested another rewrite already"
    wanted = " and ".join(f"{n} more `{'yes' if label else 'no'}`" for label, n in short.items() if n)
    if all(have[label] for label in short):
        more = max(ceil(n * size / have[label]) for label, n in short.items())
        wanted += f": about {max(more, sum(short.values())):,} more labels like these"
    raise refuse(message, f"each of three parts needs {FEWEST} of each, so it needs at least {wanted}")


class _Filling:
    def __init__(self, labelled: Sequence[Labelled]) -> None:
        self.parts: dict[Part, list[Labelled]] = {part: [] for part in SHARES}
        self._totals = Counter(one.label for one in labelled)
        self._sizes: Counter[tuple[Part, bool]] = Counter()
        self._groups: Counter[tuple[Part, bool]] = Counter()

    def add(self, part: Part, group: Group) -> None:
        self.parts[part] += group
        self._sizes.update((part, one.label) for one in group)
        self._groups.update((part, label) for label in _labels(group))

    def neediest(self, group: Group) -> Part:
        """One that is short of the fewest, or else the one that has least of its share of these labels."""

        def need(part: Part) -> tuple[int, float]:
            short = sum(self._groups[part, label] < FEWEST for label in _labels(group))
            filled = sum(self._sizes[part, one.label] / self._totals[one.label] for one in group)
            return short, -filled / SHARES[part]

        return max(SHARES, key=need)


def _groups(labelled: Sequence[Labelled]) -> list[Group]:
    """What shares a cluster or a transcript. The largest come first, and then in the order of a hash."""
    links: nx.Graph[object] = nx.Graph()
    for one in labelled:
        links.add_edge(one.digest, one.digest if one.cluster is None else one.cluster)
    numbers = {node: number for number, nodes in enumerate(nx.connected_components(links)) for node in nodes}
    groups: dict[int, Group] = {}
    for one in sorted(labelled, key=lambda one: one.digest):
        groups.setdefault(numbers[one.digest], []).append(one)
    return sorted(groups.values(), key=len, reverse=True)


def _labels(group: Group) -> set[bool]:
    return {one.label for one in group}


def _short(part: Sequence[Labelled], label: bool) -> int:
    return max(0, FEWEST - sum(label in _labels(group) for group in _groups(part)))
