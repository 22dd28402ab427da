import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from context_store import ContextError, ContextStore, known_files, schema
from context_store.reading import pieces

MONDAY, TUESDAY, WEDNESDAY, THURSDAY = (datetime(2026, 3, day, tzinfo=UTC) for day in (2, 3, 4, 5))


def price(amount):
    return {"catalog/tea.csv": f"name,price\nSencha,{amount}\n"}


def query(tmp_path, sql):
    with closing(sqlite3.connect(tmp_path / "store.db")) as database, database:
        return database.execute(sql).fetchall()


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, text=True)


def test_a_price_changed_on_wednesday_leaves_mondays_facts_alone(store, shop):
    shop(price(5), valid_from=MONDAY)
    shop(price(6), valid_from=WEDNESDAY)
    for time, amount in [(MONDAY, 5), (TUESDAY, 5), (WEDNESDAY, 6), (None, 6)]:
        [passage] = store.evidence(store.snapshot_at("shop", time).id, []).passages
        assert passage.text == f"name: Sencha\nprice: {amount}"


def test_before_all_history_the_earliest_snapshot_shows_that_it_is_newer(store, shop):
    shop(price(5), valid_from=TUESDAY)
    shop(price(6), valid_from=WEDNESDAY)
    assert store.snapshot_at("shop", MONDAY).valid_from == TUESDAY
    assert store.snapshot_at("other", MONDAY) is None


def test_times_are_compared_across_zones(store, shop):
    old, new = shop(price(5), valid_from=MONDAY), shop(price(6), valid_from=datetime(2026, 3, 4))
    tokyo = timezone(timedelta(hours=9))
    assert store.snapshot_at("shop", datetime(2026, 3, 4, 8, 59, tzinfo=tokyo)).id == old
    assert store.snapshot_at("shop", datetime(2026, 3, 4, 9, tzinfo=tokyo)).id == new


def test_unchanged_content_stores_nothing_and_keeps_its_time(store, folder, tmp_path):
    store.add(folder({"a/x.md": "One\nline", "b/x.md": "Two"}), valid_from=MONDAY)
    before = (tmp_path / "store.db").read_bytes()
    added = store.add(folder({"a/x.md": "\ufeffOne\r\nline\r\n", "b/x.md": "Two"}))
    assert (added.changed, added.snapshots["a"].valid_from) == ((), MONDAY)
    assert (tmp_path / "store.db").read_bytes() == before
    assert store.add(folder({"a/x.md": "One\nline", "b/x.md": "Three"})).changed == ("b",)


def test_going_back_and_back_dating_are_points_in_the_timeline(store, shop):
    first = shop(price(5), valid_from=TUESDAY)
    second = shop(price(6), valid_from=WEDNESDAY)
    shop(price(5), valid_from=THURSDAY)
    shop(price(5), valid_from=MONDAY)
    history = [(snapshot.id, snapshot.valid_from) for snapshot in store.log("shop")]
    assert history == [(first, MONDAY), (second, WEDNESDAY), (first, THURSDAY)]


def test_a_second_add_for_the_same_time_corrects_the_first(store, shop):
    shop(price(5), valid_from=TUESDAY)
    corrected = shop(price(6), valid_from=TUESDAY)
    assert {store.snapshot_at("shop", time).id for time in (MONDAY, TUESDAY, None)} == {corrected}


def test_a_new_row_stores_a_small_part_of_a_catalogue(shop, tmp_path):
    rows = [f"Tea {n} {n**30},{n}\n" for n in range(3000)]
    sizes = []
    for extra in ("", "Matcha,9\n"):
        shop({"catalog/a.csv": "name,price\n" + extra + "".join(rows)})
        sizes += query(tmp_path, "select sum(length(data)) from context_blobs")[0]
    assert sizes[1] < sizes[0] * 1.1


def test_what_a_run_saw_outlives_a_change_in_splitting(store, shop, tmp_path, monkeypatch):
    files = {"a.md": "\n\n".join(f"Paragraph {n}. " * 40 for n in range(9))}
    old = shop(files)
    seen = store.evidence(old, []).passages[::-1]
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 300)
    monkeypatch.setattr(known_files, "code_identity", lambda: "the next release")
    assert shop(files) != old
    assert ContextStore(tmp_path / "store.db").passages(old, [passage.id for passage in seen]) == seen


def test_ids_are_pinned(store, shop):
    snapshot = shop({**price(5), "about.md": "# Hours\nNine to five."})
    assert [snapshot, *(passage.id for passage in store.passages(snapshot))] == [
        "b798794ba889f5cb85af822c2fdfab46",
        "bf59227d55aa33ef",
        "3982726be8708501",
    ]


def test_show_and_diff_give_the_documents_text(store, shop):
    old = shop({**price(5), "a.md": "# A\n\nGone", "same.md": "Same"})
    new = shop({**price(6), "b.md": "New", "same.md": "Same"})
    assert store.show(old[:8]).documents[0].text == "# A\n\nGone"
    removed, added, changed = store.diff(old, new).changes
    assert (removed.status, added.status, changed.status) == ("removed", "added", "changed")
    assert changed.diff.endswith("-price: 5\n+price: 6")


def test_unknown_and_ambiguous_ids_are_refused(store, shop):
    snapshot, _ = shop(price(5)), shop(price(6))
    with pytest.raises(ContextError, match="no snapshot `%`"):
        store.show("%")
    with pytest.raises(ContextError, match="2 snapshots start"):
        store.show("")
    with pytest.raises(ContextError, match="no passage `x`"):
        store.passages(snapshot, ["x"])


def test_a_store_from_a_newer_release_is_refused_untouched(store, tmp_path):
    query(tmp_path, "update context_version set version_num = '9999'")
    before = (tmp_path / "store.db").read_bytes()
    with pytest.raises(ContextError, match="newer release"):
        ContextStore(tmp_path / "store.db")
    assert (tmp_path / "store.db").read_bytes() == before


def test_a_file_that_is_not_a_store_is_refused(folder):
    with pytest.raises(ContextError, match="not a database"):
        ContextStore(folder({"notes.txt": "words " * 100}) / "notes.txt")


def test_the_migrations_build_the_declared_tables(store, tmp_path):
    with sa.create_engine(f"sqlite:///{tmp_path}/store.db").connect() as connection:
        migrated = MigrationContext.configure(connection, opts={"version_table": "context_version"})
        assert compare_metadata(migrated, schema.metadata) == []


def test_processes_that_open_a_new_store_and_add_at_once_agree(tmp_path, folder):
    code = "import sys, context_store as c; print(len(c.ContextStore(sys.argv[1]).add(sys.argv[2]).changed))"
    root = folder({"a/x.md": "One"})
    processes = [python(code, tmp_path / "new.db", root) for _ in range(3)]
    assert sorted(process.communicate()[0].strip() for process in processes) == ["0", "0", "1"]


def test_libraries_load_only_when_they_are_needed(store, tmp_path):
    loaded = "print(*sorted({'sqlalchemy', 'alembic', 'numpy', 'openpyxl', 'yaml'} & set(sys.modules)))"
    code = f"import sys, context_store.sheets; {loaded}; context_store.ContextStore(sys.argv[1]); {loaded}"
    assert python(code, tmp_path / "store.db").communicate()[0] == "\nsqlalchemy\n"
