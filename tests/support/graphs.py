"""Random graphs, and a naive evaluator that tries every way of filling in the unknowns."""

from dataclasses import replace
from itertools import combinations, product

import yaml
from hypothesis import strategies as st

from graph_engine.definitions.expression import And, AtLeast, Constant, Name, Not, Or
from graph_engine.definitions.graph import (
    CAUSE_LEVELS,
    Graph,
    Invariant,
    JudgeUse,
    Node,
    RateDefinition,
    Rule,
)
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.load import load_graph
from graph_engine.logic.decision import Outcome
from graph_engine.verdict import Verdict

ASSUMABLE = (Verdict.NOT_APPLICABLE, Verdict.INSUFFICIENT_EVIDENCE, Verdict.NOT_ASSESSED)
STATES = ("won", "drawn", "lost")


def judge_use(name, level=None, assume=None):
    return JudgeUse(Judge(name, 1, f"Is it {name}?"), level, assume or {})


def written_graph(folder, judges, **sections):
    """Loads a graph with inline judges. `judges` is their names, or a mapping to their further keys."""
    keys = {name: {} for name in judges.split()} if isinstance(judges, str) else judges
    inline = {name: {"question": f"Is it {name}?", **more} for name, more in keys.items()}
    path = folder / "v1.yaml"
    path.write_text(
        yaml.safe_dump({"name": "g", "version": 1, "judges": inline, **sections}, sort_keys=False)
    )
    return load_graph(path)


def end_states(*written):
    """`end_states` from lines such as `won: a and b`."""
    return [dict(zip(("state", "when"), rule.split(": "), strict=True)) for rule in written]


def said(**words):
    return {name: Verdict(word) for name, word in words.items()}


# Strategies. They draw a seeded `Random`, which builds a graph many times faster than nested strategies do.


def random_expression(rng, names, depth=2):
    if depth == 0 or rng.random() < 0.25:
        term = Name(rng.choice(names)) if rng.random() < 0.97 else Constant(rng.random() < 0.5)
    else:
        terms = tuple(random_expression(rng, names, depth - 1) for _ in range(rng.randint(2, 3)))
        term = rng.choice([And(terms), Or(terms), And(terms), Or(terms), AtLeast(rng.randint(0, 4), terms)])
    return Not(term) if rng.random() < 0.35 else term


def random_assume(rng):
    return {verdict: rng.random() < 0.5 for verdict in ASSUMABLE if rng.random() < 0.5}


def random_rules(rng, names, covered):
    states = [rng.choice(STATES) for _ in range(rng.randint(1, 4))] + [rng.choice(STATES)] * covered
    rules = [
        Rule(state, random_expression(rng, names + sorted(set(states[:index]) - set(states[index:]))))
        for index, state in enumerate(states)
    ]
    return (*rules[:-1], Rule(states[-1], Constant(True))) if covered else tuple(rules)


def random_rate(rng, names):
    among = random_expression(rng, names, 1) if rng.random() < 0.5 else None
    return RateDefinition(random_expression(rng, names, 1), among, rng.choice(["higher", "lower"]))


def random_graph(rng, most_judges, covered):
    names = [f"j{index}" for index in range(rng.randint(1, most_judges))]
    judges = {name: judge_use(name, rng.choice([None, "L3", "L5"]), random_assume(rng)) for name in names}
    nodes = {}

    def add_nodes(most):
        for _ in range(rng.randint(0, most)):
            names.append(f"n{len(nodes)}")
            nodes[names[-1]] = Node(random_expression(rng, names[:-1]), rng.choice([None, "L3", "aggregate"]))

    add_nodes(3)
    rules = random_rules(rng, names, covered)
    names += sorted({rule.state for rule in rules})
    add_nodes(2)
    rates = {f"r{index}": random_rate(rng, names) for index in range(rng.randint(0, 2))}
    return Graph("random", 1, judges, nodes, rules, rates, {"i": Invariant(random_expression(rng, names))})


def random_edit(rng, graph):
    """The graph with one small edit, and the edit's kind and name. It stays covered and free of cycles."""
    judges, rules = list(graph.judges), list(graph.rules)

    def edited(expression):
        other = random_expression(rng, judges, 1)
        return rng.choice([other, And((expression, other)), Or((other, expression)), Not(Not(expression))])

    kind = rng.choice(["assume", "rule", *["node"] * bool(graph.nodes), *["rate"] * bool(graph.rates)])
    if kind == "rule":
        index = rng.randrange(len(rules) - 1)
        rules[index] = Rule(rules[index].state, edited(rules[index].when))
        return replace(graph, rules=tuple(rules)), (kind, rules[index].state)
    section, key = {"assume": ("judges", "assume"), "node": ("nodes", "when"), "rate": ("rates", "of")}[kind]
    name, old = rng.choice(list(getattr(graph, section).items()))
    new = replace(old, **{key: random_assume(rng) if kind == "assume" else edited(getattr(old, key))})
    return replace(graph, **{section: {**getattr(graph, section), name: new}}), (kind, name)


def randoms():
    return st.randoms(use_true_random=True)


