"""What the judges behind a rate said of the conversations that went badly."""

from collections.abc import Collection, Mapping

from graph_engine.judging.judge_result import JudgeResult
from graph_engine.logic.decision import Outcome
from graph_engine.results.judged import read_judged
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.verdict import Verdict


def judges_reasons(
    store: Store | None, result: Result, rate: str, ids: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """By id. They are of the judges that did not say yes or, if there is none, of all that the rate reads."""
    circuit = result.decider.circuit
    diagrams = [circuit.rates[rate][one] for one in (Outcome.HIT, Outcome.MISS)]
    read = [name for name in result.graph.asked if any(circuit.space.depends_on(d, name) for d in diagrams)]
    stored = read_judged(store, result.run.id, ids) if store and result.run else ()
    said = {one.conversation.id: one.judge_results for one in stored}
    found = {}
    for row in result.table.filter(result.table["id"].is_in(list(ids))).iter_rows(named=True):
        names = [name for name in read if row[name] != Verdict.YES] or read
        found[row["id"]] = tuple(_sentence(name, row[name], said.get(row["id"], {})) for name in names)
    return found


def _sentence(judge: str, verdict: str, said: Mapping[str, JudgeResult]) -> str:
    reason = " ".join(said[judge].judgment.reason.split()) if judge in said else ""
    return f"`{judge}` is {verdict}" + (f": {reason}" if reason else "")
