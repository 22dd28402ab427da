"""From a graph file, and the graph that it extends, to a graph."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from graph_engine.definitions.expression import Constant, Expression
from graph_engine.definitions.graph import Graph, Invariant, JudgeUse, Node, RateDefinition, Rule
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.graph_file import GraphFile, JudgeEntry, NodeEntry, RateEntry, RuleEntry
from graph_engine.definitions.loading.names import name_problems
from graph_engine.definitions.loading.precedence import Precedence
from graph_engine.definitions.loading.readers import assumption_problems, with_edits_shared
from graph_engine.definitions.parse import parse_expression
from graph_engine.definitions.yaml.located import Document, Place, raise_if_any
from graph_engine.errors import InputError, Location, Problem, did_you_mean, refuse
from graph_engine.verdict import Verdict

Part = TypeVar("Part")
JudgeLoader = Callable[[str, Location], Judge]

_HOW_IT_IS_READ = {"level", "assume", "counts"}


def build_graph(document: Document[GraphFile], base: Graph | None, load_judge: JudgeLoader) -> Graph:
    """Raises every problem that the file has, not only the first."""
    builder = _Builder(document, base or Graph("", 0, {}), load_judge, list(document.problems))
    graph = builder.graph()
    raise_if_any([*builder.problems, *name_problems(graph, builder.faulty), *assumption_problems(graph)])
    return graph


@dataclass
class _Builder:
    document: Document[GraphFile]
    base: Graph
    load_judge: JudgeLoader
    problems: list[Problem]
    faulty: set[str] = field(default_factory=set)

    def graph(self) -> Graph:
        file, base = self.document.value, self.base
        self.faulty.update(_dropped_names(self.document))
        if file.remove and not file.extends:
            where = (self.document.place / "remove").key
            self.problems.append(Problem("`remove` needs `extends`", "name the graph to start from", where))
        graph = Graph(
            file.name,
            file.version,
            self._judges(),
            self._section("nodes", base.nodes, self._node),
            self._rules(),
            self._section("rates", base.rates, self._rate),
            self._section("invariants", base.invariants, self._invariant),
            file.description or base.description,
            self.document.at(),
        )
        if not graph.judges and not self.problems:
            raise refuse("this graph has no `judges`", "declare at least one", self.document.at("judges"))
        return graph

    def _judges(self) -> dict[str, JudgeUse]:
        file, judges = self.document.value, self._section("judges", self.base.judges, self._judge)
        written = [name for name, entry in file.judges.items() if entry.model_fields_set - _HOW_IT_IS_READ]
        return with_edits_shared(self.base, judges, written, file.remove.judges if file.remove else ())

    @contextmanager
    def _declaring(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems += error.problems
            self.faulty.add(name)

    def _kept(self, key: str, inherited: Mapping[str, Part]) -> dict[str, Part]:
        file = self.document.value
        removed: list[str] = getattr(file.remove, key) if file.remove and file.extends else []
        for index, name in enumerate(removed):
            if name not in inherited:
                message = f"`{self.base.label}` has no `{name}` among its {key} to remove"
                fix = did_you_mean(name, inherited, "take it off this list")
                self.problems.append(
                    Problem(message, fix, self.document.at("remove", key, index), "unknown-name")
                )
        return {name: part for name, part in inherited.items() if name not in removed}

    def _section(
        self, key: str, inherited: Mapping[str, Part], make: Callable[[str, Any, Part | None, Place], Part]
    ) -> dict[str, Part]:
        parts = self._kept(key, inherited)
        for name, entry in getattr(self.document.value, key).items():
            with self._declaring(name):
                parts[name] = make(name, entry, parts.get(name), self.document.place / key / name)
        return parts

    def _judge(self, name: str, entry: JudgeEntry, old: JudgeUse | None, place: Place) -> JudgeUse:
        old = old or JudgeUse(Judge(name, 1, "", location=place.key))
        start = self.load_judge(entry.use, (place / "use").location) if entry.use else old.judge
        judge = entry.applied_to(start, place)
        if not (judge.question or judge.decided_by):
            raise self._lacks(name, "question", place, "add one, or name a judge file with `use: name@1`")
        assume = {verdict: holds for verdict, holds in old.assume.items() if verdict not in entry.assume}
        assume |= {
            Verdict(word): truth == "true" for word, truth in entry.assume.items() if truth != "unknown"
        }
        if entry.counts == "major" and not judge.severity:
            message = f"`{name}` counts major defects, but its judge gives no severity"
            raise refuse(
                message, "add `severity: true`, or use a version that has it", (place / "counts").key
            )
        return JudgeUse(
            judge, entry.level or old.level, assume, place.key, entry.counts or old.with_judge(judge).counts
        )

    def _node(self, name: str, entry: NodeEntry, old: Node | None, place: Place) -> Node:
        when = self._expression(name, "when", entry.when, old.when if old else None, place)
        return replace(
            old or Node(when), when=when, location=place.key, **_written(entry, "level", "description")
        )

    def _rate(self, name: str, entry: RateEntry, old: RateDefinition | None, place: Place) -> RateDefinition:
        of = self._expression(name, "of", entry.of, old.of if old else None, place)
        among = old.among if old else None
        if entry.among:
            among = parse_expression(entry.among, (place / "among").find, among)
        among = None if among == Constant(True) else among
        written = _written(entry, "better", "description")
        return replace(old or RateDefinition(of), of=of, among=among, location=place.key, **written)

    def _invariant(self, name: str, text: str, old: Invariant | None, place: Place) -> Invariant:
        return Invariant(parse_expression(text, place.find, old.holds if old else None), place.key)

    def _rules(self) -> tuple[Rule, ...]:
        states = self._kept("end_states", dict.fromkeys(self.base.states))
        precedence = Precedence([rule for rule in self.base.rules if rule.state in states])
        for index, entry in enumerate(self.document.value.end_states):
            place = self.document.place / "end_states" / index
            with self._declaring(entry.state):
                old = precedence.replaced_by(entry, place)
                precedence.put(self._rule(entry, old, place), old, entry, place)
        return tuple(precedence.rules)

    def _rule(self, entry: RuleEntry, old: Rule | None, place: Place) -> Rule:
        when = self._expression(entry.state, "when", entry.when, old.when if old else None, place)
        return Rule(entry.state, when, entry.description or (old.description if old else ""), place.location)

    def _expression(
        self, name: str, key: str, text: str | None, old: Expression | None, place: Place
    ) -> Expression:
        if text:
            return parse_expression(text, (place / key).find, old)
        if old is None:
            raise self._lacks(name, key, place, f"add `{key}:` and an expression")
        return old

    def _lacks(self, name: str, key: str, place: Place, fix: str) -> InputError:
        if any(path[-1] == key for path, _ in self.document.dropped):
            return InputError()  # It was written, and its fault is already reported.
        return refuse(f"`{name}` has no `{key}`", fix, place.key)


def _written(entry: NodeEntry | RateEntry, *keys: str) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in keys if key in entry.model_fields_set}


def _dropped_names(document: Document[GraphFile]) -> Iterator[str]:
    """What the parts that the schema refused would have declared, such as the nodes under `nodse:`."""
    for path, content in document.dropped:
        if len(path) == 2:
            yield str(path[1])
        for part in content if isinstance(content, list) else [content]:
            if isinstance(part, dict):
                yield from [str(part.get("state")), *part] if "state" in part else part
