from pathlib import Path

import pytest
import yaml
from pydantic import BaseModel

from graph_engine.definitions.yaml import elements
from graph_engine.definitions.yaml.located import read_yaml
from tests.support.definitions import only_problem, problems_of, write


class Item(BaseModel):
    weight: float
    active: bool = True


class Sample(BaseModel):
    texts: dict[str, str] = {}
    items: list[Item] = []


@pytest.fixture(autouse=True, params=[elements._LOADER, yaml.BaseLoader], ids=["libyaml", "python"])
def _either_parser(request, monkeypatch):
    monkeypatch.setattr(elements, "_LOADER", request.param)


def read(text):
    return read_yaml(write("f.yaml", text), Sample)


@pytest.mark.parametrize(
    "text",
    ["Y", "n", "yes", "no", "NO", "on", "off", "1.10", "1.1.0", "010", "08", "12:30", "1e3", "2026-01-05",
     "2026-13-45", "=", "退款", "C# or F#"],
)  # fmt: skip
def test_text_stays_text_as_a_key_and_as_a_value(text):
    assert read(f"texts:\n  {text}: {text}\n").value.texts == {text: text}


def test_keys_that_yaml_would_merge_stay_apart():
    assert list(read("texts: {yes: a, on: b, true: c, 1: d}").value.texts) == ["yes", "on", "true", "1"]


def test_the_model_converts_text_and_every_value_keeps_its_place():
    document = read("items:\n  - weight: 1e3\n    active: N\n")
    assert document.value.items == [Item(weight=1000, active=False)]
    assert str(document.at("items", 0, "active")) == "f.yaml:3:13"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("texts:\n  q: a\n  q: b\n", 3, "already on line 2"),
        ("texts:\n  q: Is order #12 refunded?\n", 2, "stops at `Is order`"),
        ("texts:\n  q: is order #abc refunded?\n", 2, "in quotes"),
        ("texts:\n  q: Is order # 12 refunded?\n", 2, "in quotes"),
        ("texts:\n  q: Is order\n    #12 refunded?\n", 2, "in quotes"),
        ("texts:\n  q: {{ x }}\n", 2, "in quotes"),
        ("texts:\n  q: !a AND b\n", 2, "write `not`"),
        ("texts:\n  q: !!python/name:os.getcwd x\n", 2, "tag"),
        ("texts:\n  q: Rule: be nice\n", 2, "in quotes"),
        ("texts:\n  q: *important* text\n", 2, "in quotes"),
        ("texts:\n  q: 'open\n\n", 2, "close the quote"),
        ("```yaml\ntexts: {}\n```\n", 1, "Markdown fence"),
        ("texts:\n  p:\xa0a\n  q: b\n", 2, "no-break space"),
        ("texts:\n\tq: a\n", 2, "indent with spaces"),
        ("texts:\n  q: 退款\x07\n", 2, "U+0007"),
        ("texts:\n  q: [a]\n", 2, "must be text"),
        ("texts:\n  q:\n", 2, "no value"),
        ("", 1, "empty"),
        ("# only a comment\n", 1, "empty"),
        ("- a\n", 1, "must be a mapping"),
        ("texts: {}\n---\ntexts: {}\n", 3, "second YAML document"),
        ("texts: &x\n  q: *x\n", 2, "names no anchor"),
        ("texts: " + "[" * 1000 + "]" * 1000, 1, "32 levels"),
        ("items:\n  - weight: 1\n    activ: no\n", 3, "did you mean `active`?"),
        ("items:\n  - weight: 0,5\n", 2, "must be a number"),
        ("items:\n  - active: no\n", 2, "has no `weight`"),
    ],
)
def test_a_surprise_is_one_error_with_its_line_and_a_fix(text, line, words):
    problem = only_problem(read, text)
    assert problem.location.line == line
    assert words in str(problem)


def test_ordinary_comments_are_not_taken_for_cut_text():
    text = "texts:\n  p: Is it done? # really?\n  q: a and b #todo\n  r: Two words  # see 12\n  #1 next\n"
    assert read(text).value.texts == {"p": "Is it done?", "q": "a and b", "r": "Two words"}


def test_aliases_nested_nine_deep_are_refused_before_they_are_expanded():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 10)]
    assert "100,000 values" in only_problem(read, "\n".join(["l0: &l0 x", *levels])).message


def test_aliases_count_towards_the_limits_on_depth_and_size():
    chain = "\n".join(["l0: &l0 x", *(f"l{n}: &l{n} [*l{n - 1}]" for n in range(1, 40))])
    assert "32 levels" in only_problem(read, chain).message
    assert "aliases expanded" in only_problem(read, f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 50}]").message


def test_aliases_and_merge_keys_work():
    items = read("items:\n  - &a {weight: 1, active: no}\n  - {<<: *a, weight: 2}\n  - *a\n").value.items
    assert [(item.weight, item.active) for item in items] == [(1, False), (2, False), (1, False)]


def test_a_fault_under_an_alias_is_reported_where_it_is_written():
    problems = problems_of(read, "items:\n  - &a {weight: heavy}\n  - *a\n")
    assert [problem.location.line for problem in problems] == [2]


def test_a_file_from_windows_reads_the_same():
    assert read("\ufeff---\r\ntexts:\r\n  q: |\r\n    a\r\n    b\r\n---\r\n").value.texts == {"q": "a\nb\n"}


def test_a_file_that_cannot_be_read_says_why():
    Path("latin.yaml").write_bytes("texts: {q: café}".encode("latin-1"))
    assert "UTF-8" in only_problem(read_yaml, Path("latin.yaml"), Sample).message
    assert "cannot read" in only_problem(read_yaml, Path("absent.yaml"), Sample).message
    assert "longer than" in only_problem(read, "#" * 2_000_001).message
