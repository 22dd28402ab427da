"""What a diff compared, and so what its changes can be read as."""

from collections.abc import Mapping
from dataclasses import replace

from graph_engine.diffing.diff import Compared, Diff
from graph_engine.diffing.inputs import Inputs
from graph_engine.diffing.rate_change import RateChange


def with_readings(found: Diff, same: int, inputs: Mapping[str, Inputs], *, rules_edited: bool) -> Diff:
    """`same` ids have one transcript on both sides."""
    found = replace(found, compared=_compared(found, same, inputs, rules_edited))

    def read(rates: Mapping[str, RateChange]) -> dict[str, RateChange]:
        return {name: _with_caveat(found, change) for name, change in rates.items()}

    slices = tuple(replace(part, rates=read(part.rates)) for part in found.slices)
    return replace(found, rates=read(found.rates) | _one_sided(found), slices=slices)


def _compared(found: Diff, same: int, inputs: Mapping[str, Inputs], rules_edited: bool) -> Compared:
    assert found.pairing
    metric = not found.equivalent or found.edited_judges or rules_edited
    fields = any("conversation" in one.causes for judges in inputs.values() for one in judges.values())
    if found.pairing.method == "paired" and same >= found.pairing.shared and not fields:
        return "metric" if metric else "judging"
    return "both" if metric else "conversations"


def _with_caveat(found: Diff, change: RateChange) -> RateChange:
    if found.compared in ("metric", "judging"):
        return replace(change, caveat="same_conversations")
    if change.reading == "unclear" or not change.gain:
        return change
    # The side that looks better may only have lost its bad cases.
    name, side = ("new", found.new) if change.reading == "better" else ("old", found.old)
    lost = sum(found.lost.get(name, {}).values())
    explains = side and lost and lost / (lost + side.summary.complete) >= min(map(abs, change.gain))
    return replace(change, caveat="lost") if explains else change


def _one_sided(found: Diff) -> dict[str, RateChange]:
    assert found.old and found.new
    defined = {**found.old_graph.rates, **found.new_graph.rates}
    old, new = ({name: rate.value for name, rate in side.rates.items()} for side in (found.old, found.new))
    return {
        name: RateChange(old.get(name), new.get(name), None, None, None, None, rate.better)
        for name, rate in defined.items()
        if name not in found.rates
    }
