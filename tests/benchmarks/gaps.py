"""How often two questions are wrongly made one gap or wrongly kept apart, and how grouping scales.

python -m tests.benchmarks.gaps [tuning]

Each row has a question, the same question in other words, and a different one that looks like it.
All are model-labelled. The thresholds were chosen on gap_tuning.csv: do not tune on held_out/questions.csv.
"""

import csv
import random
import sys
import time
from pathlib import Path

from graph_engine.worklists.meaning import QuestionGrouper

HERE = Path(__file__).parent


def report_errors(name, group, path):
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    for english in (True, False):
        own = [row for row in rows if (row["language"] == "en") == english]
        apart = sum(len(group([row["question"], row["same"]])) == 2 for row in own)
        joined = sum(
            len(group([row[one], row["different"]])) == 1 for row in own for one in ("question", "same")
        )
        print(
            f"{name}, {'English' if english else 'other languages'}: "
            f"{joined} of {2 * len(own)} wrongly joined, {apart} of {len(own)} wrongly apart"
        )


def cpu_seconds(count):
    rng = random.Random(0)
    words = sorted({word for word in (HERE / "gap_tuning.csv").read_text("utf-8").split() if word.isalpha()})
    texts = [f"Do you have the {' '.join(rng.sample(words, 3)).lower()} in stock?" for _ in range(count)]
    start = time.process_time()
    QuestionGrouper().group(texts)
    return time.process_time() - start


def main(which="held out"):
    path = HERE / ("gap_tuning.csv" if which == "tuning" else "held_out/questions.csv")
    report_errors("by meaning", QuestionGrouper().group, path)
    report_errors("without the encoder", QuestionGrouper(HERE / "no encoder").group, path)
    if which != "tuning":
        few, many = cpu_seconds(2500), cpu_seconds(10_000)
        print(f"10,000 wordings: {many:.0f} s of CPU, {many / few:.1f} times as much as 2,500")


if __name__ == "__main__":
    main(*sys.argv[1:])
