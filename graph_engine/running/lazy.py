"""Asking only the judges that can still change the end state or a rate."""

from graph_engine.judging.assignments import Panel, Seat
from graph_engine.judging.conversation_judging import Hearing
from graph_engine.judging.endpoint_model import EndpointModel
from graph_engine.judging.judge_result import Finding
from graph_engine.judging.model import Model
from graph_engine.logic.decider import Decider
from graph_engine.verdict import Judgment, Verdict

_SKIPPED = Finding(Judgment(Verdict.SKIPPED, "No answer could have changed the end state or a rate."))
_CALLS_PER_ASK_JUDGE = 2
_UNITS_A_GRADE = 4
_EMBEDDED_PRICE = 1e-6


async def hear_lazily(hearing: Hearing, panel: Panel, decider: Decider) -> None:
    prices = {name: _price(seat) for name, seat in panel.items()}
    await hearing.hear(hearing.already_answered())
    while names := decider.next_judges(hearing.verdicts, prices):
        await hearing.hear(names)
    for name in panel:
        hearing.findings.setdefault(name, _SKIPPED)


def _price(seat: Seat) -> float:
    """Only the ratios matter."""
    calls = _CALLS_PER_ASK_JUDGE if seat.judge.per_ask else 1
    if seat.grader:
        calls = _UNITS_A_GRADE * seat.grader.method.trials
    return calls * sum(_call_price(voter.model) for voter in seat.voters) or _EMBEDDED_PRICE


def _call_price(model: Model) -> float:
    if not isinstance(model, EndpointModel):
        return _EMBEDDED_PRICE
    price = model.endpoint.settings.price
    return price.input if price else 1.0
