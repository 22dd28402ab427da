"""A user's program, which is type-checked and never run. A line marked `# wrong` must be reported."""

from datetime import date
from pathlib import Path
from typing import assert_type

import graph_engine as ge


class Classifier:
    name = "classifier"
    version = "1"

    def answer(self, question: ge.JudgeQuestion) -> bool:
        return True


async def right(folder: str | None) -> None:
    result = ge.run("g", "c.jsonl", context=folder, since="2026-03-01", by="day", out="v.csv")
    assert_type(result.rates["success"], ge.Rate)
    assert_type(result.rates["success"].value, float | None)
    graph = ge.load_graph(Path("g.yaml"))
    assert_type(graph, ge.Graph)
    await ge.run_async(graph, [{"id": "1"}], store=Path("s.db"), until=date(2026, 3, 1), by=["day", "week"])
    ge.aggregate(graph, "v.csv", fail_under={"success": "90%", "closure": 0.5}, out=Path("v.parquet"))
    ge.run("g", ["a.csv", Path("b.csv")], models={"big": {"model": "m", "rpm": 60}}, judges={"polite": "big"})
    assert_type(ge.diff("latest~1", "latest", max_drop={"success": 0.02}), ge.Diff)
    assert_type(ge.plan("g", "c.jsonl", model="m", price={"input": 1, "output": 2.5}), ge.Plan)
    assert_type(ge.fidelity("g", run="latest", labels="l.csv", precision="5%", min_ndr=0.5), ge.Fidelity)
    assert_type(ge.fit("polite", run="latest", labels="l.csv", refit="head"), ge.JudgeFit)
    assert_type(ge.score("manners", "c.jsonl", levels=2, out="grades.csv"), ge.Scores)
    assert_type(ge.calibrate("r.csv", human_scale=(1, 5)), ge.Calibration)
    assert_type(ge.simulate_agent("s.yaml", lambda request: "Hello", repeats=3), ge.Simulation)
    assert_type(ge.curate("latest", "s.yaml", states="failure"), ge.Curation)
    ge.run("g", "c.jsonl", model=Classifier(), format="chats")
    ge.write_report(ge.load_run(by="day"), out="report.html")
    ge.convert("c.csv", "c.jsonl", map={"id": "ticket"})
    with ge.Review() as review:
        review.sample(size=50, judge="polite")


def wrong() -> None:
    ge.run("g", "c.jsonl", contxt="facts")  # wrong: call-arg
    ge.run("g", "c.jsonl", sample="ten")  # wrong: arg-type
    ge.run("g", "c.jsonl", mode="strcit")  # wrong: arg-type
    ge.run("g", "c.jsonl", max_drop={"success": 0.02})  # wrong: call-arg
    ge.run("g", "c.jsonl", model=object())  # wrong: arg-type
    ge.aggregate("g", "v.csv", fail_under=0.9)  # wrong: arg-type
    ge.Review().sample(sise=50)  # wrong: call-arg
    print(ge.load_run().rates["success"].valeu)  # wrong: attr-defined
    print(ge.agregate)  # wrong: attr-defined
