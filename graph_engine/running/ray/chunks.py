"""A stream of conversations, handed out a chunk at a time."""

from collections import deque
from collections.abc import Iterable, Sequence

from graph_engine.running.intake import ReadyConversation

_MOST_CHUNKS_WAITING = 16


class Chunks:
    """No transcript is in two chunks that are out at once, or it would be paid for twice."""

    def __init__(self, items: Iterable[ReadyConversation], size: int) -> None:
        self._items = iter(items)
        self._size = size
        self._waiting: deque[ReadyConversation] = deque()
        self._out: set[str] = set()

    def take(self) -> list[ReadyConversation]:
        """Empty if nothing is left, or if what comes next must wait for a chunk that is out."""
        chunk: list[ReadyConversation] = []
        for _ in range(len(self._waiting)):
            self._place(self._waiting.popleft(), chunk)
        while len(chunk) < self._size and len(self._waiting) < self._size * _MOST_CHUNKS_WAITING:
            if (item := next(self._items, None)) is None:
                break
            self._place(item, chunk)
        self._out.update(item.conversation.digest for item in chunk)
        return chunk

    def finish(self, chunk: Sequence[ReadyConversation]) -> None:
        self._out.difference_update(item.conversation.digest for item in chunk)

    def put_back(self, chunk: Sequence[ReadyConversation]) -> None:
        self.finish(chunk)
        self._waiting.extendleft(reversed(chunk))

    def _place(self, item: ReadyConversation, chunk: list[ReadyConversation]) -> None:
        fits = len(chunk) < self._size and item.conversation.digest not in self._out
        (chunk if fits else self._waiting).append(item)
