"""The embedded model, as the rest of the product sees it."""

import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.errors import InputError, Problem, did_you_mean
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.embedded.commitment import phrases
from graph_engine.judging.embedded.head import FEWEST_EXAMPLES, READS, Head
from graph_engine.judging.embedded.methods import METHODS, Method
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, cannot_tell
from graph_engine.judging.embedded.source_identity import source_identity
from graph_engine.judging.examples import input_of
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.models.encoder import Encoder
from graph_engine.verdict import Judgment

_HEAD_OPTIONS = ("reads", "examples")
# Read on import, since a long-lived process keeps running this code after the files are upgraded.
_SOURCE = source_identity()


class Embedded:
    """Synchronous and thread-safe. It is quickest when each thread finishes one conversation at a time."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._latest = threading.local()
        self._fitting = threading.Lock()
        self._head = lru_cache(maxsize=64)(self._fit)
        self._other_judge = lru_cache(maxsize=64)(load_judge)

    def identity(self, judge: Judge | None) -> str:
        """All that a verdict depends on besides the case. None stands for finding asks."""
        parts: list[object] = [self._encoder.identity, _SOURCE]
        if judge and (chosen := judge.embedded) and (method := METHODS.get(chosen.method)):
            examples = self._examples(judge) if method.fitted else ()
            taught = [[example.verdict, example.turns] for example in examples]
            parts += [chosen.method, _threshold(chosen, method), _reads(chosen), taught]
            parts += [chosen.options.get(name, "") for name in method.lists]
        return fingerprint("embedded", [*parts, judge is None])

    def check(self, judge: Judge) -> list[Problem]:
        """What would keep this judge from being answered. It loads no model."""
        faults = self._faults(judge, judge.embedded) if judge.embedded else ()
        return [Problem(f"`{judge.name}`: {message}", fix, judge.location) for message, fix in faults]

    def asks(self, conversation: Conversation) -> tuple[Ask, ...]:
        parsed = self._read(JudgeInput(conversation))
        if parsed.english:
            return tuple(parsed.asks)
        # With no ask, a judge would be `not_applicable`. One ask lets it say that it cannot read this.
        return tuple(Ask(turn.text, number) for number, turn in conversation.said_by(Role.CUSTOMER))[:1]

    def answer(self, judge_input: JudgeInput, question: Question) -> Judgment:
        judge, chosen = question.judge, question.judge.embedded
        if not chosen:
            return cannot_tell("This judge has no method for the embedded model.")
        # Evidence is not in the verdict's key unless the judge asks for it, so it must not be seen.
        parsed = self._read(judge_input if judge.evidence else JudgeInput(judge_input.conversation))
        if not parsed.english:
            return cannot_tell("The embedded model reads English only, and this is in another language.")
        method = METHODS[chosen.method]
        task = Task(
            _threshold(chosen, method),
            question.ask,
            _reads(chosen),
            partial(self._lean, judge),
            chosen.options,
        )
        return method.answer(parsed, task)

    def _read(self, judge_input: JudgeInput) -> ParsedInput:
        kept: list[ParsedInput] = getattr(self._latest, "parsed_inputs", [])
        kept = [parsed for parsed in kept if parsed.conversation is judge_input.conversation]
        parsed = next(
            (r for r in kept if r.judge_input.evidence is judge_input.evidence), None
        ) or ParsedInput(judge_input, self._encoder)
        self._latest.parsed_inputs = [parsed, *(other for other in kept if other is not parsed)][:2]
        return parsed

    def _lean(self, judge: Judge, text: str) -> float:
        with self._fitting:
            head = self._head(self._examples(judge), _reads(judge.embedded))
        return head.probability(text)

    def _fit(self, examples: tuple[Example, ...], reads: str) -> Head:
        texts = [READS[reads](input_of(example).conversation) for example in examples]
        return Head(self._encoder, texts, [example.verdict for example in examples])

    def _examples(self, judge: Judge) -> tuple[Example, ...]:
        other = judge.embedded and judge.embedded.options.get("examples")
        return self._other_judge(other).examples if other else judge.examples

    def _faults(self, judge: Judge, chosen: EmbeddedMethod) -> Iterator[tuple[str, str]]:
        name, method = chosen.method, METHODS.get(chosen.method)
        if not method:
            yield f"there is no embedded method `{name}`", did_you_mean(name, METHODS, _one_of(METHODS))
            return
        yield from _option_faults(chosen, method)
        if chosen.threshold is not None and method.threshold is None:
            yield f"`{name}` has no score to compare with a threshold", "remove `threshold`"
        elif chosen.threshold is not None and not 0 < chosen.threshold <= 1:
            yield f"the threshold {chosen.threshold:g} is out of range", "use a number above 0, and at most 1"
        if method.needs_evidence and not judge.evidence:
            yield f"`{name}` reads the business's facts", "add `evidence: true`"
        if judge.per_ask and not method.per_ask:
            yield f"`{name}` judges a whole conversation", "remove `per: ask`, or choose another method"
        if method.fitted:
            yield from self._head_faults(judge, chosen)

    def _head_faults(self, judge: Judge, chosen: EmbeddedMethod) -> Iterator[tuple[str, str]]:
        if (reads := _reads(chosen)) not in READS:
            yield f"`reads` cannot be `{reads}`", did_you_mean(reads, READS, _one_of(READS))
        try:
            labels = [example.verdict for example in self._examples(judge)]
        except InputError as error:
            yield f"its `examples` option cannot be used: {error.problems[0].message}", error.problems[0].fix
            return
        if min(labels.count(True), labels.count(False)) < FEWEST_EXAMPLES:
            counted = f"{labels.count(True)} of yes and {labels.count(False)} of no"
            yield (
                f"`{chosen.method}` has too few examples: {counted}",
                f"give at least {FEWEST_EXAMPLES} of each",
            )


def _option_faults(chosen: EmbeddedMethod, method: Method) -> Iterator[tuple[str, str]]:
    known = _HEAD_OPTIONS if method.fitted else method.lists
    for option in sorted(chosen.options.keys() - known):
        fix = did_you_mean(option, known, _one_of(known)) if known else "remove it"
        yield f"`{chosen.method}` has no option `{option}`", fix
    for option in method.lists[:1]:
        if not phrases(chosen.options.get(option, "")):
            yield f"`{chosen.method}` needs `{option}`", f'add `options: {{{option}: "refund, money back"}}`'


def _threshold(chosen: EmbeddedMethod, method: Method) -> float:
    return chosen.threshold or method.threshold or 0


def _reads(chosen: EmbeddedMethod | None) -> str:
    return chosen.options.get("reads", "customer") if chosen else "customer"


def _one_of(names: Iterable[str]) -> str:
    return f"use one of {', '.join(sorted(names))}"
