"""What the benchmarks of `run` share: generated work, a server in its own process, and timed commands."""

import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.context_shops import sentence
from tests.support.measuring import verdict
from tests.support.server import Reply, ScriptedServer, prompt_text

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("GRAPH_ENGINE_DATA", ROOT.parent / "shared" / "data"))
AIRLINE = DATA / "airline"
NO_DATA = "skipped `airline`, which is absent: set GRAPH_ENGINE_DATA to the folder of public data"
OURS = "graph-engine"
CHECKOUTS = {OURS: ROOT}
if baseline := os.environ.get("GRAPH_ENGINE_BASELINE"):
    CHECKOUTS["baseline"] = Path(baseline).resolve()
AT_ONCE = 64
LATENCY = 0.2
TURNS = 10
QUESTIONS = [f"Did the agent keep rule {number} of the business?" for number in range(12)]


def write_conversations(folder, count, mention=lambda rng: ""):
    """Ten turns of about 200 bytes each, no two conversations alike."""
    rng = random.Random(0)
    with (folder / "conversations.jsonl").open("w") as file:
        for number in range(count):
            messages = [
                {"role": ("user", "assistant")[turn % 2], "content": f"{sentence(rng, 28)} {mention(rng)}"}
                for turn in range(TURNS)
            ]
            print(json.dumps({"id": f"c{number}", "business": "shop", "messages": messages}), file=file)


def write_graph(folder, questions=QUESTIONS, **judge):
    judges = {f"rule_{number}": {"question": question, **judge} for number, question in enumerate(questions)}
    states = [{"state": "good", "when": " and ".join(judges)}, {"state": "bad", "when": "true"}]
    graph = {"name": "bench", "version": 1, "judges": judges, "end_states": states, "rates": {"ok": "good"}}
    (folder / "graph.yaml").write_text(json.dumps(graph))


@dataclass
class Traffic:
    calls: int
    first: float
    """When the first request came, by the clock that all processes share."""
    last: float
    """When the last answer left."""
    most_at_once: int

    @property
    def rate(self):
        return self.calls / (self.last - self.first)


class Loopback:
    """A server that says yes to everything, in a process of its own so that it takes no client's time."""

    def __init__(self, latency):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, latency))

    def __enter__(self):
        self._process.start()
        self.url = self._pipe.recv()
        return self

    def __exit__(self, *_):
        self._pipe.send(False)
        self._process.join()

    def traffic(self):
        """What it has served since it was last asked."""
        self._pipe.send(True)
        return Traffic(*self._pipe.recv())


class _CountingServer(ScriptedServer):
    calls, first, last = 0, None, None

    async def _handle(self, request):
        self.first = self.first or time.monotonic()
        response = await super()._handle(request)
        self.calls, self.last = self.calls + 1, time.monotonic()
        return response


def _serve(pipe, latency):
    with _CountingServer(_yes, delay=latency, record=False) as server:
        pipe.send(server.url)
        while pipe.recv():
            seen = (server.calls, server.first, server.last, server.most_in_flight)
            server.calls, server.first, server.last, server.most_in_flight = 0, None, None, 0
            pipe.send(seen)


def _yes(body):
    """In the form that each client asks for: our schema, pydantic-evals' tool call, or Inspect's text."""
    content = json.dumps(verdict(True)) if "response_format" in body else "As scripted.\nGRADE: C"
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
    if tools := body.get("tools"):
        arguments = json.dumps({"reason": "As scripted.", "pass": True, "score": 1})
        function = {"name": tools[0]["function"]["name"], "arguments": arguments}
        call = {"id": "1", "type": "function", "function": function}
        choice |= {"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
    read = len(prompt_text(body)) // 3
    usage = {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20}
    about = {"id": "1", "object": "chat.completion", "created": 1, "model": body["model"]}
    return Reply(body=about | {"choices": [choice], "usage": usage})


@dataclass
class Spent:
    started: float
    seconds: float
    cpu: float
    peak_mb: float
    output: str

    @property
    def result(self):
        return json.loads(self.output)


def timed(command, folder, expected_status=0, code=ROOT):
    # An installed program has its bytecode, and does not compile itself at every start.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": str(code)}
    started = time.monotonic()
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        raise RuntimeError(f"{command} failed")
    seconds = time.monotonic() - started
    return Spent(started, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, output)


def command(folder, *words, code=ROOT):
    """The whole of a `graph-engine` command, from the checkout `code`."""
    return timed([sys.executable, "-m", "graph_engine", *words], folder, code=code)


def run_command(folder, server, store, *flags, code=ROOT):
    """The whole of `graph-engine run` on the folder's graph and conversations."""
    run = ["run", "graph.yaml", "conversations.jsonl", "--json"]
    model = ["--model", "scripted", "--base-url", server.url, "--concurrency", str(AT_ONCE)]
    return command(folder, *run, *model, "--store", store, *flags, code=code)