def graphs(most_judges=5, covered=True):
    return randoms().map(lambda rng: random_graph(rng, most_judges, covered))


def random_verdicts(rng, judges):
    return {name: rng.choice([*Verdict, Verdict.YES, Verdict.NO, Verdict.NOT_ASSESSED]) for name in judges}


@st.composite
def graphs_with_verdicts(draw, most_judges=5):
    graph = draw(graphs(most_judges))
    return graph, random_verdicts(draw(randoms()), graph.judges)


@st.composite
def graph_pairs(draw, most_judges=3):
    """A graph and either an edited copy or a stranger."""
    old, rng = draw(graphs(most_judges)), draw(randoms())
    if rng.random() < 0.25:
        return old, draw(graphs(most_judges))
    new = old
    for _ in range(rng.randint(1, 2)):
        new, _ = random_edit(rng, new)
    return old, new


def shuffled(graph, rng):
    def mixed(mapping):
        return dict(rng.sample(list(mapping.items()), len(mapping)))

    return replace(graph, judges=mixed(graph.judges), nodes=mixed(graph.nodes), rates=mixed(graph.rates))


# The naive evaluator. `full` gives every judge a value.


def naive_value(graph, expression, full):
    match expression:
        case Name(name) if name in graph.judges:
            return full[name]
        case Name(name) if name in graph.nodes:
            return naive_value(graph, graph.nodes[name].when, full)
        case Name(name):
            last = max(index for index, rule in enumerate(graph.rules) if rule.state == name)
            first = next(
                (rule for rule in graph.rules[: last + 1] if naive_value(graph, rule.when, full)), None
            )
            return first is not None and first.state == name
        case Constant(value):
            return value
        case Not(term):
            return not naive_value(graph, term, full)
        case And(terms):
            return all(naive_value(graph, term, full) for term in terms)
        case Or(terms):
            return any(naive_value(graph, term, full) for term in terms)
        case AtLeast(count, terms):
            return sum(naive_value(graph, term, full) for term in terms) >= count


def naive_rule(graph, full):
    return next((i for i, rule in enumerate(graph.rules) if naive_value(graph, rule.when, full)), None)


def naive_state(graph, full):
    rule = naive_rule(graph, full)
    return None if rule is None else graph.rules[rule].state


def naive_outcome(graph, rate, full):
    if rate.among and not naive_value(graph, rate.among, full):
        return Outcome.OUTSIDE
    return Outcome.HIT if naive_value(graph, rate.of, full) else Outcome.MISS


def naive_causes(graph, full):
    def trace(expression):
        value = naive_value(graph, expression, full)
        match expression:
            case Name(name) if name in graph.judges:
                yield from [name] * (graph.judges[name].level in CAUSE_LEVELS and not value)
            case Name(name) if name in graph.nodes:
                yield from [name] * (graph.nodes[name].level in CAUSE_LEVELS and value)
                yield from trace(graph.nodes[name].when)
            case Name(name):
                whens = [rule.when for rule in graph.rules]
                own = [i for i, rule in enumerate(graph.rules) if rule.state == name]
                yield from trace(Or(tuple(And((whens[i], *map(Not, whens[:i]))) for i in own)))
            case Not(term):
                yield from trace(term)
            case And(terms) | Or(terms) | AtLeast(_, terms):
                for term in terms:
                    if naive_value(graph, term, full) == value:
                        yield from trace(term)

    worse = {"higher": Outcome.MISS, "lower": Outcome.HIT}
    bad = [rate for rate in graph.rates.values() if naive_outcome(graph, rate, full) == worse[rate.better]]
    return {name for rate in bad for name in trace(rate.of)}


def known_values(graph, verdicts, for_bounds=False):
    known = {}
    for name, use in graph.judges.items():
        verdict = verdicts.get(name)
        if verdict in (Verdict.YES, Verdict.NO):
            known[name] = verdict == Verdict.YES
        elif verdict in use.assume and not (for_bounds and verdict == Verdict.NOT_ASSESSED):
            known[name] = use.assume[verdict]
    return known


def completions(graph, known):
    unknown = [name for name in graph.judges if name not in known]
    return [
        known | dict(zip(unknown, fill, strict=True)) for fill in product([True, False], repeat=len(unknown))
    ]


def agreed(values):
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def naive_results(graph, verdicts):
    """The state, and each rate's possible outcomes for its value and for its bounds."""

    def outcomes(fulls):
        return {
            name: Outcome(sum({naive_outcome(graph, rate, full).value for full in fulls}))
            for name, rate in graph.rates.items()
        }

    fulls = completions(graph, known_values(graph, verdicts))
    bounds = outcomes(completions(graph, known_values(graph, verdicts, for_bounds=True)))
    return agreed(naive_state(graph, full) for full in fulls), outcomes(fulls), bounds


def forces(graph, known, condition):
    return all(map(condition, completions(graph, known)))


def fewest_forcing(graph, condition, among=None):
    """The size of the smallest set of values that forces a condition, or None if none does."""
    for size in range(len(graph.judges) + 1):
        for full in completions(graph, {}) if among is None else [among]:
            if any(forces(graph, dict(some), condition) for some in combinations(full.items(), size)):
                return size
    return None
