import json

import pytest

from graph_engine.conversations.readers.read import read_conversations
from graph_engine.errors import Problem


class ReadResult:
    def __init__(self, items):
        self.conversations = [item for item in items if not isinstance(item, Problem)]
        self.problems = [item for item in items if isinstance(item, Problem) and not item.warning]
        self.notes = [item.message for item in items if isinstance(item, Problem) and item.warning]
        self.ids = [conversation.id for conversation in self.conversations]

    @property
    def only(self):
        assert not self.problems
        [conversation] = self.conversations
        return conversation

    @property
    def script(self):
        """The one conversation, a line for each turn."""
        return [
            f"{turn.role}: {turn.text}" + "".join(f"<{call.name}>" for call in turn.tool_calls)
            for turn in self.only.turns
        ]


@pytest.fixture
def read(tmp_path):
    """Reads a path, the text of a file, or a list of records as JSON Lines."""

    def read(content, name="chats.jsonl", **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        if isinstance(content, str):
            content = content.encode()
        if isinstance(content, bytes):
            (tmp_path / name).write_bytes(content)
            content = tmp_path / name
        return ReadResult(list(read_conversations([content], **options)))

    return read
