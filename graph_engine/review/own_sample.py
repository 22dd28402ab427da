"""The sample that one person labels alone. Wherever they stop, it has the right weights."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.errors import refuse
from graph_engine.results.result import Result
from graph_engine.review.exports import judge_cells, label_columns
from graph_engine.review.items import answers_to
from graph_engine.review.samples import asked_judges, complete_conversations
from graph_engine.stats.priority import favouring_rare, priorities, priority_weight
from graph_engine.store.reviews.own_labels import OwnLabel
from graph_engine.tables.columns import SAMPLE_WEIGHT
from graph_engine.tables.labels import NOTE, STATE
from graph_engine.verdict import verdict_or_minor

MOST_LABELS = 2000
"""The order is stored this far, and one further, for the weights."""


@dataclass(frozen=True)
class Questions:
    graph: Graph
    judges: Mapping[str, Judge]
    state: bool

    @classmethod
    def choose(cls, graph: Graph, judges: Sequence[str], state: bool) -> "Questions":
        if state and not graph.states:
            raise refuse(f"{graph.label} has no end states", "leave out --state, and label its judges")
        names = asked_judges(graph, judges) if judges or not state else ()
        return cls(graph, {name: graph.judges[name].judge for name in names}, state)

    @property
    def choices(self) -> dict[str, list[str]]:
        of_judges = {name: [one.value for one in answers_to(judge)] for name, judge in self.judges.items()}
        return of_judges | ({STATE: list(self.graph.states)} if self.state else {})

    @property
    def key(self) -> str:
        return ",".join(self.choices)

    def require_answered(self, answers: Mapping[str, str]) -> None:
        choices = self.choices
        if extra := sorted(answers.keys() - choices.keys()):
            raise refuse(f"`{extra[0]}` is not asked", f"answer only: {', '.join(choices)}")
        for name, allowed in choices.items():
            if answers.get(name) not in allowed:
                fault = f"`{answers[name]}` is not an answer" if name in answers else "there is no answer"
                raise refuse(f"{fault} for `{name}`", f"answer one of: {', '.join(allowed)}")


def draw_order(result: Result, questions: Questions) -> list[OwnLabel]:
    """The same conversations, verdicts and questions give the same order."""
    frame = complete_conversations(result).sort("id")
    columns = (label_columns({name: judge}) for name, judge in questions.judges.items())
    said = [pl.concat_str(verdict_and_severity, ignore_nulls=True) for verdict_and_severity in columns]
    kinds = frame.select(*said, *[STATE] * questions.state).cast(pl.String)
    shares = favouring_rare(column.rank("dense").fill_null(0).to_numpy() for column in kinds)
    # With one seed for all, runs of like size would all have the same rows labelled.
    drawn = priorities(shares, zlib.crc32("\n".join([questions.key, *frame["id"]]).encode()))
    first = np.argsort(-drawn)[: MOST_LABELS + 1].tolist()
    return [OwnLabel(frame["id"][row], float(shares[row]), float(drawn[row]), {}) for row in first]


def reached(order: Sequence[OwnLabel]) -> list[OwnLabel]:
    """Those that are labelled or skipped. They are always the start of the order."""
    return [one for one in order if one.given_at]


def own_table(questions: Questions, order: Sequence[OwnLabel]) -> pl.DataFrame:
    next_priority = next((one.priority for one in order if not one.given_at), 0.0)
    rows = [
        {"id": one.conversation, SAMPLE_WEIGHT: priority_weight(one.share, next_priority)}
        | _cells(questions.graph, one)
        for one in reached(order)
    ]
    texts = [*label_columns(questions.judges), *[STATE] * questions.state, NOTE]
    return pl.DataFrame(rows, {"id": pl.String, SAMPLE_WEIGHT: pl.Float64} | dict.fromkeys(texts, pl.String))


def _cells(graph: Graph, label: OwnLabel) -> dict[str, str | None]:
    cells: dict[str, str | None] = {NOTE: label.note or None}
    for name, answer in label.answers.items():
        cells |= {name: answer} if name == STATE else judge_cells(graph, name, verdict_or_minor(answer))
    return cells
