"""From text to an expression. Python's parser reads it; nothing is ever evaluated."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from graph_engine.definitions.expression import And, AtLeast, Constant, Expression, Name, Not, Or, spell
from graph_engine.errors import InputError, Location, refuse

NAME = re.compile(r"[^\W\d]\w*")
KEYWORDS = ("and", "or", "not", "true", "false", "at_least", "super")
MAX_NESTING = 50
MAX_TOKENS = 20_000

_TOKEN = re.compile(r"\w+|\S")
_GRAMMAR = "use names, `and`, `or`, `not`, parentheses, `true`, `false` and `at_least(k, ...)`"
_SYMBOLS = {"&": "and", "|": "or", "!": "not", "~": "not"}


def parse_expression(
    text: str,
    locate: Callable[[str], Location | None] = lambda word: None,
    inherited: Expression | None = None,
) -> Expression:
    """`locate` gives the place of a word, or of the whole for ""; `inherited` is what `super` stands for."""
    expression = _Parser(_TOKEN.findall(text), " ".join(text.split()), locate, inherited).parse()
    if inherited:
        # It is stored with `super` written out, and must be within the limits in that form too.
        parse_expression(spell(expression), lambda word: locate(""))
    return expression


@dataclass(frozen=True)
class _Parser:
    tokens: list[str]
    text: str
    locate: Callable[[str], Location | None]
    inherited: Expression | None

    def parse(self) -> Expression:
        if len(self.tokens) > MAX_TOKENS:
            raise self._unreadable(f"it has more than {MAX_TOKENS:,} words: make a part of it a node")
        source = " ".join(self._as_python(index, token) for index, token in enumerate(self.tokens))
        try:
            tree = ast.parse(source, mode="eval")
        except (SyntaxError, RecursionError, MemoryError) as error:
            balanced = self.tokens.count("(") == self.tokens.count(")")
            raise self._unreadable(_GRAMMAR if balanced else "its parentheses do not pair up") from error
        return self._convert(tree.body, 0)

    def _as_python(self, index: int, token: str) -> str:
        if token.lower() in ("and", "or", "not", "at_least") or re.fullmatch(r"[(),]|[0-9]{1,9}", token):
            return token.lower()
        if NAME.fullmatch(token):
            return f"_{index}"  # A placeholder, so that Python's own keywords are fine names.
        fix = f"write `{_SYMBOLS[token]}` for `{token}`" if token in _SYMBOLS else _GRAMMAR
        raise self._unreadable(fix)

    def _convert(self, node: ast.expr, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise self._unreadable(f"it is nested more than {MAX_NESTING} deep: make a part of it a node")
        match node:
            case ast.Name(placeholder) if placeholder != "at_least":
                return self._word(self.tokens[int(placeholder[1:])])
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self._convert(operand, depth + 1))
            case ast.BoolOp(operator, operands):
                terms = (self._convert(operand, depth + 1) for operand in operands)
                return _joined(And if isinstance(operator, ast.And) else Or, terms)
            case ast.Call(ast.Name("at_least"), [ast.Constant(int(count)), *operands]) if operands:
                return AtLeast(count, tuple(self._convert(operand, depth + 1) for operand in operands))
        raise self._unreadable(_GRAMMAR)

    def _word(self, word: str) -> Expression:
        if word.lower() in ("true", "false"):
            return Constant(word.lower() == "true")
        if word.lower() != "super":
            return Name(word, self.locate(word))
        if self.inherited is None:
            fix = "`super` is what the graph under `extends` says for the same node, rule or rate"
            raise refuse("`super` stands for nothing here", fix, self.locate(word))
        return self.inherited

    def _unreadable(self, fix: str) -> InputError:
        shown = self.text if len(self.text) <= 80 else f"{self.text[:77]}..."
        return refuse(f"cannot read the expression `{shown}`", fix, self.locate(""))


def _joined(kind: type[And] | type[Or], terms: Iterable[Expression]) -> Expression:
    """`(a and b) and c` is `a and b and c`: parentheses that change nothing must not move a fingerprint."""
    return kind(tuple(part for term in terms for part in (term.terms if isinstance(term, kind) else (term,))))
