"""The conversations that two sides decide differently, and the differences that matter to each."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any

import polars as pl

from graph_engine.diffing.inputs import Inputs
from graph_engine.diffing.meaning import Meaning
from graph_engine.diffing.pairs import SIDES, column, on_both_sides
from graph_engine.diffing.transitions import Flip
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Decision
from graph_engine.verdict import MINOR, Verdict, VerdictOrMinor, Verdicts, verdict_or_minor

Why = tuple[str, tuple[str, ...]]

_LOGIC = ""
"""Stands for the graph among the names of judges."""
_UNANSWERED: dict[VerdictOrMinor, str] = {
    Verdict.ERROR: "the call failed",
    Verdict.SKIPPED: "it was not asked",
}
_PHRASES = {
    "judge": "the judge was edited",
    "context": "its evidence changed",
    "model": "another model or prompt answered",
    "conversation": "the conversation differs",
}
_MOST_TRIED = 512


def flipped(meaning: Meaning) -> pl.Expr:
    moves = [_moved("state"), *(_moved("rate", rate) for rate in meaning.rates)]
    return on_both_sides() & pl.any_horizontal(moves)


def _moved(kind: str, name: str = "") -> pl.Expr:
    return pl.col(column("old", kind, name)).ne_missing(pl.col(column("new", kind, name)))


def verdicts_of(row: Mapping[str, Any], side: str, decider: Decider) -> dict[str, VerdictOrMinor]:
    return {name: verdict_or_minor(row[column(side, "verdict", name)]) for name in decider.graph.asked}


def find_flips(pairs: pl.DataFrame, meaning: Meaning, inputs: Mapping[str, Inputs]) -> Iterator[Flip]:
    known: dict[object, Why] = {}
    for row in pairs.filter(flipped(meaning)).iter_rows(named=True):
        was, now = (row[column(side, "state")] for side in SIDES)
        rates = tuple(
            r for r in meaning.rates if row[column("old", "rate", r)] != row[column("new", "rate", r)]
        )
        old, new = verdicts_of(row, "old", meaning.old), verdicts_of(row, "new", meaning.new)
        given = inputs.get(row["id"], {})
        key = (*old.values(), *new.values(), *given.values())
        if key not in known:
            known[key] = _CauseSearch(meaning, old, new, given, rates if was == now else ()).why()
        yield Flip(row["id"], was, now, *known[key], rates)


class _CauseSearch:
    """Makes some of the changes and not others, to see which ones the flip needs."""

    def __init__(
        self, meaning: Meaning, old: Verdicts, new: Verdicts, inputs: Inputs, rates: Sequence[str]
    ) -> None:
        """With no `rates`, it is the end state that flipped."""
        self._meaning, self._inputs, self._rates = meaning, inputs, rates
        self._old = self._filled(meaning.old, old, new)
        self._new = self._filled(meaning.new, new, old)

    def why(self) -> Why:
        changed = [name for name in self._meaning.judges if self._old[name] != self._new[name]]
        goal = self._result(self._meaning.new.decide(self._new))
        needed = _needed([_LOGIC, *changed], cache(lambda made: self._after(made) == goal))
        found = [
            reason
            for name in needed
            for reason in (self._logic(needed) if name == _LOGIC else self._verdict(name))
        ]
        causes = {cause for cause, _ in found}
        return causes.pop() if len(causes) == 1 else "several", tuple(dict.fromkeys(r for _, r in found))

    def _result(self, decision: Decision) -> object:
        return [decision.rates[rate] for rate in self._rates] or decision.state

    def _filled(self, decider: Decider, own: Verdicts, other: Verdicts) -> Verdicts:
        """A missing answer that this side did not need, as in a lazy run, is no difference."""
        for name in self._meaning.judges:
            if own[name] in _UNANSWERED and other[name] != own[name]:
                filled = {**own, name: other[name]}
                if self._result(decider.decide(filled)) == self._result(decider.decide(own)):
                    own = filled
        return own

    def _verdicts(self, made: Collection[str]) -> Verdicts:
        return {**self._new, **{name: v for name, v in self._old.items() if name not in made}}

    def _after(self, made: Collection[str]) -> object:
        decider = self._meaning.new if _LOGIC in made else self._meaning.old
        return self._result(decider.decide(self._verdicts(made)))

    def _logic(self, made: Collection[str]) -> Iterator[tuple[str, str]]:
        meaning, verdicts = self._meaning, self._verdicts(made)
        comparison = meaning.comparison if self._rates else meaning.of_states
        edits = [f"{edit}".partition(":")[0] for edit in comparison.responsible(verdicts)]
        yield from (("logic", edit) for edit in edits or ["the graph changed"])
        for decider in (meaning.old, meaning.new):
            decision = decider.decide(verdicts)
            for name in decision.blocking if self._rates or decision.state is None else ():
                if name not in meaning.judges and verdicts[name] in _UNANSWERED:
                    yield "unanswered", f"`{name}` is unknown: {_UNANSWERED[verdicts[name]]}"

    def _verdict(self, name: str) -> Iterator[tuple[str, str]]:
        old, new = self._old[name], self._new[name]
        was, now = ("a minor no" if said is MINOR else said for said in (old, new))
        move = f"`{name}` went from {was} to {now}"
        if gap := _UNANSWERED.get(new) or _UNANSWERED.get(old):
            yield "unanswered", f"{move}: {gap}"
        elif name not in self._inputs:
            yield "judge", f"{move}: the table's columns for its old and new names differ"
        elif causes := self._inputs[name].causes:
            yield from (
                (cause, f"{move}: {', and '.join(map(_PHRASES.__getitem__, causes))}") for cause in causes
            )
        elif rule := self._meaning.new.graph.judges[name].judge.rule:
            yield "judge", f"{move} on the same input: the code of the rule `{rule}` must have changed"
        else:
            yield "model", f"{move} on the same input: it was answered afresh, or by another version"


def _needed(changes: Sequence[str], suffice: Callable[[frozenset[str]], bool]) -> list[str]:
    """The changes in the smallest sets that give the new result by themselves.

    Those without which the flip is undone are in every set. If the search is too long, all count.
    """
    vital = frozenset(one for one in changes if not suffice(frozenset(changes) - {one}))
    rest = [one for one in changes if one not in vital]
    for size in range(len(rest) + 1):
        tried = list(islice(combinations(rest, size), _MOST_TRIED + 1))
        if len(tried) > _MOST_TRIED:
            break
        if enough := [vital.union(more) for more in tried if suffice(vital.union(more))]:
            return [one for one in changes if any(one in found for found in enough)]
    return list(changes)
