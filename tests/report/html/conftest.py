from pathlib import Path

import pytest


@pytest.fixture
def visit(browser):
    """Open a file, and afterwards require that it asked for nothing else and raised no error."""
    page, requests, errors, opened = browser.new_page(), set(), [], set()
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def open_file(path):
        opened.add(address := Path(path).resolve().as_uri())
        page.goto(address)
        return page

    yield open_file
    page.close()
    assert (requests, errors) == (opened, [])
