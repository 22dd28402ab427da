"""How long proofs and decisions take on large graphs: `python -m tests.benchmarks.proofs`."""

from dataclasses import replace
from random import Random
from time import process_time
from unittest.mock import patch

from graph_engine.definitions.expression import And, AtLeast, Constant, Name, Not, Or
from graph_engine.definitions.graph import Graph, Invariant, Node, RateDefinition, Rule
from graph_engine.errors import InputError
from graph_engine.logic import lazy
from graph_engine.logic.comparison import compare
from graph_engine.logic.decider import Decider
from graph_engine.logic.explanation import explain
from graph_engine.logic.proofs import check, overlaps
from graph_engine.verdict import Verdict
from tests.support.graphs import judge_use

JUDGES = 100
LAZY_CONVERSATIONS = {4: 10, 8: 3}
"""By reach. They are few because exact shares are slow."""


def large_graph(reach):
    """200 nodes each read three judges within `reach` of one another, and 100 more sum those up in layers.

    Names are shuffled, so that they give no hint of a good order.
    """
    rng = Random(0)
    judges = rng.sample([f"j{index}" for index in range(JUDGES)], JUDGES)
    nodes = {}

    def add(when):
        nodes[f"n{len(nodes)}"] = Node(when, "L3")
        return Name(f"n{len(nodes) - 1}")

    faults = []
    for index in range(200):
        start = min(index // 2, JUDGES - reach)
        own = judges[index // 2]
        others = rng.sample([name for name in judges[start : start + reach] if name != own], 2)
        faults.append(add(And((Not(Name(own)), Not(Name(others[0])), Name(others[1])))))
    topics = [add(Or(tuple(faults[start : start + 3]))) for start in range(0, len(faults), 3)]
    groups = [add(Or(tuple(topics[start : start + 3]))) for start in range(0, len(topics), 3)]
    areas = [add(AtLeast(2, tuple(groups[start : start + 3]))) for start in range(0, len(groups), 3)]
    severe, failed = add(AtLeast(3, tuple(areas))), add(Or(tuple(groups)))
    rules = [Rule(f"s{index}", when) for index, when in enumerate([severe, *areas, failed, Constant(True)])]
    rates = {"clean": RateDefinition(Not(failed)), "mild": RateDefinition(Not(Name("s0")), failed)}
    uses = {name: judge_use(name, "L4") for name in judges}
    return Graph("large", 1, uses, nodes, tuple(rules), rates, {"never_severe": Invariant(Not(severe))})


def seconds(work, *arguments):
    start = process_time()
    try:
        work(*arguments)
    except InputError:
        return f"refused in {process_time() - start:.2f} s"
    return f"{process_time() - start:.2f} s"


def prove(graph):
    return check(graph), overlaps(graph)


def patterns(graph, count):
    rng = Random(0)
    words = [Verdict.YES, Verdict.NO, Verdict.ERROR]
    return [{name: rng.choices(words, [80, 19, 1])[0] for name in graph.judges} for _ in range(count)]


def decide_all(graph, rows):
    return list(map(Decider(graph).decide, rows))


def judge_lazily(decider, verdicts):
    asked = {}
    while batch := decider.next_judges(asked, {}):
        asked |= {name: verdicts[name] for name in batch}
    assert decider.decide(asked).state == decider.decide(verdicts).state
    return len(asked)


def lazy_choices(graph, rows):
    decider, start = Decider(graph), process_time()
    calls = sum(judge_lazily(decider, row) for row in rows)
    return f"{(process_time() - start) / len(rows):.3f} s and {calls / len(rows):.1f} calls a conversation"


def compare_rankings(graph, rows):
    print("  choose judges, by the estimate:", lazy_choices(graph, rows))
    with patch.object(lazy, "MOST_JUDGES_RANKED_EXACTLY", JUDGES):
        print("  choose judges, by exact shares:", lazy_choices(graph, rows))


def main():
    for reach in (4, 8, JUDGES):
        graph = large_graph(reach)
        rows, reordered = patterns(graph, 100), replace(graph, rules=(graph.rules[1], *graph.rules))
        print(f"{JUDGES} judges and {len(graph.nodes)} nodes, reach {reach}")
        print("  check, with overlaps:", seconds(prove, graph))
        print("  compare:", seconds(compare, graph, reordered))
        print("  explain:", seconds(lambda g, row: explain(Decider(g), row), graph, rows[0]))
        print("  decide 100 patterns:", seconds(decide_all, graph, rows))
        if reach in LAZY_CONVERSATIONS:
            compare_rankings(graph, rows[: LAZY_CONVERSATIONS[reach]])


if __name__ == "__main__":
    main()
