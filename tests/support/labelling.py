"""A simulated person who labels `label`'s sample without error, and stops at a given count."""

from dataclasses import replace

import numpy as np
import polars as pl

import graph_engine
from graph_engine.audits.fidelity.audit import Fidelity, FidelityOptions
from graph_engine.review.own_sample import Questions, draw_order, own_table
from graph_engine.tables.columns import SAMPLE_WEIGHT
from graph_engine.tables.labels import read_labels

GRAPH = """
name: two
version: 1
judges:
  polite: {question: "Is it polite?"}
  honest: {question: "Is it honest?"}
end_states:
  - {state: bad, when: not polite or not honest}
  - {state: good, when: "true"}
rates:
  good_rate: good
"""
DEFECTS = {"polite": 0.05, "honest": 0.1}
FOUND, FALSE_ALARMS = 0.7, 0.03
TRUE_RATE = (1 - DEFECTS["polite"]) * (1 - DEFECTS["honest"])


def trial(graph, seed, stops, conversations=2000):
    """A row for each stop, with what the labels give."""
    chance = np.random.default_rng(seed)
    ids = [f"{seed}-{n}" for n in range(conversations)]
    bad = {name: chance.random(conversations) < share for name, share in DEFECTS.items()}
    flagged = {name: chance.random(conversations) < np.where(bad[name], FOUND, FALSE_ALARMS) for name in bad}
    words = {name: np.where(flags, "no", "yes") for name, flags in flagged.items()}
    result = graph_engine.aggregate(graph, pl.DataFrame({"id": ids, **words}))
    questions = Questions.choose(graph, (), False)
    order = draw_order(result, questions)

    def labelled(one):
        row = int(one.conversation.partition("-")[2])
        return replace(one, answers={name: "no" if bad[name][row] else "yes" for name in bad}, given_at="now")

    for stop in stops:
        table = own_table(questions, [*map(labelled, order[:stop]), *order[stop:]])
        audit = Fidelity(result, read_labels(table, graph), FidelityOptions())
        correction, counts = audit.rates["good_rate"].correction, audit.nodes["polite"].counts
        good = (table["polite"] == "yes") & (table["honest"] == "yes")
        yield {
            "stop": stop,
            "corrected": correction.value,
            "covered": correction.interval[0] <= TRUE_RATE <= correction.interval[1],
            "unweighted": good.mean(),
            "total": table[SAMPLE_WEIGHT].sum() / conversations,
            "defects": (table["polite"] == "no").mean(),
            "ndr": counts.ndr,
            "ndr_covered": (ends := counts.ndr_interval) and ends[0] <= FOUND - FALSE_ALARMS <= ends[1],
            "warned": audit.skew is not None,
        }


def simulate(path, trials, stops):
    path.write_text(GRAPH)
    graph = graph_engine.load_graph(path)
    return pl.DataFrame([row for seed in range(trials) for row in trial(graph, seed, stops)])
