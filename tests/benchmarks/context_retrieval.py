"""Evidence for ten-turn conversations from a large catalogue: time, and whether named products are in it.

python -m tests.benchmarks.context_retrieval [PRODUCTS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from context_store import ContextStore
from tests.benchmarks.context_shops import catalogue, sentence

CONVERSATIONS = 100
JUDGE_CALL_SECONDS = 0.2


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def main(products=100_000):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "shop")
        (folder / "catalog").mkdir(parents=True)
        (folder / "catalog/products.csv").write_text(catalogue(rng, products))
        store = ContextStore(Path(scratch, "store.db"))
        added, adding = timed(store.add, folder, business="shop")
        snapshot = added.snapshots["shop"].id
        _, indexing = timed(store.evidence, snapshot, ["hello"])
        store = ContextStore(Path(scratch, "store.db"))
        _, loading = timed(store.evidence, snapshot, ["hello"])
        titles = [passage.title for passage in store.passages(snapshot)]
        found = seconds = 0
        for _ in range(CONVERSATIONS):
            named = rng.sample(titles, 10)
            turns = [f"{sentence(rng, 10)} {title} {sentence(rng, 10)}" for title in named]
            evidence, taken = timed(store.evidence, snapshot, turns)
            found += len({passage.title for passage in evidence.passages} & set(named))
            seconds += taken
    each = seconds / CONVERSATIONS
    print(f"{products:,} products: added in {adding:.1f} s, indexed once in {indexing:.1f} s")
    print(f"a later run loads the index in {loading:.2f} s")
    print(f"{each * 1000:.0f} ms a conversation, {each / JUDGE_CALL_SECONDS:.2f} of one 200 ms judge call")
    print(f"{found / (10 * CONVERSATIONS):.1%} of the products named were in the evidence")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
