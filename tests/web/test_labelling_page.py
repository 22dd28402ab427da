"""`label`, as one person uses it."""

import json
import re
import signal
import subprocess
import sys

import polars as pl
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from graph_engine import Labelling
from graph_engine.web.app import make_labelling_app
from tests.support.measuring import POLITE_AND_DONE
from tests.support.postgres import postgres  # noqa: F401
from tests.support.reviewing import REASON, chats, judge_run
from tests.support.site import PHONE, fits, front, watched_page  # noqa: F401


def test_the_command_labels_by_keyboard_with_a_note_and_undo_until_it_is_finished(project, browser):
    judge_run(chats(8))
    words = ["label", "latest", "--judge", "polite", "--size", "2", "--out", "mine.csv", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "graph_engine", *words], **pipes) as command:
        try:
            page, faults = watched_page(browser.new_context())
            page.goto(re.search(r"http://127.0.0.1:\S+", command.stderr.readline())[0])

            def press(typed, last="Enter"):
                page.keyboard.type(typed)
                with page.expect_navigation():
                    page.keyboard.press(last)

            assert REASON not in page.content() and not re.search(r"\bc00\d\b", page.content())
            press("nc=curt, 退款")
            press("y")
            assert "You have labelled 2 conversations" in page.inner_text("main")
            press("", "u")
            press("", "u")
            expect(page.locator("[value=no]")).to_be_checked()
            press("x")
            with page.expect_navigation():
                page.get_by_text("Label 6 more").click()
            press("", "Shift+P")
            page.get_by_text("Stop and see the figures").click()
            page.get_by_text("Finish").click()
            status = json.loads(command.communicate(timeout=30)[0])
        finally:
            command.send_signal(signal.SIGINT)
    assert (command.returncode, status["labelled"], status["skipped"], faults) == (0, 2, 1, [])
    rows = pl.read_csv("mine.csv").select("polite", "note").rows()
    assert rows == [("not_applicable", "'=curt, 退款"), ("yes", None), (None, None)]


@pytest.mark.usefixtures("postgres")
def test_end_states_are_labelled_on_a_phone_behind_a_proxy(project, browser, front):  # noqa: F811
    judge_run(chats(8))
    with Labelling(state=True) as labelling, browser.new_context(**PHONE) as context:
        app, (page, faults) = make_labelling_app(labelling), watched_page(context)
        page.goto(f"{front.serve(app, '/proxy/8400')}/{app.state.secret}/")
        page.get_by_text("dropped").tap()
        page.reload()
        expect(page.locator(".turn").first).to_be_in_viewport()
        page.tap("#save")
        expect(page.locator("h1")).to_contain_text("Conversation 2 of 8")
        assert fits(page) and faults == [] and labelling.table()["state"].to_list() == ["dropped"]


def test_nothing_is_shown_or_saved_without_the_secret_or_from_another_site(project):
    judge_run(chats(4), POLITE_AND_DONE.replace("level: L3", "level: L3, severity: true"))
    with Labelling(judge="polite") as labelling:
        app = make_labelling_app(labelling)
        client, home = TestClient(app, base_url="http://localhost"), f"/{app.state.secret}/"
        form = {
            "job": re.search(r'name="job" value="(\w+)"', client.get(home).text)[1],
            "answer.polite": "minor",
        }
        refused = [client.get(path) for path in ("/", "/wrong/", "/wrong/summary", "/é/", "/job", "/runs")]
        refused += [client.post(f"/wrong/{path}", data=form) for path in ("", "more", "finish")]
        assert all(
            one.status_code == 404 and home not in one.text and "Hello" not in one.text for one in refused
        )
        assert client.get(home, headers={"host": "other.test"}).status_code == 400
        assert client.post(home, data=form, headers={"origin": "http://localhost:1"}).status_code == 403
        assert labelling.table().is_empty()
        client.post(home, data=form)
        assert labelling.table().select("polite", "polite.severity").rows() == [("no", "minor")]
