"""The indexes of large snapshots, kept in the store so that each is built once.

They hold nothing but the business's documents. No query, and so no conversation, is ever stored here.
"""

import sqlalchemy as sa

from context_store import blobs
from context_store.code_identity import code_identity
from context_store.schema import indexes, migrations
from context_store.selection import Corpus

LEAST_CHARACTERS = 1_000_000
"""A smaller snapshot is indexed in about half a second."""
KEPT_A_BUSINESS = 3
_MOST_BYTES = 500_000_000
"""Neither database takes a value of much more."""


def read(connection: sa.Connection, snapshot: str) -> Corpus | None:
    row = connection.execute(
        sa.select(indexes.c.code, indexes.c.data).where(indexes.c.snapshot == snapshot)
    ).first()
    if row is None or row.code != code_identity():
        return None
    from context_store.index_format import decode

    return decode(snapshot, row.data)


def write(engine: sa.Engine, corpus: Corpus) -> None:
    from context_store.index_format import encode

    if corpus.size < LEAST_CHARACTERS or len(data := encode(corpus)) > _MOST_BYTES:
        return
    with engine.begin() as connection:
        migrations.lock(connection)
        business = blobs.read_business(connection, corpus.snapshot)
        connection.execute(indexes.delete().where(indexes.c.snapshot == corpus.snapshot))
        newest = sa.select(indexes.c.id).where(indexes.c.business == business).order_by(indexes.c.id.desc())
        connection.execute(indexes.delete().where(indexes.c.id.in_(newest.offset(KEPT_A_BUSINESS - 1))))
        row = {"business": business, "snapshot": corpus.snapshot, "code": code_identity(), "data": data}
        connection.execute(indexes.insert(), row)
