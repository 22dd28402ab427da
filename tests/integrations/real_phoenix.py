"""Pulls from a real Phoenix, and pushes to it. test_real_phoenix.py runs this in a network namespace."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import graph_engine
from tests.support.measuring import POLITE_AND_DONE, as_marked, write
from tests.support.server import Reply, ScriptedServer
from tests.support.tracing import at, exchange, span

URL = "http://127.0.0.1:6006"
PROJECT = "/v1/projects/support"
PATIENCE = 240


def call(path, body=None):
    data = body and json.dumps({"data": body}).encode()
    request = Request(URL + path, data, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return json.load(response).get("data")


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError):
            if holds():
                return
        time.sleep(0.5)
    raise TimeoutError(Path("phoenix.log").read_text()[-3000:])


@contextmanager
def phoenix(program):
    # Its gRPC port listens on every interface, whatever its host is.
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the namespace has more than loopback"
    settings = {
        "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
        "PHOENIX_TELEMETRY_ENABLED": "false",
        "PHOENIX_HOST": "127.0.0.1",
        "PHOENIX_PORT": "6006",
        "PHOENIX_WORKING_DIR": str(Path("phoenix").absolute()),
        "HOME": str(Path.cwd()),
        "PATH": os.environ["PATH"],
    }
    with Path("phoenix.log").open("w") as log:
        server = subprocess.Popen([program, "serve"], env=settings, stdout=log, stderr=log)
    try:
        wait_until(lambda: server.poll() is not None or call("/v1/projects"))
        assert server.poll() is None, Path("phoenix.log").read_text()[-3000:]
        yield
    finally:
        server.kill()
        server.wait()


def add(*exchanges):
    spans = [span(step) for steps in exchanges for step in steps]
    call(f"{PROJECT}/spans", spans)
    wait_until(lambda: call(f"{PROJECT}/spans?span_id={spans[-1]['context']['span_id']}"))


def pull(**options):
    data = graph_engine.pull("phoenix", "c.jsonl", url=URL, project="support", **options)
    return data, {one["id"]: one for one in map(json.loads, Path("c.jsonl").read_text().splitlines())}


def judge(script):
    with ScriptedServer(script) as model:
        graph_engine.run(write("g.yaml", POLITE_AND_DONE), "c.jsonl", model="m", base_url=model.url)


def shown(kind, target):
    found = call(f"{PROJECT}/{kind}_annotations?{kind}_ids={target}&limit=100")
    return sorted((one["name"], one["result"]["label"], one["result"]["score"]) for one in found)


def check_pulling():
    add(
        *(exchange(f"s{n}", f"t{n}", at(1 + n / 100), f"Question {n}") for n in range(150)),
        *(exchange("123", f"long{hour}", at(hour), f"At {hour}") for hour in (-50, 5, 50)),
        exchange("outside", "early", at(-5)),
        exchange(None, "lone", at(6), "not-polite"),
    )
    data, pulled = pull(since="2026-03-02", until="2026-03-02")
    assert (data["pulled"], data["spans"]) == (152, 308), data
    assert [one["content"] for one in pulled["123"]["messages"][::2]] == ["At -50", "At 5", "At 50"]


def check_pushing():
    judge(as_marked)
    for _ in range(2):
        assert not graph_engine.push("latest", "phoenix", url=URL)["refused"]
    passed = [("small@1.rate.politeness", "yes", 1), ("small@1.rate.resolution", "yes", 1)]
    assert shown("session", "123") == [*passed, ("small@1.state", "resolved", None)]
    assert ("small@1.state", "rude", None) in shown("span", "lone-root")


def check_replacing_and_refusing():
    add(exchange("123", "longer", at(60), "One more thing"))
    assert pull(update=True)[0]["conversations"] == 152
    with Path("c.jsonl").open("a") as file:
        gone = Path("c.jsonl").read_text().splitlines()[0].replace('"123"', '"gone"')
        print(gone, file=file)
    judge(lambda body: Reply(refusal="I will not."))
    refused = graph_engine.push("latest", "phoenix", url=URL)["refused"]
    assert [(one["id"], one["reason"]) for one in refused] == [("gone", "the server has no session `gone`")]
    assert [one[1:] for one in shown("session", "123")] == [("unknown", None)] * 2 + [("undecided", None)]


def check_labels():
    for kind, target in {"session": "s1", "trace": "t2", "span": "t3-root"}.items():
        said = {f"{kind}_id": target, "name": "polite", "annotator_kind": "HUMAN", "result": {"label": "no"}}
        call(f"/v1/{kind}_annotations?sync=true", [said])
    pull(update=True, labels="labels.csv")
    assert Path("labels.csv").read_text().split() == ["id,rater,polite", "s1,,no", "s2,,no", "s3,,no"]


if __name__ == "__main__":
    with phoenix(sys.argv[1]):
        check_pulling()
        check_pushing()
        check_replacing_and_refusing()
        check_labels()
