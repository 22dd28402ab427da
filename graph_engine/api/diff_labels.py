"""The `labels` of a diff: checked before any call is paid for, and then applied to both sides."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace

from graph_engine.audits.fidelity.comparison import LabelComparison, read_for_both
from graph_engine.definitions.graph import Graph
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.meaning import renamed_judges
from graph_engine.diffing.ndr_gates import ndr_gates, require_ndr_limits
from graph_engine.store.database import Store
from graph_engine.tables.labels import LabelSource


class DiffLabels:
    def __init__(self, source: LabelSource, old: Graph, new: Graph, limits: Mapping[str, float]) -> None:
        """`limits` says how far each name's NDR may fall."""
        self._renames, self._limits = renamed_judges(old, new), limits
        require_ndr_limits(old, new, self._renames, limits)
        self._labels = read_for_both(source, old, new, self._renames)

    def added_to(self, found: Diff, store: str) -> Diff:
        assert found.old and found.new
        with Store(store, create=False) if found.new.run else nullcontext() as opened:
            compared = LabelComparison(found.old, found.new, self._labels, self._renames, opened)
        fair = {name: change for name, change in compared.changes.items() if name not in compared.taught}
        unmeasured = bool(found.edited_judges) and not found.new.run
        return replace(
            found,
            fidelity=compared.changes,
            labelled=compared.labelled,
            gates=(*found.gates, *ndr_gates(fair, self._limits, unmeasured)),
            warnings=tuple(dict.fromkeys([*found.warnings, *compared.warnings])),
        )
