"""The way back from a conversation to its traces."""

import re

from graph_engine.conversations.transcript import Conversation

SOURCE_URL = "source.url"


def source_link(conversation: Conversation) -> str | None:
    """Metadata is the user's text, so only a plain http(s) address is ever made a link."""
    url = conversation.metadata.get(SOURCE_URL)
    return url if isinstance(url, str) and re.fullmatch(r"(?i:https?)://[!-~]+", url) else None
