import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from graph_engine.cli.main import main
from tests.support.browser import browser  # noqa: F401
from tests.support.measuring import Finished, as_marked
from tests.support.providers import DUMMY_AWS, serve  # noqa: F401
from tests.support.server import ScriptedServer
from tests.support.shortcuts import _certificates_read_once, _empty_store, _stores_migrated_once  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

PUBLIC_DATA = Path(
    os.environ.get("GRAPH_ENGINE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")
)


def pytest_configure():
    # As in the command. By default, the collector takes a tenth of the tests' time.
    gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no process is left to finish one alone."""
    items.sort(
        key=lambda item: not item.nodeid.startswith(("tests/docs/", "tests/web/", "tests/running/ray/"))
    )


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public labelled data is absent: set GRAPH_ENGINE_DATA to its folder")
    return PUBLIC_DATA


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "GRAPH_ENGINE_STORE"):
        monkeypatch.delenv(name, raising=False)
    for name in [
        name for name in os.environ if name.startswith(("ANTHROPIC_", "GOOGLE_", "GEMINI_", "AWS_"))
    ]:
        monkeypatch.delenv(name)
    for name, value in DUMMY_AWS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty working folder, which also holds the default store."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def server():
    """A model server that answers as each conversation is marked."""
    with ScriptedServer(as_marked) as scripted:
        yield scripted


@pytest.fixture
def cli(project, capsys):
    """Run `graph-engine` with these words, in this process and in `project`."""

    def invoke(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exited:
            main([str(word) for word in words])
        return Finished(exited.value.code, *capsys.readouterr())

    return invoke
