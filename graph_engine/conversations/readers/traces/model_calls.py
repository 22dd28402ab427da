"""The model calls of a trace: which spoke with the customer, and which worked behind the scenes."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from graph_engine.conversations.account import Account
from graph_engine.conversations.readers.traces.history import identity, is_reply
from graph_engine.conversations.readers.traces.payloads import lone_text, turns_received, turns_sent
from graph_engine.conversations.readers.traces.step import Step
from graph_engine.conversations.transcript import Role, Turn
from graph_engine.conversations.values import as_list, as_object, as_text, decoded

SHORTEST_QUOTE = 20
"""A shorter text may be within another by chance."""
_SHORTEST_PREVIEW = 50


@dataclass(frozen=True)
class Call:
    step: Step
    sent: list[Turn]
    received: list[Turn]
    account: Account

    @property
    def prompt(self) -> list[str]:
        return [turn.text for turn in self.sent if turn.role is Role.SYSTEM]

    @property
    def asked(self) -> str:
        return next((turn.text for turn in reversed(self.sent) if turn.role is Role.CUSTOMER), "")

    @property
    def reply(self) -> str:
        return next((turn.text for turn in reversed(self.received) if is_reply(turn)), "")

    @property
    def uses_tools(self) -> bool:
        return any(turn.tool_calls for turn in self.received)


def read_call(step: Step) -> Call:
    account = Account()
    received = turns_received(step, account)
    if step.kind == "model" and not received and isinstance(step.output, str) and _is_data(step):
        received = [Turn(Role.AGENT, step.output)]
    return Call(step, turns_sent(step, account), received, account)


def with_lone_texts(call: Call) -> Call:
    """With no model call to go by, the one text in a payload is the turn."""
    asked, reply = lone_text(call.step.input), lone_text(call.step.output)
    sent = call.sent or [Turn(Role.CUSTOMER, asked)] * bool(asked)
    return replace(call, sent=sent, received=call.received or [Turn(Role.AGENT, reply)] * bool(reply))


def as_model_heard(outer: Call, first: Call) -> Call:
    """The application may record the customer's words among other values, or only their beginning."""
    if _is_preview(outer.asked, first.asked):
        text = first.asked
    elif outer.sent:
        text = _heard_argument(first, outer) or outer.asked
    else:
        text = _wrapped_by(first, outer.step)
        return replace(outer, sent=[Turn(Role.CUSTOMER, text)]) if text not in ("", first.asked) else outer
    return replace(outer, sent=[replace(t, text=text) if t.text == outer.asked else t for t in outer.sent])


def _heard_argument(first: Call, outer: Call) -> str:
    """Decorators record a function's arguments, of which the first may be an id that the model never saw."""
    given = [one for one in as_list(as_object(outer.step.input).get("args")) if isinstance(one, str)]
    if outer.asked not in given or outer.asked in first.asked:
        return ""
    heard = [one for one in given if one == first.asked or (" " in one.strip() and one in first.asked)]
    return next(iter(heard), "")


def _wrapped_by(first: Call, outer: Step) -> str:
    """The text that the model was given in a template, where the input has no turn under a usual key."""
    given = as_object(outer.input).get("kwargs") or outer.input
    named = read_call(replace(outer, input=given, output=None)).asked
    if named and named in first.asked:
        return named
    text = lone_text(given)
    is_heard = first.asked.endswith(text) if first.sent else text in as_text(first.step.input)
    return text if is_heard and len(text) >= SHORTEST_QUOTE else ""


def _is_preview(text: str, whole: str) -> bool:
    """Whether it breaks off within a sentence. A template that follows the customer's words begins a line."""
    stem = text.removesuffix("...").removesuffix("…")
    if len(stem) < _SHORTEST_PREVIEW or not whole.startswith(stem) or (stem != text and text in whole):
        return False
    same_line = whole[len(stem) :].partition("\n")[0]
    return stem != text or (bool(same_line.strip()) and stem[-1] not in ".?!。？！")


