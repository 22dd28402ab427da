import re
import shutil
from pathlib import Path

import pytest

import graph_engine
from graph_engine.judging.embedded import model, source_identity
from graph_engine.judging.embedded.source_identity import sources
from tests.support.embedded import MODEL, shipped

PACKAGE = Path(graph_engine.__file__).parent


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("source")
    shutil.copytree(PACKAGE, root / "graph_engine", ignore=shutil.ignore_patterns("__pycache__"))
    return root


@pytest.mark.parametrize(
    ("file", "matters"),
    [
        ("judging/embedded/grounding.py", True),
        ("judging/tool_results.py", True),
        ("conversations/failures.py", True),
        ("text/cues.py", True),
        ("text/english.py", True),
        ("models/encoder.py", True),
        ("report/terminal.py", False),
    ],
)
def test_an_edit_changes_the_identity_exactly_when_a_verdict_can_depend_on_it(copy, file, matters):
    before = source_identity.source_identity(copy)
    with (copy / "graph_engine" / file).open("a", encoding="utf-8") as source:
        source.write("EDITED = True\n")
    assert (source_identity.source_identity(copy) != before) is matters


def test_another_version_of_a_library_changes_the_identity(monkeypatch):
    before = source_identity.source_identity()
    monkeypatch.setattr(source_identity, "version", lambda name: "0")
    assert source_identity.source_identity() != before


def test_the_source_is_in_the_key_of_verdicts_and_of_asks(monkeypatch):
    judges = (None, shipped("state_consistent"))
    before = set(map(MODEL.identity, judges))
    monkeypatch.setattr(model, "_SOURCE", "other")
    assert before.isdisjoint(map(MODEL.identity, judges))


def test_no_module_escapes_by_an_import_that_cannot_be_followed():
    found = sources()
    methods = {
        f"graph_engine.judging.embedded.{path.stem}" for path in PACKAGE.glob("judging/embedded/[!_]*.py")
    }
    assert methods <= found.keys()
    assert [name for name, text in found.items() if re.search(r"^\s*from \.|import_module", text, re.M)] == []
