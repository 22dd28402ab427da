"""Each miss and false alarm, with what the judge and the labeller said about it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np
import polars as pl

from graph_engine.audits.fidelity.answers import NO
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fidelity.scores import Score, score_names
from graph_engine.audits.fidelity.wrong_judges import WrongJudges
from graph_engine.conversations.transcript import Turn
from graph_engine.results.judged import Judged, read_judged
from graph_engine.store.database import Store
from graph_engine.tables.labels import STATE
from graph_engine.verdict import Verdict


@dataclass(frozen=True)
class CitedTurn:
    number: int
    role: str
    text: str
    """With its tool calls."""

    def __str__(self) -> str:
        return f"turn {self.number}, {self.role}: {self.text}"


@dataclass(frozen=True)
class Disagreement:
    id: str
    name: str
    kind: str
    """`judge`, `node` or `state`."""
    error: Literal["miss", "false alarm"]
    label: str
    verdict: str
    """As the label is: `yes` or `no`. A judge's may also be `minor`, or an abstention that is assumed."""
    judges: tuple[str, ...]
    """The judges that caused it. A judge's own disagreement has just that judge."""
    confirmed: bool
    """Whether labels show those judges to be wrong. If not, the fault is with one or more of them."""
    note: str | None
    reason: str | None = None
    """None for a table of verdicts, which has no reasons."""
    turns: tuple[CitedTurn, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"judges": list(self.judges), "turns": list(map(asdict, self.turns))}


def find_disagreements(
    sample: Sample, store: Store | None = None, names: Collection[str] | None = None
) -> list[Disagreement]:
    """Of `names`, or of all that an audit scores: name by name, misses first. The store has the reasons."""
    scores = {name: score for name, score in score_names(sample).items() if names is None or name in names}
    wrong = WrongJudges(sample)
    found = [one for name, score in scores.items() for one in _of_name(sample, name, score, wrong)]
    if not (store and sample.result.run):
        return found
    places: dict[str, list[int]] = {}
    for place, one in enumerate(found):
        places.setdefault(one.id, []).append(place)
    for judged in read_judged(store, sample.result.run.id, places.keys()):
        for place in places[judged.conversation.id]:
            found[place] = _with_reasons(found[place], judged, sample.graph.asked_as)
    return found


def disagreement_table(found: Sequence[Disagreement]) -> pl.DataFrame:
    texts = ("id", "name", "kind", "error", "label", "verdict", "reason", "turns", "note", "judges")
    rows = [
        vars(one) | {"turns": "\n".join(map(str, one.turns)) or None, "judges": ", ".join(one.judges)}
        for one in found
    ]
    return pl.DataFrame(rows, pl.Schema({**dict.fromkeys(texts, pl.String), "confirmed": pl.Boolean}))


def _of_name(sample: Sample, name: str, score: Score, wrong: WrongJudges) -> Iterator[Disagreement]:
    differs = (score.said >= NO) & (score.truth >= NO) & (score.said != score.truth)
    missed = score.truth == int(score.positive)
    for row in map(int, (*np.flatnonzero(differs & missed), *np.flatnonzero(differs & ~missed))):
        conversation = sample.rows["id"][row]
        judges, confirmed = ((name,), True) if score.kind == "judge" else wrong.behind(name, row)
        error: Literal["miss", "false alarm"] = "miss" if missed[row] else "false alarm"
        note = sample.labels.note(conversation, _noted(sample, name, judges))
        label, verdict = _words(sample, name, score, row)
        yield Disagreement(conversation, name, score.kind, error, label, verdict, judges, confirmed, note)


def _words(sample: Sample, name: str, score: Score, row: int) -> tuple[str, str]:
    """The label and the verdict. A judge's are as they were given, so that `minor` is not shown as `yes`."""
    label, verdict = (Verdict.of(bool(codes[row])).value for codes in (score.truth, score.said))
    if score.kind != "judge":
        return label, verdict
    asked = sample.graph.asked_as[name]
    given = sample.rows[asked][row] if asked in sample.labels.names else None
    return given or label, sample.verdicts[asked][row]


def _noted(sample: Sample, name: str, judges: Sequence[str]) -> list[str]:
    """The names whose notes bear on it. A judge that is read both ways is labelled under either name."""
    graph = sample.graph
    readers = [reader for judge in judges for reader in graph.readers[graph.asked_as[judge]]]
    return [name, *readers, STATE]


def _with_reasons(one: Disagreement, judged: Judged, asked_as: Mapping[str, str]) -> Disagreement:
    said = {judge: judged.judge_results[asked_as[judge]].judgment for judge in one.judges}
    reasons = [
        j.reason if name == one.name else f"{name}: {j.reason}" for name, j in said.items() if j.reason
    ]
    cited = {number for judgment in said.values() for number in judgment.turns}
    turns = (_cited(n, turn) for n, turn in enumerate(judged.conversation.turns, 1) if n in cited)
    return replace(one, reason="\n".join(reasons), turns=tuple(turns))


def _cited(number: int, turn: Turn) -> CitedTurn:
    calls = (f"{call.name}({call.arguments})" for call in turn.tool_calls)
    return CitedTurn(number, turn.role.value, " ".join(filter(None, (turn.text, *calls))))
