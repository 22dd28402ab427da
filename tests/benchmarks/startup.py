"""The CPU that a small command takes, nearly all of which goes to loading libraries.

python -m tests.benchmarks.startup [ROUNDS]
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks import rig

COMMANDS = (["--help"], ["check", "support_outcomes@1"], ["aggregate", "graph.yaml", "verdicts.csv"])


def main(rounds=5):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rig.write_graph(folder, rig.QUESTIONS[:2])
        (folder / "verdicts.csv").write_text("id,rule_0,rule_1\na,yes,yes\nb,yes,no\n")
        for words in COMMANDS:
            spent = [
                {name: rig.command(folder, *words, code=code).cpu for name, code in rig.CHECKOUTS.items()}
                for _ in range(rounds)
            ]
            medians = (f"{name} {median(one[name] for one in spent):.2f} s" for name in rig.CHECKOUTS)
            print(f"{words[0]}: {', '.join(medians)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
