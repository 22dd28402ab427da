"""The known answer that a judge with `reference` is shown."""

from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import as_text
from graph_engine.definitions.judge import Judge


def reference_for(judge: Judge, conversation: Conversation) -> str:
    """Empty where the judge has none, or the conversation lacks it."""
    return as_text(conversation.metadata.get(judge.reference)).strip() if judge.reference else ""
