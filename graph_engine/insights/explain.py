"""Why one conversation of a run ended where it did."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from math import log
from typing import Any

from context_store.evidence import Evidence, Passage
from graph_engine.conversations.links import source_link
from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.expression import spell
from graph_engine.definitions.graph import Graph
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.logic.decider import Decider
from graph_engine.logic.decision import Outcome
from graph_engine.logic.explanation import Explanation, explain
from graph_engine.results.judged import Judged
from graph_engine.verdict import Scope, to_columns

_OUTCOMES = {Outcome.HIT: "yes", Outcome.MISS: "no", Outcome.OUTSIDE: "not_counted"}


@dataclass(frozen=True)
class ConversationExplanation:
    """A conversation's end state, with all that it rests on."""

    run: str
    graph: Graph
    conversation: Conversation
    findings: Mapping[str, JudgeResult]
    logic: Explanation
    evidence: Evidence | None
    passages: tuple[Passage, ...]
    """Those of the evidence, the nearest in wording to the conversation and the deciding reasons first."""

    @property
    def undecided(self) -> bool:
        return bool(self.logic.decision.possible_states) and self.logic.decision.state is None

    @property
    def rates(self) -> dict[str, str]:
        """For each rate: `yes`, `no`, `not_counted` or `unknown`."""
        counted = self.conversation.scope is Scope.COMPLETE
        return {
            name: _OUTCOMES.get(outcome, "unknown") if counted else "not_counted"
            for name, outcome in self.logic.decision.rates.items()
        }

    def to_dict(self) -> dict[str, Any]:
        logic, decision = self.logic, self.logic.decision
        return {
            "run": self.run,
            "id": self.conversation.id,
            "business": self.conversation.business,
            "link": source_link(self.conversation),
            "graph": self.graph.label,
            "fingerprint": self.graph.fingerprint,
            "scope": self.conversation.scope,
            "state": decision.state,
            "rule": None if decision.rule is None else self._rule(decision.rule),
            "overridden": [self._rule(index) for index in logic.overridden],
            "forcing": to_columns(logic.forcing),
            "possible_states": decision.possible_states,
            "settling": logic.settling,
            "causes": decision.causes,
            "nodes": dict(decision.nodes),
            "rates": self.rates,
            "verdicts": {name: self._judge_result(name) for name in self.graph.asked},
            "turns": [turn.shown() for turn in self.conversation.turns],
            "evidence": self._evidence(),
        }

    def _rule(self, index: int) -> dict[str, Any]:
        rule = self.graph.rules[index]
        return {"number": index + 1, "state": rule.state, "when": spell(rule.when)}

    def _judge_result(self, name: str) -> dict[str, Any]:
        judge_result = self.findings[name]
        answers = [
            {"model": one.model, "ask": one.ask and asdict(one.ask), **asdict(one.judgment)}
            for one in judge_result.answers
        ]
        assumed = self.logic.decision.assumed.get(name)
        return {**asdict(judge_result.judgment), "assumed": assumed, "answers": answers}

    def _evidence(self) -> dict[str, Any] | None:
        if self.evidence is None:
            return None
        passages = list(map(asdict, self.passages))
        return {"snapshot": self.evidence.snapshot, "excerpt": self.evidence.excerpt, "passages": passages}


def explain_conversation(
    run: str, decider: Decider, judged: Judged, evidence: Evidence | None
) -> ConversationExplanation:
    conversation, logic = judged.conversation, explain(decider, judged.verdicts)
    if conversation.scope is Scope.OPENING:
        # Assumptions could give it a state, but a run gives it none.
        stateless = replace(logic.decision, state=None, possible_states=(), rule=None, causes=())
        logic = Explanation(stateless, (), {}, ())
    said = [turn.text for turn in conversation.turns if turn.role in (Role.CUSTOMER, Role.AGENT)]
    reasons = [judged.judge_results[name].judgment.reason for name in logic.forcing]
    passages = _nearest_first(evidence.passages if evidence else (), _words([*said, *reasons]))
    return ConversationExplanation(
        run, decider.graph, conversation, judged.judge_results, logic, evidence, passages
    )


def _nearest_first(passages: tuple[Passage, ...], said: set[str]) -> tuple[Passage, ...]:
    """By the words that they share with what was said, the rarer the weightier."""
    words = {passage: _words([passage.title, passage.text]) for passage in passages}
    spread = Counter(word for found in words.values() for word in found)

    def nearness(passage: Passage) -> float:
        shared = sum(log(1 + len(passages) / spread[word]) for word in sorted(words[passage] & said))
        return shared / log(2 + len(words[passage]))

    return tuple(sorted(passages, key=nearness, reverse=True))


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w{3,}|\d+", text.casefold())}
