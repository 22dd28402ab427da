"""Coverage and mean width of the 95% intervals of `--cluster`, for businesses of equal and unequal sizes."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.clusters import CHANGES, DESIGNS, GRAPH, KINDS, Trials, coverage_and_width

LEAST_COVERAGE = 0.93


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2000)
    repeats, missed = parser.parse_args().repeats, 0
    print(f"{'':10}" + "".join(f"{design:>20}" for design in DESIGNS))
    with TemporaryDirectory() as folder:
        graph = Path(folder, "g.yaml")
        graph.write_text(GRAPH, encoding="utf-8")
        for kind in KINDS:
            count = repeats // 5 if kind in CHANGES else repeats  # A whole diff is slow.
            row = [coverage_and_width(Trials(graph, sizes, count), kind) for sizes in DESIGNS.values()]
            missed += sum(covered < LEAST_COVERAGE for covered, _ in row)
            print(
                f"{kind:10}" + "".join(f"{covered:14.1%}{width:6.3f}" for covered, width in row), flush=True
            )
    print(f"Cells with coverage under {LEAST_COVERAGE:.0%}: {missed}")
    sys.exit(int(missed > 0))


if __name__ == "__main__":
    main()
