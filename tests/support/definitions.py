"""Write definition files into the working folder, and read what the loader says of them."""

from pathlib import Path
from textwrap import dedent

import pytest

from graph_engine.definitions.loading.load import load_graph
from graph_engine.errors import InputError

HEAD = """\
name: g
version: 1
judges:
  a: {question: Is it a}
  b: {question: Is it b}
"""
"""Five lines, so what is appended starts on line 6."""


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text), encoding="utf-8", newline="")
    return path


def graph_of(text):
    return load_graph(write("g.yaml", text))


def problems_of(action, *arguments):
    with pytest.raises(InputError) as caught:
        action(*arguments)
    return caught.value.problems


def only_problem(action, *arguments):
    (problem,) = problems_of(action, *arguments)
    assert problem.fix
    return problem
