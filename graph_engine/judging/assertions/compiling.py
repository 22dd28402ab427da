"""Compiling and running CEL. Only this module knows the library, which loads at the first assertion."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import TYPE_CHECKING, Any

from graph_engine.conversations.transcript import Role
from graph_engine.definitions.assertion import NUMBER, Assertion
from graph_engine.errors import InputError, Problem, did_you_mean, refuse
from graph_engine.judging.assertions.operators import OPERATORS

if TYPE_CHECKING:
    from cel_expr_python import cel

_FAULT = re.compile(r"<input>:(\d+):(\d+): (.*)")
_VARIABLES = ("calls", "turns", "meta", "facts")
_TYPE_NAMES = {"bool", "bytes", "double", "int", "list", "map", "null_type", "string", "uint"}


class EvaluationFailed(Exception):
    """The assertion is neither true nor false of this data."""


def holds(assertion: Assertion, data: Mapping[str, Any]) -> bool:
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
    raise EvaluationFailed(re.sub(r"^[A-Z_]+: ", "", str(value)))


@lru_cache(maxsize=1024)
def compiled(assertion: Assertion) -> "cel.Expression":
    """Raises `InputError`, with the place in the YAML file."""
    try:
        environment = _environment()
    except ImportError as error:
        fix = "run `pip install 'agent-graph-engine[cel]'`; it has no build for Alpine Linux"
        raise refuse("`assert` needs the package cel-expr-python", fix, assertion.location) from error
    try:
        checked = environment.compile(" ".join(_rewritten(assertion.tokens)))
    except RuntimeError as error:
        raise InputError(_as_written(assertion, environment, error)) from None
    if (kind := checked.return_type().name()) not in ("BOOL", "DYN"):
        message = f"this `assert` gives {kind.lower()}, not true or false"
        raise refuse(message, "compare it with something, or use `all` or `exists`", assertion.location)
    for role in (role for role in assertion.compared_with("turns", "role") if role not in list(Role)):
        where = assertion.place(max(assertion.text.find(role), 0))
        raise refuse(f"no turn has the role `{role}`", f"use one of: {', '.join(Role)}", where)
    return environment.deserialize(_with_own_operators(checked.serialize(), assertion.tokens))


@cache
def _environment() -> "cel.Env":
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_bindings, ext_lists, ext_math, ext_optional, ext_strings

    of = cel.Type
    records, mapping = of.List(of.Map(of.STRING, of.DYN)), of.Map(of.STRING, of.DYN)
    functions = [cel.FunctionDecl(_own_name(sign), list(_overloads(sign))) for sign in OPERATORS]
    extensions = [
        ext_bindings.ExtBindings(),
        ext_lists.ExtLists(),
        ext_math.ExtMath(),
        ext_optional.ExtOptional(),
        ext_strings.ExtStrings(),
    ]
    variables = dict(zip(_VARIABLES, (records, records, mapping, mapping), strict=True))
    return cel.NewEnv(variables=variables, extensions=extensions, functions=functions)


def _overloads(sign: str) -> Iterator["cel.Overload"]:
    """The library has no kind of argument for "any", and takes a time back only if it is declared."""
    from cel_expr_python import cel

    of = cel.Type
    times = [of.TIMESTAMP, of.DURATION]
    kinds = [of.STRING, of.INT, of.DOUBLE, of.BOOL, of.NULL, of.LIST, of.MAP, of.UINT, of.BYTES, *times]
    for number, (left, right) in enumerate(product(kinds, repeat=2)):
        gives = of.DYN
        if sign in ("+", "-") and left in times and right in times:
            gives = of.DURATION if left == right else of.TIMESTAMP
        yield cel.Overload(f"{sign}{number}", gives, [left, right], impl=OPERATORS[sign])


def _cel_name(sign: str) -> str:
    return "@in" if sign == "in" else f"_{sign}_"


def _own_name(sign: str) -> str:
    return f"~{_cel_name(sign)[1:]}"


def _with_own_operators(serialized: bytes, tokens: Sequence[str]) -> bytes:
    """The library lets no operator be redefined, so calls to its own are renamed in the compiled form.

    That is a `cel.expr.CheckedExpr`, where field 2 of a call is its function's name. The length stays.
    """
    for sign in OPERATORS.keys() & tokens:
        old, new = (b"\x12%c%b" % (len(name), name.encode()) for name in (_cel_name(sign), _own_name(sign)))
        serialized = serialized.replace(old, new)
    return serialized


def _rewritten(tokens: Sequence[str]) -> Iterator[str]:
    """Lets whole numbers meet decimals, makes `has` false of a null, and lets types reach `==` in lists."""
    at = 0
    while at < len(tokens):
        token, is_member = tokens[at], at > 0 and tokens[at - 1] in (".", "?")
        is_call = "(" in tokens[at + 1 : at + 2]
        if token in ("has", "type") and is_call and not is_member and (end := _closing(tokens, at + 1)):
            inner = " ".join(_rewritten(tokens[at + 2 : end]))
            yield f"(has({inner}) && dyn({inner}) != null)" if token == "has" else f"[dyn(type({inner}))]"
            at = end
        elif token in _TYPE_NAMES and "type" in tokens and not (is_call or is_member):
            yield f"[dyn({token})]"
        else:
            yield f"dyn({token})" if re.fullmatch(NUMBER, token) else token
        at += 1


def _closing(tokens: Sequence[str], opening: int) -> int | None:
    depths = accumulate((token == "(") - (token == ")") for token in tokens[opening:])
    return next((at for at, depth in enumerate(depths, opening) if not depth), None)


def _as_written(assertion: Assertion, environment: "cel.Env", error: RuntimeError) -> Problem:
    """The first fault in the author's own text. Later ones mostly follow from it."""
    try:
        environment.compile(assertion.text)
    except RuntimeError as own:
        if fault := _FAULT.search(str(own)):
            above = assertion.text.split("\n")[: int(fault[1]) - 1]
            where = assertion.place(sum(len(line) + 1 for line in above) + int(fault[2]) - 1)
            return Problem(*_explained(fault[3]), where)
    fault = _FAULT.search(str(error))
    return Problem(*_explained(fault[3] if fault else str(error)), assertion.location)


def _explained(fault: str) -> tuple[str, str]:
    if name := re.match(r"undeclared reference to '(.*?)'", fault):
        fix = did_you_mean(name[1], _VARIABLES, f"it can read {', '.join(_VARIABLES)}; put text in quotes")
        return f"this `assert` uses `{name[1]}`, which CEL does not know", fix
    if "overload" in fault:
        return f"this `assert` mixes types: {fault}", "convert one, as with `double(x)` or `string(x)`"
    fix = "close each bracket and quote, and write `&&`, `||`, `!` and `==` for and, or, not and equals"
    return f"this `assert` is not valid CEL: {fault.removeprefix('Syntax error: ')}", fix
