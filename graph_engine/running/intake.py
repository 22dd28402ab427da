"""Reading and checking every conversation before any call is paid for."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Judge
from graph_engine.errors import InputError, Problem, did_you_mean, refuse
from graph_engine.judging.rules import column_problems, unseen_tools
from graph_engine.options.settings import Settings
from graph_engine.results.run_info import LEFT_OUT
from graph_engine.running.facts import Facts, conversation_problem
from graph_engine.running.sampling import draw
from graph_engine.running.sources import Rejects, Source, read_source
from graph_engine.tables.columns import PERIODS, SAMPLE_WEIGHT, as_text, no_such_field
from graph_engine.tables.weights import WEIGHT_RULE, has_weight, is_weight
from graph_engine.verdict import Scope


@dataclass(frozen=True, slots=True)
class ReadyConversation:
    """A conversation that is ready to be judged."""

    conversation: Conversation
    snapshot: str | None = None
    weight: float | None = None
    """For a sampled conversation: how many it stands for."""


class Intake:
    """The conversations that a run will judge. They wait in a nameless file, so that memory stays flat
    and what is judged is what was checked. Use it in `with`; it can be iterated more than once.
    """

    def __init__(self, judges: Collection[Judge], facts: Facts | None, settings: Settings) -> None:
        if settings.stratify and not settings.sample:
            raise refuse("--stratify is given without --sample", "add --sample N")
        self._columns = sorted({judge.column for judge in judges if judge.column})
        self._judges = judges
        self._tools: set[str] = set()
        self._facts = facts
        self._settings = settings
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._spooled = 0
        self._fields: set[str] = {"id"}
        self._strata: dict[str, Hashable] = {}
        self._weights: dict[str, float] | None = None
        self._any_weighted = False
        self._unweighted: Problem | None = None
        self._too_early: set[str] = set()
        self.left_out: Counter[str] = Counter()
        self.warnings: list[Problem] = list(facts.warnings) if facts else []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.raw.close()  # Not flushed: on a full disk that would only fail again.

    def __len__(self) -> int:
        return self._spooled if self._weights is None else len(self._weights)

    def __iter__(self) -> Iterator[ReadyConversation]:
        self._spool.seek(0)
        for _ in range(self._spooled):
            conversation, snapshot = pickle.load(self._spool)
            if self._weights is None or conversation.id in self._weights:
                yield ReadyConversation(
                    conversation, snapshot, (self._weights and self._weights[conversation.id]) or None
                )

    def take(self, source: Source) -> Self:
        rejects = Rejects(self._settings.skip_invalid)
        try:
            for conversation in rejects.sift(read_source(source, self._settings)):
                if problem := self._admit(conversation):
                    rejects.add(problem)
            self._spool.flush()
        except OSError as error:
            fix = "free some space there, or set TMPDIR to another folder"
            raise refuse(f"cannot write to {tempfile.gettempdir()}: {error.strerror}", fix) from error
        self._require_fields(rejects.counts.total())
        if self._any_weighted and self._unweighted:
            fix = f"others have one, so give it to all or to none; {WEIGHT_RULE}"
            raise InputError(replace(self._unweighted, fix=fix))
        self.warnings += rejects.settle(self._spooled + self.left_out.total())
        self.left_out += rejects.counts
        self._select()
        self.warnings += dict.fromkeys(
            one for judge in self._judges for one in unseen_tools(judge, self._tools)
        )
        self.warnings += self._absent_references()
        return self

    def _absent_references(self) -> Iterator[Problem]:
        for judge in self._judges:
            if judge.reference and judge.reference not in self._fields:
                message = f"no conversation has `{judge.reference}`, the reference of `{judge.name}`"
                fix = did_you_mean(judge.reference, self._fields, "add that field to their metadata")
                yield Problem(message, fix, judge.location, warning=True)

    def _admit(self, conversation: Conversation) -> Problem | None:
        self._fields.update(name for name, value in _fields(conversation).items() if value is not None)
        if reason := conversation.metadata.get("simulation.apart"):
            fix = "keep the file of `simulate --apart` out of what is judged"
            return conversation_problem(conversation, f"was set apart by its simulation ({reason})", fix)
        since, until, started = self._settings.since, self._settings.until, conversation.started_at
        if (since or until) and not started:
            return conversation_problem(
                conversation, "has no `started_at`, which --since and --until need", "give it one"
            )
        if started and ((since and started < since) or (until and started >= until)):
            self.left_out["outside_period"] += 1
            return None
        if _only_people(conversation):
            self.left_out["no_ai_agent"] += 1
            return None
        snapshot = self._facts.snapshot_for(conversation) if self._facts else None
        if isinstance(snapshot, Problem):
            return snapshot
        if problem := next(self._metadata_problems(conversation), None):
            return problem
        if snapshot and started and snapshot.valid_from > started:
            self._too_early.add(conversation.id)
        if self._settings.sample:
            self._strata[conversation.id] = tuple(_value(conversation, by) for by in self._settings.stratify)
        self._note_weight(conversation)
        self._tools.update(_tool_names(conversation))
        pickle.dump((conversation, snapshot and snapshot.id), self._spool)
        self._spooled += 1
        return None

    def _metadata_problems(self, conversation: Conversation) -> Iterator[Problem]:
        for column in self._columns:
            yield from column_problems(column, conversation)
        if (field := self._settings.weight) and not is_weight(_value(conversation, field)):
            yield _weight_problem(conversation, field)

    def _note_weight(self, conversation: Conversation) -> None:
        """Only the whole input tells whether a conversation should have had a weight."""
        if conversation.scope is not Scope.COMPLETE:
            return
        if is_weight(_value(conversation, SAMPLE_WEIGHT)):
            self._any_weighted = True
        elif not self._unweighted:
            self._unweighted = _weight_problem(conversation, SAMPLE_WEIGHT)

    def _require_fields(self, rejected: int) -> None:
        settings = self._settings
        known = self._fields | (PERIODS.keys() if "started_at" in self._fields else set())
        named = {
            "--weight": [settings.weight],
            "--cluster": [settings.cluster],
            "--by": settings.by,
            "--stratify": settings.stratify,
            "a `column` judge": self._columns,
        }
        for purpose, fields in named.items():
            for field in filter(None, fields):
                if field not in known and (self._spooled or (rejected and len(known) > 1)):
                    raise no_such_field(field, known, purpose)

    def _select(self) -> None:
        if not self._spooled:
            causes = [f"{count:,} {LEFT_OUT.get(cause, cause)}" for cause, count in self.left_out.items()]
            raise refuse("there is no conversation to judge", "; ".join(causes) or "give at least one")
        if (size := self._settings.sample) and size < self._spooled:
            self._weights = draw(self._strata, size, self._settings.seed)
            self.left_out["not_sampled"] = self._spooled - size
            self._too_early &= self._weights.keys()
        if self._too_early:
            message = f"conversations judged against facts newer than themselves: {len(self._too_early):,}"
            fix = "store each day's facts with `context add --valid-from`, and run without --context"
            self.warnings.append(Problem(message, fix))


def _only_people(conversation: Conversation) -> bool:
    """Staff answered and the AI agent never took part, so there is nothing of its own to measure."""
    roles = {turn.role for turn in conversation.turns}
    return Role.HUMAN_AGENT in roles and Role.AGENT not in roles


def _tool_names(conversation: Conversation) -> Iterator[str]:
    yield from (call.name for turn in conversation.turns for call in turn.tool_calls)
    yield from (tool["name"] for tool in conversation.tools)


def _fields(conversation: Conversation) -> dict[str, Any]:
    own = {"id": conversation.id, "business": conversation.business, "started_at": conversation.started_at}
    return own | dict(conversation.metadata)


def _value(conversation: Conversation, field: str) -> str | None:
    started = conversation.started_at
    if field in conversation.metadata or field not in (*PERIODS, "started_at"):
        return as_text(_fields(conversation).get(field))
    return started.strftime({"day": "%F", "week": "%G-%V"}.get(field, "%F %T")) if started else None


def _weight_problem(conversation: Conversation, field: str) -> Problem:
    message = has_weight(conversation.id, _value(conversation, field), field)
    return Problem(message, WEIGHT_RULE, conversation.source)
