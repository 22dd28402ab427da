"""The words that exports use for who spoke."""

from collections.abc import Iterable, Iterator
from typing import Any

from graph_engine.conversations.transcript import Role
from graph_engine.conversations.values import plain, quoted
from graph_engine.errors import Location, Problem, refuse

_WORDS = {
    Role.CUSTOMER: "user customer human enduser visitor client contact requester guest lead shopper caller",
    Role.AGENT: "assistant agent bot ai aiagent aiassistant chatbot virtualagent virtualassistant "
    "custombot gpt chatgpt model support supportagent",
    Role.TOOL: "tool function observation toolresult toolresponse functionresponse",
    Role.SYSTEM: "system developer",
    Role.HUMAN_AGENT: "humanagent liveagent admin teammate operator staff team supervisor",
    Role.NOTE: "note internalnote privatenote agentnote internal",
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}

VAGUE = frozenset({"agent", "support", "supportagent", "human"})
"""Beside a `bot`, an `agent` is a person who took over. So is a `human` beside a `customer`."""

AGENT_FIX = "name the AI agent's role or author with --map agent=NAME"


def people_among(words: Iterable[str]) -> set[str]:
    """The vague words of one conversation that mean a human agent, given the others that it uses."""
    known = ROLES.keys() & set(words)
    taken = {ROLES[word] for word in known - VAGUE}
    return {word for word in known & VAGUE if ROLES[word] in taken}


class SpeakerRoles:
    """The roles of a whole file. A vague word that is a person in one conversation is so in all."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self.people: set[str] = set()
        self._customers: set[str] = set()

    def add(self, words: set[str]) -> None:
        """Takes the words of one conversation."""
        self.words |= words & ROLES.keys()
        self.people |= people_among(words)
        if len(customers := {word for word in words - VAGUE if ROLES.get(word) is Role.CUSTOMER}) > 1:
            self._customers |= customers

    def notes(self, file: str) -> Iterator[Problem]:
        if self._customers:  # Some helpdesks call their staff users.
            names = " and ".join(f"`{word}`" for word in sorted(self._customers))
            message = f"{names} share a conversation, and each is read as the customer"
            yield Problem(
                message, "if one is staff, use --map human_agent=NAME", Location(file), warning=True
            )
        for word in sorted(people_among(self.words)):
            if word in self.people:
                message, fix = f"`{word}` is read as a human agent who took over", AGENT_FIX
            else:
                message, fix = (
                    f"`{word}` is read as the {ROLES[word]}",
                    f"if a person, use --map human_agent={word}",
                )
            yield Problem(message, fix, Location(file), warning=True)


def role_named(name: Any, people: set[str]) -> Role:
    word = plain(name)
    if word not in ROLES:
        fix = "use user, assistant, tool, system, human_agent or note"
        if not word:
            raise refuse("it has no role", fix)
        raise refuse(f"unknown role {quoted(name)}", f"{fix}, or say who it is, as in --map customer=NAME")
    return Role.HUMAN_AGENT if word in people else ROLES[word]
