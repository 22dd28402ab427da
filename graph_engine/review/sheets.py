"""What a person is shown of a job. A blind sheet holds no verdict, so no page can let one slip."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from context_store import Evidence
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Judge
from graph_engine.judging.prompts import Templates
from graph_engine.judging.references import reference_for
from graph_engine.results.judged import one_judged
from graph_engine.review.items import ReviewItem, answers, read_items
from graph_engine.review.own_sample import Questions
from graph_engine.review.samples import find_sample
from graph_engine.store.database import Store
from graph_engine.store.reviews.jobs import Job
from graph_engine.store.reviews.samples import Stage
from graph_engine.verdict import Judgment, Verdicts


@dataclass(frozen=True)
class Sheet:
    conversation: Conversation
    """Only what a judge sees: an id, a date or metadata could name its stratum, or mark it as golden."""
    evidence: Evidence | None
    questions: Mapping[str, Judge]
    judgments: Mapping[str, Judgment] = field(default_factory=dict)
    first: Verdicts = field(default_factory=dict)
    references: Mapping[str, str] = field(default_factory=dict)
    states: Mapping[str, str] = field(default_factory=dict)
    """The end states to choose from, with their descriptions."""
    with_facts: bool = False

    @cached_property
    def severity_guide(self) -> list[str]:
        """What a model is told of severity, line by line."""
        return Templates.find().render("severity", mark="").splitlines()

    @property
    def cited(self) -> set[int]:
        return {turn for judgment in self.judgments.values() for turn in judgment.turns}


def job_sheet(store: Store, job: Job) -> Sheet:
    sample = find_sample(store, job.sample)
    if job.stage is not Stage.ESCALATION:
        return _blind(store, sample.run, job.conversation, sample.judges)
    with store.reading() as connection:
        [item] = read_items(connection, sample, job.conversation)
    return open_sheet(store, item, {name: sample.judges[name] for name in item.disputed})


def open_sheet(store: Store, item: ReviewItem, questions: Mapping[str, Judge]) -> Sheet:
    """With the verdict, its reason and the first label of each of these questions."""
    judge_results = one_judged(store, item.sample.run, item.conversation).judge_results
    first = answers(item.at(Stage.FIRST))
    return replace(
        _blind(store, item.sample.run, item.conversation, questions),
        judgments={name: judge_results[name].judgment for name in questions},
        first={name: first[name] for name in questions},
    )


def own_sheet(store: Store, run: str, conversation: str, questions: Questions) -> Sheet:
    if not questions.state:
        return _blind(store, run, conversation, questions.judges)
    graph = questions.graph
    rules = {
        state: [rule.description for rule in graph.rules if rule.state == state] for state in graph.states
    }
    states = {state: " ".join(filter(None, said)) for state, said in rules.items()}
    # An end state follows from all the judges, so it needs the facts if any of them does.
    return replace(_blind(store, run, conversation, graph.asked), questions=questions.judges, states=states)


def _blind(store: Store, run: str, conversation: str, judges: Mapping[str, Judge]) -> Sheet:
    judged = one_judged(store, run, conversation)
    bare = replace(judged.conversation, id="", business=None, started_at=None, metadata={})
    needed = any(judge.evidence or judge.asserts_on_facts for judge in judges.values())
    references = {name: reference_for(judge, judged.conversation) for name, judge in judges.items()}
    return Sheet(
        bare, judged.evidence(store) if needed else None, judges, references=references, with_facts=needed
    )
