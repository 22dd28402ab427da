"""The people who review, and their tokens. Only a token's hash is kept."""

import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection, Row, insert, select, update

from graph_engine.store.reviews.schema import jobs, people


class ReviewerRole(StrEnum):
    """A role never changes: whoever has seen verdicts cannot become blind again."""

    REVIEWER = "reviewer"
    AUDITOR = "auditor"
    EXPERT = "expert"
    VIEWER = "viewer"


@dataclass(frozen=True)
class Person:
    name: str
    role: ReviewerRole
    tier: int
    active: bool = True


def all_people(connection: Connection) -> dict[str, Person]:
    return {row.name: _person(row) for row in connection.execute(select(people).order_by(people.c.name))}


def holder_of(connection: Connection, token: str) -> Person | None:
    row = connection.execute(select(people).where(people.c.token_hash == _hash(token))).first()
    return _person(row) if row else None


def insert_person(connection: Connection, person: Person) -> None:
    connection.execute(insert(people), {"name": person.name, "role": person.role.value, "tier": person.tier})


def replace_token(connection: Connection, name: str) -> str:
    token = "review_" + secrets.token_urlsafe(32)
    connection.execute(update(people).where(people.c.name == name).values(token_hash=_hash(token)))
    return token


def drop_token(connection: Connection, name: str) -> None:
    connection.execute(update(people).where(people.c.name == name).values(token_hash=None))
    held = (jobs.c.holder == name) & jobs.c.done_at.is_(None)
    connection.execute(update(jobs).where(held).values(holder=None, held_until=None))


def update_tier(connection: Connection, name: str, tier: int) -> None:
    connection.execute(update(people).where(people.c.name == name).values(tier=tier))


def _person(row: Row[tuple[str, str, int, str | None]]) -> Person:
    return Person(row.name, ReviewerRole(row.role), row.tier, row.token_hash is not None)


def _hash(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
