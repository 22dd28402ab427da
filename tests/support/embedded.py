"""Short transcripts put to the real embedded model."""

from dataclasses import replace
from functools import cache

from graph_engine.definitions.judge import Example
from graph_engine.definitions.loading.load import load_judge
from graph_engine.judging.embedded.model import Embedded
from graph_engine.judging.examples import input_of
from graph_engine.judging.judge_input import Question
from graph_engine.models.encoder import Encoder

MODEL = Embedded(Encoder())
shipped = cache(load_judge)


def case(*lines, facts="", procedures="", **conversation):
    """Each line is `speaker: text`, with the speakers of a judge's examples."""
    turns = tuple(tuple(line.split(": ", 1)) for line in lines)
    made = input_of(Example(True, turns, facts, procedures))
    return replace(made, conversation=replace(made.conversation, **conversation))


def answer(judge, *lines, **options):
    """The judgment; for a judge that goes by ask, that of the worst one."""
    judge = shipped(judge) if isinstance(judge, str) else judge
    return MODEL.answer(case(*lines, **options), Question(judge))


def verdict(judge, *lines, **options):
    return answer(judge, *lines, **options).verdict
