"""Files are parsed once and large snapshots are indexed once, and neither changes a result."""

import os
import random
from unittest.mock import patch

import bm25s
import pytest
import sqlalchemy as sa

from context_store import ContextStore, schema, stored_indexes
from context_store.evidence import Passage
from context_store.reading import formats
from context_store.search import Index, terms
from tests.benchmarks.context_shops import catalogue, sentence

BUDGET = 3000


@pytest.fixture
def parsed():
    with patch.object(formats, "read_file", wraps=formats.read_file) as read:
        yield lambda: [call.args[0].name for call in read.call_args_list]


@pytest.fixture
def large(shop, monkeypatch):
    """Adds a shop that counts as large."""
    monkeypatch.setattr(stored_indexes, "LEAST_CHARACTERS", BUDGET)
    others = {"procedures/a.md": "# 退款\nRefund in a week.", "faq/a.csv": "question,answer\nOpen?,Daily"}
    return lambda seed=0: shop({"catalog/a.csv": catalogue(random.Random(seed), 150), **others})


def reopened(store):
    return ContextStore(store._engine)


def stored(store, column):
    with store._engine.connect() as connection:
        return connection.scalars(sa.select(column)).all()


def test_only_a_changed_file_is_parsed_again_even_if_it_keeps_its_size_and_time(store, folder, parsed):
    root = folder({"a/price.md": "Tea is 5.", "a/hours.md": "Nine to five.", "b/about.md": "A shop."})
    store.add(root)
    before = (root / "a/price.md").stat()
    (root / "a/price.md").write_text("Tea is 6.")
    os.utime(root / "a/price.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    added = store.add(root)
    assert (added.changed, parsed()[3:]) == (("a",), ["price.md"])
    assert added.snapshots["a"].id == ContextStore("sqlite://").add(root).snapshots["a"].id


def test_a_file_that_is_not_parsed_again_is_warned_of_again(store, folder, parsed):
    root = folder({"a/empty.md": "", "a/about.md": "A shop."})
    first = store.add(root).warnings
    assert first and store.add(root).warnings == first
    assert len(parsed()) == 2


def test_a_file_saved_while_it_is_parsed_is_not_remembered_by_its_old_bytes(store, folder):
    root, read = folder({"a/price.md": "Tea is 5."}), formats.read_file

    def saved_meanwhile(path, kind):
        path.write_text("Tea is 6.")
        return read(path, kind)

    with patch.object(formats, "read_file", saved_meanwhile):
        store.add(root)
    (root / "a/price.md").write_text("Tea is 5.")
    assert store.show(store.add(root).snapshots["a"]).documents[0].text == "Tea is 5."


def test_a_stored_index_gives_the_same_evidence_and_holds_no_query(store, large):
    snapshot, rng = large(), random.Random(1)
    conversations = [[sentence(rng, 20), "open refund", "zebedee@example.com"] for _ in range(10)]
    first = [store.evidence(snapshot, queries, BUDGET) for queries in conversations]
    later = reopened(store)
    with patch.object(Index, "of", side_effect=AssertionError):
        assert [later.evidence(snapshot, queries, BUDGET) for queries in conversations] == first
    assert later.passages(snapshot) == store.passages(snapshot)
    assert later.evidence(snapshot, [], 10**9) == store.evidence(snapshot, [], 10**9)
    assert b"zebed" not in b"".join(stored(store, schema.indexes.c.data))


def test_an_index_that_other_code_built_is_replaced(store, large, monkeypatch):
    snapshot = large()
    store.evidence(snapshot, ["open"], BUDGET)
    monkeypatch.setattr(stored_indexes, "code_identity", lambda: "the next release")
    reopened(store).evidence(snapshot, ["open"], BUDGET)
    assert stored(store, schema.indexes.c.code) == ["the next release"]


def test_a_business_keeps_only_its_newest_indexes(store, large):
    snapshots = [large(seed) for seed in range(5)]
    for snapshot in snapshots:
        store.evidence(snapshot, ["open"], BUDGET)
    assert set(stored(store, schema.indexes.c.snapshot)) == set(snapshots[2:])


def test_a_store_that_cannot_be_written_still_gives_evidence(store, large, tmp_path):
    snapshot = large()
    read_only = ContextStore(f"sqlite:///file:{tmp_path}/store.db?mode=ro&uri=true")
    assert read_only.evidence(snapshot, ["open"], BUDGET) == store.evidence(snapshot, ["open"], BUDGET)


def test_scores_and_ties_are_exactly_those_of_the_bm25_library():
    rng = random.Random(0)
    passages = [Passage(f"{n:04}", "catalog", "a", n, "", sentence(rng, 6)) for n in range(1500)]
    index, library = Index.of(passages, range(len(passages))), bm25s.BM25()
    library.index([terms(passage.text) for passage in passages], show_progress=False)

    def ranked(wanted):
        scores = library.get_scores(wanted).tolist() if wanted else []
        return sorted(((score, n) for n, score in enumerate(scores) if score), key=lambda hit: -hit[0])

    for query in (sentence(rng, words) for words in (1, 2, 5, 20) * 10):
        wanted, leaders = list(dict.fromkeys(terms(query))), {}
        best = ranked(wanted)[:40]
        while len(leaders) < 8 and (hits := ranked(wanted)):
            leaders[hits[0][1]] = hits[0]
            wanted = [term for term in wanted if term not in terms(passages[hits[0][1]].text)]
        assert index.search(query) == [*leaders.values(), *(hit for hit in best if hit[1] not in leaders)]
