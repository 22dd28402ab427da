"""What holds for every gate of a diff: lost conversations fail it, and the user settles the inconclusive."""

from dataclasses import replace

from graph_engine.diffing.broken import BrokenGate
from graph_engine.diffing.diff import Diff, DropGate
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.results.gates import at_most, over_allowance
from graph_engine.results.summary import Rate


def settle_gates(found: Diff, options: DiffOptions) -> Diff:
    lost = {side: causes for side, causes in found.lost.items() if over_allowance(causes, options)}
    lenient = options.inconclusive == "pass"
    gates = [replace(g, lost=lost, lenient=lenient and not _less_known(found, g)) for g in found.gates]
    return replace(found, gates=tuple(gates))


def _less_known(found: Diff, gate: DropGate | BrokenGate) -> bool:
    """Whether the new side's extra unknown verdicts could by themselves hide more than the limit."""
    if isinstance(gate, BrokenGate) or not (found.old and found.new and gate.rate in found.new.rates):
        return False
    was, now = (_unknown_share(side.rates[gate.rate]) for side in (found.old, found.new))
    return not at_most(now - was, gate.limit)


def _unknown_share(rate: Rate) -> float:
    low, high = rate.bounds or (0, 1)
    return high - low
