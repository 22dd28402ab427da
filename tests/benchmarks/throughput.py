"""Calls a second of `run`, a bare client, pydantic-evals and Inspect, and the time of a stored run.

python -m tests.benchmarks.throughput [ROUNDS]

12 judges on 200 conversations, 64 calls at once. Clients take turns, and each one's median round is shown.
"""

import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import graph_engine
from tests.benchmarks import rig
from tests.benchmarks.rig import AT_ONCE, CHECKOUTS, LATENCY, OURS, QUESTIONS, Loopback

CONVERSATIONS = 200
CALLS = CONVERSATIONS * len(QUESTIONS)
PEERS = ("pydantic-evals", "Inspect")
PEERS_PYTHON = Path(os.environ.get("GRAPH_ENGINE_PEERS", rig.ROOT / ".venv-bench"), "bin", "python")
CLIENTS = Path(__file__).with_name("peers") / "clients.py"


def measure(name, folder, server, store):
    if name in CHECKOUTS:
        spent = rig.run_command(folder, server, store, code=CHECKOUTS[name])
        assert spent.result["states"]["good"] == CONVERSATIONS
    else:
        python = PEERS_PYTHON if name in PEERS else sys.executable
        spent = rig.timed([python, CLIENTS, name, server.url, str(AT_ONCE)], folder)
    traffic = server.traffic()
    assert traffic.calls == CALLS and traffic.most_at_once <= AT_ONCE, traffic
    return traffic.rate, traffic.first - spent.started, spent.cpu / CALLS * 1000, spent.seconds


def race(names, folder, server, label, rounds):
    """Print each client's medians, and return its calls a second and its seconds in all."""
    measured = defaultdict(list)
    for turn in range(rounds):
        for name in names:
            measured[name].append(measure(name, folder, server, f"{name}-{label}-{turn}.db"))
    print(f"{label:16}{'calls/s':>8}{'(range)':>14}{'first request':>15}{'CPU a call':>12}{'in all':>9}")
    medians = {}
    for name, rows in measured.items():
        rate, first, cpu, seconds = map(median, zip(*rows, strict=True))
        spread = f"({min(rows)[0]:.0f}-{max(rows)[0]:.0f})"
        print(f"  {name:14}{rate:8.0f}{spread:>14}{first:13.2f} s{cpu:9.2f} ms{seconds:7.1f} s")
        medians[name] = rate, seconds
    return medians


def stored_command(folder, server, name):
    spent = rig.run_command(folder, server, f"{name}-slow-0.db", code=CHECKOUTS[name])
    assert spent.result["calls"] == {"made": 0, "reused": CALLS, "failed": 0}
    return spent.seconds, spent.cpu


def in_process(folder, server, store):
    model = {"model": "scripted", "base_url": server.url, "concurrency": AT_ONCE}
    started = time.monotonic()
    graph_engine.run(
        folder / "graph.yaml", folder / "conversations.jsonl", store=str(folder / store), **model
    )
    return time.monotonic() - started


def with_latency(names, folder, rounds):
    with Loopback(LATENCY) as server:
        medians = race(names, folder, server, "slow", rounds)
        shares = (f"{name} {rate * LATENCY / AT_ONCE:.0%}" for name, (rate, _) in medians.items())
        print(f"  of the ideal {AT_ONCE / LATENCY:.0f} calls/s: {', '.join(shares)}")
        repeats = [{name: stored_command(folder, server, name) for name in CHECKOUTS} for _ in range(5)]
        for name in CHECKOUTS:
            again, cpu = map(median, zip(*(repeat[name] for repeat in repeats), strict=True))
            share = again / medians[name][1]
            print(
                f"  stored, {name} as a command: {again:.2f} s ({cpu:.2f} s of CPU), {share:.3f} of the first"
            )
        in_process(folder, server, f"{OURS}-slow-0.db")  # Leaves nothing to import but the HTTP client.
        first, again = (in_process(folder, server, "own.db") for _ in range(2))
        print(f"  stored, in process: {again:.2f} s, {again / first:.3f} of the first")


def without_latency(names, folder, rounds):
    with Loopback(0) as server:
        medians = race(names, folder, server, "instant", rounds)
    if peers := [medians[name][0] for name in PEERS if name in medians]:
        print(f"  {OURS} over the best peer: {medians[OURS][0] / max(peers):.1f}x")


def main(rounds=3):
    names = [*CHECKOUTS, "bare", *(PEERS if PEERS_PYTHON.exists() else ())]
    if not PEERS_PYTHON.exists():
        print("skipped the peers, which are not installed: `make bench` installs them")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rig.write_conversations(folder, CONVERSATIONS)
        rig.write_graph(folder)
        (folder / "questions.json").write_text(json.dumps(QUESTIONS))
        with_latency(names, folder, rounds)
        without_latency(names, folder, rounds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
