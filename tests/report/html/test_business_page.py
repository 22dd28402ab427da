from pathlib import Path

import polars as pl
import pytest

from graph_engine import load_graph, write_report
from graph_engine.errors import IgnoredOptionWarning
from graph_engine.insights.business_report import own_rates
from tests.support.shops import CONFLICT, asking, conflicting, run_shops, write_shops

INTRODUCED = "This is John Smith at Via Roma 12, Milano. Do you stock CR2032 batteries?"


@pytest.fixture(autouse=True)
def _shops(project):
    write_shops()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    yield page
    page.close()


def test_a_merchant_on_a_phone_reads_what_to_fix_first_and_nothing_of_the_conversations(cli, page):
    run_shops([asking("chat-a", INTRODUCED, marks="ASIDE"), *(conflicting(f"c{n}") for n in range(5))])
    assert cli("report", "--business", "acorn", "--out", "m.html", "--lists", ".").status == 0
    page.goto(Path("m.html").resolve().as_uri())
    opening = page.inner_text("#answer")
    assert opening.startswith("In 6 of the 6 conversations that we checked")
    assert "Start by correcting the contradiction in " in opening
    assert "It came up in 5 conversations." in opening
    listed = [CONFLICT, "Do you stock CR2032 batteries?"]
    assert page.locator(".gap p[dir]").all_inner_texts() == listed == pl.read_csv("gaps.csv")["gap"].to_list()
    assert "Some may remain" in page.inner_text("#gaps")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    source = Path("m.html").read_text()
    assert [word for word in ("John", "Roma", "Milano", "ASIDE", "chat-a") if word in source] == []


def test_a_merchant_who_is_sent_transcripts_opens_one_from_its_gap(cli, page):
    run_shops([asking("a", INTRODUCED, marks="ASIDE")])
    assert cli("report", "--business", "acorn", "--transcripts", "--out", "m.html").status == 0
    page.goto(Path("m.html").resolve().as_uri())
    page.click(".gap [data-open=a]")
    turn = page.inner_text(".turn.customer")
    assert "This is [name] at [address], Milano. Do you stock CR2032 batteries?]] ASIDE" in turn
    assert "may remain" in page.inner_text("#conversations")
    assert "left out" not in page.inner_text("#gaps")
    assert page.inner_text(".detail > div:last-child p") == "Do you stock CR2032 batteries?"
    assert page.locator("select, .state, .verdict").count() == 0


def test_a_question_is_quoted_as_it_was_typed(page):
    write_report(run_shops([asking("a", "Price of `x` <b>tents</b>")]), "m.html", business="acorn")
    page.goto(Path("m.html").resolve().as_uri())
    assert "Price of `x` <b>tents</b>" in page.inner_text("#answer")


def test_without_the_encoder_the_page_is_written_and_says_how_it_was_grouped(cli):
    run_shops([asking("a", "Do you ship to Austria?"), asking("b", "Can you deliver to Austria?")])
    for flags, gaps in (([], 1), (["--encoder", "context"], 2)):
        done = cli("report", "--business", "acorn", "--out", "m.html", "--lists", ".", *flags)
        assert (done.status, pl.read_csv("gaps.csv").height) == (0, gaps)
        for said in (done.stderr, Path("m.html").read_text()):
            assert ("by their words alone" in said) == bool(flags)


def test_the_page_of_two_runs_takes_an_encoder_too(cli):
    for _ in range(2):
        run_shops([asking("a", "Do you ship to Austria?"), asking("b", "Can you deliver to Austria?")])
    done = cli("report", "latest~1", "latest", "--encoder", "context")
    assert done.status == 0 and "by their words alone" in done.stderr


def test_transcripts_are_an_option_of_a_business_page_only():
    with pytest.warns(IgnoredOptionWarning, match="without `business`"):
        write_report(run_shops([asking("a", "Tents?")]), transcripts=True)


def test_a_business_is_shown_no_rate_that_reads_a_defect_of_the_model_under_a_second_name():
    Path("two_names.yaml").write_text("""
name: two_names
version: 1
judges:
  agreeing: {use: no_data_conflict@2, counts: major, level: L3}
  grounded: {use: no_factual_hallucination@2, counts: major, level: L3}
  wholly_agreeing: {use: no_data_conflict@2}
  wholly_grounded: {use: no_factual_hallucination@2}
rates:
  of_the_data: {of: wholly_agreeing}
  of_both: {of: agreeing and wholly_grounded}
""")
    assert own_rates(load_graph("two_names.yaml")) == ["of_the_data"]
