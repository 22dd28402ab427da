import polars as pl
import pytest

import graph_engine
from graph_engine.api.reporting import report_page
from graph_engine.api.storage import open_store
from graph_engine.insights.report_data import business_report_data
from graph_engine.worklists.defects import rank_defects
from graph_engine.worklists.gaps import count_unjudged, find_gaps
from graph_engine.worklists.meaning import QuestionGrouper
from graph_engine.worklists.similarity import group_conflicts
from tests.support.measuring import question_of, verdict, write
from tests.support.server import ScriptedServer, error_reply
from tests.support.shops import FAQ, POLICY, asking, conflicting, read_marks, run_shops, write_shops


@pytest.fixture(autouse=True)
def _shops(project):
    write_shops()


def gaps_of(result):
    with open_store() as store:
        return find_gaps(store, result.run.id, result, QuestionGrouper())


def test_one_question_in_different_words_is_one_gap_of_its_own_business():
    records = [
        asking("a1", "Do you sell gift cards?"),
        asking("a2", "Is a gift card available"),
        asking("a3", "Do you rent tents?"),
        asking("z1", "Do you sell gift cards?", "zebrashop"),
    ]
    found = [(gap.business, gap.conversations) for gap in gaps_of(run_shops(records))]
    assert found == [("acorn", ("a1", "a2")), ("acorn", ("a3",)), ("zebrashop", ("z1",))]


def test_only_gaps_that_the_graph_counts_are_listed():
    records = [
        asking("counted", "Gift cards?"),
        asking("spam", "Want backlinks?", marks="SPAM"),
        asking("unfinished", "Tents?", status="in_progress"),
        asking("exempt", "Will it rain?", marks="EXEMPT CONFLICT[[Two return windows.]]"),
    ]
    found = {(gap.kind, gap.wordings) for gap in gaps_of(run_shops(records))}
    assert found == {("question", ("Gift cards?",)), ("conflict", ("Two return windows.",))}


@pytest.mark.parametrize("w", [1, 1e-90, 1e90])
def test_gaps_are_ranked_by_weight_on_any_scale(w):
    records = [
        asking("a", "Gift cards?", w=w),
        asking("b", "gift cards", w=w),
        asking("c", "Tents?", w=5 * w),
    ]
    assert [(len(g.conversations), g.weight) for g in gaps_of(run_shops(records, weight="w"))] == [
        (1, 5 * w),
        (2, 2 * w),
    ]


def test_a_renamed_and_extended_judge_with_no_level_still_has_its_list():
    write(
        "judges/ours/v1.yaml", "name: ours\nversion: 1\nextends: no_missing_data@1\nguideline: Be strict.\n"
    )
    graph = write("g.yaml", "name: g\nversion: 1\njudges: {known: {use: ours@1}}\nrates: {coverage: known}\n")
    assert [gap.wordings for gap in gaps_of(run_shops([asking("a", "Tents?")], graph))] == [("Tents?",)]


def test_a_gap_names_its_files_and_is_closed_only_by_a_change_that_bears_on_it():
    result = run_shops(
        [asking("a", "Do you sell gift cards?"), asking("b", "Tent rental?"), conflicting("c")]
    )

    def closed_after(faq, policy):
        write("context/acorn/faq/faq.md", faq)
        write("context/acorn/info/policy.md", policy)
        with open_store() as store:
            store.context.add("context")
        return {gap.conversations[0]: gap.closed_in for gap in gaps_of(result) if gap.closed_in}

    files = {gap.conversations[0]: set(gap.files) for gap in gaps_of(result)}
    assert files == {"a": {"faq/faq.md"}, "b": {"faq/faq.md"}, "c": {"faq/faq.md", "info/policy.md"}}
    assert closed_after(FAQ.replace("4.50", "5"), POLICY.replace("days.", "days, unused.")) == {}
    mended = closed_after(FAQ + "\n# Gifts\n\nWe sell gift cards.\n", POLICY.replace("14", "30"))
    assert mended == {"a": "faq/faq.md", "c": "info/policy.md"}


def test_a_gap_is_not_closed_by_an_answer_to_its_opposite():
    asks = {"in": "What time is check-in?", "out": "What time is check-out?", "to": "Do you ship to Spain?"}
    result = run_shops([asking(id, ask) for id, ask in asks.items()])

    def closed_by(text):
        write("context/acorn/faq/faq.md", f"{FAQ}\n# More\n\n{text}\n")
        with open_store() as store:
            store.context.add("context")
        return {id for gap in gaps_of(result) if gap.closed_in for id in gap.conversations}

    assert closed_by("Our delivery time is two days.") == set()
    assert "out" not in closed_by("Check-in time is three, if we are not out.")
    assert closed_by("We ship from Spain.") == set()
    assert closed_by("Check-in time is three and check-out ten. We ship to Spain.") == set(asks)


