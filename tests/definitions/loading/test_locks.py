from pathlib import Path

import pytest

from graph_engine.definitions.loading import locks
from graph_engine.definitions.loading.load import load_graph
from graph_engine.definitions.loading.locks import lock_problems, release
from graph_engine.errors import InputError
from tests.support.definitions import HEAD, graph_of, only_problem, write

RULES = "  - {state: s, when: n}\n", "  - {state: t, when: not n}\n"
GRAPH = HEAD + "  no: polite@1\nnodes: {n: a}\nrates: {r: b}\nend_states:\n" + "".join(RULES)
JUDGE = "name: polite\nversion: 1\nquestion: Polite?\n"


@pytest.fixture(autouse=True)
def lock(_empty_working_folder):
    write("judges/polite/v1.yaml", JUDGE)
    return release(graph_of(GRAPH))


def test_a_release_is_a_file_beside_the_graph_that_descriptions_do_not_disturb(lock):
    described = graph_of(GRAPH + "description: New words")
    assert lock == release(described) == Path("g@1.lock")
    assert lock_problems(described) == []


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("Is it a", "Is it z", "judge `a` changed"),
        ("{n: a}", "{n: b, m: a}", "node `n` changed; node `m` was added"),
        ("when: not n", "when: true", "the rule for `t` changed"),
        ("".join(RULES), "".join(reversed(RULES)), "the order of the rules changed"),
        ("rates: {r: b}\n", "", "rate `r` was removed"),
    ],
)
def test_a_change_of_meaning_is_named(old, new, moved):
    (problem,) = lock_problems(graph_of(GRAPH.replace(old, new)))
    assert problem.code == "released"
    assert problem.message.endswith(f"moved: {moved}")


def test_an_edited_judge_file_breaks_the_lock_and_cannot_be_released_over_it(lock):
    before = lock.read_text()
    write("judges/polite/v1.yaml", JUDGE + "guideline: Stricter.")
    assert "judge `no` changed" in only_problem(release, graph_of(GRAPH)).message
    assert lock.read_text() == before


def test_renaming_the_file_does_not_lift_the_lock_but_a_new_version_does():
    changed = GRAPH.replace("{n: a}", "{n: b}")
    assert lock_problems(load_graph(write("renamed.yaml", changed)))
    assert lock_problems(graph_of(changed.replace("version: 1", "version: 2"))) == []


@pytest.mark.parametrize(("old", "new"), [("format: 1", "format: 3"), ("fingerprint:", "print:")])
def test_a_lock_that_cannot_be_read_is_never_passed_or_overwritten(lock, old, new):
    lock.write_text(lock.read_text().replace(old, new))
    for action in (lock_problems, release):
        with pytest.raises(InputError, match=r"g@1\.lock"):
            action(graph_of(GRAPH))


@pytest.mark.parametrize("folder", ["site-packages/package", "checkout"])
def test_nothing_is_written_into_an_installed_package(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "SHIPPED", tmp_path / "checkout")
    path = write(f"{folder}/graphs/g/v1.yaml", HEAD)
    assert "installed package" in only_problem(release, load_graph(path)).message
    assert list(path.parent.iterdir()) == [path]
