"""docs/development.md says how to install the server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# With its own process ids, so that the server cannot outlive the test.
ONLY_LOOPBACK = [
    *("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
]


def can_make_a_namespace():
    try:
        return subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def test_a_real_phoenix_gives_whole_sessions_and_labels_and_takes_results(tmp_path):
    if not (program := os.environ.get("GRAPH_ENGINE_TEST_PHOENIX")):
        pytest.skip("no Phoenix: set GRAPH_ENGINE_TEST_PHOENIX to its `phoenix` program")
    if not can_make_a_namespace():
        pytest.skip("Phoenix was not started, since no network namespace with only loopback can be made")
    finished = subprocess.run(
        [*ONLY_LOOPBACK, sys.executable, "-m", "tests.integrations.real_phoenix", Path(program).absolute()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
