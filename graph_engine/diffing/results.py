"""The diff of two results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.diffing.broken import BrokenGate, broken_gate
from graph_engine.diffing.compared import with_readings
from graph_engine.diffing.designs import changed_design_warnings, weight_warnings
from graph_engine.diffing.diff import Diff, Pairing
from graph_engine.diffing.drop_gate import DropGate
from graph_engine.diffing.flips import find_flips, flipped
from graph_engine.diffing.inputs import Inputs, Records, same_transcripts
from graph_engine.diffing.losses import losses, missing_cases
from graph_engine.diffing.meaning import Meaning
from graph_engine.diffing.mix import slice_changes
from graph_engine.diffing.pairs import (
    DiffOptions,
    choose_pairing,
    comparable,
    drops_a_few,
    on_both_sides,
    side_by_side,
)
from graph_engine.diffing.rate_change import RateChange, SliceChange
from graph_engine.diffing.rates import Changes, doubly_unknown
from graph_engine.errors import refuse
from graph_engine.results.gates import require_rate
from graph_engine.results.lost import lost_warnings, spell_lost
from graph_engine.results.result import Result
from graph_engine.store.database import Store

_IDS_SHOWN = 5


def require_drops(old: Graph, new: Graph, options: DiffOptions) -> None:
    for rate, limit in options.max_drop.items():
        if limit >= 1:
            fix = f"for one point, write {rate}=1%"
            raise refuse(f"--max-drop lets `{rate}` move by 100 points, so it could never fail", fix)
        require_rate(old, rate, "--max-drop")
        require_rate(new, rate, "--max-drop")
    for rate in options.max_broken:
        require_rate(old, rate, "--max-broken")
        require_rate(new, rate, "--max-broken")
    if options.gate_slices and not (options.by and options.max_drop):
        raise refuse("--gate-slices has nothing to apply", "add --by FIELD and --max-drop RATE=X")


def diff_results(old: Result, new: Result, options: DiffOptions, store: Store | None = None) -> Diff:
    """With no `store`, both results are of one table of verdicts."""
    meaning = Meaning(old.decider, new.decider)
    records, unchanged = None, old.table.height
    if store and old.run and new.run:
        records = Records(store, old.run, new.run, meaning)
        unchanged = same_transcripts(store, old.run.id, new.run.id)
    pairing = choose_pairing(old, new, options.pairing, unchanged)
    runs, missing = (old, new), missing_cases(old, new, pairing, options, unchanged)
    old, new = comparable(old, new, pairing, options)
    pairs = side_by_side(old, new, meaning, pairing)
    in_question = pairs.filter(flipped(meaning) | doubly_unknown(meaning))["id"].to_list()
    inputs = records.inputs(in_question) if records else {}
    flips = list(find_flips(pairs, meaning, inputs))
    rates, slices = _measured(pairs, meaning, inputs, options)
    found = replace(
        meaning.diff(),
        old=old,
        new=new,
        pairing=pairing,
        flips=tuple(flip for flip in flips if flip.old != flip.new),
        rate_flips=tuple(flip for flip in flips if flip.old == flip.new),
        rates=rates,
        slices=slices,
        lost=losses(*runs, missing),
        missing=missing,
    )
    unmeasured = bool(found.edited_judges) and not records
    tried: list[DropGate | BrokenGate] = [
        *_gates(rates, slices, options),
        *_broken(found, runs, options, store),
    ]
    gates = [replace(gate, unmeasured=unmeasured) for gate in tried]
    warnings = [
        *(f"the {side} run lost {spell_lost(lost)}" for side, lost in found.lost.items()),
        *(one for side in (old, new) for one in side.warnings if one not in lost_warnings(side.table)),
        *_unmatched(pairing, pairs, unchanged),
        *changed_design_warnings(runs, (old, new)),
        *weight_warnings(old, new, pairing, pairs),
        *(_confounded(found, records) if records else _unmeasured(found)),
        *_unattributed(found, options.by),
    ]
    if options.pairing == "auto" and drops_a_few(*runs, pairing):
        everything = side_by_side(*comparable(*runs, pairing, options, whole=True), meaning, pairing)
        whole, parts = _measured(everything, meaning, inputs, options)
        gates += [replace(g, whole=True) for g in _gates(whole, parts, options) if g.status != "pass"]
        warnings += _hidden(rates, whole)
    if old.run and new.run and old.run.id == new.run.id:
        warnings.append(
            f"both sides are {old.run.id}, so nothing was compared: did the new run fail to start?"
        )
    if options.gate_slices and all(part.small for part in slices):
        warnings.append(f"no slice has {options.min_slice} conversations on both sides, so none was gated")
    found = with_readings(found, unchanged, inputs, rules_edited=bool(records and records.edited_rules))
    return replace(found, gates=tuple(gates), warnings=tuple(dict.fromkeys(warnings)))


def _broken(
    found: Diff, runs: tuple[Result, Result], options: DiffOptions, store: Store | None
) -> Iterator[BrokenGate]:
    for rate, limit in options.max_broken.items():
        matched = found.pairing and found.pairing.shared
        gate = broken_gate(*runs, rate, limit, store) if matched else BrokenGate(rate, limit, compared=0)
        yield replace(gate, worse=found.rates[rate].reading == "worse")


def _measured(
    pairs: pl.DataFrame, meaning: Meaning, inputs: Mapping[str, Inputs], options: DiffOptions
) -> tuple[dict[str, RateChange], tuple[SliceChange, ...]]:
    changes = Changes(pairs, meaning, inputs)
    rates = {rate: changes.change(rate, np.arange(pairs.height)) for rate in meaning.rates}
    return rates, tuple(slice_changes(pairs, changes, options.by, options.min_slice)) if options.by else ()


def _gates(
    rates: Mapping[str, RateChange], slices: Sequence[SliceChange], options: DiffOptions
) -> Iterator[DropGate]:
    for rate, limit in options.max_drop.items():
        yield DropGate(rate, limit, rates[rate])
        for part in slices if options.gate_slices else ():
            if not part.small:
                yield DropGate(rate, limit, part.rates[rate], part.values)


def _unmatched(pairing: Pairing, pairs: pl.DataFrame, unchanged: int) -> Iterator[str]:
    if pairing.method == "paired":
        for side, ids in (("old", pairing.only_old), ("new", pairing.only_new)):
            if ids:
                some = ", ".join(ids[:_IDS_SHOWN]) + ", ..." * (len(ids) > _IDS_SHOWN)
                yield f"only in the {side} run, and left out of the comparison: {len(ids):,} ({some})"
        if lone := pairs.filter(~on_both_sides()).height:
            yield f"complete on one side only, so in that side's rates but not among the flips: {lone:,}"
    if 2 * unchanged < pairing.shared:
        yield (
            f"{pairing.shared - unchanged:,} of {pairing.shared:,} shared ids have another transcript in the "
            "new run, as replays do; if the ids are merely reused, add --pairing unpaired"
        )


def _hidden(paired: Mapping[str, RateChange], whole: Mapping[str, RateChange]) -> Iterator[str]:
    for name, rate in whole.items():
        if rate.delta is not None and rate.reading not in ("unclear", paired[name].reading):
            yield (
                f"with the conversations that only one run has, {name} is {rate.reading}: "
                f"{rate.old:.1%}, then {rate.new:.1%}"
            )


def _unattributed(found: Diff, fields: Sequence[str]) -> Iterator[str]:
    splits, by = found.splits, ", ".join(fields)
    if fields and found.rates and not splits:
        yield f"no slice by {by} is on both sides, so traffic mix cannot be told from change within slices"
    for name, split in splits.items():
        if abs(split.unshared) > max(abs(split.mix) + abs(split.within), 1e-9):
            yield (
                f"{split.unshared * 100:+.1f} points of the change in {name} come from slices by {by} "
                "that one side lacks, where traffic mix cannot be told from change"
            )


def _confounded(found: Diff, records: Records) -> Iterator[str]:
    """Where the conversations differ, a change of yardstick looks like a change in the agent."""
    differs = not found.equivalent or found.edited_judges
    if differs and found.pairing and found.pairing.method != "paired":
        yield (
            f"the metric differs ({found.old_graph.label}, then {found.new_graph.label}) as well as the "
            "conversations, so a change may come from either; run one graph on both to tell"
        )
    for rule in records.edited_rules:
        yield (
            f"the code of the rule `{rule}` differs between the runs, so a change may come from the rule "
            "and not from the agent; run both with the same code to tell"
        )
    if records.other_models:
        yield (
            f"the model or its prompt differs for {len(records.other_models):,} of the judges, "
            "so a change may come from the judging and not from the agent"
        )


def _unmeasured(found: Diff) -> Iterator[str]:
    if found.edited_judges:
        yield (
            f"both sides read the table's verdicts, so the edits to {', '.join(found.edited_judges)} are not "
            "measured; give --conversations to judge again"
        )
