"""The share of a run that goes to retrieval from a large catalogue.

python -m tests.benchmarks.catalogue [CONVERSATIONS...]

The throughput benchmark's run, with evidence for every judge and a product named in every turn. It is set
against the same run on a catalogue of 300 products, which is just enough to fill the evidence budget.
"""

import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import rig
from tests.benchmarks.context_shops import catalogue
from tests.support.measuring import write

SMALL, LARGE = 300, 100_000


def prepare(folder, products, server, code):
    """Stores the catalogue, and has a first run index it. Gives its titles, and what that run spent."""
    rows = catalogue(random.Random(0), products)
    write(folder / "context/shop/catalog/products.csv", rows)
    rig.command(folder, "context", "add", "context", "--store", "store.db", code=code)
    titles = [row.partition(",")[0] for row in rows.splitlines()[1:]]
    return titles, run(folder, titles, 1, server, code)


def run(folder, titles, count, server, code):
    rig.write_graph(folder, [f"{count}: {question}" for question in rig.QUESTIONS], evidence=True)
    rig.write_conversations(folder, count, lambda rng: rng.choice(titles))
    spent = rig.run_command(folder, server, "store.db", code=code)
    assert server.traffic().calls == count * len(rig.QUESTIONS)
    return spent


def measure(name, code, counts, server):
    with tempfile.TemporaryDirectory() as scratch:
        folders = {products: Path(scratch, str(products)) for products in (SMALL, LARGE)}
        titles, first = {}, {}
        for products, folder in folders.items():
            titles[products], first[products] = prepare(folder, products, server, code)
        print(f"{name}: the first run spends {first[LARGE].cpu - first[SMALL].cpu:.1f} s of CPU on indexing")
        for count in counts:
            small, large = (run(folders[size], titles[size], count, server, code) for size in folders)
            print(
                f"  {count:,} conversations: {small.seconds:.1f} s with {SMALL} products, "
                f"{large.seconds:.1f} s and {large.peak_mb:.0f} MB with {LARGE:,}, which take "
                f"{1 - small.seconds / large.seconds:.0%} of the time "
                f"and {1 - small.cpu / large.cpu:.0%} of the CPU"
            )


def main(counts):
    with rig.Loopback(rig.LATENCY) as server:
        for name, code in rig.CHECKOUTS.items():
            measure(name, code, counts, server)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [200, 1000])
