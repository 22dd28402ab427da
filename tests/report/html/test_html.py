import json
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import graph_engine
from graph_engine.api.diffing import diff
from graph_engine.api.graphs import decider_for
from graph_engine.api.reporting import report_page, write_report
from graph_engine.insights import shown_conversations
from graph_engine.report.html.charts import Mark, scatter, share_axis
from graph_engine.report.html.drawing import draw_graph
from tests.support.measuring import POLITE_AND_DONE, chat, write
from tests.support.shops import POLICY, asking, conflicting, run_shops, write_shops

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"


@pytest.fixture(autouse=True)
def _shops(project):
    write_shops()


def held(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["conversations"]


def verdict_table(*rows, **columns):
    return pl.DataFrame(rows, ["polite", "done"], orient="row").with_row_index("id").with_columns(**columns)


def test_a_reader_searches_filters_and_opens_a_conversation(cli, visit):
    run_shops([asking("a", "Gift cards?"), conflicting("b"), chat("c", business="zebrashop")])
    assert cli("report", "latest", "--out", "r.html").status == 0
    page = visit("r.html")
    assert page.inner_text("[data-rate=knowledge_coverage] .figure") == "33.3%"
    page.select_option("#state", "gap_found")
    assert page.inner_text("#matches") == "2 of 3"
    page.fill("#search", "GIFT")
    assert page.locator(".conversation > summary > code").all_inner_texts() == ["a"]
    page.click("[data-open=b]")
    assert "About b" in page.inner_text(".turn.cited")
    assert "the policy within 14 days" in page.inner_text(".verdict:has-text('no_data_conflict')")
    page.click(".evidence summary")
    assert "Delivery costs $4.50." in page.inner_text(".evidence")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_markup_stays_text_wherever_it_comes_from(visit):
    write("context/acorn/info/more.txt", f"document {MARKUP}")
    record = asking(
        f"id {MARKUP}", f"ask {MARKUP}", marks=f"CONFLICT[[reason {MARKUP}]]", tag=f"tag {MARKUP}"
    )
    write_report(run_shops([record]), "r.html", by="tag")
    page = visit("r.html")
    page.click("[data-open]")
    page.click(".evidence summary")
    for source in ("id", "ask", "reason", "tag", "document"):
        assert f"{source} {MARKUP}" in page.inner_text(".conversation")
    assert f"ask {MARKUP}" in page.inner_text("#gaps")
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 2]
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_the_page_of_two_runs_shows_their_changes_and_moves(cli, visit):
    run_shops([asking("a", "Gift cards?"), chat("b", business="acorn")])
    run_shops([chat("a", business="acorn"), chat("b", business="acorn")])
    assert cli("report", "latest~1", "latest", "--out", "d.html", "--by", "business").status == 0
    page = visit("d.html")
    assert page.inner_text("[data-rate=knowledge_coverage] .figure") == "+50.0 points"
    assert "Gap found → No gap" in page.inner_text("#flow table")
    page.click("#flow [data-open=a]")
    assert "Gap found → No gap" in page.inner_text(".detail")
    assert cli("report", "latest~1", "latest", "--business", "acorn").status == 2


def test_a_diff_of_graphs_alone_has_a_page():
    page = report_page(diff("support_outcomes@1", "support_outcomes@2"))
    assert "to <b>partial resolution</b>" in page


def test_a_business_gets_nothing_of_other_businesses_of_customers_or_of_the_team(cli):
    write("context/acorn/info/policy.md", POLICY + "\n# Delivery\n\nDelivery costs $1,250.00.\n")
    own = asking(
        "+15550107777", "=Gift wrap order 88231 for jo@mail.example at 12 Elm Road?", plan="METADATA"
    )
    call = {"id": "1", "type": "function", "function": {"name": "look", "arguments": '{"q": "ARGUMENT"}'}}
    own["messages"] += [
        {"role": "system", "content": "PROMPT"},
        {"role": "note", "content": "INTERNAL"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "RESULT"},
    ]
    reason = "Card 4111 1111 1111 1111: delivery costs $4.50 or $1,250.00; call 020 7946 0000."
    mine = [own, conflicting("c", reason)]
    others = [asking(f"z{n}", "Kayaks?", "zebrashop", started_at="2020-01-01") for n in range(3)]

    def files_for(records):
        run_shops(records, cluster="business")
        done = cli("report", "--business", "acorn", "--transcripts", "--lists", "lists", "--json")
        return [Path(path).read_text() for path in (done.data["report"], *done.data["lists"])]

    page, table = files_for(mine + others)
    assert [page, table] == files_for(mine)
    secrets = "zebrashop Kayaks 5550107777 88231 jo@mail Elm 4111 METADATA ARGUMENT PROMPT INTERNAL RESULT"
    for text in (page, table):
        assert [secret for secret in secrets.split() if secret in text] == []
        assert "$4.50 or $1,250.00; call 020 7946 0000" in text
    assert "'=Gift wrap order [number] for [email] at [address]?" in table


