"""An audit's disagreements: in the terminal, and in the groups and sentences that its page shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
    """One name's disagreements, or those of all the labelled end states."""

    name: str
    items: Sequence[Disagreement]
    derived: bool

    @property
    def of_states(self) -> bool:
        return self.items[0].kind == "state" and not self.derived

    @property
    def counts(self) -> str:
        if self.of_states:
            return counted(len(self.items), "conversation")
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
    states = [one for group in every if group.of_states for one in group.items]
    merged = [Group("the end state", _by_conversation(states), False)] if states else []
    return [g for g in (*(g for g in every if not g.of_states), *merged) if g.derived == derived]


def _by_conversation(states: Sequence[Disagreement]) -> list[Disagreement]:
    """A wrong end state is a miss of one state and a false alarm of another. It is shown once."""
    labelled, judged = ({s.id: s.name for s in states if s.error == e} for e in ("miss", "false alarm"))
    return [
        replace(one, label=labelled.get(name, f"not {one.name}"), verdict=judged.get(name, f"not {one.name}"))
        for name, one in sorted({one.id: one for one in states}.items())
    ]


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
            error = "" if group.of_states else f"{one.error}: "
            yield indented(f"{one.id}  {error}labelled {one.label}, judged {one.verdict}", "cyan")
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
