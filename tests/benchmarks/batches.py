"""Peak memory and CPU of both rounds of `run --batch-dir`, at one size and at ten times that.

python -m tests.benchmarks.batches [CONVERSATIONS]
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks import rig
from tests.support.batches import results_for, save_results
from tests.support.measuring import verdict

JUDGES = 2
WAITING = 4
RUN = ["run", "graph.yaml", "conversations.jsonl", "--model", "any", "--batch-dir", "batch", "--json"]


def measure(count):
    command = [sys.executable, "-m", "graph_engine", *RUN]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rig.write_conversations(folder, count)
        rig.write_graph(folder, rig.QUESTIONS[:JUDGES])
        writing = rig.timed(command, folder, WAITING)
        files = [folder / name for name in writing.result["requests"]]
        largest = max(path.stat().st_size for path in files)
        save_results(folder / "batch", results_for(reversed(files), lambda body: verdict(True)))
        reading = rig.timed(command, folder)
    assert writing.result["pending"] == count * JUDGES and reading.result["states"]["good"] == count
    print(f"{count:9,} conversations: {len(files)} request files of at most {largest / 1e6:.1f} MB")
    rounds = {"writing requests": writing, "reading results": reading}
    for name, spent in rounds.items():
        print(f"  {name}: {spent.cpu:.1f} s of CPU, {spent.peak_mb:.0f} MB at the peak", flush=True)
    return rounds


def main(count=10_000):
    small, large = measure(count), measure(10 * count)
    for name in small:
        memory, cpu = large[name].peak_mb / small[name].peak_mb, large[name].cpu / small[name].cpu
        print(f"ten times the conversations, {name}: memory x{memory:.2f}, CPU x{cpu:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
