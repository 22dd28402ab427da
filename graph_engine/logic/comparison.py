"""Whether two graphs mean the same, and verdicts that separate them when they do not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from graph_engine.definitions.graph import Graph
from graph_engine.logic import blame
from graph_engine.logic.assumptions import ASSUMABLE, VerdictValues
from graph_engine.logic.changes import Change, changes
from graph_engine.logic.decision import Outcome
from graph_engine.logic.diagrams import Diagram, within_limits
from graph_engine.logic.forcing import Forcing
from graph_engine.logic.versions import Versions
from graph_engine.verdict import Verdict, Verdicts


@dataclass(frozen=True)
class Comparison:
    changes: tuple[Change, ...]
    witness: Mapping[str, str] | None
    """A verdict for every judge of either graph, on which their states or rates differ."""
    decisive: tuple[str, ...]
    """The witness's judges that matter: the graphs differ whichever of yes and no the rest say."""
    _versions: Versions = field(compare=False, repr=False)

    @property
    def equivalent(self) -> bool:
        """The same verdicts always give the same state, and the same value and bounds for every rate.

        An edited judge may give other verdicts: that shows in `changes`, not here.
        """
        return self.witness is None

    def responsible(self, verdicts: Verdicts) -> tuple[Change, ...]:
        """The edits that make the graphs disagree on these verdicts, those that move the state first."""
        with within_limits(self._versions.new.graph):
            return blame.responsible(self._versions, verdicts)


def compare(old: Graph, new: Graph) -> Comparison:
    """Compares two sound graphs (see `require_sound`) over all verdicts, with judges matched by name."""
    with within_limits(new):
        versions = Versions(old, new)
        found = next((witness for witness in _witnesses(versions) if witness is not None), None)
        rest = dict.fromkeys(sorted(versions.space.variables_of), Verdict.YES.value)
        witness = None if found is None else rest | found
        return Comparison(tuple(changes(versions)), witness, tuple(sorted(found or ())), versions)


def _witnesses(versions: Versions) -> Iterator[dict[str, str] | None]:
    """Tries each way in which graphs can differ, the most telling first.

    Graphs that agree on every yes and no agree on unknowns too, since those stand for either.
    Only `assume` can then part them, and if several assumptions do, so does one alone.
    """
    old, new = versions.old, versions.new
    forcing = Forcing(versions.space)
    yield forcing.witness(versions.states_differ())
    for name in versions.shared_rates:
        yield forcing.witness(versions.rate_differs(name))
    ruled_out = [~where for where in new.states.values()]
    outcomes = [where for rate in versions.shared_rates for where in new.rates[rate].values()]
    readings = VerdictValues(old.graph), VerdictValues(new.graph)
    for judge in sorted(old.graph.asked.keys() & new.graph.asked.keys()):
        for verdict in ASSUMABLE:
            before, after = (reading.values({judge: verdict}) for reading in readings)
            for conditions in (ruled_out, outcomes) if before != after else ():
                others = forcing.witness(_possible_under_one(versions, conditions, judge, before, after))
                yield None if others is None else others | {judge: verdict.value}
    for name in versions.lone_rates:
        yield forcing.witness((old.rates | new.rates)[name][Outcome.HIT]) or {}


def _possible_under_one(
    versions: Versions, conditions: Sequence[Diagram], judge: str, *values: Mapping[str, bool]
) -> Diagram:
    """Where a condition is possible with one of two sets of values for a judge, and not with the other."""
    space = versions.space
    unknown, (before, after) = space.cube([judge]), map(space.given, values)
    return space.any(before(one).exists(unknown) ^ after(one).exists(unknown) for one in conditions)
