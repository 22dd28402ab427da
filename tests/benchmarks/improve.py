"""How often `improve` calls a gain real where no rewrite helps, and where one does."""

import sys

from tests.support.improving import ERROR, simulate

TRIALS = 1000
MOST_FALSE = 0.05
DESIGNS = {
    "40 labels": {"labels": 40},
    "100 labels": {},
    "100 labels, 20% failures": {"failures": 0.2},
    "100 labels, clusters of 2": {"cluster": 2},
    "100 labels, 6 rounds": {"rounds": 6},
    "300 labels": {"labels": 300},
    "300 labels, clusters of 5": {"labels": 300, "cluster": 5},
}


def report(name, **design):
    written, real = simulate(TRIALS, **design)
    print(f"  {name:28} written in {written:6.1%}, called real in {real:6.1%}", flush=True)
    return real


def main():
    print(f"No rewrite helps: every guideline has an NDR of {1 - 2 * ERROR:.1f}")
    worst = max([report(name, **design) for name, design in DESIGNS.items()])
    print("Every rewrite has an NDR of 0.7")
    for labels in (100, 300):
        report(f"{labels} labels", labels=labels, rewrites_error=0.15)
    if worst > MOST_FALSE:
        sys.exit(f"a gain was called real in {worst:.1%} of trials, which is over {MOST_FALSE:.0%}")


if __name__ == "__main__":
    main()
