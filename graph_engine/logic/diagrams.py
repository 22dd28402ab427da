"""Decision diagrams over judges: the exact form of every expression."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import BooleanOperator, DDMemoryError

from graph_engine.definitions.graph import Graph
from graph_engine.errors import InputError, Problem
from graph_engine.verdict import severity_column

Diagram: TypeAlias = BCDDFunction
Restriction = Callable[[Diagram], Diagram]
"""Tells what is left of a diagram once some variables have values."""

# oxidd touches its nodes only as they are used, but fills its cache at once.
NODE_LIMIT = 1 << 20
CACHE_ENTRIES = 1 << 18


class SearchTooLong(Exception):
    """A search through diagrams passed its limit."""


@contextmanager
def within_limits(graph: Graph) -> Iterator[None]:
    """Turns a blow-up into a refusal."""
    try:
        yield
    except (DDMemoryError, SearchTooLong, RecursionError):
        message = f"`{graph.label}` is too entangled to be worked out exactly"
        fix = "split it into smaller graphs, or let each judge feed fewer unrelated nodes"
        raise InputError(Problem(message, fix, graph.location, "too-complex")) from None


class Space:
    """The variables that a family of diagrams shares. Equal diagrams of one space mean the same.

    A judge's variable says that it found no defect. One with a severity has a second, `JUDGE.severity`,
    which says that any defect is minor. Every combination of the two is possible, so no proof needs a
    side condition.
    """

    def __init__(self, judges: Sequence[str], with_severity: Collection[str] = ()) -> None:
        self.variables_of = {
            judge: (judge, severity_column(judge)) if judge in with_severity else (judge,) for judge in judges
        }
        self.judge_of = {name: judge for judge, names in self.variables_of.items() for name in names}
        names = list(self.judge_of)
        self._manager = BCDDManager(NODE_LIMIT, CACHE_ENTRIES, 1)
        self._manager.add_vars(len(names))
        self._collect_at = NODE_LIMIT // 2
        self.names = tuple(names)
        self.variables = {name: self._manager.var(index) for index, name in enumerate(names)}
        self.true, self.false = self._manager.true(), self._manager.false()

    def all(self, terms: Iterable[Diagram]) -> Diagram:
        return reduce(and_, terms, self.true)

    def any(self, terms: Iterable[Diagram]) -> Diagram:
        return reduce(or_, terms, self.false)

    def at_least(self, count: int, terms: Sequence[Diagram]) -> Diagram:
        if count > len(terms):
            return self.false
        reached = [self.true] + [self.false] * count
        for term in sorted(terms, key=lambda term: -(term.node_level() or 0)):
            reached[1:] = map(term.ite, reached, reached[1:])
        return reached[-1]

    def given(self, values: Mapping[str, bool]) -> Restriction:
        self.make_room()
        cube = fixed = self.true
        for name in reversed(self.names):
            if name in values:
                variable = self.variables[name]
                cube &= variable if values[name] else ~variable
                fixed &= variable
        return lambda diagram: diagram.apply_exists(BooleanOperator.AND, cube, fixed)

    def cube(self, judges: Iterable[str]) -> Diagram:
        """All the variables of these judges, to quantify over."""
        return self.all(self.variables[name] for judge in judges for name in self.variables_of[judge])

    def depends_on(self, diagram: Diagram, judge: str) -> bool:
        return diagram.exists(self.cube([judge])) != diagram

    def pivotal(self, diagrams: Iterable[Diagram], judge: str) -> Diagram:
        """Where this judge's verdict changes at least one of the diagrams."""
        self.make_room()
        variables = [self.variables[name] for name in self.variables_of[judge]]
        changes = self.any(diagram.unique(variable) for diagram in diagrams for variable in variables)
        return changes.exists(self.all(variables))

    def share(self, diagram: Diagram) -> float:
        """The fraction of all combinations of values for which a diagram holds."""
        return diagram.sat_count(len(self.names)) / (1 << len(self.names))

    def make_room(self) -> None:
        # oxidd collects in the background and only when nearly full, which a busy caller can outrun.
        if self._manager.approx_num_inner_nodes() > self._collect_at:
            self._manager.gc()
            self._collect_at = (self._manager.num_inner_nodes() + NODE_LIMIT) // 2


def truth(diagram: Diagram) -> bool | None:
    """The value that every way of filling in the unknowns gives, if there is one."""
    if diagram.valid():
        return True
    return None if diagram.satisfiable() else False
