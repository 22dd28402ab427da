"""What holds for every gate of a diff: lost conversations fail it, and the user settles the inconclusive."""

from dataclasses import replace

from graph_engine.diffing.broken import BrokenGate, Losses
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.drop_gate import DropGate
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.results.gates import at_most, over_allowance
from graph_engine.results.run_info import LEFT_OUT
from graph_engine.results.summary import Rate


def settle_gates(found: Diff, options: DiffOptions) -> Diff:
    lenient = options.inconclusive == "pass"
    gates = [
        replace(gate, lost=_lost(found, gate, options), lenient=lenient and not _less_known(found, gate))
        for gate in found.gates
    ]
    return replace(found, gates=tuple(gates))


def _lost(found: Diff, gate: DropGate | BrokenGate, options: DiffOptions) -> Losses:
    lost = {side: causes for side, causes in found.lost.items() if over_allowance(causes, options)}
    only_skipped = all(cause in LEFT_OUT for causes in lost.values() for cause in causes)
    return {} if only_skipped and _skipping_is_harmless(found, gate) else lost


def _skipping_is_harmless(found: Diff, gate: DropGate | BrokenGate) -> bool:
    """Both sides read the same records, or they are other traffic and the gate has room for all skipped."""
    if not (found.old and found.new and found.pairing) or found.missing:
        return False
    if found.compared in ("metric", "judging") and found.lost.get("old") == found.lost.get("new"):
        return True
    if found.pairing.method == "paired" or isinstance(gate, BrokenGate):
        return False
    if gate.slice or gate.rate not in found.new.rates or not gate.change.gain:
        return False
    shift = 0.0
    for name, side in (("old", found.old), ("new", found.new)):
        if skipped := sum(found.lost.get(name, {}).values()):
            shift += skipped / (skipped + side.rates[gate.rate].known)
    return at_most(shift - gate.change.gain[0], gate.limit)


def _less_known(found: Diff, gate: DropGate | BrokenGate) -> bool:
    """Whether the new side's extra unknown verdicts could by themselves hide more than the limit."""
    if isinstance(gate, BrokenGate) or not (found.old and found.new and gate.rate in found.new.rates):
        return False
    was, now = (_unknown_share(side.rates[gate.rate]) for side in (found.old, found.new))
    return not at_most(now - was, gate.limit)


def _unknown_share(rate: Rate) -> float:
    low, high = rate.bounds or (0, 1)
    return high - low
