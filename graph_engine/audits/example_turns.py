"""A conversation in the form of a judge's example."""

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Speaker

_SPEAKERS: dict[Role, Speaker] = {
    Role.CUSTOMER: "customer",
    Role.AGENT: "agent",
    Role.HUMAN_AGENT: "human_agent",
}


def example_turns(conversation: Conversation) -> tuple[tuple[Speaker, str], ...]:
    """What was said, and no tool calls or results: a head does not read them."""
    said = [turn for turn in conversation.turns if turn.role in _SPEAKERS and turn.text.strip()]
    return tuple((_SPEAKERS[turn.role], turn.text.strip()) for turn in said)
