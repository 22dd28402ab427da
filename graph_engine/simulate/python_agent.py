"""An agent that is a Python function."""

import asyncio
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import accumulate, chain
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import Any

from graph_engine.conversations.limits import MAX_DEPTH
from graph_engine.errors import did_you_mean, refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.models.usage import MAX_REPLY_BYTES, CallFailed, reply_too_large
from graph_engine.simulate.agents import Reply, Request, read_reply

Function = Callable[..., Any]

_LONGEST_ERROR = 2_000


class PythonAgent:
    def __init__(self, reference: str | Function, timeout: float) -> None:
        self._code = Code(reference)
        self._timeout = timeout

    def describe(self) -> dict[str, Any]:
        return self._code.description

    async def reply(self, request: Request) -> Reply:
        return read_reply(await call(self._code.function, self._timeout, request.body()), request.turns)

    async def close(self) -> None:
        """It holds nothing open."""


class Code:
    """A user's function, and what tells it from another: partials and closures share their code."""

    def __init__(self, reference: str | Function) -> None:
        self.function, home = _load(reference) if isinstance(reference, str) else (reference, None)
        inner = self.function
        while isinstance(inner, partial):
            inner = inner.func
        code = getattr(inner, "__code__", None)
        own = code and code.co_filename
        name = getattr(inner, "__qualname__", type(inner).__name__)
        name = f"{Path(own).name}:{name}" if own else name
        sources = [Path(file).read_bytes().hex() for file in (home, own) if file and Path(file).is_file()]
        parts = [sources, code and code.co_firstlineno, list(_bound(self.function))]
        self.description = {
            "name": Path(reference).name if isinstance(reference, str) else name,
            "source": fingerprint("source", parts),
        }


def _bound(function: Function) -> Iterator[str]:
    """The plain values that a partial or a closure holds. Other objects look different in each process."""
    values: list[Any] = []
    while isinstance(function, partial):
        values += [*function.args, *function.keywords.values()]
        function = function.func
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # The cell is empty.
            values.append(cell.cell_contents)
    return (repr(value) for value in values if isinstance(value, str | int | float))


def _load(reference: str) -> tuple[Function, str | None]:
    """`module:function` or `file.py:function`, with its file. No YAML file can name one."""
    home, _, name = reference.rpartition(":")
    if not (home and name.isidentifier()):
        raise refuse(f"`{reference}` names no function", "write `file.py:function` or `module:function`")
    try:
        names = _names_in(home)
    except Exception as error:  # Importing the user's code can raise anything.
        raise refuse(f"`{home}` cannot be loaded: {error!r}", "check its path, and that it runs") from error
    functions = {key: value for key, value in names.items() if callable(value)}
    if name not in functions:
        raise refuse(f"`{home}` has no function `{name}`", did_you_mean(name, functions))
    return functions[name], names.get("__file__")


def _names_in(home: str) -> dict[str, Any]:
    is_file = home.endswith(".py")
    folder = str(Path(home).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)  # As Python does for a script, so that it can import its neighbours.
    if not is_file:
        return vars(import_module(home))
    module = ModuleType(f"_agent_{Path(home).stem}")
    module.__file__ = str(Path(home).resolve())
    sys.modules[module.__name__] = module
    # Compiled afresh: cached bytecode misses an edit of the same length within the same second.
    exec(compile(Path(home).read_bytes(), module.__file__, "exec"), vars(module))
    return vars(module)


async def call(function: Function, timeout: float, *arguments: Any) -> Any:
    """It is not retried, since it may have acted before it failed."""
    deadline = asyncio.timeout(timeout)
    try:
        async with deadline:
            result = await _in_thread(function, arguments)
            result = await result if inspect.isawaitable(result) else result
    except (Exception, SystemExit) as error:  # The user's function can raise anything.
        if deadline.expired():
            raise CallFailed("timeout", f"no reply in {timeout:g} s; raise --agent-timeout") from None
        raise CallFailed("exception", repr(error)[:_LONGEST_ERROR]) from None
    if any(total > MAX_REPLY_BYTES for total in accumulate(_sizes(result))):
        raise reply_too_large()
    return result


def _sizes(value: Any, depth: int = 0) -> Iterator[int]:
    """The bytes of each part, about as in JSON. Encoding the whole would copy a value of any size."""
    if isinstance(value, Mapping | list | tuple):
        yield 2
        parts = chain.from_iterable(value.items()) if isinstance(value, Mapping) else value
        for part in parts if depth <= MAX_DEPTH else ():
            yield from _sizes(part, depth + 1)
    elif isinstance(value, bytes):
        yield len(value)
    else:
        yield len(str(value)[:MAX_REPLY_BYTES].encode(errors="replace")) + 2


def _in_thread(function: Function, arguments: tuple[Any, ...]) -> "asyncio.Future[Any]":
    """A daemon thread, unlike a pool's, lets the process end while a function hangs."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

    Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(future)
