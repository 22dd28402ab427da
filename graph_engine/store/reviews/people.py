"""The people who review, their tokens and their sessions. Only the hash of a secret is kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import Connection, Row, delete, insert, select, update

from graph_engine.store.database import timestamp
from graph_engine.store.reviews.schema import jobs, people, sessions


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
    _end_sessions(connection, name)
    return token


def drop_token(connection: Connection, name: str) -> None:
    connection.execute(update(people).where(people.c.name == name).values(token_hash=None))
    _end_sessions(connection, name)
    held = (jobs.c.holder == name) & jobs.c.done_at.is_(None)
    connection.execute(update(jobs).where(held).values(holder=None, held_until=None))


def start_session(connection: Connection, name: str, duration: timedelta) -> str:
    connection.execute(delete(sessions).where(sessions.c.expires_at < timestamp()))
    secret = secrets.token_urlsafe(32)
    row = {"secret_hash": _hash(secret), "person": name, "expires_at": timestamp(duration)}
    connection.execute(insert(sessions), row)
    return secret


def person_in_session(connection: Connection, secret: str) -> Person | None:
    live = (sessions.c.secret_hash == _hash(secret)) & (sessions.c.expires_at > timestamp())
    row = connection.execute(select(people).join(sessions).where(live)).first()
    return _person(row) if row else None


def end_session(connection: Connection, secret: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.secret_hash == _hash(secret)))


def _end_sessions(connection: Connection, name: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.person == name))


def update_tier(connection: Connection, name: str, tier: int) -> None:
    connection.execute(update(people).where(people.c.name == name).values(tier=tier))


def _person(row: Row[tuple[str, str, int, str | None]]) -> Person:
    return Person(row.name, ReviewerRole(row.role), row.tier, row.token_hash is not None)


def _hash(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
