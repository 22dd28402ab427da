"""An audit's disagreements: in the terminal, and in the groups and sentences that its page shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.console import RenderableType
from rich.padding import Padding

from graph_engine.audits.fidelity.audit import Fidelity
from graph_engine.audits.fidelity.disagreements import Disagreement
from graph_engine.report.text import counted, grid, heading, indented, text

NONE = "The verdicts agree with every label that they can be compared with."
NO_REASONS = "A table of verdicts has no reasons or turns. Audit a stored run to see them."
DERIVED = "These have no labels of their own. The graph derives them from the other labels."

_MOST_CHARACTERS = 400


@dataclass(frozen=True)
class Group:
    """One name's disagreements."""

    name: str
    items: Sequence[Disagreement]
    derived: bool

    @property
    def counts(self) -> str:
        misses = sum(one.error == "miss" for one in self.items)
        return f"{misses:,} miss{'es' * (misses != 1)}, {counted(len(self.items) - misses, 'false alarm')}"

    @property
    def judges(self) -> str:
        found = Counter(judge for one in self.items for judge in one.judges)
        return ", ".join(f"{judge} ({count:,})" for judge, count in found.most_common())


def groups(found: Fidelity, *, derived: bool) -> list[Group]:
    """Names with labels of their own are shown in full. What follows from those would only repeat them."""
    by_name = groupby(found.listed(), lambda one: one.name)
    every = [Group(name, list(items), found.nodes[name].derived) for name, items in by_name]
    return [group for group in every if group.derived == derived]


def blame(one: Disagreement) -> str:
    if one.kind == "judge" or not one.judges:
        return ""
    return ("" if one.confirmed or len(one.judges) == 1 else "one or more of ") + ", ".join(one.judges)


def show_disagreements(found: Fidelity) -> Iterator[RenderableType]:
    if found.disagreements is None:
        return
    if not found.disagreements:
        yield from (heading("Disagreements"), indented(NONE))
    for group in groups(found, derived=False):
        yield heading(f"Disagreements on {group.name}", group.counts)
        for one in group.items:
            yield indented(f"{one.id}  {one.error}: labelled {one.label}, judged {one.verdict}", "cyan")
            if details := list(_details(one)):
                yield Padding(grid([text(a, "dim"), _cut(b)] for a, b in details), (0, 0, 0, 2), expand=False)
    if derived := groups(found, derived=True):
        yield heading("Disagreements that follow from the labels", "--out lists each")
        yield grid(([g.name, g.counts, g.judges] for g in derived), ["", "", "caused by"])
    if found.disagreements and not found.result.run:
        yield indented(NO_REASONS, "dim")


def _details(one: Disagreement) -> Iterator[tuple[str, str]]:
    turns = [(f"turn {turn.number}", f"{turn.role}: {turn.text}") for turn in one.turns]
    parts = [("caused by", blame(one)), ("reason", one.reason), *turns, ("note", one.note)]
    return ((title, words) for title, words in parts if words)


def _cut(words: str) -> str:
    return words if len(words) <= _MOST_CHARACTERS else f"{words[:_MOST_CHARACTERS]}... (--out has it all)"
