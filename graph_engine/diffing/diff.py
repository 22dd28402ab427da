"""What differs between two graphs or two runs, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Literal

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.diffing.broken import BrokenGate, Losses
from graph_engine.diffing.drop_gate import DropGate
from graph_engine.diffing.rate_change import RateChange, SliceChange, Split
from graph_engine.diffing.transitions import EXAMPLES, Flip, Transition
from graph_engine.errors import refuse
from graph_engine.judging.calls import Calls
from graph_engine.logic.changes import Change
from graph_engine.models.usage import Usage
from graph_engine.results.ndr_change import NdrChange
from graph_engine.results.result import Result
from graph_engine.tables.files import write_table

Method = Literal["paired", "overlapping", "unpaired"]
Compared = Literal["conversations", "metric", "both", "judging"]
"""What differs between the sides. With `judging`, at most the model, its answers or the facts do."""


@dataclass(frozen=True)
class Pairing:
    method: Method
    """`paired`: rates are of the shared conversations. Otherwise they are of all that each side has."""
    shared: int
    only_old: Sequence[str]
    only_new: Sequence[str]


@dataclass(frozen=True, repr=False)
class Diff:
    """With no conversations to compare on, `old`, `new` and `pairing` are None."""

    old_graph: Graph
    new_graph: Graph
    edits: tuple[Change, ...]
    """What changed in meaning."""
    witness: Mapping[str, str] | None
    """Verdicts on which the graphs differ; None if there are none."""
    decisive: tuple[str, ...]
    """The witness's judges that matter."""
    consequences: tuple[tuple[str, str, str], ...]
    """What differs on the witness: the end state or a rate, as it was, and as it is."""
    old: Result | None = None
    """Of the conversations that were compared."""
    new: Result | None = None
    pairing: Pairing | None = None
    flips: tuple[Flip, ...] = ()
    """The complete conversations whose end state changed, by id."""
    rate_flips: tuple[Flip, ...] = ()
    """Those that kept their end state, but count differently in a rate."""
    rates: Mapping[str, RateChange] = field(default_factory=dict)
    slices: tuple[SliceChange, ...] = ()
    gates: tuple[DropGate | BrokenGate, ...] = ()
    calls: Calls = field(default_factory=Calls)
    """Those of this diff, not of runs that were already stored."""
    usage: Usage = field(default_factory=Usage)
    """What those calls took."""
    warnings: tuple[str, ...] = ()
    fidelity: Mapping[str, NdrChange] | None = None
    """By rate, judge, and labelled node or end state. None without labels."""
    labelled: int = 0
    """How many conversations `fidelity` is of."""
    compared: Compared = "metric"
    lost: Losses = field(default_factory=dict)
    missing: Sequence[str] = ()
    """The cases that the old run has, and that the new run should have and lacks."""

    @property
    def equivalent(self) -> bool:
        """The same verdicts always give the same state and rates. See also `edited_judges`."""
        return self.witness is None

    @property
    def edited_judges(self) -> list[str]:
        return [edit.name for edit in self.edits if (edit.kind, edit.how) == ("judge", "edited")]

    @property
    def changed(self) -> int | None:
        """How many conversations changed their end state. None where none could be matched."""
        return len(self.flips) if self.pairing and self.pairing.shared else None

    @property
    def transitions(self) -> list[Transition]:
        """The moves between states, the commonest first."""
        moves: dict[tuple[str | None, str | None], list[Flip]] = {}
        for flip in self.flips:
            moves.setdefault((flip.old, flip.new), []).append(flip)
        found = [Transition(old, new, tuple(flips)) for (old, new), flips in moves.items()]
        return sorted(found, key=lambda move: (-move.count, move.old or "", move.new or ""))

    @property
    def causes(self) -> dict[str, int]:
        """Of the changes of end state or, where neither graph has end states, of the changes in rates."""
        flips = self.flips if self.old_graph.states or self.new_graph.states else self.rate_flips
        return dict(Counter(flip.cause for flip in flips).most_common())

    @property
    def splits(self) -> dict[str, Split]:
        """Each rate's `delta`, split by the slices."""
        parts = {name: [one.parts[name] for one in self.slices if name in one.parts] for name in self.rates}
        return {
            name: Split(*map(sum, zip(*map(astuple, found), strict=True)))
            for name, found in parts.items()
            if found
        }

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def failed_calls(self) -> int:
        return sum(side.run.calls.failed for side in (self.old, self.new) if side and side.run)

    @property
    def frame(self) -> pl.DataFrame:
        """A row for each conversation that changed its end state or its place in a rate."""
        rows = [
            (flip.id, flip.old, flip.new, flip.cause, "; ".join(flip.reasons), ", ".join(flip.rates))
            for flip in (*self.flips, *self.rate_flips)
        ]
        columns = dict.fromkeys(("id", "from", "to", "cause", "reasons", "rates"), pl.String)
        return pl.DataFrame(rows, columns, orient="row")

    def write(self, path: str | Path) -> None:
        """Save `frame` as CSV, JSON Lines or Parquet, by the ending."""
        if self.changed is None:
            raise refuse("no conversation is on both sides, so there are no flips to list", "leave out --out")
        write_table(self.frame, Path(path))

    def to_dict(self) -> dict[str, Any]:
        fidelity = {name: change.to_dict() for name, change in sorted((self.fidelity or {}).items())}
        return {
            "old": _side(self.old_graph, self.old),
            "new": _side(self.new_graph, self.new),
            "compared": self.compared,
            "lost": {side: dict(lost) for side, lost in self.lost.items()},
            "missing": list(self.missing),
            "equivalent": self.equivalent,
            "edited_judges": self.edited_judges,
            "witness": self.witness and dict(self.witness),
            "edits": [asdict(edit) for edit in self.edits],
            "pairing": self.pairing and asdict(self.pairing),
            "changed": self.changed,
            "transitions": [move.to_dict() for move in self.transitions],
            "causes": self.causes,
            "examples": [flip.to_dict() for move in self.transitions for flip in move.flips[:EXAMPLES]],
            "changed_in_rates_only": None if self.changed is None else len(self.rate_flips),
            "rates": {name: self.rates[name].to_dict() for name in sorted(self.rates)},
            "splits": {name: asdict(split) for name, split in self.splits.items()},
            "slices": [part.to_dict() for part in self.slices],
            **({} if self.fidelity is None else {"fidelity": fidelity, "labelled": self.labelled}),
            "gates": [gate.to_dict() for gate in self.gates],
            "calls": asdict(self.calls),
            "usage": asdict(self.usage),
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return f"<Diff of {self.old_graph.label} and {self.new_graph.label}: changed={self.changed}>"


def _side(graph: Graph, result: Result | None) -> dict[str, Any]:
    side: dict[str, Any] = {"graph": graph.label, "fingerprint": graph.fingerprint}
    if result:
        summary = result.summary
        side |= {"run": result.run and result.run.id, "conversations": summary.conversations}
        side |= {"states": dict(summary.states), "undecided": summary.undecided}
        if result.pass_k:
            side["pass_k"] = {rate: one.to_dict() for rate, one in sorted(result.pass_k.items())}
    return side
