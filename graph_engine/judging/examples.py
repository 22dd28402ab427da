"""A judge's labelled examples, as inputs that can be judged."""

from collections.abc import Iterator
from dataclasses import replace

from context_store.evidence import Evidence, Kind, Passage
from graph_engine.conversations.transcript import Attachment, Conversation, Role, ToolCall, Turn
from graph_engine.conversations.values import as_object
from graph_engine.definitions.judge import Example
from graph_engine.judging.judge_input import Ask, JudgeInput

_MEDIA = {kind: Attachment(kind) for kind in ("image", "audio", "video", "file")}


def input_of(example: Example) -> JudgeInput:
    passages = (*_passages("procedures", example.procedures), *_passages("info", example.facts))
    evidence = Evidence("example", passages, kinds=frozenset(passage.kind for passage in passages))
    conversation = Conversation(
        "example", _turns(example), metadata=dict(example.meta), source=example.location
    )
    return JudgeInput(conversation, evidence, lambda: as_object(example.facts))


def ask_of(example: Example) -> Ask | None:
    """The ask that the example's label is about, placed at the customer's first turn."""
    first = next((number for number, _ in input_of(example).conversation.said_by(Role.CUSTOMER)), 1)
    return Ask(example.ask, first) if example.ask else None


def _passages(kind: Kind, text: str) -> Iterator[Passage]:
    for number, paragraph in enumerate(filter(str.strip, text.split("\n\n")), 1):
        yield Passage(f"{kind}-{number}", kind, kind, None, "", paragraph.strip())


def _turns(example: Example) -> tuple[Turn, ...]:
    turns: list[Turn] = []
    tool = ""
    for speaker, text in example.turns:
        if speaker == "call":
            tool, _, arguments = text.partition(" ")
            turns.append(Turn(Role.AGENT, tool_calls=(ToolCall(tool, arguments),)))
        elif speaker == "result":
            turns.append(Turn(Role.TOOL, text, tool_name=tool))
        elif speaker == "attachment":
            sender = turns.pop() if turns and turns[-1].role is Role.CUSTOMER else Turn(Role.CUSTOMER)
            attachment = _MEDIA.get(text) or Attachment("file", text)
            turns.append(replace(sender, attachments=(*sender.attachments, attachment)))
        else:
            turns.append(Turn(Role(speaker), text))
    return tuple(turns)
