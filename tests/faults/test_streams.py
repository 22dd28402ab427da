import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from graph_engine.cli.main import main

ROOT = Path(__file__).parents[2]
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")

INTERRUPTED_IMPORT = """
import signal, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise ImportError(name) if sys.argv[2] == "wrapped" else error

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
from graph_engine.cli.main import main
main(["check", "support_outcomes@1"])
"""


def python(*words, stdout=None):
    return subprocess.run(
        [sys.executable, *words], stdout=stdout, stderr=subprocess.PIPE, text=True, cwd=ROOT
    )


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return writer


@needs_a_full_disk
def test_output_on_a_full_disk_is_one_message_and_not_a_failed_gate():
    with Path("/dev/full").open("w") as full:
        finished = python("-m", "graph_engine", "--version", stdout=full)
    assert finished.returncode == 2
    assert finished.stderr.startswith("the output cannot be written: No space left on device")
    assert len(finished.stderr.splitlines()) == 2


def test_a_reader_that_has_gone_ends_the_command_quietly():
    with os.fdopen(closed_pipe(), "w") as pipe:
        finished = python("-m", "graph_engine", "check", "--help", stdout=pipe)
    assert (finished.returncode, finished.stderr) == (141, "")


@needs_a_full_disk
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("stdout", ["check", "support_outcomes@1"]),
        ("stdout", ["check", "support_outcomes@1", "--json"]),
        ("stdout", ["check", "--help"]),
        ("stderr", ["check", "missing.yaml"]),
        ("stderr", ["check", "--no-such-flag"]),
    ],
)
def test_every_kind_of_lost_output_has_its_own_status(project, monkeypatch, name, words):
    for target, status in (("/dev/full", 2), (closed_pipe(), 141)):
        stream = open(target, "w")  # noqa: PTH123, SIM115
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as exited:
            patch.setattr(sys, name, stream)
            main(words)
        assert exited.value.code == status
        with suppress(OSError):
            stream.close()


@pytest.mark.parametrize(("library", "form"), [("typer", "plain"), ("rich", "wrapped"), ("yaml", "wrapped")])
def test_ctrl_c_while_the_command_loads_leaves_no_traceback(library, form):
    finished = python("-c", INTERRUPTED_IMPORT, library, form)
    assert (finished.returncode, finished.stderr) == (130, "")
