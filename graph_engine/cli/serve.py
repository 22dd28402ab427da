"""`graph-engine serve`"""

import socket
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command
from graph_engine.errors import refuse

if TYPE_CHECKING:
    from fastapi import FastAPI

PortOption = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")]

_EXPOSED = (
    "warning: other machines can reach this address, and tokens and transcripts would travel unencrypted; "
    "put an HTTPS proxy in front, and give the name that people will use with --allow-host"
)


@command(flags.STORE)
def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: PortOption = 8400,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name to answer to, besides the address.")
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Serve the review app, which also shows runs and reports. Stop it with Ctrl-C."""
    require_web_extra()
    from graph_engine.web.app import LOOPBACK, make_app

    app = make_app(options.get("store"), [host, *(allow_host or ())])
    with listen(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if host not in LOOPBACK:
            print(_EXPOSED, file=sys.stderr)
        print(
            f"Serving at {address}. `graph-engine review add NAME` makes a token.",
            file=sys.stderr,
            flush=True,
        )
        run_server(app, listener)
    return Output({"served": address}, "Stopped.")


def require_web_extra() -> None:
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise refuse(
            "the review app needs FastAPI and uvicorn", "install the `web` extra of agent-graph-engine"
        )


def run_server(app: "FastAPI", listener: socket.socket) -> None:
    """Until Ctrl-C, or until the app sets `should_exit` on its `state.server`."""
    with suppress(KeyboardInterrupt):
        import uvicorn

        # No access log: addresses hold conversations' ids, which `forget` could not take back.
        app.state.server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False))
        app.state.server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise refuse(
            f"cannot listen on {host}, port {port}: {error.strerror}", "give another --port or --host"
        ) from error
