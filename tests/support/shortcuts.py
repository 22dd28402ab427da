"""Costs that a command pays once, and that thousands of tests in one process would each pay again."""

import shutil
from functools import cache
from pathlib import Path

import httpcore2
import pytest

from graph_engine.store.database import Store

TESTS = Path(__file__).parents[1]
MAKE_THEIR_OWN_STORES = (TESTS / "store", TESTS / "formats", TESTS / "faults")


@pytest.fixture(scope="session", autouse=True)
def _certificates_read_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpcore2, "default_ssl_context", cache(httpcore2.default_ssl_context))
        yield


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "store.db"
    with Store(path):
        pass
    return path


@pytest.fixture(autouse=True)
def _stores_migrated_once(request, _empty_store):
    """A new SQLite store is a copy of an empty one, except in the tests of stores themselves."""
    open_file = Store._sqlite_engine

    def open_a_copy(store, create):
        engine = open_file(store, create)
        if not Path(store.name).exists():
            shutil.copyfile(_empty_store, store.name)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        if not any(map(request.path.is_relative_to, MAKE_THEIR_OWN_STORES)):
            patch.setattr(Store, "_sqlite_engine", open_a_copy)
        yield
