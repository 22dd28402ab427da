"""The workflow and the test on the CI page, run on a machine that has the baseline's file and no store."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from graph_engine import simulate_agent
from tests.docs.test_pages import ROOT, blocks

PAGE = ROOT / "docs/ci.md"
CONTEXT = {"${{ github.token }}": "test-token", "${{ github.event.number }}": "7"}


@pytest.fixture
def checkout(project):
    shutil.copytree(ROOT / "docs/example", "example")
    [graph] = re.findall(
        r"launch.yaml <<'END'\n(.*?)^END", (ROOT / "docs/guides/regression.md").read_text(), re.M | re.S
    )
    Path("launch.yaml").write_text(graph)
    simulate_agent(
        ["example/scenarios.yaml", "example/regression.yaml"], "example/agent.py:v1", out="production.jsonl"
    )
    shutil.rmtree(".graph-engine")


@pytest.fixture
def github():
    """Its address, and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body["body"]))
            self.send_response(201)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def failed_steps(url, agent):
    workflow = yaml.safe_load(blocks(PAGE, "yaml")[0])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    runner = {"GITHUB_API_URL": url, "GITHUB_REPOSITORY": "shop/agent", "no_proxy": "127.0.0.1"}
    failed = []
    for step in workflow["jobs"]["gate"]["steps"]:
        if step.get("name", "Install") != "Install" and (not failed or "if" in step):
            own = {name: CONTEXT[value] for name, value in step.get("env", {}).items()}
            variables = os.environ | runner | own | {"PATH": path, "AGENT": agent}
            if subprocess.run(["bash", "-e", "-c", step["run"]], env=variables).returncode:
                failed.append(step["name"])
    return failed


@pytest.mark.skipif(not shutil.which("curl"), reason="the workflow needs curl")
@pytest.mark.parametrize(
    ("agent", "failed", "said"),
    [
        ("hasty", ["Gate"], "| cancel-declined | broken in consent |"),
        ("v2", [], "0 broken, 9 fixed"),
        ("absent", ["Play the scenarios"], "could not run"),
    ],
)
def test_the_workflow_posts_one_comment_whether_or_not_it_passes(checkout, github, agent, failed, said):
    url, requests = github
    assert failed_steps(url, f"example/agent.py:{agent}") == failed
    [(path, authorization, comment)] = requests
    assert (path, authorization) == ("/repos/shop/agent/issues/7/comments", "Bearer test-token")
    assert said in comment
    if agent != "absent":
        assert len(ElementTree.parse("gate.xml").findall(".//failure")) == len(failed)


def test_the_pytest_example_passes_the_fixed_agent_and_names_what_the_hasty_one_broke(checkout):
    def run_example(agent):
        names = {}
        exec(blocks(PAGE, "python")[0].replace(":v2", f":{agent}"), names)
        names["test_the_agent_breaks_no_case"]()

    run_example("v2")
    with pytest.raises(AssertionError, match=r"cancel-declined: broken in consent: .*cancel_order"):
        run_example("hasty")
