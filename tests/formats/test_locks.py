"""A lock of each format, on a graph with a rule of the user's own, still opens."""

import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize(("name", "covers_code"), [("format_1", False), ("format_2", True)])
def test_a_kept_lock_matches_and_guards_what_it_covered(cli, project, monkeypatch, name, covers_code):
    monkeypatch.setattr("graph_engine.judging.rules._registered", {})
    shutil.copytree(Path(__file__).parent / "locks", project, dirs_exist_ok=True)
    words = ("check", f"{name}.yaml", "--rules", "rules.py")
    assert cli(*words).status == 0
    Path("rules.py").write_text(Path("rules.py").read_text().replace("600", "60"))
    assert cli(*words).status == covers_code
    Path(f"{name}.yaml").write_text(Path(f"{name}.yaml").read_text().replace("brevity", "terseness"))
    assert cli(*words).status == 1
