"""A result's verdicts, audited against labels."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from graph_engine.audits.fidelity.disagreements import Disagreement, disagreement_table, find_disagreements
from graph_engine.audits.fidelity.label_warnings import (
    label_warnings,
    not_random,
    partly_judged,
    patchy_columns,
    reversed_names,
)
from graph_engine.audits.fidelity.rates import audit_rate, rank_judges
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import Score, score_names
from graph_engine.errors import did_you_mean, refuse
from graph_engine.logic.structure import beneath, beneath_rates
from graph_engine.options.settings import Limits, StoreOptions
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.tables.files import write_table
from graph_engine.tables.labels import STATE, Labels

_ALL = "*"
_NOT_BLIND = "the labellers saw the verdicts, so NDR is overstated: it is recorded as unmeasurable"
_SKIPPED = (
    "these are scored only where no verdict was skipped, so their NDR may be biased: {}. "
    "After --lazy, audit a full run, which pays only for what is missing"
)
_TAUGHT = (
    "labelled conversations are among the examples of `{}`, so the NDR of all that reads it is overstated, "
    "and recorded as unmeasurable: audit it on other conversations"
)


def _named_limits(value: Any) -> Any:
    """`0.5` is for all that is labelled, and `name=0.5` for one name."""
    if isinstance(value, Mapping):
        return value
    items = (str(item).rpartition("=") for item in (value if isinstance(value, list | tuple) else [value]))
    return {name.strip() or _ALL: limit for name, _, limit in items}


def _share(value: Any) -> Any:
    text = str(value).strip()
    return float(text[:-1]) / 100 if text.endswith("%") and text[:-1].replace(".", "", 1).isdigit() else value


class FidelityOptions(StoreOptions):
    weight: str | None = None
    cluster: str | None = None
    golden: bool = False
    not_blind: bool = False
    disagreements: bool = False
    precision: Annotated[float, BeforeValidator(_share), Field(gt=0, lt=0.5)] = 0.05
    min_ndr: Annotated[Limits, BeforeValidator(_named_limits)] = Field(default_factory=dict)


@dataclass(frozen=True)
class NdrGate:
    name: str
    limit: float
    ndr: float | None
    """With unknown verdicts taken as wrong. None, which fails, where it cannot be measured."""

    @property
    def passed(self) -> bool:
        return self.ndr is not None and round(self.ndr, 9) >= self.limit


class Fidelity:
    """`nodes` scores each judge, node and end state, and `rates` corrects each rate. See `to_dict`."""

    def __init__(
        self,
        result: Result,
        labels: Labels,
        options: FidelityOptions,
        taught: Sequence[str] = (),
        store: Store | None = None,
    ) -> None:
        """`taught` names the judges that have the labelled conversations as examples. `store` has the run."""
        sample = Sample(result, labels)
        self.result, self.options, self._taught = result, options, taught
        self.labelled, self.unmatched = len(sample), sample.unmatched
        self.nodes = score_names(sample)
        self.disagreements = find_disagreements(sample, store) if options.disagreements else None
        """Each miss and false alarm of `nodes`. None unless they were asked for."""
        self.rates = {
            name: audit_rate(sample, name, golden=options.golden, precision=options.precision)
            for name in result.graph.rates
        }
        self.ranking = rank_judges(sample, self.rates)
        self.skew = None if options.golden else not_random(sample)
        self._patchy = {} if options.golden or self.skew else patchy_columns(sample)
        self.partly_judged = partly_judged(sample, self.nodes)
        self.gates = list(self._gates())
        found = [*label_warnings(sample), self.skew, *self._patchy.values(), *reversed_names(self.nodes)]
        found += [_SKIPPED.format(", ".join(self.partly_judged))] if self.partly_judged else []
        found += [_NOT_BLIND] if options.not_blind else []
        found += [_TAUGHT.format(judge) for judge in taught]
        self.warnings = [*result.warnings, *filter(None, found)]

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    def independent(self, reads: Collection[str]) -> bool:
        """Whether the labels can test something that reads these names."""
        return not (self.options.not_blind or any(judge in reads for judge in self._taught))

    def skewed(self, reads: Collection[str], labels: int) -> bool:
        """Whether the `labels` that bear on something which reads these names are plainly not random."""
        return bool(self.skew or (labels < self.labelled and {STATE, *reads} & self._patchy.keys()))

    def listed(self) -> list[Disagreement]:
        if self.disagreements is None:
            raise refuse("this audit did not list its disagreements", "give `fidelity` disagreements=True")
        return self.disagreements

    def write(self, path: str | Path) -> None:
        """Save the disagreements as CSV, JSON Lines or Parquet, by the ending."""
        write_table(disagreement_table(self.listed()), Path(path))

    def to_dict(self) -> dict[str, Any]:
        graph, run = self.result.graph, self.result.run
        listed = [one.to_dict() for one in self.disagreements or ()]
        return {
            "graph": {"name": graph.name, "version": graph.version, "fingerprint": graph.fingerprint},
            "run": run and run.id,
            "conversations": self.result.summary.complete,
            "labelled": self.labelled,
            "unmatched": self.unmatched,
            "golden": self.options.golden,
            "precision": self.options.precision,
            "nodes": {name: self.nodes[name].to_dict() for name in sorted(self.nodes)},
            "rates": {name: self.rates[name].to_dict() for name in sorted(self.rates)},
            "ranking": {name: list(map(asdict, self.ranking[name])) for name in sorted(self.ranking)},
            "gates": [asdict(gate) | {"passed": gate.passed} for gate in self.gates],
            **({"disagreements": listed} if self.options.disagreements else {}),
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return f"<Fidelity of {self.result.graph.label} on {self.labelled} labelled conversations>"

    def _gates(self) -> Iterator[NdrGate]:
        named, reads = (
            dict(self.options.min_ndr),
            beneath_rates(self.result.graph) | beneath(self.result.graph),
        )
        limits = dict.fromkeys(self._labelled_names(), named.pop(_ALL)) if _ALL in named else {}
        for name, limit in (limits | named).items():
            score = self._score(name)
            measured = score and score.reliable and self.independent(reads[name])
            yield NdrGate(name, limit, score.worst_ndr if score and measured else None)

    def _labelled_names(self) -> list[str]:
        """An end state that no label has is no test of the judges, but it cannot be all that is gated."""
        direct = {name: score for name, score in self.nodes.items() if not score.derived}
        tested = [name for name, s in direct.items() if s.kind != "state" or s.worst_ndr is not None]
        return tested or list(direct)

    def _score(self, name: str) -> Score | None:
        graph = self.result.graph
        names = [*graph.judges, *graph.nodes, *graph.states]
        if name in names:
            return self.nodes.get(name)
        if name in self.rates:
            return self.rates[name].score
        fix = did_you_mean(name, [*names, *graph.rates], "name a judge, node, end state or rate")
        raise refuse(f"{graph.label} has no `{name}`, which --min-ndr names", fix)
