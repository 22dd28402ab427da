"""Which judges `--lazy` asks in a graph that is too large for exact shares."""

from graph_engine.logic.decider import Decider
from graph_engine.verdict import Verdict
from tests.support.graphs import written_graph

JUDGES = [f"j{number:02}" for number in range(40)]


def decider(tmp_path, **rates):
    return Decider(written_graph(tmp_path, " ".join(JUDGES), rates=rates))


def test_the_judge_that_most_nodes_read_is_asked_first_and_may_spare_all_the_others(tmp_path):
    large = decider(tmp_path, r=" and ".join(f"(j39 or {name})" for name in JUDGES[:-1]))
    assert large.next_judges({}, {}) == ("j39",)
    assert large.next_judges({"j39": Verdict.YES}, {}) == ()


def test_the_cheapest_of_equally_decisive_judges_is_asked_first(tmp_path):
    assert decider(tmp_path, r=" and ".join(JUDGES)).next_judges({}, {"j17": 0.5}) == ("j17",)


def test_judges_that_are_needed_whatever_the_others_say_are_asked_together(tmp_path):
    large = decider(tmp_path, a="j00", b="j01 and j02", rest=" or ".join(JUDGES[3:]))
    assert large.next_judges({"j01": Verdict.YES}, {}) == ("j00", "j02")


def test_a_judge_whose_node_is_settled_is_not_asked_however_cheap(tmp_path):
    large = decider(tmp_path, r=f"(j00 or j01) and {' and '.join(JUDGES[2:])}")
    assert "j01" not in large.next_judges({"j00": Verdict.YES}, {"j01": 0})
