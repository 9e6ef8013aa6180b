import json

import pytest

import lifelong
from tests.answers import shop


@pytest.fixture(scope="session")
def _sqlite_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    return shop.stock(lifelong.KnowledgeBase(folder / "shop.db"), folder)


@pytest.fixture(scope="session")
def _postgresql_shop(postgres_server, tmp_path_factory):
    url = postgres_server()
    shop.stock(lifelong.KnowledgeBase(url), tmp_path_factory.mktemp("shop"))
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def kb(request, monkeypatch):
    """The shop on each kind of database, shared between tests: leave it as it is."""
    made = request.getfixturevalue(f"_{request.param}_shop")
    monkeypatch.setenv("LIFELONG_KB", getattr(made, "name", made))
    return lifelong.KnowledgeBase()


@pytest.fixture
def own_kb(_sqlite_shop, tmp_path, monkeypatch):
    """A copy of the shop, to change."""
    _sqlite_shop.backup(tmp_path / "copy.db")
    monkeypatch.setenv("LIFELONG_KB", str(tmp_path / "copy.db"))
    return lifelong.KnowledgeBase()


@pytest.fixture
def ask(cli):
    """Runs a command with --json, and gives its answer."""
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)