def test_bad_requests_are_refused_by_name(cli):
    run_shops([asking("a", "Tents?")])
    for words, said in [
        (["--business", "acron"], "did you mean `acorn`"),
        (["--out", "r.csv"], "ends in .html"),
        (["--by", "colour"], "`colour`"),
        (["run-ffff0000"], "names no"),
    ]:
        done = cli("report", *words)
        assert (done.status, said in done.stderr) == (2, True)
    assert not Path("report.html").exists()


@pytest.mark.parametrize("limit", [("MOST_CONVERSATIONS", 4), ("MOST_BYTES", 9000)])
def test_a_large_run_is_sampled_and_says_so_while_its_lists_stay_exact(monkeypatch, limit):
    monkeypatch.setattr(shown_conversations, *limit)
    result = run_shops([*(asking(f"a{n}", "Tents?") for n in range(12)), chat("rare", business="acorn")])
    write_report(result, "r.html", lists=".")
    page = Path("r.html").read_text()
    assert 0 < len(held(page)) < 13
    assert f"a sample: {len(held(page))} of 13" in page
    assert "rare" in {shown["id"] for shown in held(page)}
    assert pl.read_csv("gaps.csv")["conversations"].to_list() == [12]


def test_a_rate_says_how_many_are_unknown_and_needs_no_store():
    table = verdict_table(("yes", "yes"), ("error", "yes"))
    page = report_page(graph_engine.aggregate(write("g.yaml", POLITE_AND_DONE), table))
    assert "of the 1 conversation where that is known (9.5% to 100.0%, allowing for 1 unknown)" in page
    assert "verdicts allow 50.0% to 100.0%" in page
    assert [shown["state"] for shown in held(page)] == ["resolved", "undecided"]


def test_trends_and_slices_are_weighted_and_marked_when_small():
    table = verdict_table(
        *[("yes", "yes"), ("no", "yes"), ("yes", "no")],
        w=pl.Series([3, 1, 1]),
        day=pl.Series(["Mon", "Mon", "Tue"]),
        started_at=pl.Series(["2026-03-02", "2026-03-02", "2026-03-03"]),
    )
    result = graph_engine.aggregate(write("g.yaml", POLITE_AND_DONE), table, weight="w")
    page = report_page(result, by="day", min_slice=2)
    assert 'class="dot"' in re.search(r"<circle[^>]*><title>2026-03-02: 75.0% of 2", page)[0]
    assert "hollow" in re.search(r"<circle[^>]*><title>2026-03-03", page)[0]
    assert page.count("too small to read") == 1


@pytest.mark.parametrize(
    "source",
    [
        "support_outcomes@1",
        "name: bare\nversion: 1\njudges: {a: {question: 'A?'}}\n",
        "name: chain\nversion: 1\njudges: {a: {question: 'A?'}, b: {question: 'B?'}}\nnodes: {n: not first}\n"
        "end_states: [{state: first, when: a}, {state: next, when: n and b}, {state: last, when: 'true'}]\n",
    ],
)
def test_any_graph_is_drawn_with_every_name_and_no_box_over_another(source):
    source = write("g.yaml", source) if "\n" in source else source
    graph = decider_for(source).graph
    names = [*graph.judges, *graph.nodes, *graph.states]
    svg = ElementTree.fromstring(draw_graph(graph, dict.fromkeys(names, 100_000), {}))
    boxes = {
        group.get("data-name"): [float(group[1].get(key)) for key in ("x", "y", "width", "height")]
        for group in svg.iterfind("*[@data-name]")
    }
    assert sorted(boxes) == sorted(names)
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes.values(), 2):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y
    table = pl.DataFrame({"id": ["1"], **{name: ["no"] for name in graph.judges}})
    assert held(report_page(graph_engine.aggregate(source, table)))[0]["id"] == "1"


def test_conversations_whose_ids_are_masked_stay_apart():
    run_shops([asking("+15550101111", "Tents?"), asking("+15550102222", "Kayaks?")])
    [page] = write_report("latest", business="acorn", transcripts=True)
    ids = [shown["id"] for shown in held(page.read_text())]
    assert ids == ["[conversation 1]", "[conversation 2]"]


def test_a_run_with_nothing_complete_has_a_page_and_no_rate():
    run_shops([asking("a", "Tents?", status="in_progress")], "support_outcomes@1")
    for business in (None, "acorn"):
        assert '<p class="figure">no data</p>' in report_page("latest", business=business)


def test_a_scatter_puts_higher_values_right_and_up():
    marks = [Mark(0, 0, "low"), Mark(1, 1, "<high>")]
    svg = ElementTree.fromstring(scatter(marks, share_axis([0, 1]), share_axis([0, 1]), "Two"))
    (x, y), (x2, y2) = ((float(dot.get("cx")), float(dot.get("cy"))) for dot in svg.iter("circle"))
    assert (x < x2, y > y2, [title.text for title in svg.iter("title")]) == (True, True, ["low", "<high>"])
