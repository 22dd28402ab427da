"""Many conversations at once, each kept as it ends so that a killed simulation can go on."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from graph_engine.errors import RunStopped, refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.model import together
from graph_engine.running.lifecycle import OpenRun
from graph_engine.simulate.agents import Agent
from graph_engine.simulate.dialogue import Dialogue, converse
from graph_engine.simulate.scenarios import Scenario
from graph_engine.simulate.users import User
from graph_engine.store.answers import AnswerCache, Recorder, recording
from graph_engine.store.database import Store

_DIALOGUE = "dialogue"

UserFactory = Callable[[int, AnswerCache], User]
"""Makes the user of one conversation, given the number of the repeat and the moves that are stored."""


@dataclass(frozen=True)
class Play:
    scenario: Scenario
    repeat: int

    @property
    def id(self) -> str:
        """The first repeat pairs with the original conversation."""
        return self.scenario.id if self.repeat == 1 else f"{self.scenario.id}~{self.repeat}"


def plays_of(scenarios: Sequence[Scenario], repeats: int) -> list[Play]:
    plays = [Play(scenario, repeat) for scenario in scenarios for repeat in range(1, repeats + 1)]
    ids = {scenario.id for scenario in scenarios}
    for play in plays:
        if play.repeat > 1 and play.id in ids:
            raise refuse(f"`{play.id}` is a scenario, and also a repeat of another", "give it another id")
    return plays


@dataclass
class DialogueRunner:
    store: Store
    run: OpenRun
    attempt: str
    """The run that this one resumes, or its own id. The agent's replies are reused within it alone."""
    make_user: UserFactory
    agent: Agent
    dialogues: dict[str, Dialogue] = field(default_factory=dict)
    resumed: int = 0
    _stopped: bool = False

    async def perform(self, plays: Sequence[Play], concurrency: int) -> None:
        """After a stop nothing new starts, but the conversations under way may finish and are kept."""
        waiting = iter(plays)

        async def work(recorder: Recorder) -> None:
            for play in self._until_stopped(waiting):
                try:
                    self.dialogues[play.id] = await self._play(play, recorder)
                except (RunStopped, asyncio.CancelledError):
                    self._stopped = True
                    raise
                self.run.report(len(self.dialogues))

        async with recording(self.store, self.run.id) as recorder:
            await together(work(recorder) for _ in range(concurrency))

    def _until_stopped(self, waiting: Iterator[Play]) -> Iterator[Play]:
        while not self._stopped and (play := next(waiting, None)):
            yield play

    async def _play(self, play: Play, recorder: Recorder) -> Dialogue:
        kept, moves = await self._caches(play, recorder)
        if body := kept.get(_DIALOGUE):
            self.resumed += 1
            return Dialogue.restore(body)
        user = self.make_user(play.repeat, moves)
        dialogue = await converse(play.id, play.scenario, user, self.agent)
        if not dialogue.interrupted:
            kept.put(_DIALOGUE, dialogue.dump())
        return dialogue

    async def _caches(self, play: Play, recorder: Recorder) -> list[AnswerCache]:
        """The whole dialogue, which only this attempt reuses, and the user's moves, which any may."""
        digests = [fingerprint("dialogue", [self.attempt, play.id]), fingerprint("moves", play.id)]
        stored = await recorder.answers(digests)
        # Each is filed as a transcript of the conversation, which is how `forget` and `runs delete` find it.
        filed = {"id": play.id, "first_run": self.run.id, "body": {}}
        return [recorder.cache(one, stored[one], of=filed | {"transcript": one}) for one in digests]
