"""Judges that code decides under every model: an assertion, a named rule, or a metadata column."""

import re
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem, did_you_mean, refuse
from graph_engine.judging.assertions.compiling import compiled
from graph_engine.judging.assertions.deciding import decide_assertion
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.references import reference_for
from graph_engine.judging.tool_calls import calls_of
from graph_engine.resources import SHIPPED
from graph_engine.verdict import SEVERITY_WORDS, VERDICT_WORDS, Judgment, Verdict, severity_column

Rule = Callable[[Conversation], bool | tuple[bool | None, str] | None]
"""True for yes, False for no, None where there is nothing of the kind to judge; with a reason if it likes."""

ENTRY_POINTS = "graph_engine.rules"

_TOOL_SUCCEEDED = re.compile(r"tool_succeeded\((.*)\)", re.DOTALL)
_NOT_A_NAME = re.compile(r"""[<>=≤≥≠(){}"'`“”|&;~%\n]|(?<!\[)!|: |^not |^[-+$\d. ]*$""")
_registered: dict[str, Rule] = {}


def register_rule(name: str, rule: Rule) -> None:
    """Let judges say `rule: name`. A YAML file can name a rule, but never makes anything be imported."""
    _registered[name] = rule


def registered_rules() -> dict[str, Rule]:
    return dict(_registered)


def users_rule(name: str) -> Rule | None:
    return _registered.get(name) or (None if name in _BUILT_IN else _installed(name))


def require_code(judge: Judge) -> None:
    """Refuses a rule that cannot be found, and an assertion that does not compile."""
    if judge.rule:
        find_rule(judge)
    if judge.assertion:
        compiled(judge.assertion)


def find_rule(judge: Judge) -> Rule:
    name = judge.rule or ""
    if tools := _named_tools(judge):
        return partial(_tool_succeeded, tools)
    if rule := users_rule(name) or _BUILT_IN.get(name):
        return rule
    known = [*_registered, *_BUILT_IN, *entry_points(group=ENTRY_POINTS).names, "tool_succeeded(NAME)"]
    fix = "give its file with --rules FILE.py, or register it with `graph_engine.register_rule`"
    raise refuse(f"there is no rule `{name}`", did_you_mean(name, known, fix), judge.location)


def _named_tools(judge: Judge) -> list[str]:
    match = _TOOL_SUCCEEDED.fullmatch(judge.rule or "")
    names = [name.strip() for name in match[1].strip().removesuffix(",").split(",")] if match else []
    for name in filter(_NOT_A_NAME.search, names):
        what = f"`{name}` cannot be a tool's name" if name else "a tool's name is missing"
        fix = "list only names, with commas and no quotes; to test a call's arguments, use `assert`"
        raise refuse(f"in the rule `{judge.rule}`, {what}", fix, judge.location)
    return [name.lower() for name in names]


def unseen_tools(judge: Judge, seen: Collection[str]) -> Iterator[Problem]:
    """Warns of the tools that a rule names, and that are not among those called or offered in a run."""
    named = _named_tools(judge)
    unseen = [name for name in named if not any(_is_named(tool, name) for tool in seen)]
    if judge.assertion:
        unseen = [name for name in judge.assertion.compared_with("calls", "name") if name not in seen]
    # A shipped rule lists the usual names of one tool, and a project has only one of them.
    shipped = judge.location and Path(judge.location.file).resolve().is_relative_to(SHIPPED / "graphs")
    if unseen and not (shipped and unseen != named):
        listed = " or ".join(f"`{name}`" for name in unseen)
        names = f"the {judge.decided_by} of `{judge.name}` names"
        message = f"no conversation calls or offers the tool {listed}, which {names}"
        fix = did_you_mean(unseen[0], seen, "check the name, and that the log records tool calls")
        yield Problem(message, fix, judge.location, "unseen-tool", warning=True)


