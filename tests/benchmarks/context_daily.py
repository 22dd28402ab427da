"""One day's `context add` for many businesses, against the first: time and growth of the store.

python -m tests.benchmarks.context_daily [BUSINESSES]
"""

import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import rig
from tests.benchmarks.context_shops import catalogue, sentence

PRODUCTS = 100
CHANGING = 0.2


def write_business(folder, rng):
    faq = "".join(f"{sentence(rng, 6)}?,{sentence(rng, 25)}\n" for _ in range(15))
    files = {
        "catalog/products.csv": catalogue(rng, PRODUCTS),
        "faq/faq.csv": "Question,Answer\n" + faq,
        "procedures/returns.md": "# Returns\n" + "".join(f"{n}. {sentence(rng, 15)}\n" for n in range(1, 7)),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)


def change_prices(path, rng):
    rows = path.read_text().splitlines()
    for n in rng.sample(range(1, len(rows)), 3):
        rows[n] = f"{rows[n].rpartition(',')[0]},{rng.randrange(100, 200)}.00"
    path.write_text("\n".join(rows))


def add(root, name):
    store = root / f"{name}.db"
    size = store.stat().st_size if store.exists() else 0
    words = ["context", "add", "context", "--store", store.name, "--json"]
    spent = rig.command(root, *words, code=rig.CHECKOUTS[name])
    growth = store.stat().st_size - size
    changed = len(spent.result["changed"])
    print(f"{name}: {changed} businesses changed, {spent.cpu:.1f} s of CPU, store grew {growth / 1e6:.2f} MB")
    return spent.cpu, growth


def main(businesses=3000):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        folders = [root / "context" / f"shop-{n}" for n in range(businesses)]
        for folder in folders:
            write_business(folder, rng)
        print(f"{sum(path.stat().st_size for path in root.rglob('*.*')) / 1e6:.0f} MB of files")
        first = {name: add(root, name) for name in rig.CHECKOUTS}
        for folder in rng.sample(folders, int(businesses * CHANGING)):
            change_prices(folder / "catalog/products.csv", rng)
        second = {name: add(root, name) for name in rig.CHECKOUTS}
    for name, (cpu, growth) in first.items():
        next_cpu, next_growth = second[name]
        print(f"{name}, next day over first: CPU {next_cpu / cpu:.2f}, growth {next_growth / growth:.3f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
