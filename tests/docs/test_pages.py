import re
import shutil
from pathlib import Path

import pytest

import graph_engine
from tests.support.measuring import as_marked
from tests.support.server import ScriptedServer

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted((ROOT / "docs/guides").glob("*.md")),
]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readmes_graph_is_sound(cli, project):
    (project / "g.yaml").write_text(blocks(ROOT / "README.md", "yaml")[0])
    assert cli("check", "g.yaml", "--json").data["ok"]


def test_the_readmes_commands_run(cli, project, monkeypatch):
    shutil.copytree(ROOT / "docs/example", project, dirs_exist_ok=True)
    with ScriptedServer(as_marked, record=False) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        (project / "our_support.yaml").write_text(blocks(ROOT / "README.md", "yaml")[0])
        for command in "".join(blocks(ROOT / "README.md", "sh")[1:]).splitlines():
            finished = cli(*command.partition("#")[0].split()[1:])
            assert finished.status == 0, finished.stderr


def test_the_python_page_runs_and_names_every_export(project, capsys):
    page = ROOT / "docs/python.md"
    shutil.copytree(ROOT / "docs/example/context", project / "docs/example/context")
    exec(blocks(page, "python")[0], {})
    assert capsys.readouterr().out.splitlines()[-2:] == ["model_gap_only", "0"]
    for name in graph_engine.__all__:
        assert getattr(graph_engine, name)
        assert f"`{name}`" in page.read_text(encoding="utf-8")
