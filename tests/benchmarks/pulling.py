"""Peak memory and time of `pull`, at one size and at ten times that.

python -m tests.benchmarks.pulling [SESSIONS [langfuse|phoenix]]
"""

import multiprocessing
import os
import sys
import tempfile
from datetime import timedelta

from tests.benchmarks import rig
from tests.support.tracing import KEYS, MARCH, ScriptedLangfuse, ScriptedPhoenix, exchange

SERVERS = {"langfuse": ScriptedLangfuse, "phoenix": ScriptedPhoenix}


def serve(pipe, service, count):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    with SERVERS[service]() as server:
        for number in range(count):
            server.add(exchange(f"s{number}", f"t{number}", MARCH + timedelta(seconds=number), f"Q{number}"))
        pipe.send(server.url)
        pipe.recv()
        pipe.send(len(server.paths))


def measure(service, count):
    pipe, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(
        target=serve, args=(theirs, service, count), daemon=True
    )
    server.start()
    pull = [sys.executable, "-m", "graph_engine", "pull", service, "--url", pipe.recv(), "--json"]
    with tempfile.TemporaryDirectory() as folder:
        spent = rig.timed([*pull, "--out", "pulled.jsonl", "--since", "2026-03-01"], folder)
    pipe.send(None)
    requests = pipe.recv()
    server.join()
    assert spent.result["pulled"] == count and not spent.result["warnings"]
    print(
        f"{count:9,} sessions from {service}: {spent.seconds:.1f} s, {spent.cpu:.1f} s of CPU, "
        f"{spent.peak_mb:.0f} MB at the peak, {requests:,} requests"
    )
    return spent


def main(count=10_000, service="langfuse"):
    os.environ.update(KEYS)
    small, large = measure(service, int(count)), measure(service, 10 * int(count))
    memory, cpu = large.peak_mb / small.peak_mb, large.cpu / small.cpu
    print(f"ten times the sessions: memory x{memory:.2f}, CPU x{cpu:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
