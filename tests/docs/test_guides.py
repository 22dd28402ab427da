"""Every shell block of a guide runs, in order, and prints the lines that the guide quotes after it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.improving import model
from tests.support.server import ScriptedServer
from tests.support.tracing import KEYS, ScriptedLangfuse, traced

GUIDES = sorted((Path(__file__).parents[2] / "docs" / "guides").glob("*.md"))
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
DIVIDER = "=== next step ==="


def squeezed(text):
    return " ".join(text.split())


@pytest.fixture
def endpoint(guide):
    """The variables that lead to a scripted model, for a guide that asks its reader for one."""
    if "$MODEL" not in guide.read_text(encoding="utf-8"):
        yield {}
        return
    with ScriptedServer(model(), record=False) as server:
        yield {"MODEL": "scripted", "OPENAI_BASE_URL": server.url}


@pytest.fixture
def langfuse(guide):
    """The variables that lead to a scripted Langfuse with the example's traces, if a guide needs one."""
    if "LANGFUSE_BASE_URL" not in guide.read_text(encoding="utf-8"):
        yield {}
        return
    lines = (guide.parents[1] / "example" / "conversations.jsonl").read_text(encoding="utf-8").splitlines()
    with ScriptedLangfuse() as server:
        server.add(*(traced(json.loads(line)) for line in lines))
        yield KEYS | {"LANGFUSE_BASE_URL": server.url}
    scored = [trace for trace, name, *_ in server.shown if name.endswith(".state")]
    assert len(scored) == len(set(scored)) > 0.9 * len(lines)


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_runs_as_it_is_written(guide, endpoint, langfuse, tmp_path):
    steps = STEP.findall(guide.read_text(encoding="utf-8"))
    script = f"echo '{DIVIDER}'\n".join(commands for commands, _ in steps)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    finished = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=tmp_path,
        env=os.environ | endpoint | langfuse | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout
    assert any(quoted for _, quoted in steps), "the guide quotes no output"
    for (commands, quoted), output in zip(steps, finished.stdout.split(DIVIDER), strict=True):
        for line in quoted.splitlines():
            assert squeezed(line) in squeezed(output), f"{commands}\nprinted:\n{output}"
