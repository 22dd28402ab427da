"""Edits to a judge that can change none of its verdicts, given what answers it."""

from collections.abc import Iterator
from dataclasses import replace

from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge
from graph_engine.errors import Problem
from graph_engine.judging.assignments import Assignment, Assignments
from graph_engine.judging.model import Model

_ENDPOINT = "to measure the new wording, choose an endpoint with --model"
_FIXES = {
    "question": _ENDPOINT,
    "guideline": _ENDPOINT,
    "examples": "examples teach only embedded classifiers, and serve `test --judges`; "
    "an endpoint reads the guideline",
    "embedded": "only `--model embedded` reads that key; an endpoint reads the guideline",
}


def ignored_edits(assignments: Assignments) -> Iterator[Problem]:
    for name, assignment in assignments.items():
        for key in sorted(assignment.judge.edited):
            for reader, fix in _ignoring(assignment, key):
                message = f"the edit to the `{key}` of `{name}` is ignored by {reader}"
                yield Problem(message, fix, assignment.judge.location, "ignored-edit", warning=True)


def _ignoring(assignment: Assignment, key: str) -> Iterator[tuple[str, str]]:
    judge = assignment.judge
    if kind := judge.decided_by:
        reader = "its `assert`" if judge.assertion else f"the {kind} `{judge.rule or judge.column}`"
        yield f"{reader}, which decides it", f"change or remove the `{kind}`"
    for model in dict.fromkeys(voter.model for voter in assignment.voters):
        if not _reads(model, judge, key):
            yield f"the model `{model.name}`", _FIXES[key]


def _reads(model: Model, judge: Judge, key: str) -> bool:
    """A model's identity for a judge covers all that it reads, so it moves with any key that matters."""
    altered = {
        "question": replace(judge, question=f"{judge.question}?"),
        "guideline": replace(judge, guideline=f"{judge.guideline}?"),
        "examples": replace(judge, examples=(*judge.examples, Example(True, ()))),
        "embedded": replace(judge, embedded=None if judge.embedded else EmbeddedMethod("ending")),
    }
    return model.identity(altered[key]) != model.identity(judge)
