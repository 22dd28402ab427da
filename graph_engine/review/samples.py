"""Drawing a run's conversations for review, each with a known chance."""

import secrets
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any

import polars as pl
from pydantic import Field

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.yaml.fields import Section
from graph_engine.errors import did_you_mean, refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.options.settings import Names
from graph_engine.results.result import Result
from graph_engine.results.stored import load_result
from graph_engine.running.sampling import draw
from graph_engine.store.database import Store, timestamp
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews import samples as stored_samples
from graph_engine.store.reviews.samples import Stage
from graph_engine.store.runs import run_graph, writing_to
from graph_engine.tables.fields import slice_values
from graph_engine.verdict import Scope

# Never 0: a kind of item that cannot be audited hides its mistakes from every estimate.
Chance = Annotated[float, Field(gt=0, le=1)]


class Design(Section):
    size: Annotated[int, Field(ge=1)] = 200
    judge: Names = ()
    """The judges whose questions are asked. With none, all that can be answered from the page."""
    stratify: Names = ()
    equal: bool = False
    seed: int | None = None
    audit_disagreements: Chance = 0.5
    audit_agreements: Chance = 0.25
    golden_share: Annotated[float, Field(ge=0, le=0.5)] = 0.1


@dataclass(frozen=True)
class Sample:
    id: str
    run: str
    drawn_at: str
    design: Design
    graph: Graph

    @property
    def judges(self) -> dict[str, Judge]:
        return {name: self.graph.judges[name].judge for name in self.design.judge}


def wording(judge: Judge) -> str:
    """Names what a person is asked. Refitting a judge changes neither this nor what their labels mean."""
    asked = [judge.question.split(), judge.guideline.split(), judge.per_ask]
    return fingerprint("wording", [*asked, *["severity"] * judge.severity, *filter(None, [judge.reference])])


def draw_sample(store: Store, run: str, design: Design) -> Sample:
    result = load_result(store, run)
    assert result.run
    run, graph = result.run.id, result.graph
    with store.reading() as connection:
        earlier = sum(row.run == run for row in stored_samples.sample_rows(connection))
    seed = earlier if design.seed is None else design.seed
    design = design.model_copy(update={"seed": seed, "judge": asked_judges(graph, design.judge)})
    rows = _items(_weights(result, design, seed), seed)
    sample = Sample(f"sample-{secrets.token_hex(4)}", run, timestamp(), design, graph)
    form = fingerprint(
        "form", [[name, wording(judge), judge.evidence] for name, judge in sample.judges.items()]
    )
    record = {"id": sample.id, "run": run, "drawn_at": sample.drawn_at, "form": form}
    with writing_to(store, run) as connection:
        stored_samples.insert_sample(connection, record | {"design": design.model_dump()}, rows)
        stored_jobs.add_jobs(connection, sample.id, [row["conversation"] for row in rows], Stage.FIRST)
    return sample


def stop_sample(store: Store, sample: Sample) -> int:
    """Drop the items that nobody has reached, and return how many.

    They are handed out in a random order, so those before them are still a random sample.
    """
    with store.writing(alone=True) as connection:
        last = stored_jobs.last_started(connection, sample.id)
        places = [row.place for row in stored_samples.item_rows(connection, sample.id)]
        kept = 0 if last is None else sum(place <= last for place in places)
        stored_samples.cut_items(
            connection, sample.id, -1 if last is None else last, len(places) / max(kept, 1)
        )
    return len(places) - kept


def all_samples(store: Store) -> list[Sample]:
    """Oldest first."""
    with store.reading() as connection:
        rows = stored_samples.sample_rows(connection)
    return [_sample(store, row) for row in rows]


def find_sample(store: Store, reference: str = "latest") -> Sample:
    with store.reading() as connection:
        rows = stored_samples.sample_rows(connection)
    start = "sample-" + reference.removeprefix("sample-")
    found = rows[-1:] if reference == "latest" else [row for row in rows if row.id.startswith(start)]
    if len(found) != 1:
        fix = "`graph-engine review status` lists them, and `graph-engine review sample` draws one"
        raise refuse(f"`{reference}` names {len(found) or 'no'} samples", fix)
    return _sample(store, found[0])


def _sample(store: Store, row: Any) -> Sample:
    return Sample(row.id, row.run, row.drawn_at, Design.model_validate(row.design), run_graph(store, row.run))


def asked_judges(graph: Graph, names: Sequence[str]) -> tuple[str, ...]:
    # A `column` judge reads metadata, which a reviewer is not shown.
    answerable = [name for name, judge in graph.asked.items() if not judge.column]
    names = [graph.asked_as.get(name, name) for name in names]
    for name in names:
        if name not in answerable:
            fix = did_you_mean(name, answerable, f"they can answer: {', '.join(answerable)}")
            raise refuse(f"{graph.label} has no judge `{name}` that people can answer", fix)
    if not answerable:
        raise refuse(f"every judge of {graph.label} reads a column", "there is nothing for people to review")
    return tuple(name for name in answerable if name in names or not names)


def complete_conversations(result: Result) -> pl.DataFrame:
    frame = result.frame.filter(pl.col("scope") == Scope.COMPLETE.value)
    if frame.is_empty():
        raise refuse(
            "this run has no complete conversation", "rates count only those, so only those are reviewed"
        )
    return frame


def _weights(result: Result, design: Design, seed: int) -> dict[str, float]:
    """How many of the run's conversations each one drawn stands for."""
    frame = complete_conversations(result)
    if design.equal and not design.stratify:
        raise refuse("--equal shares the sample among strata", "name them with --stratify")
    fields = [frame[name] if name == "state" else slice_values(frame, name) for name in design.stratify]
    # The run's own sample hashes the bare id. The same hash here would favour what it favoured.
    keys = [f"review:{conversation}" for conversation in frame["id"]]
    strata = {key: tuple(values) for key, *values in zip(keys, *fields, strict=True)}
    drawn = (_draw_equally if design.equal else draw)(strata, design.size, seed)
    return {key.removeprefix("review:"): weight for key, weight in drawn.items()}


def _draw_equally(strata: Mapping[str, Hashable], size: int, seed: int) -> dict[str, float]:
    """As many from each stratum. What a small one cannot fill goes to the others."""
    groups: dict[Hashable, dict[str, Hashable]] = defaultdict(dict)
    for key, stratum in strata.items():
        groups[stratum][key] = stratum
    if size <= len(groups):
        return draw(strata, size, seed)
    drawn: dict[str, float] = {}
    for done, group in enumerate(sorted(groups.values(), key=len)):
        drawn |= draw(group, (size - len(drawn)) // (len(groups) - done), seed)
    return drawn


def _items(weights: Mapping[str, float], seed: int) -> list[dict[str, Any]]:
    """Shuffled, so that the order tells nothing of the stratum. Each draws its lot for an audit now."""
    chance = Random(seed)
    order = chance.sample(sorted(weights), len(weights))
    return [
        {"conversation": one, "weight": weights[one], "place": place, "lot": chance.random()}
        for place, one in enumerate(order)
    ]
