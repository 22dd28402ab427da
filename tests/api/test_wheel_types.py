import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

import graph_engine

ROOT = Path(__file__).parents[2]


def install_wheel(folder):
    """Alone in a new environment, which spares mypy the reading of every dependency. Returns its Python."""
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", vars={"base": str(folder)})
    with ZipFile(wheel) as archive:
        archive.extractall(paths["purelib"])
    return Path(paths["scripts"], "python")


def test_a_type_checker_passes_right_calls_to_the_wheel_and_reports_each_wrong_one(project, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    program = Path(__file__).with_name("user_program.py").read_text()
    program += "".join(f"from graph_engine import {name}\n" for name in graph_engine.__all__)
    Path("program.py").write_text(program)
    python = install_wheel(project / "environment")

    command = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python, "program.py"]
    checked = subprocess.run(command, capture_output=True, text=True)

    reported = set(re.findall(r"^program\.py:(\d+): error: .*\[([\w-]+)\]$", checked.stdout, re.MULTILINE))
    marked = {
        (str(number), found[1])
        for number, line in enumerate(program.splitlines(), 1)
        if (found := re.search(r"# wrong: ([\w-]+)$", line))
    }
    assert marked and reported == marked, checked.stdout + checked.stderr
