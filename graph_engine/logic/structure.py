"""What reads what in a graph."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter

from graph_engine.definitions.expression import And, AtLeast, Expression, Not, Or, names_in
from graph_engine.definitions.graph import Graph


def definitions(graph: Graph) -> dict[str, Expression]:
    """The expression behind each node and end state, each after those that it reads."""
    defined = {name: node.when for name, node in graph.nodes.items()}
    for state in graph.states:
        defined[state] = Or(
            tuple(wins(graph, i) for i, rule in enumerate(graph.rules) if rule.state == state)
        )
    reads = {name: sorted(names_in(defined[name])) for name in sorted(defined)}
    return {name: defined[name] for name in TopologicalSorter(reads).static_order() if name in defined}


def wins(graph: Graph, index: int) -> Expression:
    """Where a rule holds and none before it does."""
    return And((*(Not(earlier.when) for earlier in graph.rules[:index]), graph.rules[index].when))


def rate_expressions(graph: Graph) -> list[Expression]:
    return [part for rate in graph.rates.values() for part in (rate.of, rate.among) if part is not None]


def written_expressions(graph: Graph) -> list[Expression]:
    """Every expression that the author wrote."""
    return [
        *(node.when for node in graph.nodes.values()),
        *(rule.when for rule in graph.rules),
        *rate_expressions(graph),
        *(invariant.holds for invariant in graph.invariants.values()),
    ]


def parts(expression: Expression) -> Iterator[Expression]:
    """An expression and all the terms within it."""
    yield expression
    match expression:
        case Not(term):
            yield from parts(term)
        case And(terms) | Or(terms) | AtLeast(_, terms):
            for term in terms:
                yield from parts(term)


def names_beneath(expression: Expression, below: Mapping[str, frozenset[str]]) -> frozenset[str]:
    """All that `below` lists for the names in an expression."""
    return frozenset().union(*(below[name] for name in names_in(expression)))


def beneath(graph: Graph) -> dict[str, frozenset[str]]:
    """For each judge, node and end state: itself, and all the names that it reads, however indirectly."""
    below = {name: frozenset({name, asked}) for name, asked in graph.asked_as.items()}
    for name, expression in definitions(graph).items():
        below[name] = names_beneath(expression, below) | {name}
    return below


def beneath_rates(graph: Graph) -> dict[str, frozenset[str]]:
    below = beneath(graph)
    return {
        name: frozenset().union(*(names_beneath(part, below) for part in (rate.of, rate.among) if part))
        for name, rate in graph.rates.items()
    }


def judges_beneath(graph: Graph) -> dict[str, frozenset[str]]:
    """For each judge, node and end state: the judges whose verdicts it rests on."""
    return {name: below.intersection(graph.asked) for name, below in beneath(graph).items()}


def judge_order(*graphs: Graph) -> list[str]:
    """An order of the judges that keeps diagrams small, whatever the order of declaration.

    A diagram grows with how many expressions are part-read at once, so each next judge is the one
    that comes nearest to finishing those already begun.
    """
    judges = sorted({name for graph in graphs for name in graph.asked})
    groups = sorted(map(sorted, {group for graph in graphs for group in _judge_groups(graph)}))
    # A sweep from anywhere ends at an edge of the graph, which is the better place to start.
    return _sweep(_sweep(judges, groups)[::-1], groups)


def _sweep(judges: list[str], groups: list[list[str]]) -> list[str]:
    pull = dict.fromkeys(judges, 0.0)
    unread = [set(group) for group in groups]
    order = []
    while pull:
        order.append(judge := max(pull, key=pull.__getitem__))
        del pull[judge]
        for group in (group for group in unread if judge in group):
            group.remove(judge)
            for name in group:
                pull[name] += len(group) ** -3
    return order


def _judge_groups(graph: Graph) -> set[frozenset[str]]:
    judges = judges_beneath(graph)
    return {names_beneath(part, judges) for written in written_expressions(graph) for part in parts(written)}
