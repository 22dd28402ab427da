"""A stored run's results, sent to the sessions or traces that it judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.graph import Graph
from graph_engine.integrations.scores import values_of
from graph_engine.integrations.service import Record, Score, Service, Target, session_target, targets_of
from graph_engine.logic.decider import REMEMBERED_PATTERNS, Decider
from graph_engine.results.judged import Judged
from graph_engine.verdict import Scope

_SCORES_AT_ONCE = 200


class Push:
    def __init__(self, service: Service, graph: Graph, *, verdicts: bool, on_traces: bool) -> None:
        self._service, self._graph, self._verdicts, self._on_traces = service, graph, verdicts, on_traces
        decider = Decider(graph)
        self._decide = lru_cache(REMEMBERED_PATTERNS)(lambda pattern: decider.decide(dict(pattern)))
        self._addressed = 0
        self._values: dict[str, Counter[str]] = defaultdict(Counter)
        self._left_out: Counter[str] = Counter()
        self._refused: dict[str, Record] = {}

    async def send(self, judged: Iterable[Judged]) -> None:
        async with self._service.client() as client:
            scores = self._scores(judged, await self._service.project_of_keys(client))
            while batch := list(islice(scores, _SCORES_AT_ONCE)):
                for score, reason in await self._service.send(client, batch):
                    self._note_refused(score, reason)

    def count(self, judged: Iterable[Judged]) -> None:
        """All but the sending."""
        for _ in self._scores(judged, None):
            pass

    def to_dict(self) -> Record:
        values = {name: dict(taken) for name, counts in self._values.items() if (taken := +counts)}
        return {
            "conversations": self._addressed - sum(bool(one["scores"]) for one in self._refused.values()),
            "scores": sum(sum(counts.values()) for counts in values.values()),
            "values": values,
            "left_out": dict(self._left_out),
            "refused": list(self._refused.values()),
        }

    def _scores(self, judged: Iterable[Judged], project: str | None) -> Iterator[Score]:
        for one in judged:
            conversation = one.conversation
            targets = self._targets(conversation)
            if conversation.scope is not Scope.COMPLETE:
                self._left_out[conversation.scope.value] += 1
            elif reason := self._obstacle(conversation, targets, project):
                self._refused[conversation.id] = {"id": conversation.id, "reason": reason, "scores": []}
            else:
                self._addressed += 1
                decision = self._decide(frozenset(one.verdicts.items()))
                for value in values_of(self._graph, one, decision, self._verdicts):
                    self._values[value.name][value.label] += len(targets)
                    yield from (Score(conversation, target, *value) for target in targets)

    def _targets(self, conversation: Conversation) -> list[Target]:
        session = None if self._on_traces else session_target(conversation)
        return [session] if session else targets_of(conversation, self._service.trace_target)

    def _obstacle(self, conversation: Conversation, targets: list[Target], project: str | None) -> str:
        platform, its_project = map(conversation.metadata.get, ("source.platform", "source.project_id"))
        if not targets:
            return "it names no session or trace, as it was not read from traces"
        if platform not in self._service.platforms:
            return f"its traces came from {platform or 'an unknown service'}"
        # Langfuse takes a score for a session that it does not have, and shows it nowhere.
        if project and its_project and its_project != project:
            return f"it is from the project `{its_project}`, and the keys are for `{project}`"
        return ""

    def _note_refused(self, score: Score, reason: str) -> None:
        name = score.conversation.id
        self._refused.setdefault(name, {"id": name, "reason": reason, "scores": []})["scores"].append(
            score.name
        )
        self._values[score.name][score.label] -= 1
