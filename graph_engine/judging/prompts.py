"""Prompts, always in one order so that a provider can cache the prefix: instructions, transcript,
evidence, question."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Location, refuse
from graph_engine.fingerprint import fingerprint, short
from graph_engine.judging.judge_input import JudgeInput, Question
from graph_engine.judging.references import reference_for
from graph_engine.models.settings import Prompt
from graph_engine.resources import SHIPPED

_FOLDER = Path("judges", "prompts")
_NAMES = (
    "instructions",
    "transcript",
    "evidence",
    "question",
    "severity",
    "reference",
    "asks",
    "criterion",
    "relevance",
    "score",
    "audit",
)
_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
_compiled = lru_cache(maxsize=64)(_ENVIRONMENT.from_string)


class Templates:
    """The Jinja sources of the prompts. Users' text is only ever a value in them."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = dict(sources)

    @classmethod
    def find(cls) -> "Templates":
        """The working folder's own templates where it has them, else the shipped ones."""
        return cls({name: _read(_own(name) or SHIPPED / _FOLDER / f"{name}.j2") for name in _NAMES})

    def identity(self, *names: str) -> str:
        """Names the templates that make a prompt with these parts after the transcript."""
        return fingerprint("prompt", [self.sources[name] for name in ("instructions", "transcript", *names)])

    def render(self, name: str, **values: object) -> str:
        where = str(_FOLDER / f"{name}.j2")
        try:
            return _compiled(self.sources[name]).render(values)
        except Exception as error:  # A template is the user's program, and can raise anything.
            line = error.lineno if isinstance(error, TemplateSyntaxError) else None
            fix = "mend it, or delete it to use the shipped one"
            raise refuse(f"this template fails: {error}", fix, Location(where, line)) from error


def templates_behind(judge: Judge, sources: Mapping[str, str]) -> dict[str, str]:
    """A run's templates, less those that cannot bear on this judge and that older runs lack."""
    used = {"severity": judge.severity, "reference": judge.reference}
    return {name: source for name, source in sources.items() if used.get(name, True)}


def own_templates() -> list[Path]:
    """The working folder's templates that hide shipped ones."""
    return [path for path in map(_own, _NAMES) if path]


def _own(name: str) -> Path | None:
    path = _FOLDER / f"{name}.j2"
    return path if path.is_file() and path.resolve() != SHIPPED / path else None


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise refuse(
            f"cannot read this template: {error}", "save it as UTF-8", Location(str(path))
        ) from error


class Prompts:
    """The prompts about one conversation. What they share is rendered once."""

    def __init__(self, templates: Templates, judge_input: JudgeInput) -> None:
        self._templates = templates
        self._input = judge_input
        # A transcript cannot hold its own hash, so nothing in it can pass for a heading.
        self.mark = short(judge_input.conversation.digest)

    def for_question(self, question: Question) -> Prompt:
        judge = question.judge
        tail = self._render("question", question=judge.question, guideline=judge.guideline, ask=question.ask)
        if judge.severity:
            # It continues the question's last section, which names the keys of the reply.
            tail = f"{tail.rstrip()}\n{self._render('severity')}"
        if reference := reference_for(judge, self._input.conversation):
            tail = f"{self._render('reference', reference=reference)}\n{tail}"
        return self.ending_with(tail, evidence=judge.evidence, trial=question.trial)

    def for_asks(self) -> Prompt:
        return replace(self.ending_with(self._render("asks"), evidence=False), worth_caching=False)

    def ending_with(self, tail: str, *, evidence: bool, trial: int = 0) -> Prompt:
        shared = (self._transcript, self._evidence) if evidence else (self._transcript,)
        return Prompt(self._instructions, shared, tail, trial)

    def _render(self, name: str, **values: object) -> str:
        return self._templates.render(name, mark=self.mark, **values)

    @cached_property
    def _instructions(self) -> str:
        return self._templates.render("instructions")

    @cached_property
    def _transcript(self) -> str:
        return self._render("transcript", **_shown(self._input.conversation))

    @cached_property
    def _evidence(self) -> str:
        evidence = self._input.evidence
        passages = [
            {"kind": passage.kind, "title": passage.title, "text": passage.text}
            for passage in (evidence.passages if evidence else ())
        ]
        return self._render("evidence", passages=passages, excerpt=bool(evidence and evidence.excerpt))


def _shown(conversation: Conversation) -> dict[str, object]:
    """Only what a verdict's key covers: a template never gets the id, the business or the metadata."""
    return {
        "turns": conversation.turns,
        "tools": [json.dumps(tool, ensure_ascii=False, sort_keys=True) for tool in conversation.tools],
        "tools_recorded": conversation.tools_recorded,
        "in_progress": conversation.in_progress,
    }
