from pathlib import Path

import polars as pl
import pytest

from graph_engine import aggregate, fidelity
from tests.support.clusters import GRAPH
from tests.support.measuring import chat, write, write_conversations

SHOPS = [0] * 60 + [*range(1, 11)] * 4
SAID = "a few values of `shop` dominate `r`: the largest of 11 has 60% of the weight"


@pytest.fixture
def table(project):
    write("g.yaml", GRAPH)
    rows = [{"id": f"c{n}", "ok": n % 3 > 0, "shop": shop, "team": n % 10} for n, shop in enumerate(SHOPS)]
    return pl.DataFrame(rows)


def test_the_terminal_the_json_and_the_report_say_once_that_one_shop_dominates(cli, table):
    write_conversations("c.jsonl", [chat(row["id"], "Hello") | row for row in table.to_dicts()])
    ran = cli("run", "g.yaml", "c.jsonl", "--cluster", "shop", "--json")
    assert SAID in ran.stderr and sum(SAID in one for one in ran.data["warnings"]) == 1

    def mentions(*flags):
        cli("report", "--out", "page.html", *flags)
        return Path("page.html").read_text(encoding="utf-8").count("the largest of 11")

    assert (mentions(), mentions("--by", "team"), mentions("--cluster", "team")) == (1, 1, 0)
    assert SAID in cli("diff", "latest", "latest").stderr
    assert "dominate" not in cli("diff", "latest", "latest", "--cluster", "team").stderr


def test_weights_can_make_a_cluster_dominate(table):
    table = table.with_columns(worth=1 + 50 * (pl.col("team") == 0))
    assert aggregate("g.yaml", table, cluster="team").warnings == ()
    assert "85% of the weight" in aggregate("g.yaml", table, cluster="team", weight="worth").warnings[0]


def test_a_dominated_slice_is_named_though_the_whole_is_even(table):
    table = table.with_row_index().with_columns(early=(pl.col("team") == 0) | (pl.col("index") < 5))
    [warning] = aggregate("g.yaml", table, cluster="team", by=["early"], min_slice=10).warnings
    assert warning.endswith("whose intervals are wide: early=True")


def test_an_audit_says_when_most_labels_are_of_one_cluster(table):
    labels = table.with_row_index().filter((pl.col("team") == 0) | (pl.col("index") < 5)).select("id", "ok")
    found = fidelity("g.yaml", verdicts=table, labels=labels, cluster="team")
    assert any("`team` dominate the labels" in warning for warning in found.warnings)