def says_more(outer: Call, inner: Call) -> bool:
    """Of two records of one call, whether the inner one has lost its structure or its tool calls."""
    if inner.step.is_piece and outer.sent and (outer.received or not inner.received):
        return True
    is_flat = isinstance(decoded(inner.step.input), str) and not isinstance(decoded(outer.step.input), str)
    return bool(outer.sent and outer.received) and (is_flat or (outer.uses_tools and not inner.uses_tools))


def sort_calls(calls: list[Call], root: Call | None, resent: set[Hashable]) -> tuple[list[Call], list[Call]]:
    """Those that spoke with the customer, and those of sub-agents. The rest are side work."""
    tasked = {call.step.id for call in _given_tasks(calls)}
    own = [call for call in calls if call.step.id not in tasked]
    main, candidates = _around_main(own, root, resent) if own else (None, [])
    spoken: list[Call] = []
    for call in candidates:
        is_sure = not spoken or (call is main and not (root and root.reply))
        if is_sure or _goes_on(call, spoken, root):
            spoken.append(call)
        else:
            tasked.add(call.step.id)
    return spoken, [call for call in calls if call.step.id in tasked]


def _given_tasks(calls: list[Call]) -> Iterator[Call]:
    """A sub-agent's chat opens with words that another agent gave to a tool."""
    heard: set[str] = set()
    tasks: set[str] = set()
    for call in calls:
        said = [turn.text.strip() for turn in call.sent if turn.role is Role.CUSTOMER]
        if said and said[0] in tasks:
            yield call
        heard.update(said)
        made = (decoded(made.arguments) for turn in call.received for made in turn.tool_calls)
        tasks |= {text for arguments in made for text in _sentences(arguments)} - heard


def _sentences(arguments: Any) -> Iterator[str]:
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    return (value.strip() for value in values if isinstance(value, str) and " " in value.strip())


def _goes_on(call: Call, spoken: list[Call], root: Call | None) -> bool:
    """Whether it shares a prompt or a turn with the chat so far, as an agent does after a handover."""
    if not call.asked or any(call.prompt == earlier.prompt for earlier in spoken):
        return True
    if any(earlier.asked and earlier.asked in call.asked for earlier in [root or spoken[0], spoken[-1]]):
        return True
    known = {identity(turn) for earlier in spoken for turn in (*earlier.sent, *earlier.received)}
    others = call.sent[:-1] if call.sent[-1].role is Role.CUSTOMER else call.sent
    return any(identity(turn) in known for turn in others if turn.role is not Role.SYSTEM)


def _around_main(calls: list[Call], root: Call | None, resent: set[Hashable]) -> tuple[Call, list[Call]]:
    """Routers, guardrails and summarisers have prompts of their own, and nothing quotes their replies."""
    reply = root.reply.strip() if root else ""
    quoted = {call.step.id for call in calls if any(identity(turn) in resent for turn in call.received)}
    replies = {call.reply.strip(): call for call in calls if call.reply}

    def rank(call: Call) -> tuple[bool, bool, bool, int]:
        is_returned = bool(reply) and call.reply.strip() == reply
        author = replies.get(call.asked.strip())
        checks_another = author is not None and author.prompt != call.prompt
        return is_returned, call.step.id in quoted, not checks_another, len(call.sent)

    main = max(reversed([call for call in calls if call.reply] or calls), key=rank)
    # Some tracers record only what each call adds, so the chat is known by the last call with a question.
    opening = next((call for call in reversed(calls[: calls.index(main) + 1]) if call.asked), main)

    def is_like_main(call: Call) -> bool:
        continues = not (call.asked and opening.sent and root) or call.asked == opening.asked
        is_prompted_alike = call.prompt in (main.prompt, opening.prompt)
        return is_prompted_alike and bool(call.prompt or continues)

    return main, [call for call in calls if call.step.id in quoted or call.uses_tools or is_like_main(call)]


def _is_data(step: Step) -> bool:
    """Whether the output is a structured reply, rather than a provider's envelope with nothing in it."""
    output = decoded(step.output)
    return (
        isinstance(output, dict)
        and bool(output)
        and not output.keys() & {"role", "choices", "object", "generations"}
    )
