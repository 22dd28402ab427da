"""What a reader does with a run's page and a diff's, in a browser."""

import pytest

import graph_engine
from graph_engine.api.reporting import write_report
from graph_engine.insights import shown_conversations
from tests.support.measuring import POLITE_AND_DONE, chat, write
from tests.support.shops import asking, conflicting, run_shops, write_shops

PHONE = {"width": 390, "height": 800}


@pytest.fixture(autouse=True)
def _shops(project):
    write_shops()


def listed(page):
    return page.locator(".conversation > summary > code").all_inner_texts()


def mixed_run():
    lacking = [asking("a", "Tents?"), asking("b", "Tents?"), asking("spam", "Kayaks?", marks="SPAM")]
    others = [
        conflicting("c"),
        chat("fine", business="zebrashop"),
        asking("p", "Hats?", status="in_progress"),
    ]
    return run_shops([*lacking, *others])


@pytest.mark.parametrize("size", [PHONE, {"width": 1200, "height": 800}], ids=["phone", "desk"])
def test_the_address_keeps_the_view_through_a_reload_and_back(visit, size):
    write_report(mixed_run(), "r.html")
    page = visit("r.html")
    page.set_viewport_size(size)
    page.click("#causes [data-cause=no_missing_data] a")
    page.wait_for_function("() => document.querySelector('#list').getBoundingClientRect().top < innerHeight")
    assert listed(page) == ["a", "b"]
    page.click("[data-id=b] > summary")
    page.reload()
    assert (listed(page), page.input_value("#cause")) == (["a", "b"], "no_missing_data")
    assert "Tents?" in page.inner_text("[data-id=b] .detail")
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    page.go_back()
    assert (listed(page), page.locator(".conversation[open]").count()) == (["a", "b"], 0)
    page.go_back()
    assert len(listed(page)) == 6


def test_every_count_leads_to_that_many_conversations(visit):
    write_report(mixed_run(), "r.html")
    page = visit("r.html")
    links = page.eval_on_selector_all("a.number", "(links) => links.map((a) => [a.hash, a.textContent])")
    boxes = page.eval_on_selector_all(
        ".drawing [data-view]", "(boxes) => boxes.map((g) => ['#' + g.dataset.view, g.lastChild.textContent])"
    )
    assert {view[1:].partition("=")[0] for view, _ in links} == {"state", "cause", "count", "id"} and boxes
    for view, count in [*links, *boxes]:
        page.goto(page.url.partition("#")[0] + view)
        page.wait_for_function(
            "(n) => document.querySelector('#list').children.length === n", arg=int(count[0])
        )


def test_only_a_fault_is_red_and_a_conversation_opens_on_what_decided_it(visit):
    write_report(mixed_run(), "r.html")
    page = visit("r.html")
    page.click("[data-id=spam] > summary")
    assert page.locator("[data-id=spam] .verdict:has-text('conversation_valid')").is_visible()
    assert page.locator("[data-id=spam] .tag.bad").count() == 0
    page.click("[data-id=c] > summary")
    assert page.locator("[data-id=c] .verdict:has(.bad) > b").all_inner_texts() == ["no_data_conflict"]


def test_a_search_for_an_id_that_the_page_lacks_says_how_to_read_it(cli, visit, monkeypatch):
    monkeypatch.setattr(shown_conversations, "MOST_CONVERSATIONS", 2)
    write_report(run_shops([chat(name, business="acorn") for name in ("one", "two", "six")]), "r.html")
    page = visit("r.html")
    [held, *_], [lacking] = listed(page), {"one", "two", "six"} - set(listed(page))
    page.fill("#search", held)
    assert page.is_hidden("#elsewhere")
    page.fill("#search", lacking)
    assert f"help with {lacking}" in cli(*page.inner_text("#elsewhere code").split()[1:], "--json").stdout


def test_print_has_every_row_on_white_and_the_screen_follows_a_dark_theme(visit):
    write_report(run_shops([chat(f"c{n}", business="acorn") for n in range(30)]), "r.html")
    page = visit("r.html")
    page.emulate_media(color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    assert (len(listed(page)), page.evaluate(paper)) == (25, "rgb(21, 24, 29)")
    page.emulate_media(media="print")
    page.pdf()
    assert (len(listed(page)), page.evaluate(paper)) == (30, "rgb(255, 255, 255)")


def test_tool_json_is_decoded_indented_folded_and_found(visit):
    record = chat("a", business="acorn")
    call = {"id": "1", "function": {"name": "look", "arguments": '{"city": "Z\\u00fcrich"}'}}
    record["messages"] += [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": str(list(range(30)))},
    ]
    write_report(run_shops([record, chat("b", business="acorn")]), "r.html")
    page = visit("r.html")
    page.fill("#search", "zürich")
    assert listed(page) == ["a"]
    page.click("[data-id=a] > summary")
    assert '{\n  "city": "Zürich"\n}' in page.inner_text(".detail")
    assert page.is_hidden(".turn.tool pre")
    page.click(".turn.tool summary")
    assert "  29\n]" in page.inner_text(".turn.tool pre")


def test_a_diff_with_an_added_rate_fits_a_phone(visit):
    old = write("old.yaml", POLITE_AND_DONE)
    added = "rates: {conversations_that_were_both_polite_and_done: polite and done and not rude}"
    new = write("new.yaml", f"name: newer\nversion: 1\nextends: old.yaml\n{added}\n")
    verdicts = write("v.csv", "id,polite,done\na,yes,yes\nb,no,yes\n")
    write_report(graph_engine.diff(old, new, verdicts=verdicts), "d.html")
    page = visit("d.html")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("#edits th").first.bounding_box()["width"] > 200


def test_a_diffs_slices_causes_and_waiting_judges_lead_to_their_conversations(visit):
    old = write("old.yaml", POLITE_AND_DONE)
    new = write("new.yaml", POLITE_AND_DONE.replace("when: not polite", "when: not polite and not done"))
    rows = "a,no,yes,x & y\nb,yes,yes,x & y\nc,yes,error,z\n"
    verdicts = write("v.csv", f"id,polite,done,shop\n{rows}")
    write_report(graph_engine.diff(old, new, verdicts=verdicts, by="shop"), "d.html")
    page = visit("d.html")
    links = {"#slices tr:has-text('x & y') a": ["a", "b"], "#flow .note a": ["a"], "#trust .note a": ["c"]}
    for link, ids in links.items():
        page.click(link)
        assert listed(page) == ids
