"""How well `support_outcomes` tells failed tasks from passed ones, from a strong model's kept verdicts.

python -m tests.benchmarks.outcomes

docs/accuracy.md says how the verdicts were made. They are model-labelled, and the labels are not shipped.
"""

from pathlib import Path

import polars as pl

import graph_engine
from tests.benchmarks.fidelity import DATA

VERDICTS = Path(__file__).with_name("outcome_verdicts")


def failure_score(data, table):
    """`table` is named after its set and the graph's version, and holds the held-out half of that set."""
    name, version = table.stem.split("-v")
    verdicts = pl.read_csv(table, infer_schema=False)
    labels = pl.read_csv(data / name / "labels.csv", infer_schema=False).join(verdicts, "id", "semi")
    cluster = "task" if "task" in verdicts.columns else None
    audit = graph_engine.fidelity(
        f"support_outcomes@{version}", verdicts=verdicts, labels=labels, cluster=cluster
    )
    return audit.to_dict()["nodes"]["failure"]


def described(score):
    low, high = score["ndr_interval"]
    found = f"{score['tp']} of {score['tp'] + score['fn']}"
    alarms = f"{score['fp']} of {score['fp'] + score['tn']}"
    return f"{score['ndr']:.2f} [{low:.2f}, {high:.2f}] | {found} | {alarms} ({score['fpr']:.0%})"


def main():
    if not DATA.is_dir():
        print("skipped: the public labelled data is absent. Set GRAPH_ENGINE_DATA to its folder.")
        return
    print("verdicts | NDR of failure [95% interval] | failures found | false alarms")
    for table in sorted(VERDICTS.glob("*.csv")):
        print(table.stem, described(failure_score(DATA, table)), sep=" | ")


if __name__ == "__main__":
    main()
