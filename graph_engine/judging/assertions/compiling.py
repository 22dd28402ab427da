"""Compiling and running CEL. Only this module knows the library, which loads at the first assertion."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

from graph_engine.conversations.transcript import Role
from graph_engine.definitions.assertion import STRING, Assertion
from graph_engine.errors import InputError, Problem, did_you_mean, refuse
from graph_engine.judging.assertions.spellings import misleading_comparison, same

if TYPE_CHECKING:
    from cel_expr_python import cel

_FAULT = re.compile(r"<input>:(\d+):(\d+): (.*)")
_VARIABLES = ("calls", "turns", "meta", "facts")
_BARE_DIVISION = re.compile(rf"{STRING}|//.*|(/)(?!\s*(?:(?:double|int)\s*\(|\d*\.\d))")
_CONVERT = "convert with `double(x)` or `string(x)`, and beside a decimal write `2.0` for `2`"


class EvaluationFailed(Exception):
    """The assertion is neither true nor false of this data."""


def holds(assertion: Assertion, data: Mapping[str, Any]) -> bool:
    if fault := misleading_comparison(assertion, data):
        raise EvaluationFailed(fault)
    try:
        result = compiled(assertion).eval(data=data)
    except RuntimeError as error:
        too_long = "Iteration budget" in str(error)
        raise EvaluationFailed(
            "its loops took 10,000 steps, which is CEL's limit" if too_long else error
        ) from None
    value = result.plain_value()
    if isinstance(value, bool):
        return value
    # The library returns an error as a value, whose text would count as true.
    if result.type().name() != "ERROR":
        raise EvaluationFailed(f"it gave {str(value)[:60]}, not true or false")
    fault = re.sub(r"^[A-Z_]+: ", "", str(value))
    raise EvaluationFailed(f"it mixes types ({fault}); {_CONVERT}" if "overload" in fault else fault)


@lru_cache(maxsize=1024)
def compiled(assertion: Assertion) -> "cel.Expression":
    """Raises `InputError`, with the place in the YAML file."""
    try:
        environment = _environment()
    except ImportError as error:
        fix = "run `pip install cel-expr-python`, or install the extra `agent-graph-engine[cel]`"
        raise refuse("`assert` needs the package cel-expr-python", fix, assertion.location) from error
    try:
        checked = environment.compile(assertion.text)
    except RuntimeError as error:
        raise InputError(_located(assertion, error)) from None
    if (kind := checked.return_type().name()) not in ("BOOL", "DYN"):
        message = f"this `assert` gives {kind.lower()}, not true or false"
        raise refuse(message, "compare it with something, or use `all` or `exists`", assertion.location)
    for role in (role for role in assertion.compared_with("turns", "role") if role not in list(Role)):
        where = assertion.place(max(assertion.text.find(role), 0))
        raise refuse(f"no turn has the role `{role}`", f"use one of: {', '.join(Role)}", where)
    for division in (found for found in _BARE_DIVISION.finditer(assertion.text) if found[1]):
        fix = "write `double(x) / double(y)` or `double(x) / 2.0`; to drop the remainder, write `x / int(y)`"
        raise refuse("in CEL, `3 / 2` is 1", fix, assertion.place(division.start()))
    return checked


@cache
def _environment() -> "cel.Env":
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_bindings, ext_lists, ext_math, ext_optional, ext_strings

    of = cel.Type
    records, mapping = of.List(of.Map(of.STRING, of.DYN)), of.Map(of.STRING, of.DYN)
    # The library has no kind of argument for "any".
    kinds = product([of.STRING, of.INT, of.DOUBLE, of.BOOL, of.NULL, of.LIST, of.MAP], repeat=2)
    overloads = [cel.Overload(f"same{n}", of.BOOL, list(pair), impl=same) for n, pair in enumerate(kinds)]
    extensions = [
        ext_bindings.ExtBindings(),
        ext_lists.ExtLists(),
        ext_math.ExtMath(),
        ext_optional.ExtOptional(),
        ext_strings.ExtStrings(),
    ]
    variables = dict(zip(_VARIABLES, (records, records, mapping, mapping), strict=True))
    return cel.NewEnv(
        variables=variables, extensions=extensions, functions=[cel.FunctionDecl("same", overloads)]
    )


def _located(assertion: Assertion, error: RuntimeError) -> Problem:
    """The first fault. Later ones mostly follow from it."""
    if not (fault := _FAULT.search(str(error))):
        return Problem(*_explained(str(error)), assertion.location)
    above = assertion.text.split("\n")[: int(fault[1]) - 1]
    where = assertion.place(sum(len(line) + 1 for line in above) + int(fault[2]) - 1)
    return Problem(*_explained(fault[3]), where)


def _explained(fault: str) -> tuple[str, str]:
    if name := re.match(r"undeclared reference to '(.*?)'", fault):
        fix = did_you_mean(name[1], _VARIABLES, f"it can read {', '.join(_VARIABLES)}; put text in quotes")
        return f"this `assert` uses `{name[1]}`, which CEL does not know", fix
    if "overload" in fault:
        return f"this `assert` mixes types: {fault}", _CONVERT
    fix = "close each bracket and quote, and write `&&`, `||`, `!` and `==` for and, or, not and equals"
    return f"this `assert` is not valid CEL: {fault.removeprefix('Syntax error: ')}", fix
