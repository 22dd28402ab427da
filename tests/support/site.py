"""One server for a module's browser tests. It serves a test's app, directly or as a proxy."""

import socket
import threading

import pytest
import uvicorn
from fastapi.responses import PlainTextResponse

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}


class Front:
    def __init__(self, port):
        self.port = port

    def serve(self, app, prefix=""):
        self.app, self.prefix = app, prefix
        return f"http://127.0.0.1:{self.port}{prefix}"

    async def __call__(self, scope, receive, send):
        if not scope["path"].startswith(f"{self.prefix}/"):
            return await PlainTextResponse("Outside the prefix.", 404)(scope, receive, send)
        forwarded = [(b"x-forwarded-prefix", self.prefix.encode())] if self.prefix else []
        inner = {"path": scope["path"].removeprefix(self.prefix), "headers": scope["headers"] + forwarded}
        return await self.app(scope | inner, receive, send)


@pytest.fixture(scope="module")
def front():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        front = Front(listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(front, lifespan="off", log_level="warning", log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield front
        server.should_exit = True
        thread.join()


def watched_page(context):
    """A page, and the list of its script errors and of the addresses that it did not find."""
    page, faults = context.new_page(), []
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("response", lambda response: response.status == 404 and faults.append(response.url))
    return page, faults


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
