"""Disagreements and changes in NDR, from a stored run to the terminal, the table and the pages."""

from pathlib import Path

import polars as pl
import pytest

from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations

NOTE = "=<b>Never</b> [red]sent"
AUDIT = ("fidelity", "g.yaml", "--run", "latest", "--labels", "l.csv")


@pytest.fixture(autouse=True)
def labelled_run(cli, server):
    chats = [
        chat("fine"),
        chat("half", "<i>Send</i> it", "not-finished"),
        chat("open", agent="not-done not-finished"),
    ]
    cli("run", write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", chats), *on(server))
    write("l.csv", f"id,polite,done,note\nfine,yes,yes,\nhalf,yes,no,{NOTE}\nopen,yes,no,\n")


def opened(browser, name):
    page = browser.new_page()
    page.goto(Path(name).resolve().as_uri())
    return page


def test_a_disagreement_has_the_reason_the_turn_and_the_note(cli):
    first, *derived = cli(*AUDIT, "--disagreements", "--json").data["disagreements"]
    said = [first[key] for key in ("id", "name", "label", "verdict", "reason", "note")]
    assert said == ["half", "done", "no", "yes", "As scripted.", NOTE]
    assert first["turns"] == [{"number": 1, "role": "customer", "text": "<i>Send</i> it"}]
    assert {one["reason"] for one in derived} == {"done: As scripted."}
    shown = cli(*AUDIT, "--out", "wrong.csv").stdout
    assert all(words in shown for words in ("As scripted.", "<i>Send</i> it", NOTE, "done (1)"))
    assert pl.read_csv("wrong.csv").select("turns", "note").row(0) == (
        "turn 1, customer: <i>Send</i> it",
        f"'{NOTE}",
    )
    assert "disagreements" not in cli(*AUDIT, "--json").data


def test_a_wrong_end_state_is_shown_once_with_both_states(cli):
    write("l.csv", "id,state\nfine,resolved\nhalf,dropped\n")
    shown = cli(*AUDIT, "--html", "audit.html").stdout
    for view in (shown, Path("audit.html").read_text("utf-8")):
        assert view.count("labelled dropped, judged resolved") == 1


def test_the_audits_page_shows_text_as_text_and_opens_the_conversation(cli, browser):
    assert cli(*AUDIT, "--html", "audit.html").status == 0
    page = opened(browser, "audit.html")
    assert all(words in page.inner_text("#disagreements") for words in (NOTE, "<i>Send</i> it"))
    page.click("#disagreements [data-open=half]")
    assert "not-finished" in page.inner_text(".conversation[open]")


def test_the_diffs_page_leads_to_a_fixed_conversation(cli, server, browser):
    new = write("new.yaml", POLITE_AND_DONE.replace("Is it done?", "Is it finished?"))
    assert cli("diff", "latest", new, *on(server), "--labels", "l.csv", "--html", "diff.html").status == 0
    page = opened(browser, "diff.html")
    assert page.inner_text("[data-ndr=done]").split()[:4] == ["done", "0.500", "1.000", "+0.500"]
    page.click("#fidelity [data-open=half]")
    assert "not-finished" in page.inner_text(".conversation[open]")
