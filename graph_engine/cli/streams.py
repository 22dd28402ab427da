"""Standard output and error that cannot be written: a full disk, or a reader that has gone."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from typing import Any, TextIO

_CANNOT_WRITE = 2
_CLOSED_PIPE = 141
"""What a shell reports for a program that SIGPIPE ended."""


class _Stream:
    """Keeps a failure to write for the end. Typer and Rich would exit with 1, which means a failed gate."""

    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
        self.stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        self._try(self.stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._try(self.stream.flush)

    def discard(self) -> None:
        """Python flushes once more as it exits, and would complain of what is still in the buffer."""
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())

    def _try(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self.failure = self.failure or error


@contextmanager
def guarded_streams(*, own_process: bool) -> Iterator[None]:
    """The command does its work whatever becomes of its output, and the exit status tells of the loss."""
    streams = {name: _Stream(stream) for name in ("stdout", "stderr") if (stream := getattr(sys, name))}
    vars(sys).update(streams)
    try:
        yield
    except SystemExit:
        if status := _flush(list(streams.values())):
            raise SystemExit(status) from None
        raise
    finally:
        for name, stream in streams.items():
            setattr(sys, name, stream.stream)
            if stream.failure and own_process:
                stream.discard()


def _flush(streams: list[_Stream]) -> int | None:
    """The exit status, if anything was lost."""
    for stream in streams:
        stream.flush()
    failures = [stream.failure for stream in streams if stream.failure]
    for failure in failures:
        if not isinstance(failure, BrokenPipeError):
            fix = "make room, or send it elsewhere; what the command stored is kept"
            print(f"the output cannot be written: {failure.strerror}\n  {fix}", file=sys.stderr, flush=True)
            return _CANNOT_WRITE
    return _CLOSED_PIPE if failures else None