def test_a_gap_is_not_closed_by_an_answer_to_another_place_or_to_a_part_of_it():
    places = {"a": "Austria", "b": "Australia", "c": "Austria and Germany", "d": "Spain"}
    records = [asking(id, f"Do you ship to {place}?") for id, place in places.items()]
    result = run_shops([*records, asking("e", "Can you deliver to Spain?")])
    write("context/acorn/faq/faq.md", FAQ + "\n# Abroad\n\nWe ship to Austria and Spain.\n")
    with open_store() as store:
        store.context.add("context")
    gaps = gaps_of(result)
    assert len(gaps) == 4
    assert [gap.conversations for gap in gaps if gap.closed_in] == [("a",)]
    assert [gap.conversations for gap in gaps if gap.partly_in] == [("d", "e")]
    assert report_page(result, business="acorn").count("Answered in part") == 1


def test_conflicts_with_other_figures_stay_apart():
    texts = ["Delivery is $4 or $5.", "In turn 2, delivery is both $5 and $4.00.", "Delivery is 2 or 3 days."]
    assert group_conflicts(texts) == [texts[:2], texts[2:]]


def test_a_defect_is_worth_only_the_conversations_that_it_alone_spoils():
    graph = write(
        "g.yaml",
        """
        name: g
        version: 1
        judges:
          common: {question: "A?", level: L3}
          twin: {question: "B?", level: L3}
          lone: {question: "C?", level: L3}
        rates: {failures: {of: not (common and twin and lone), better: lower}}
        """,
    )
    rows = (
        [("no", "no", "yes")] * 5 + [("no", "yes", "yes")] + [("yes", "yes", "no")] * 2 + [("yes",) * 3] * 2
    )
    table = pl.DataFrame(rows, ["common", "twin", "lone"], orient="row").with_row_index("id")
    ranked = [(d.name, d.conversations, d.gain) for d in rank_defects(graph_engine.aggregate(graph, table))]
    assert ranked == [("lone", 2, 0.2), ("common", 6, 0.1), ("twin", 5, 0)]


@pytest.mark.parametrize(
    ("policy", "closed"),
    [
        (POLICY.replace("14", "7"), False),
        (POLICY.replace("14", "30"), True),
        (POLICY.replace("within 14 days", "as the FAQ says"), True),
        ("# Contact\n\nCall us.\n", True),
    ],
)
def test_a_conflict_is_closed_only_if_the_sides_agree_or_one_is_gone(policy, closed):
    result = run_shops([conflicting("c")])
    write("context/acorn/info/policy.md", policy)
    with open_store() as store:
        store.context.add("context")
    assert [gap.closed_in for gap in gaps_of(result)] == ["info/policy.md" if closed else None]


def run_with(script, records, graph="knowledge_gaps@1"):
    with ScriptedServer(script) as server:
        return graph_engine.run(graph, records, model="scripted", base_url=server.url, context="context")


def test_a_failed_gate_judge_does_not_read_as_no_gaps():
    def script(body):
        return error_reply(400, code="content_filter") if "genuine" in question_of(body) else read_marks(body)

    result = run_with(script, [asking("a", "Tents?")])
    page = report_page(result, business="acorn")
    assert ("1 conversation could not be fully checked" in page, "facts were found" in page) == (True, False)


def test_a_lazy_run_counts_only_the_skips_that_could_hide_a_gap():
    records = [asking("a", "Tents?", marks="CONFLICT[[Two windows.]]"), asking("b", "Links?", marks="SPAM")]
    assert [count_unjudged(run_shops(records, lazy=lazy)) for lazy in (True, False)] == [1, 0]


@pytest.mark.parametrize("lazy", [True, False])
def test_the_lists_and_the_drawn_counts_of_a_lazy_run_are_marked_as_partial(project, lazy):
    records = [asking("a", "Tents?", marks="CONFLICT[[Two windows.]]")]
    graph = """
    name: g
    version: 1
    extends: knowledge_gaps@1
    judges: {real: {question: "Is it genuine?", level: L3}}
    rates: {clean: real}
    """
    result = run_shops([*records, asking("b", "Links?", marks="SPAM")], write("g.yaml", graph), lazy=lazy)
    page, *lists = graph_engine.write_report(result, "r.html", lists=".")
    assert [set(pl.read_csv(path)["partial"]) for path in lists] == [{lazy}, {lazy}]
    assert ("counts of judges and nodes may be too low" in page.read_text()) == lazy


def test_a_business_reads_the_customers_words_and_its_own_codes_but_never_a_reason():
    write("context/acorn/catalog/tents.csv", "sku,name\nAB1234,Tent\n48213,Stove\n")
    judge = "no_missing_data: {question: Supplied, evidence: true}"
    graph = write("g.yaml", f"name: g\nversion: 1\njudges:\n  {judge}\nrates: {{known: no_missing_data}}\n")
    result = run_with(
        lambda body: verdict(False, "A note says fraud."), [asking("a", "AB1234 ZZ9876 48213")], graph
    )
    with open_store() as store:
        [gap] = business_report_data(store, result, "acorn").gaps
    assert gap.wordings == ("LACKS[[AB1234 [number] 48213]]",)
