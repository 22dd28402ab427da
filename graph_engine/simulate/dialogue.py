"""One conversation between a simulated user and the agent. Code keeps the intents and the turn limit."""

import secrets
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from graph_engine.conversations.native import from_record, to_record
from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.conversations.values import clean
from graph_engine.models.usage import CallFailed
from graph_engine.simulate.agents import Agent, Request
from graph_engine.simulate.checks import faults
from graph_engine.simulate.scenarios import Scenario
from graph_engine.simulate.users import Action, Move, ReplayUser, User, View, script

MOST_FOLLOW_UPS = 6
"""The messages that a user may spend on one intent while another waits."""

_SEEN = (Role.CUSTOMER, Role.AGENT, Role.HUMAN_AGENT)


class Ending(StrEnum):
    USER_DONE = "user_done"
    TURN_LIMIT = "turn_limit"
    NO_REPLY = "no_reply"
    """The agent was reached, and said nothing. That is its failure, not an outage."""
    USER_FAULT = "user_fault"
    USER_FAILED = "user_failed"
    AGENT_OUTAGE = "agent_outage"


@dataclass
class Dialogue:
    conversation: Conversation
    ending: Ending = Ending.TURN_LIMIT
    failure: str = ""
    faults: dict[str, str] = field(default_factory=dict)
    raised: int = 0
    unanswered: int = 0
    """How often the user was asked for something that its facts lack."""

    @property
    def interrupted(self) -> bool:
        """Whether a call failed, so that trying again may finish it."""
        return self.ending in (Ending.USER_FAILED, Ending.AGENT_OUTAGE)

    def add(self, *turns: Turn) -> None:
        self.conversation = replace(self.conversation, turns=(*self.conversation.turns, *turns))

    def dump(self) -> dict[str, Any]:
        return vars(self) | {"conversation": to_record(self.conversation)}

    @classmethod
    def restore(cls, body: dict[str, Any]) -> "Dialogue":
        own: dict[str, Any] = {
            "conversation": from_record(body["conversation"]),
            "ending": Ending(body["ending"]),
        }
        return cls(**body | own)


def visible(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """What a customer sees of a conversation."""
    return tuple(Turn(turn.role, turn.text) for turn in turns if turn.role in _SEEN and turn.text.strip())


async def converse(conversation_id: str, scenario: Scenario, user: User, agent: Agent) -> Dialogue:
    dialogue = Dialogue(Conversation(conversation_id, (), scenario.business, tools_recorded=False))
    talk = _DialogueLoop(dialogue, scenario, user, agent)
    while (ending := await talk.exchange()) is None:
        pass
    dialogue.ending = ending
    return dialogue


class _DialogueLoop:
    def __init__(self, dialogue: Dialogue, scenario: Scenario, user: User, agent: Agent) -> None:
        self._dialogue = dialogue
        self._scenario = scenario
        self._user = user
        self._agent = agent
        # New for every attempt, so that an agent which keeps sessions never continues an earlier one.
        self._session = secrets.token_hex(8)
        self._follow_ups = 0
        self._replaying = isinstance(user, ReplayUser)
        self._turns_left = len(script(scenario)) if self._replaying else scenario.max_turns

    async def exchange(self) -> Ending | None:
        """One message and its reply. Returns why the conversation is over, if it is."""
        view = self._view()
        try:
            move = await self._user.move(view)
        except CallFailed as failure:
            return self._failed(Ending.USER_FAILED, failure)
        if not move.message and (self._replaying or not view.next_intent):
            return Ending.USER_DONE
        if not self._turns_left:
            return Ending.USER_DONE if move.action is Action.STOP else Ending.TURN_LIMIT
        if not move.message and move.action is not Action.NEXT_INTENT:
            self._follow_ups = MOST_FOLLOW_UPS  # Silence with an intent left: it is asked again, for that.
            return None
        self._say(move, view)
        if self._dialogue.faults:
            return Ending.USER_FAULT  # It is not sent: the agent could act on an invented order number.
        # Even a user who is leaving waits for the reply: "Yes, go ahead" may be their last message.
        return await self._receive() or (Ending.USER_DONE if move.action is Action.STOP else None)

    def _view(self) -> View:
        dialogue = self._dialogue
        waiting = len(self._scenario.intents) - dialogue.raised
        due = not dialogue.raised or self._follow_ups >= MOST_FOLLOW_UPS or self._turns_left <= waiting
        return View(
            self._scenario, visible(dialogue.conversation.turns), dialogue.raised, due and waiting > 0
        )

    def _say(self, move: Move, view: View) -> None:
        raising = move.action is Action.NEXT_INTENT
        self._turns_left -= 1
        self._follow_ups = 0 if raising else self._follow_ups + 1
        self._dialogue.raised += raising
        self._dialogue.unanswered += move.action is Action.DO_NOT_KNOW
        self._dialogue.faults = faults(move, view)
        self._dialogue.add(Turn(Role.CUSTOMER, clean(move.message)))

    async def _receive(self) -> Ending | None:
        so_far = self._dialogue.conversation
        try:
            reply = await self._agent.reply(Request(self._session, so_far.business, so_far.turns))
        except CallFailed as failure:
            return self._failed(Ending.AGENT_OUTAGE, failure)
        self._dialogue.conversation = replace(
            so_far,
            turns=(*reply.instructions, *so_far.turns, *reply.turns),
            tools=reply.tools or so_far.tools,
            tools_recorded=reply.tools_recorded or so_far.tools_recorded,
        )
        return (
            None if visible(reply.turns) or any(turn.attachments for turn in reply.turns) else Ending.NO_REPLY
        )

    def _failed(self, ending: Ending, failure: CallFailed) -> Ending:
        self._dialogue.failure = clean(str(failure))
        return ending