def decide_by_code(judge: Judge, judge_input: JudgeInput) -> Judgment | None:
    conversation = judge_input.conversation
    if judge.assertion:
        return decide_assertion(judge.assertion, judge_input)
    if judge.reference and not reference_for(judge, conversation):
        return Judgment(Verdict.NOT_ASSESSED, f"The conversation has no `{judge.reference}`.")
    if judge.column:
        return _from_column(judge.column, conversation, with_severity=judge.severity)
    return _from_rule(judge, conversation) if judge.rule else None


def column_problems(column: str, conversation: Conversation) -> Iterator[Problem]:
    word = _cell(column, conversation)
    if word and word.lower() not in VERDICT_WORDS:
        message = f"conversation `{conversation.id}`: `{column}` is `{word[:60]}`, which is not a verdict"
        yield Problem(message, "write yes or no (or true or false), or leave it empty", conversation.source)


def _cell(column: str, conversation: Conversation) -> str:
    value = conversation.metadata.get(column)
    return "" if value is None else str(value).strip()


def _from_column(column: str, conversation: Conversation, *, with_severity: bool) -> Judgment:
    if word := _cell(column, conversation):
        verdict, field = VERDICT_WORDS[word.lower()], severity_column(column)
        severity = (with_severity and verdict is Verdict.NO and _cell(field, conversation)) or "none"
        if severity.lower() not in SEVERITY_WORDS:
            reason = f"`{field}` is `{severity[:60]}`, and must be major or minor."
            return Judgment(Verdict.ERROR, reason, cause="bad_severity")
        return Judgment(verdict, f"`{column}` is {word}.", severity=SEVERITY_WORDS[severity.lower()])
    # Not `not_applicable`, which a graph may assume away even in a rate's bounds.
    return Judgment(Verdict.NOT_ASSESSED, f"The conversation has no `{column}`.")


def _from_rule(judge: Judge, conversation: Conversation) -> Judgment:
    rule = find_rule(judge)
    try:
        result = rule(conversation)
    except Exception as error:  # The user's function can raise anything, and spoils only this verdict.
        return Judgment(Verdict.ERROR, f"The rule `{judge.rule}` raised {error!r}.", cause="rule_failed")
    match result if isinstance(result, tuple) else (result, f"Decided by the rule `{judge.rule}`."):
        case (bool(holds), str(reason)):
            return Judgment(Verdict.of(holds), reason)
        case (None, str(reason)):
            return Judgment(Verdict.NOT_APPLICABLE, reason)
    reason = f"The rule `{judge.rule}` returned {result!r}, not True, False or None."
    return Judgment(Verdict.ERROR, reason, cause="rule_failed")


@cache
def _installed(name: str) -> Rule | None:
    for entry in entry_points(group=ENTRY_POINTS, name=name):
        try:
            rule: Rule = entry.load()
        except Exception as error:  # Importing another package can raise anything.
            raise refuse(f"the rule `{name}` cannot be loaded: {error!r}", f"mend {entry.value}") from error
        return rule
    return None


def _tool_succeeded(patterns: list[str], conversation: Conversation) -> tuple[bool, str]:
    for call in calls_of(conversation):
        if any(_is_named(call.name, pattern) for pattern in patterns) and call.succeeded:
            return True, f"`{call.name}` was called in turn {call.turn}, and did not fail."
    return False, f"No call to {' or '.join(patterns)} succeeded."


def _is_named(tool: str, pattern: str) -> bool:
    return fnmatchcase(tool.lower(), pattern)


def _agent_answered_last(conversation: Conversation) -> tuple[bool, str]:
    asked = max(number for number, _ in conversation.said_by(Role.CUSTOMER))
    answered = any(number > asked and turn.text.strip() for number, turn in conversation.said_by(Role.AGENT))
    return answered, f"The customer's last turn, {asked}, got {'a' if answered else 'no'} reply."


_BUILT_IN: dict[str, Rule] = {"agent_answered_last": _agent_answered_last}
