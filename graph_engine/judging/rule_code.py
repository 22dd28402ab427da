"""A digest of the code of a user's rule. Comments, layout and other rules do not move it."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from graph_engine.definitions.graph import Graph
from graph_engine.fingerprint import fingerprint, short
from graph_engine.judging.rules import Rule, users_rule

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DEEPEST = 6


def rule_digests(graph: Graph) -> dict[str, str]:
    """By name, for each of the graph's rules that is the user's own and can be found."""
    return {name: short(fingerprint("rule", _meaning(rule, 0))) for name, rule in _own_rules(graph).items()}


def source_digests(graph: Graph) -> dict[str, str]:
    """Of the rules that are functions. Bound values are left out, since running a rule can change them."""
    functions = {name: inspect.unwrap(rule) for name, rule in _own_rules(graph).items()}
    return {
        name: short(fingerprint("rule", _code(function)))
        for name, function in functions.items()
        if inspect.isfunction(function)
    }


def _own_rules(graph: Graph) -> dict[str, Rule]:
    names = sorted({use.judge.rule for use in graph.judges.values() if use.judge.rule})
    return {name: rule for name in names if (rule := users_rule(name))}


def _meaning(value: Any, depth: int) -> object:
    """A rule's code, with the values that a closure, a `partial` or an object has bound to it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if depth > _DEEPEST:
        return None
    code, parts = _parts(value)
    meanings = [_meaning(part, depth + 1) for part in parts]
    return [code, sorted(meanings, key=str) if isinstance(value, set | frozenset) else meanings]


def _parts(value: Any) -> tuple[object, list[Any]]:
    if isinstance(value, partial):
        return None, [value.func, value.args, value.keywords]
    if isinstance(value, Mapping):
        return None, list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return None, list(value)
    if inspect.ismethod(value):
        return None, [value.__func__, value.__self__]
    if inspect.isfunction(value):
        return _code(value), [inspect.getclosurevars(value).nonlocals, value.__defaults__]
    if inspect.isclass(value):
        return _code(value), []
    if callable(value):
        return _code(type(value)), [getattr(value, "__wrapped__", None) or getattr(value, "__dict__", None)]
    # The usual `repr` holds an address, which differs in each process.
    return None, [getattr(value, "__dict__", None) if " at 0x" in repr(value) else repr(value)]


def _code(definition: Any) -> object:
    """Its top-level statement, and those of its file that set a name which it uses, directly or not."""
    try:
        lines, index = inspect.findsource(definition)
        body = ast.parse("".join(lines).removeprefix("\ufeff")).body
    except (OSError, TypeError, SyntaxError):  # Built in, or typed at a prompt.
        return definition.__qualname__
    used = [statement for statement in body if (statement.end_lineno or 0) > index][:1]
    for statement in used:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        used += [other for other in body if other not in used and not names.isdisjoint(_sets(other))]
    return [_tree(statement) for statement in used]


def _sets(statement: ast.stmt) -> Iterator[str]:
    """The names that it may define or change, as `LIMITS["a"] = 1` and `WORDS.append("b")` do."""
    if isinstance(statement, _DEFINITIONS):
        yield statement.name
        return
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.alias(name=name, asname=alias):
                yield alias or name.partition(".")[0]
            case ast.Subscript(value=ast.Name(id=name)) | ast.Attribute(value=ast.Name(id=name)):
                is_plain = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name)
                yield from () if is_plain or name == "graph_engine" else (name,)


def _tree(node: object) -> object:
    """Less docstrings and empty fields, which `ast.dump` spells differently in each version of Python."""
    if isinstance(node, list):
        kept = (
            one for one in node if not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))
        )
        return [_tree(one) for one in kept]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = {name: _tree(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
    return [type(node).__name__, fields]
