from itertools import product

import polars as pl

from graph_engine.api.graphs import decider_for
from graph_engine.audits.fidelity.answers import UNKNOWN, UNLABELLED, Reference
from graph_engine.verdict import Verdict
from tests.support.measuring import write

GRAPH = """
name: g
version: 1
judges: {a: {question: A}, b: {question: B}, c: {question: C}}
nodes: {most: "at_least(2, a, b, c)", differ: (a and not b) or (b and not a), always: c or not c}
end_states:
  - {state: first, when: most and not differ}
  - {state: second, when: c}
  - {state: third, when: "true"}
rates: {r: {of: most, among: not second}}
"""


def test_labels_settle_exactly_what_every_conversation_that_fits_them_agrees_on(project):
    decider = decider_for(write("g.yaml", GRAPH))
    worlds = []
    for values in product([True, False], repeat=3):
        judges = dict(zip("abc", values, strict=True))
        decision = decider.decide({name: Verdict.of(value) for name, value in judges.items()})
        words = {name: Verdict.of(value).value for name, value in (judges | dict(decision.nodes)).items()}
        worlds.append(words | {"state": decision.state, "r": decision.rates["r"].value})
    words = ["yes", "no", None]
    rows = list(product(words, words, words, [*decider.graph.states, None]))
    labels = pl.DataFrame(rows, ["a", "c", "most", "state"], orient="row")
    reference = Reference(decider.circuit)
    answers, contradictory = reference.answers(labels), reference.contradictory(labels)
    for n, row in enumerate(labels.iter_rows(named=True)):
        fitting = [one for one in worlds if all(word in (None, one[name]) for name, word in row.items())]
        assert contradictory[n] == (not fitting)
        for name in ("b", "most", "differ") if fitting else ():
            seen = {world[name] == "yes" for world in fitting}
            assert answers.names[name][n] in (seen if len(seen) == 1 else (UNKNOWN, UNLABELLED))
        if fitting and any(row.values()):
            assert answers.rates["r"][n] == sum({world["r"] for world in fitting})
