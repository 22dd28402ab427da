"""The judges whose verdicts made a node or an end state disagree with its label."""

from collections.abc import Mapping
from functools import cache

from graph_engine.audits.fidelity.answers import NO, YES
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.logic.assumptions import readings
from graph_engine.logic.diagrams import Diagram, within_limits
from graph_engine.logic.structure import beneath
from graph_engine.verdict import Verdict, verdict_or_minor

Values = tuple[tuple[str, bool], ...]


class WrongJudges:
    def __init__(self, sample: Sample) -> None:
        self._sample, self._graph = sample, sample.graph
        self._circuit, self._below = sample.result.decider.circuit, beneath(sample.graph)
        self._fewest_changes = cache(self._search)

    def behind(self, name: str, row: int) -> tuple[tuple[str, ...], bool]:
        """The judges in any smallest change of verdicts that gives the label, and whether labels show
        them to be wrong. Unlabelled judges are named only where the wrong ones do not explain it."""
        truth = self._sample.truth.names
        if name in self._graph.states:  # Any other state would end a false alarm, but only one is right.
            name = next((state for state in self._graph.states if truth[state][row] == YES), name)
        wanted, values = bool(truth[name][row]), self._values(name, row)
        labelled = {judge: bool(truth[judge][row]) for judge, _ in values if truth[judge][row] >= NO}
        wrong = tuple(judge for judge, value in values if labelled.get(judge, value) != value)
        if found := self._fewest_changes(name, wanted, values, wrong):
            return found, True
        unconfirmed = tuple(judge for judge, value in values if labelled.get(judge) != value)
        return self._fewest_changes(name, wanted, values, unconfirmed), False

    def _values(self, name: str, row: int) -> Values:
        """The judges under a name that have a value, as the graph reads them."""
        graph, words = self._graph, self._sample.verdicts.row(row, named=True)
        said = {judge: verdict_or_minor(word or Verdict.SKIPPED) for judge, word in words.items()}
        read = {judge: readings(use).get(said[graph.asked_as[judge]]) for judge, use in graph.judges.items()}
        return tuple((j, value) for j, value in read.items() if j in self._below[name] and value is not None)

    def _search(self, name: str, wanted: bool, values: Values, free: tuple[str, ...]) -> tuple[str, ...]:
        named, space = self._circuit.named, self._circuit.space
        with within_limits(self._graph):
            space.make_room()
            changed = {judge: ~named[judge] if value else named[judge] for judge, value in values}
            held = space.all(~where for judge, where in changed.items() if judge not in free)
            target = held & (named[name] if wanted else ~named[name])
            return self._in_smallest(target, {judge: changed[judge] for judge in free})

    def _in_smallest(self, target: Diagram, changed: Mapping[str, Diagram]) -> tuple[str, ...]:
        for size in range(1, len(changed) + 1):
            small = target & ~self._circuit.space.at_least(size + 1, list(changed.values()))
            if small.satisfiable():
                return tuple(judge for judge, where in changed.items() if (small & where).satisfiable())
        return ()
