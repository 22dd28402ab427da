"""Time and peak memory of reading each kind of file, at a usual size and at ten times that.

python -m tests.benchmarks.reading [CONVERSATIONS]
"""

import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from graph_engine.conversations.readers.read import read_conversations
from graph_engine.conversations.transcript import Conversation

TURNS = 8


def message(number, turn):
    text = f"Turn {turn} about order {number}. " + "The parcel has not come yet. " * 6
    return {"role": "assistant" if turn % 2 else "user", "content": text}


def record(number):
    return json.dumps({"id": number, "messages": [message(number, turn) for turn in range(TURNS)]})


def write_lines(file, count):
    file.writelines(record(number) + "\n" for number in range(count))


def write_array(file, count):
    file.writelines(("," if number else "[") + record(number) for number in range(count))
    file.write("]")


def write_export(file, count):
    """Fully interleaved: no conversation is whole until the last stretch of the file."""
    writer = csv.writer(file)
    writer.writerow(["ticket", "role", "text", "time"])
    for turn in range(TURNS):
        writer.writerows([n, *message(n, turn).values(), f"2026-03-14 09:3{turn}"] for n in range(count))


def write_traces(file, count):
    for turn in range(1, TURNS, 2):
        for number in range(count):
            names = {"id": "o", "traceId": f"{number}-{turn}", "sessionId": number, "type": "GENERATION"}
            history = [message(number, earlier) for earlier in range(turn)]
            call = {"startTime": f"2026-03-14 09:3{turn}", "input": history, "output": message(number, turn)}
            file.write(json.dumps(names | call) + "\n")


WRITERS = {
    "lines.jsonl": write_lines,
    "array.json": write_array,
    "export.csv": write_export,
    "traces.jsonl": write_traces,
}


def read(path):
    start = time.process_time()
    turns = sum(len(item.turns) for item in read_conversations([path]) if isinstance(item, Conversation))
    print(turns, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def measure(path, count):
    """In a process of its own, so that each peak stands alone."""
    with path.open("w", newline="") as file:
        WRITERS[path.name](file, count)
    command = [sys.executable, "-c", f"import sys, {__spec__.name} as this; this.read(sys.argv[1])", path]
    turns, seconds, peak = map(float, subprocess.check_output(command).split())
    assert turns == count * TURNS
    return seconds, peak


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        for name in WRITERS:
            (seconds, peak), (seconds_10, peak_10) = (
                measure(Path(folder, name), n) for n in (count, 10 * count)
            )
            ratios = f"time x{seconds_10 / seconds:.1f}, memory x{peak_10 / peak:.2f}"
            print(f"{name:13} {ratios}, {10 * count / seconds_10:,.0f} conversations a second")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
