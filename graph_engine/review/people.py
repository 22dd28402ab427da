"""Adding people, and giving and revoking their tokens."""

from datetime import timedelta

from sqlalchemy import Connection

from graph_engine.errors import did_you_mean, refuse
from graph_engine.store.database import Store
from graph_engine.store.reviews import people as stored
from graph_engine.store.reviews.people import Person, ReviewerRole
from graph_engine.store.reviews.samples import Stage

TIERS = (1, 2, 3)
_ABOVE_REVIEWERS = TIERS[-1] + 1

SESSION = timedelta(hours=12)

STAGES = {
    ReviewerRole.REVIEWER: (Stage.FIRST, Stage.ESCALATION),
    ReviewerRole.AUDITOR: (Stage.AUDIT,),
    ReviewerRole.EXPERT: (Stage.ESCALATION,),
    ReviewerRole.VIEWER: (),
}
"""The jobs of each role. The roles that may look at runs get no blind ones."""


def add_person(
    store: Store, name: str, role: ReviewerRole = ReviewerRole.REVIEWER, tier: int | None = None
) -> str:
    """Returns their token, which cannot be read again."""
    name = name.strip()
    if not name or not name.isprintable():
        raise refuse("a name is one line of text", "give the name that their labels should carry")
    if tier is not None:
        _require_tier(role, tier)
    with store.writing(alone=True) as connection:
        if any(name.casefold() == known.casefold() for known in stored.all_people(connection)):
            fix = "`review token` gives them a new token, and `review tier` a new tier; a role never changes"
            raise refuse(f"`{name}` has been added already", fix)
        usual = TIERS[0] if role is ReviewerRole.REVIEWER else _ABOVE_REVIEWERS
        stored.insert_person(connection, Person(name, role, tier or usual))
        return stored.replace_token(connection, name)


def new_token(store: Store, name: str) -> str:
    """The old one stops working."""
    with store.writing() as connection:
        return stored.replace_token(connection, find_person(connection, name).name)


def revoke(store: Store, name: str) -> None:
    """Their labels stay, and a job that they hold goes back to the queue."""
    with store.writing(alone=True) as connection:
        stored.drop_token(connection, find_person(connection, name).name)


def set_tier(store: Store, name: str, tier: int) -> None:
    with store.writing() as connection:
        person = find_person(connection, name)
        _require_tier(person.role, tier)
        stored.update_tier(connection, person.name, tier)


def sign_in(store: Store, token: str) -> str | None:
    """The secret of a new session, or None if nobody holds this token."""
    with store.writing(alone=True) as connection:
        person = stored.holder_of(connection, token)
        return stored.start_session(connection, person.name, SESSION) if person else None


def sign_out(store: Store, secret: str) -> None:
    with store.writing() as connection:
        stored.end_session(connection, secret)


def recognise(store: Store, secret: str) -> Person | None:
    with store.reading() as connection:
        return stored.person_in_session(connection, secret)


def find_person(connection: Connection, name: str) -> Person:
    known = stored.all_people(connection)
    for person in known.values():
        if person.name.casefold() == name.strip().casefold():
            return person
    raise refuse(
        f"nobody is called `{name}`", did_you_mean(name, known, "`graph-engine review add` adds them")
    )


def top_tier(connection: Connection) -> int:
    """The highest tier among those who can take an escalation now."""
    deciders = (ReviewerRole.REVIEWER, ReviewerRole.EXPERT)
    everyone = stored.all_people(connection).values()
    return max((one.tier for one in everyone if one.active and one.role in deciders), default=0)


def stages_of(connection: Connection, person: Person) -> set[Stage]:
    stages = set(STAGES[person.role])
    if person.tier > TIERS[0] and person.tier >= top_tier(connection):
        stages.discard(Stage.FIRST)  # Nobody could settle their disagreements.
    return stages


def _require_tier(role: ReviewerRole, tier: int) -> None:
    if role is not ReviewerRole.REVIEWER:
        raise refuse(f"only a reviewer has a tier, and this role is {role}", "leave the tier out")
    if tier not in TIERS:
        raise refuse(f"there is no tier {tier}", f"tiers run from {TIERS[0]} to {TIERS[-1]}, the highest")
