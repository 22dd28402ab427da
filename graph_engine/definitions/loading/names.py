"""Checks that a graph's names are usable, declared once, and free of cycles."""

from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from graph_engine.definitions.expression import Expression, mentions, names_in
from graph_engine.definitions.graph import Graph
from graph_engine.definitions.parse import KEYWORDS, NAME
from graph_engine.errors import Location, Problem, did_you_mean

TABLE_COLUMNS = ("id", "state", "scope")


def name_problems(graph: Graph, faulty: Collection[str]) -> list[Problem]:
    """`faulty` holds names whose declarations were refused: reading one is no further mistake."""
    return [*_declaration_problems(graph), *_unknown_names(graph, faulty), *_cycles(graph)]


def reserved(name: str, where: Location | None) -> Iterator[Problem]:
    if name.lower() in (*TABLE_COLUMNS, *KEYWORDS):
        why = "a column of every table" if name.lower() in TABLE_COLUMNS else "a word of expressions"
        yield Problem(f"`{name}` is reserved: it is {why}", "choose another name", where)


def _declarations(graph: Graph) -> Iterator[tuple[str, str, Location | None]]:
    yield from (("a judge", name, use.location) for name, use in graph.judges.items())
    yield from (("a node", name, node.location) for name, node in graph.nodes.items())
    first_rules = {rule.state: rule for rule in reversed(graph.rules)}
    yield from (("an end state", state, first_rules[state].location) for state in graph.states)


def _declaration_problems(graph: Graph) -> Iterator[Problem]:
    # Tables are read in any letter case, so names that differ only in that would share a column.
    seen: dict[str, str] = {}
    for kind, name, where in _declarations(graph):
        yield from _misspelt(name, where)
        yield from reserved(name, where)
        if name.lower() in seen:
            fix = "rename one: judges, nodes and end states share their names, whatever the letter case"
            yield Problem(f"`{name}` is already {seen[name.lower()]}", fix, where)
        if kind == "an end state" and name.lower() == "undecided":
            yield Problem(
                "`undecided` is reserved: it means that no end state is certain", "rename it", where
            )
        seen.setdefault(name.lower(), f"{kind} ({where})")
    for name, rate in graph.rates.items():
        yield from _misspelt(name, rate.location)


def _misspelt(name: str, where: Location | None) -> Iterator[Problem]:
    if not NAME.fullmatch(name):
        yield Problem(
            f"`{name}` cannot be a name", "use letters, digits and `_`, and start with a letter", where
        )


def _expressions(graph: Graph) -> Iterator[tuple[str, Expression]]:
    yield from ((name, node.when) for name, node in graph.nodes.items())
    yield from ((rule.state, rule.when) for rule in graph.rules)
    yield from ((name, part) for name, rate in graph.rates.items() for part in (rate.of, rate.among) if part)
    yield from ((name, invariant.holds) for name, invariant in graph.invariants.items())


def _unknown_names(graph: Graph, faulty: Collection[str]) -> Iterator[Problem]:
    known = {*graph.judges, *graph.nodes, *graph.states, *faulty}
    for reader, expression in _expressions(graph):
        for mention in mentions(expression):
            if mention.name not in known:
                message = f"`{reader}` reads `{mention.name}`, which this graph does not declare"
                fix = did_you_mean(mention.name.lower(), known, "declare it under `judges` or `nodes`")
                if mention.name in graph.rates and mention.name != reader:
                    fix = "an expression cannot read a rate: make the rate's expression a node"
                yield Problem(message, fix, mention.location, "unknown-name")


def _cycles(graph: Graph) -> Iterator[Problem]:
    reads = {name: sorted(names_in(node.when)) for name, node in graph.nodes.items()}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError:
        yield from _cycles_of_nodes(graph, reads)
    yield from _states_read_too_early(graph, reads)


def _cycles_of_nodes(graph: Graph, edges: Mapping[str, list[str]]) -> Iterator[Problem]:
    import networkx as nx  # It is slow to load, and a sound graph has no need of it.

    reads: nx.DiGraph[str] = nx.DiGraph()
    reads.add_edges_from((name, read) for name in edges for read in edges[name])
    for group in nx.strongly_connected_components(reads):
        first = min(group)
        if len(group) > 1 or reads.has_edge(first, first):
            loop = [reader for reader, *_ in nx.find_cycle(reads.subgraph(group), first)]
            message = f"`{loop[0]}` depends on itself, in a cycle: {' -> '.join([*loop, loop[0]])}"
            yield Problem(message, "remove one of these references", graph.nodes[loop[0]].location, "cycle")


def _with_readers(name: str, reads: Mapping[str, list[str]]) -> set[str]:
    found = {name}
    while more := {node for node in reads.keys() - found if not found.isdisjoint(reads[node])}:
        found |= more
    return found


def _states_read_too_early(graph: Graph, reads: Mapping[str, list[str]]) -> Iterator[Problem]:
    last_rule = {rule.state: index for index, rule in enumerate(graph.rules)}
    for state, last in last_rule.items():
        if state in graph.judges or state in graph.nodes:
            continue
        readers = _with_readers(state, reads)
        for rule in graph.rules[: last + 1]:
            if read := next((mention for mention in mentions(rule.when) if mention.name in readers), None):
                through = "" if read.name == state else f" through `{read.name}`"
                message = (
                    f"the rule for `{rule.state}` reads `{state}`{through} before it is decided: a cycle"
                )
                fix = "a rule can read only end states whose rules all come before it"
                yield Problem(message, fix, read.location, "cycle")
