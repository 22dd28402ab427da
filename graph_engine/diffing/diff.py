"""What differs between two graphs or two runs, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Literal

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.diffing.broken import BrokenGate, Losses, Status
from graph_engine.errors import refuse
from graph_engine.judging.calls import Calls
from graph_engine.logic.changes import Change
from graph_engine.models.usage import Usage
from graph_engine.results.gates import at_most
from graph_engine.results.ndr_change import NdrChange
from graph_engine.results.result import Result
from graph_engine.stats.proportions import Interval
from graph_engine.tables.files import write_table

CAUSES = {
    "logic": "the graph's logic changed",
    "judge": "a judge was edited",
    "context": "the business's facts changed",
    "model": "the judging model or its prompt changed",
    "conversation": "the conversation itself changed",
    "unanswered": "a call failed or was not made, so it may not have changed at all",
    "several": "more than one kind of difference bears on it",
}

Method = Literal["paired", "overlapping", "unpaired"]
Compared = Literal["conversations", "metric", "both", "judging"]
"""What differs between the sides. With `judging`, at most the model, its answers or the facts do."""
NDR_SUFFIX = ".ndr"
"""After a name in `max_drop`, it limits the fall in that name's NDR."""
_EXAMPLES = 3


@dataclass(frozen=True)
class Flip:
    """A conversation that the two sides decide differently. A state of None is undecided."""

    id: str
    old: str | None
    new: str | None
    cause: str
    """A key of `CAUSES`."""
    reasons: tuple[str, ...]
    """The edits and changed verdicts that matter to it, a phrase for each."""
    rates: tuple[str, ...]
    """The rates in which it counts differently."""

    def to_dict(self) -> dict[str, Any]:
        why = {"cause": self.cause, "reasons": list(self.reasons), "rates": list(self.rates)}
        return {"id": self.id, "from": self.old, "to": self.new, **why}


@dataclass(frozen=True)
class Transition:
    old: str | None
    new: str | None
    flips: tuple[Flip, ...]

    @property
    def count(self) -> int:
        return len(self.flips)

    @property
    def examples(self) -> list[str]:
        return [flip.id for flip in self.flips[:_EXAMPLES]]

    def to_dict(self) -> dict[str, Any]:
        return {"from": self.old, "to": self.new, "count": self.count}


@dataclass(frozen=True)
class RateChange:
    """All as fractions, and None where a side has no data."""

    old: float | None
    new: float | None
    delta: float | None
    """`new` less `old`: each is the rate's value, over the conversations where it is known."""
    bounds: Interval | None
    """The change is within these however the unknown verdicts fall."""
    interval: Interval | None
    """95%, allowing for the unknown verdicts too."""
    p_value: float | None
    better: Literal["higher", "lower"]
    caveat: Literal["same_conversations", "lost"] | None = None
    """Why the change, however clear, does not show that the agent got better or worse."""

    @property
    def gain(self) -> Interval | None:
        """The interval, turned so that more is better."""
        if self.interval is None or self.better == "higher":
            return self.interval
        return -self.interval[1], -self.interval[0]

    @property
    def reading(self) -> Literal["better", "worse", "unclear"]:
        """A caveat withdraws only `better`: a program that stops a release on `worse` must still stop."""
        low, high = self.gain or (0, 0)
        return "better" if low > 0 and not self.caveat else "worse" if high < 0 else "unclear"

    def to_dict(self) -> dict[str, Any]:
        ranges = {
            "bounds": self.bounds and list(self.bounds),
            "interval": self.interval and list(self.interval),
        }
        return asdict(self) | ranges | {"reading": self.reading}


@dataclass(frozen=True)
class Split:
    """A change in a rate, or one slice's part of it."""

    mix: float = 0.0
    """From slices that both sides have growing and shrinking."""
    within: float = 0.0
    """From the rate moving inside slices."""
    unshared: float = 0.0
    """From slices that one side lacks, of which nothing tells whether it is mix or change."""


@dataclass(frozen=True)
class SliceChange:
    values: Mapping[str, Any]
    old: int
    """Its complete conversations on the old side."""
    new: int
    small: bool
    rates: Mapping[str, RateChange]
    parts: Mapping[str, Split]

    def to_dict(self) -> dict[str, Any]:
        parts = {name: asdict(part) for name, part in self.parts.items()}
        rates = {name: rate.to_dict() | parts.get(name, {}) for name, rate in self.rates.items()}
        return {
            "by": dict(self.values),
            "old": self.old,
            "new": self.new,
            "small": self.small,
            "rates": rates,
        }


@dataclass(frozen=True)
class DropGate:
    rate: str
    limit: float
    change: RateChange
    slice: Mapping[str, Any] | None = None
    whole: bool = False
    """Whether the change is of both runs in full, where the diff's rates are of their shared part."""
    unmeasured: bool = False
    """Whether a judge was edited but not asked again, so that the change leaves its edit out."""
    lost: Losses = field(default_factory=dict)
    lenient: bool = False
    """Whether it passes when it is inconclusive."""

    @property
    def passed(self) -> bool:
        measured = self.change.gain is not None and not self.unmeasured
        return self.status == "pass" or (self.status == "inconclusive" and self.lenient and measured)

    @property
    def status(self) -> Status:
        if self.lost:
            return "fail"
        if self.change.gain is None:
            return "inconclusive"
        worst, best = self.change.gain
        if at_most(-worst, self.limit):
            return "inconclusive" if self.unmeasured else "pass"
        return "inconclusive" if at_most(-best, self.limit) else "fail"

    def to_dict(self) -> dict[str, Any]:
        where = {"slice": self.slice, "whole": self.whole}
        result = {"status": self.status, "passed": self.passed}
        return {"rate": self.rate, "kind": "max_drop", "limit": self.limit, **where, **result}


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
            "examples": [flip.to_dict() for move in self.transitions for flip in move.flips[:_EXAMPLES]],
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
